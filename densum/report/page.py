"""Filling the report's template, and writing the page into the run."""

import json
import uuid
from collections.abc import Sequence
from contextlib import suppress

import jinja2

from densum.evaluation import means as evaluation
from densum.evaluation.rouge import METRICS
from densum.output.manifest import REPORT, ROUGE
from densum.output.runs import Run
from densum.output.terminal import count
from densum.report import charts, scanning
from densum.report.sets import read_sets
from densum.settings import BUDGETS

_SAMPLED_SETS = 20


def write_report(folder: str, set_ids: Sequence[str] = ()) -> str:
    """Write the page, about the given sets or else a sample, and return its path."""
    with Run(folder) as run:
        page = _page(run, list(dict.fromkeys(set_ids)))
    # A path that came from the command line may hold bytes that are not UTF-8.
    _write_whole(run, page.encode(errors="replace"))
    return f"{run.name.rstrip('/')}/{REPORT}"


def _page(run: Run, asked: list[str]) -> str:
    manifest, iterations = run.manifest, run.table("iterations")
    sets = list(read_sets(run, asked or scanning.sample_ids(iterations, _SAMPLED_SETS)))
    work = scanning.work_by_method(iterations)
    walkers = [method for method in manifest["methods"] if work.get(method, {}).get("iterations_max")]
    means = json.loads(run.read(f"{ROUGE}/{evaluation.MEANS}") or "null")
    unit = next(unit for unit in BUDGETS if manifest["settings"][unit])
    return _template().render(
        manifest,
        name=run.path.rpartition("/")[2],
        budget=f"--{unit} {manifest['settings'][unit]}",
        sets=sets,
        asked=bool(asked),
        is_sample=len(sets) == _SAMPLED_SETS < manifest["counts"]["sets"],
        work=work,
        means=means,
        rouge_chart=means and charts.rouge_chart(means),
        iterations_chart=walkers and charts.iterations_chart(sets, walkers),
    )


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("densum.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"counted": count, "number": "{:,}".format, "percent": _percent}
    return environment.get_template("page.html", globals={"evaluation": evaluation, "metrics": METRICS})


def _percent(fraction: float) -> str:
    return f"{100 * fraction:.2f}"


def _write_whole(run: Run, page: bytes) -> None:
    """A reader finds the old page or the new one, never a part."""
    draft = f"{run.path}/.{REPORT}.{uuid.uuid4().hex[:12]}"
    try:
        with run.filesystem.open_output_stream(draft) as stream:
            stream.write(page)
        run.filesystem.move(draft, f"{run.path}/{REPORT}")
    except BaseException:
        with suppress(OSError):
            run.filesystem.delete_file(draft)
        raise
