"""`densum summarize`: read, summarize, check and publish one run."""

import hashlib
import json
import re
import time
from collections.abc import Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from functools import partial
from typing import Any

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession

from densum.errors import DensumError
from densum.formats.locations import without_secrets
from densum.methods.registry import chosen_methods
from densum.output import closing
from densum.output.manifest import BOILERPLATE, MANIFEST, SINCE_FORMAT_2, parse_manifest
from densum.output.schemas import schemas_of
from densum.output.tally import Tally
from densum.output.terminal import count, say
from densum.plan import Plan
from densum.settings import Settings
from densum.spark import pipeline, stories
from densum.spark.filesystem import HadoopPath
from densum.spark.input import reading
from densum.spark.output import ownership, publishing, writing
from densum.spark.output.counting import Counted
from densum.spark.output.staging import Staging
from densum.spark.progress import step
from densum.text import embeddings
from densum.version import RUN_FORMAT, __version__

# These change how a run is made, not what is in it.
_INCIDENTAL = ("overwrite", "partitions", "allow_empty", "max_failure_rate")
_PATHS = ("queries", "weights", "boilerplate", "previous", "embeddings")


def run(spark: SparkSession, inputs: Sequence[str], output: str, plan: Plan) -> None:
    started, settings = time.time(), plan.settings
    pipeline.warm_up(spark.sparkContext)
    target = HadoopPath.of(spark, output)
    documents, queries = step(spark, "reading", partial(_read, spark, inputs, settings), announce=False)
    sources = [documents, *([queries] if queries else [])]
    publishing.recover(target)
    ownership.check_target(target, [root for source in sources for root in source.roots])
    if settings.previous:
        ownership.check_previous(target, HadoopPath.of(spark, settings.previous))
    earlier, continued = stories.read_previous(documents.records, plan)
    request = _request(inputs, sources, plan, _model(spark, settings), continued)
    replacing = (target / MANIFEST).exists()
    if replacing and _is_done(target, request, overwrite=settings.overwrite):
        say(f"{target} is already finished, with these settings and this input. Nothing to do.")
        return

    with publishing.staged(target) as staging:
        closing.check_files(documents.loss, settings)  # Before the work, which could not make up for it.
        try:
            plan, tally = _summarize(spark, documents, queries, earlier, plan, staging)
        except (Py4JJavaError, PySparkException) as error:
            documents = _without_damaged_files(spark, documents, error)
            closing.check_files(documents.loss, settings)
            staging.scratch.delete()
            plan, tally = _summarize(spark, documents, queries, earlier, plan, staging)
        closing.check_health(tally, documents.loss, settings)
        for name, schema in schemas_of(settings, plan.carried).items():
            writing.gather_table(staging, name, schema, staging.new / name)
        (staging.new / BOILERPLATE).write("".join(f"{line}\n" for line in plan.boilerplate).encode())
        manifest = {
            "format_version": RUN_FORMAT,
            "densum_version": __version__,
            "spark_version": spark.version,
            **request,
            **tally.report(boilerplate_sentences=len(plan.boilerplate)),
            "times": _times(started, tally),
        }
        (staging.new / MANIFEST).write(json.dumps(manifest, indent=2).encode() + b"\n")
        publishing.publish(staging, replace=replacing)
    say(closing.lines(manifest, str(target)))


def _read(
    spark: SparkSession, inputs: Sequence[str], settings: Settings
) -> tuple[reading.Input, reading.Input | None]:
    documents = reading.read_documents(spark, inputs, settings)
    return documents, reading.read_queries(spark, settings.queries, settings) if settings.queries else None


def _without_damaged_files(spark: SparkSession, documents: reading.Input, error: Exception) -> reading.Input:
    """Damage behind a sound footer shows only as a failed job. If there is none, the error stands."""
    search = documents.without_damaged if re.search(r"\.(parquet|orc)\.|FileScanRDD", str(error)) else None
    if search and (sound := step(spark, "looking for damaged files", search)):
        return sound
    raise error


def _summarize(
    spark: SparkSession,
    documents: reading.Input,
    queries: reading.Input | None,
    earlier: dict[str, DataFrame],
    plan: Plan,
    staging: Staging,
) -> tuple[Plan, Tally]:
    find = partial(stories.continued, documents.records, queries and queries.records, earlier, plan)
    feed = step(spark, "finding stories", find, announce=plan.settings.stories)
    prepare = partial(pipeline.prepared, feed.records, feed.lookups, documents.size, feed.plan, feed.sampled)
    rows, plan = step(spark, "grouping by set", prepare)
    counted = Counted(pipeline.outputs(rows, plan))
    step(
        spark,
        "summarizing",
        lambda: writing.write_tables(spark, counted.tables, staging),
        note=lambda: count(counted.sets_so_far(), "set"),
    )
    for stored in feed.stored:
        stored.unpersist()
    return plan, counted.tally()


def _model(spark: SparkSession, settings: Settings) -> str | None:
    """The fingerprint of `--embeddings`. An executor takes it, as a model that was shipped is only there."""
    if not settings.embeddings:
        return None
    return spark.sparkContext.parallelize([settings.embeddings], 1).map(embeddings.fingerprint).collect()[0]


def _request(
    inputs: Sequence[str], sources: list[reading.Input], plan: Plan, model: str | None, previous: str | None
) -> dict[str, Any]:
    """What was asked for, with a fingerprint that is equal only if the result would be."""
    unit, size = plan.settings.budget
    settings = asdict(plan.settings) | {unit: size}
    settings |= {name: without_secrets(str(settings[name])) for name in _PATHS if settings.get(name)}
    files = [source.fingerprint for source in sources] + ([previous] if previous else [])
    decisive = {name: value for name, value in settings.items() if name not in _INCIDENTAL}
    digest = hashlib.sha256(
        json.dumps([decisive, files, model, plan.boilerplate, plan.weights and asdict(plan.weights)]).encode()
    )
    return {
        "methods": chosen_methods(plan.settings),
        "settings": settings,
        "inputs": {"paths": [without_secrets(path) for path in inputs], "files": sources[0].files},
        **({"embeddings_fingerprint": model} if model else {}),
        "fingerprint": digest.hexdigest(),
    }


def _is_done(target: HadoopPath, request: dict[str, Any], *, overwrite: bool) -> bool:
    """Whether the finished run at the target is the one asked for. Raises if it is another that must stay."""
    finished = parse_manifest((target / MANIFEST).read(), str(target))
    if overwrite:
        for name in SINCE_FORMAT_2 if finished["format_version"] < 2 else ():
            if (target / name).exists():
                raise DensumError(f"{target / name} is not densum's, so it cannot be replaced; move it away")
        ownership.check_run_replaceable(target)
        return False
    if request["fingerprint"] == finished.get("fingerprint"):
        return True
    before = finished.get("settings", {})
    changed = [name for name, value in request["settings"].items() if value != before.get(name, value)]
    changed = [name for name in changed if name not in _INCIDENTAL]
    difference = f"other settings ({', '.join(changed)})" if changed else "other input"
    raise DensumError(f"{target} holds a finished run with {difference}; give --overwrite to replace it")


def _times(started: float, tally: Tally) -> dict[str, Any]:
    finished = time.time()
    return {
        "started": datetime.fromtimestamp(started, UTC).isoformat(timespec="seconds"),
        "finished": datetime.fromtimestamp(finished, UTC).isoformat(timespec="seconds"),
        "seconds": round(finished - started, 2),
        "megabytes_per_second": round(tally.counts["text_bytes"] / 1e6 / (finished - started), 3),
    }
