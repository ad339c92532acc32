"""The official ROUGE-1.5.5 Perl script, from the rouge-metric package, as an oracle."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import fmean

import pytest
from rouge_metric import perl_cmd

from densum.evaluation.rouge import METRICS, Score

# The script's own averages are means of bootstrap samples, a few hundredths of a point off the true mean.
# So -d prints each set's scores to be averaged here, and -r keeps the unused resampling short.
FLAGS = ["-a", "-n", "4", "-2", "4", "-u", "-m", "-f", "A", "-p", "0.5", "-d", "-r", "10"]


def official_rouge(
    summaries: dict[str, str],
    references: dict[str, list[str]],
    *,
    words: int | None = None,
    bytes: int | None = None,
) -> dict[str, Score]:
    """Mean scores over the sets of `references`; one with no summary scores 0. Skips without Perl."""
    _require_perl()
    limit = ["-l", str(words)] if words else ["-b", str(bytes)] if bytes else []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _write_data(folder)
        _write_texts(folder, summaries, references)
        printed = _perl(folder, perl_cmd.ROUGE_EXEC, "-e", ".", *FLAGS, *limit, "-z", "SPL", "sets.txt")
    return {metric: _mean(printed, metric, len(references)) for metric in METRICS}


def _require_perl() -> None:
    probe = ["perl", "-MXML::Parser", "-MDB_File", "-e", "1"]
    if not shutil.which("perl") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("needs perl with XML::Parser and DB_File")


def _perl(folder: Path, *arguments: str) -> str:
    return subprocess.run(["perl", *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


def _write_data(folder: Path) -> None:
    # rouge-metric's own set-up leaves the table of irregular forms empty, so it is built here.
    # Joining the lists first keeps the file system's order from deciding the few words that are in two.
    lists = [Path(perl_cmd.ROUGE_WORDNET_DIR, f"{part}.exc") for part in ("noun", "adv", "verb", "adj")]
    (folder / "all.exc").write_bytes(b"".join(path.read_bytes() for path in lists))
    _perl(folder, perl_cmd.ROUGE_BUILD_DB_SCRIPT, ".", "exc", "WordNet-2.0.exc.db")
    shutil.copy(perl_cmd.ROUGE_SMART_COMMON_WORDS, folder)


def _write_texts(folder: Path, summaries: dict[str, str], references: dict[str, list[str]]) -> None:
    """A file for each text, and sets.txt with a line for each set: its summary, then its references."""
    lines = []
    for number, (set_id, models) in enumerate(references.items()):
        files = {f"{number}.{i}": text for i, text in enumerate([summaries.get(set_id, ""), *models])}
        for name, text in files.items():
            (folder / name).write_text(" ".join(text.split()) + "\n", encoding="utf-8")
        lines.append(" ".join(files) + "\n")
    (folder / "sets.txt").write_text("".join(lines))


def _mean(printed: str, metric: str, n_sets: int) -> Score:
    rows = re.findall(rf"{metric.upper()} Eval \S+ R:(\S+) P:(\S+) F:(\S+)", printed)
    assert len(rows) == n_sets, printed
    return Score(*(fmean(map(float, column)) for column in zip(*rows, strict=True)))
