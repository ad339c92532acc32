"""Any input into one shape of DataFrame, with a row for each document and for each thing left out."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from densum.documents import Reason
from densum.errors import DensumError
from densum.formats.files import files_to_read
from densum.formats.folders import File, partitions
from densum.formats.kinds import COLUMNAR, TABLES
from densum.formats.listing import Listing
from densum.formats.locations import without_secrets
from densum.formats.loss import Loss
from densum.formats.parsing import TOO_LARGE, rejected
from densum.formats.records import Columns, Content, Record, check_columns
from densum.settings import Settings
from densum.spark.input import loading, tables
from densum.spark.input.columnar import Columnar, partition_layout
from densum.spark.input.columns import SCHEMA, Part, table_part
from densum.spark.input.conditions import may_match
from densum.spark.input.filters import combined, filter_sql
from densum.spark.input.text_files import route, text_part

_PROPERTIES = {
    "spark.sql.sources.partitionColumnTypeInference.enabled": "false",  # set_id=007 is not 7.
    "spark.sql.legacy.parquet.nanosAsLong": "true",  # Spark refuses pandas' timestamps otherwise.
    "spark.sql.parquet.datetimeRebaseModeInRead": "CORRECTED",  # And the year 1, which stands for "unknown".
    "spark.sql.parquet.int96RebaseModeInRead": "CORRECTED",
    "spark.sql.ansi.enabled": "false",  # A value that a filter cannot cast is null, on every Spark.
    "spark.sql.files.ignoreCorruptFiles": "false",
    "spark.sql.files.ignoreMissingFiles": "false",
    "parquet.page.verify-checksum.enabled": "true",
    "spark.sql.files.openCostInBytes": "16384",
    "spark.sql.inMemoryColumnarStorage.batchSize": "256",
}


class Input(NamedTuple):
    """Records with the fields of `Record`, and what is known of them before they are summarized."""

    records: DataFrame
    size: int  # Estimated bytes of uncompressed text.
    files: int
    fingerprint: str  # Changes when any file does that the filter may have use for.
    roots: list[str]
    loss: Loss = Loss()
    # Reads all of the Parquet and ORC files, and gives the input with the damaged ones rejected, if any are.
    without_damaged: Callable[[], Input | None] | None = None


def read_documents(spark: SparkSession, inputs: Sequence[str], settings: Settings) -> Input:
    """The documents in files, folders and globs, or with `--format table`, in catalog tables."""
    if settings.format == "table":
        return _read_tables(_reading_session(spark), inputs, settings)
    return _read_files(spark, inputs, Content.DOCUMENTS, settings)


def read_queries(spark: SparkSession, path: str, settings: Settings) -> Input:
    """A table of set_id and query, or a NIST topic file. Each query is a record's `text`."""
    queries = _read_files(spark, [path], Content.QUERIES, _for_lookup(settings))
    first = queries.records.orderBy(F.col("reason").isNotNull(), "source").first()
    if first["reason"] if first else not settings.allow_empty:
        why = first["detail"].partition("; --format")[0] if first else "there is none"
        raise DensumError(f"no query could be read from {without_secrets(path)}: {why}")
    return queries


def read_references(spark: SparkSession, path: str, settings: Settings) -> Input:
    """A table of set_id, ref_id and text, or a folder of NIST models."""
    return _read_files(spark, [path], Content.REFERENCES, _for_lookup(settings))


def to_records(frame: DataFrame, settings: Settings) -> DataFrame:
    """The records in a caller's DataFrame."""
    part = table_part(frame, Columns.of(Content.DOCUMENTS, settings), F.lit(None).cast("string"))
    check_columns(part.found, Content.DOCUMENTS, settings)
    return combined([part], settings)


def estimated_size(frame: DataFrame) -> int | None:
    """Spark's estimate in bytes, unless it is its "unknown" or the wild product that a join gets."""
    size = int(str(frame._jdf.queryExecution().optimizedPlan().stats().sizeInBytes()))
    return size if size < 2**44 else None


def _for_lookup(settings: Settings) -> Settings:
    return Settings(set_column=settings.set_column, encoding=settings.encoding)


def _reading_session(spark: SparkSession) -> SparkSession:
    zone = "spark.sql.session.timeZone"  # Unless someone chose it, it is the machine's.
    tasks = str(4 * spark.sparkContext.defaultParallelism)  # To look at the files; by default one for each.
    own = {
        zone: spark.conf.get(zone, None) or "UTC",
        "spark.sql.sources.parallelPartitionDiscovery.parallelism": tasks,
    }
    return loading.session_with(spark, _PROPERTIES | own)


def _read_tables(spark: SparkSession, names: Sequence[str], settings: Settings) -> Input:
    frames = {name: tables.catalog_table(spark, name) for name in names}
    parts = _table_parts(frames, Content.DOCUMENTS, settings)
    records = combined(parts, settings)
    paths = [loading.key(unquote(path)) for path in records.inputFiles()]
    size, fingerprint = tables.measured(records)
    return Input(
        records, size, len(paths), fingerprint, sorted({partition_layout(path)[0] for path in paths})
    )


def _table_parts(frames: dict[str, DataFrame], content: Content, settings: Settings) -> list[Part]:
    parts = [table_part(frame, Columns.of(content, settings), F.lit(name)) for name, frame in frames.items()]
    for part in parts:
        check_columns(part.found, content, settings)
    return parts


def _read_files(spark: SparkSession, inputs: Sequence[str], content: Content, settings: Settings) -> Input:
    spark = _reading_session(spark)
    disk = loading.Hadoop(spark)
    keep = _pruning(spark, settings.where) if settings.where else None
    listing = Listing(disk, keep).of(inputs, allow_empty=settings.allow_empty)
    if all(root.startswith("file:") for root in listing.roots):  # A local disk needs no job to look at files.
        spark.conf.set("spark.sql.sources.parallelPartitionDiscovery.threshold", str(2**31 - 1))
    files = [_reachable(file) for file in files_to_read(disk, listing.entries, content, settings)]
    readable = [file for file in files if not file.skipped]
    _check_grouping(readable, content, settings)

    lakes = {
        without_secrets(root): tables.lake_table(spark, lake) for root, lake in sorted(listing.lakes.items())
    }
    lake_parts = _table_parts(lakes, content, settings)
    columnar_files = [file for file in readable if file.format in COLUMNAR]
    columnar = Columnar(spark, columnar_files, Columns.of(content, settings), filter_sql(settings))
    routes: dict[str | None, list[File]] = defaultdict(list)
    for file in (file for file in readable if file.format not in COLUMNAR):
        routes[route(disk, file, settings.encoding)].append(file)
    too_large, routed = routes.pop(None, []), {how: group for how, group in routes.items() if how}
    text, unread = text_part(spark, routed, content, settings) if routed else (None, {})

    size, of_lakes = tables.measured(combined(lake_parts, settings)) if lakes else (0, "")
    size += sum(file.text_size for file in readable)
    modified = {entry.path: entry.modified for entry in listing.entries}
    facts = [
        (without_secrets(file.path), file.size, modified.get(file.path)) for file in files if file.format
    ]
    fingerprint = hashlib.sha256(ascii([facts, of_lakes]).encode()).hexdigest()

    def assembled() -> Input:
        parts = [*lake_parts, *columnar.parts(), *([text] if text else [])]
        if found := {name for part in parts for name in part.found}:
            check_columns(found, content, settings)
        lost = [rejected(file, Reason.FILE_TOO_LARGE, TOO_LARGE) for file in too_large]
        lost += [rejected(file, Reason.BROKEN_RECORD, why) for file, why in columnar.unreadable.items()]
        loss = Loss.of(files, unread | {str(one.source): (1.0, str(one.detail)) for one in lost})
        lost += [rejected(file, Reason.SKIPPED_FILE, file.skipped) for file in files if file.skipped]
        if lost or not parts:
            frame = spark.createDataFrame(spark.sparkContext.parallelize(lost, 1), SCHEMA)
            parts.append(Part(frame, [frame[name] for name in Record._fields], ()))
        known = size, len(readable), fingerprint, [*listing.roots, *listing.lakes], loss
        return Input(
            combined(parts, settings), *known, lambda: assembled() if columnar.find_damaged() else None
        )

    return assembled()


def _pruning(spark: SparkSession, where: str) -> Callable[[list[str]], list[bool]]:
    verdicts: dict[str, bool] = {}

    def keep(paths: list[str]) -> list[bool]:
        folders = [path[: path.rfind("/") + 1] for path in paths]
        new = sorted(set(folders) - verdicts.keys())
        verdicts.update(zip(new, may_match(spark, where, list(map(partitions, new))), strict=True))
        return [verdicts[folder] for folder in folders]

    return keep


def _reachable(file: File) -> File:
    if not loading.unreachable(file.path):
        return file
    path = file.path.encode(errors="replace").decode()
    return File(path, file.size, file.format, skipped=file.skipped or "Spark cannot open a file of this name")


def _check_grouping(files: Sequence[File], content: Content, settings: Settings) -> None:
    loose = (
        file for file in files if file.format not in TABLES and not (file.set_id or partitions(file.path))
    )
    grouped = not settings.reads_sets or content is not Content.DOCUMENTS
    if not grouped and (file := next(loose, None)):
        raise DensumError(
            f"{file.path} is in no set; put each set's files in a subfolder, "
            "or give --stories, --one-set or --per-document (or --format, if it is a table)"
        )
