"""`densum evaluate`: score a run against references in one pass, and publish its rouge table."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, Row, SparkSession
from pyspark.sql import functions as F

from densum.documents import ENDS_A_SET, Reason, Reject
from densum.errors import DensumError
from densum.evaluation.means import MEANS, Means, means_of
from densum.evaluation.totals import SCHEMA, Gap, Totals
from densum.formats.records import Record
from densum.output.manifest import MANIFEST, ROUGE, parse_manifest
from densum.settings import Settings
from densum.spark import grouping
from densum.spark.filesystem import HadoopPath
from densum.spark.input import loading, reading
from densum.spark.output import publishing, writing
from densum.spark.output.ownership import check_replaceable
from densum.spark.output.staging import Staging
from densum.spark.progress import step
from densum.text.languages import UNKNOWN
from densum.text.sets import document_in

_TOTALS = "totals"
_BATCH_ROWS = 5_000
_ANY_LENGTH = 2**31 - 1
_SUMMARY_BYTES = 600  # About 100 words.


def run(spark: SparkSession, folder: str, references_path: str, settings: Settings) -> Means:
    """Replace the run's evaluation. The settings say how to read the references."""
    root = HadoopPath.of(spark, folder)
    manifest = parse_manifest((root / MANIFEST).read(), str(root))
    if settings.set_column == Settings.set_column:
        settings = replace(settings, set_column=manifest["settings"].get("set_column", settings.set_column))
    target = root / ROUGE
    if target.is_file():
        raise DensumError(f"{target} is a file that is not densum's; move it away")
    publishing.recover(target)
    check_replaceable(target)
    references = reading.read_references(spark, references_path, settings)
    # The references' session has the properties that they must be read with.
    summaries = _summaries(references.records.sparkSession, root)
    size = references.size + _SUMMARY_BYTES * manifest["counts"]["summaries"]
    partitions = grouping.partition_count(size, spark.sparkContext.defaultParallelism)

    def score() -> None:
        rows = grouping.by_set(summaries, references.records, partitions, _ANY_LENGTH)
        writing.write_tables(spark, rows.mapPartitions(partial(_tables, manifest=manifest)), staging)

    with publishing.staged(target) as staging:
        step(spark, "scoring", score)
        means = means_of(_gather_totals(staging, manifest))
        writing.gather_table(staging, ROUGE, SCHEMA, staging.new)
        (staging.new / MEANS).write(json.dumps(means, indent=2).encode() + b"\n")
        publishing.publish(staging, replace=target.exists())
    return means


def _summaries(spark: SparkSession, root: HadoopPath) -> DataFrame:
    """The run's summaries and rejected sets as records, with the method as id and the language as title."""

    def read(table: str, *columns: str) -> DataFrame:
        # Given the schema, Spark needs no job to find it.
        reader = spark.read.format("parquet").schema(", ".join(f"{name} string" for name in columns))
        return loading.load(spark, reader, [(root / table).uri])

    summaries = read("summaries", "set_id", "method", "language", "summary")
    rejects = read("rejects", "set_id", "reason").where(F.col("reason").isin(*map(str, ENDS_A_SET)))
    both = summaries.unionByName(rejects.select("set_id"), allowMissingColumns=True)
    values = {"set_id": both.set_id, "doc_id": both.method, "title": both.language}
    values["text"] = both["summary"].cast("binary")
    return both.select([values.get(name, F.lit(None).cast("string")).alias(name) for name in Record._fields])


def _tables(rows: Iterable[Row], manifest: dict[str, Any]) -> Iterator[dict[str, pa.Table]]:
    """A partition's rows of the rouge table, and then its totals."""
    totals = Totals(manifest["methods"], manifest["settings"])
    scored = (row for set_id, own in groupby(rows, itemgetter(0)) for row in _score(set_id, own, totals))
    while batch := list(islice(scored, _BATCH_ROWS)):
        yield {ROUGE: pa.Table.from_pylist(batch, SCHEMA)}
    yield {_TOTALS: totals.to_table()}


def _score(set_id: str, rows: Iterable[Row], totals: Totals) -> list[dict[str, Any]]:
    summaries, references = {}, []
    language, in_run = UNKNOWN, False
    for row in rows:
        found = document_in(row)
        in_run |= not row.is_lookup
        if isinstance(found, Reject):
            totals.note(Gap.UNREADABLE, f"{row.source} ({found.reason})")
        elif row.is_lookup and found.text.strip():
            references.append(found.text)
        elif row.is_lookup:
            totals.note(Gap.UNREADABLE, f"{row.source} ({Reason.NO_TEXT})")
        elif row.doc_id:
            summaries[row.doc_id], language = found.text, row.title
    if in_run and references:
        return totals.score(set_id, summaries, references, language)
    if in_run or references:
        totals.note(Gap.NO_REFERENCE if in_run else Gap.NO_SET, set_id)
    return []


def _gather_totals(staging: Staging, manifest: dict[str, Any]) -> Totals:
    """Files, unlike an accumulator's updates, are committed once each and can be held one at a time."""
    totals, folder = Totals(manifest["methods"], manifest["settings"]), staging.root / _TOTALS
    writing.gather_table(staging, _TOTALS, totals.to_table().schema, folder)
    for name in folder.names():
        totals.add_table(pq.ParquetFile(pa.BufferReader((folder / name).read())).read())
    return totals
