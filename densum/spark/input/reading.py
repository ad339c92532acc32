"""Any input into one shape of DataFrame, with a row for each document and for each thing left out."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from densum.documents import Reason
from densum.errors import DensumError
from densum.formats.folders import COLUMNAR, TABLES, Entry, File, plan
from densum.formats.parsing import TOO_LARGE, rejected
from densum.formats.records import Columns, Content, Record, check_columns
from densum.output.manifest import without_password
from densum.settings import Settings
from densum.spark.input import listing
from densum.spark.input.columnar import columnar_parts, partition_layout
from densum.spark.input.columns import SCHEMA, Part, table_part
from densum.spark.input.filters import combined
from densum.spark.input.text_files import route, text_part
from densum.spark.session import root_cause

_PROPERTIES = {
    "spark.sql.sources.partitionColumnTypeInference.enabled": "false",  # set_id=007 is not 7.
    "spark.sql.legacy.parquet.nanosAsLong": "true",  # Spark 3 refuses pandas' timestamps otherwise.
    "spark.sql.files.openCostInBytes": "16384",
    "spark.sql.inMemoryColumnarStorage.batchSize": "256",
}
_COMPRESSION = 3  # About what prose gains from Parquet, ORC or gzip.


class Input(NamedTuple):
    """Records with the fields of `Record`, and what is known of them without reading them."""

    records: DataFrame
    size: int  # Estimated bytes of uncompressed text.
    files: int
    fingerprint: str | None  # Changes when any file does.
    roots: list[str]


def read_documents(spark: SparkSession, inputs: Sequence[str], settings: Settings) -> Input:
    """The documents in files, folders and globs, or with `--format table`, in catalog tables."""
    if settings.format == "table":
        return _read_tables(spark, inputs, settings)
    return _read_files(spark, inputs, Content.DOCUMENTS, settings)


def read_queries(spark: SparkSession, path: str, settings: Settings) -> Input:
    """A table of set_id and query, or a NIST topic file. Each query is a record's `text`."""
    queries = _read_files(spark, [path], Content.QUERIES, _for_lookup(settings))
    first = queries.records.orderBy(F.col("reason").isNotNull(), "source").first()
    if first["reason"] if first else not settings.allow_empty:
        why = first["detail"].partition("; --format")[0] if first else "there is none"
        raise DensumError(f"no query could be read from {without_password(path)}: {why}")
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


def _read_tables(spark: SparkSession, names: Sequence[str], settings: Settings) -> Input:
    parts, paths, size = [], [], 0
    for name in names:
        try:
            frame = spark.table(name)
        except AnalysisException as error:
            raise DensumError(
                f"cannot read the table {name}: {root_cause(error).partition('. ')[0]}"
            ) from None
        parts.append(table_part(frame, Columns.of(Content.DOCUMENTS, settings), F.lit(name)))
        check_columns(parts[-1].found, Content.DOCUMENTS, settings)
        paths += [unquote(path) for path in frame.inputFiles()]
        size += estimated_size(frame) or 0
    roots = sorted({partition_layout(re.sub("^file:/+", "file:/", path))[0] for path in paths})
    return Input(combined(parts, settings), size * _COMPRESSION, len(paths), None, roots)


def _read_files(spark: SparkSession, inputs: Sequence[str], content: Content, settings: Settings) -> Input:
    found_by = {root: one for one in inputs for root in listing.expand(spark, one, settings.allow_empty)}
    roots = sorted(found_by)
    entries = [entry.found_by(found_by[root]) for root in roots for entry in listing.entries(spark, root)]
    files = [_reachable(file) for file in plan(entries, content, settings.format)]
    readable = [file for file in files if not file.skipped]
    _check_grouping(readable, content, settings)
    parts = list(_parts(_reading_session(spark, roots), files, content, settings))
    if found := {name for part in parts for name in part.found}:
        check_columns(found, content, settings)
    size = sum(file.size * (_COMPRESSION if _is_compressed(file) else 1) for file in readable)
    return Input(combined(parts, settings), size, len(readable), _fingerprint(entries), roots)


def _reachable(file: File) -> File:
    if not listing.unreachable(file.path):
        return file
    return File(
        file.path.encode(errors="replace").decode(), 0, skipped="Spark cannot open a file of this name"
    )


def _check_grouping(files: Sequence[File], content: Content, settings: Settings) -> None:
    loose = (file for file in files if file.format not in TABLES and not (file.set_id or file.partitions))
    grouped = settings.one_set or settings.per_document or content is not Content.DOCUMENTS
    if not grouped and (file := next(loose, None)):
        raise DensumError(
            f"{file.path} is in no set; put each set's files in a subfolder, "
            "or give --one-set or --per-document (or --format, if it is a table)"
        )


def _reading_session(spark: SparkSession, roots: Sequence[str]) -> SparkSession:
    # Spark looks at each file again, by default in a task for each. A local disk needs no job for that.
    listing_job = "spark.sql.sources.parallelPartitionDiscovery"
    properties = {f"{listing_job}.parallelism": str(4 * spark.sparkContext.defaultParallelism)}
    if all(root.startswith("file:") for root in roots):
        properties[f"{listing_job}.threshold"] = str(2**31 - 1)
    return listing.session_with(spark, _PROPERTIES | properties)


def _parts(spark: SparkSession, files: list[File], content: Content, settings: Settings) -> Iterator[Part]:
    tables: list[File] = []
    routes: dict[str, list[File]] = defaultdict(list)
    rejects = []
    for file in files:
        if file.skipped:
            rejects.append(rejected(file, Reason.SKIPPED_FILE, file.skipped)._replace(doc_id=None))
        elif file.format in COLUMNAR:
            tables.append(file)
        elif how := route(spark, file, settings.encoding):
            routes[how].append(file)
        else:
            rejects.append(rejected(file, Reason.FILE_TOO_LARGE, TOO_LARGE))
    for read in columnar_parts(spark, tables, Columns.of(content, settings)) if tables else ():
        if isinstance(read, Part):
            yield read
        else:
            rejects.append(read)
    if routes:
        yield text_part(spark, routes, content, settings)
    if rejects or not files:
        frame = spark.createDataFrame(spark.sparkContext.parallelize(rejects, 1), SCHEMA)
        yield Part(frame, [frame[name] for name in Record._fields], ())


def _is_compressed(file: File) -> bool:
    return file.format in COLUMNAR or file.path.endswith(".gz")


def _fingerprint(entries: Iterable[Entry]) -> str:
    facts = sorted({(entry.path, entry.size, entry.modified) for entry in entries})
    return hashlib.sha256(ascii(facts).encode()).hexdigest()
