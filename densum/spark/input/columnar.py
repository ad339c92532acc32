"""Parquet and ORC files, which the JVM reads: a DataFrame for each schema among them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from densum.documents import Reason
from densum.formats.folders import File
from densum.formats.parsing import rejected
from densum.formats.records import Columns, Record
from densum.spark.input import listing
from densum.spark.input.columns import Part, quoted, table_part
from densum.spark.session import root_cause

_PARTITIONED = re.compile(r"(.*?)((?:/[^/=]+=[^/]*)*)/[^/]*", re.DOTALL)
# Top-level columns of a Parquet schema that Spark takes for integers.
_NANOSECONDS = re.compile(r"(?m)^  \w+ int64 (.*) \(TIMESTAMP\(NANOS,(true|false)\)\)")
_ALL_NULL = re.compile(r"(?m)^  \w+ int32 (.*) \(UNKNOWN\)")
_FOOTERS_AT_ONCE = 16  # On an object store each is a round trip.


def columnar_parts(spark: SparkSession, files: Sequence[File], columns: Columns) -> Iterator[Part | Record]:
    """The parts, and a reject for each unreadable file.

    Spark's own merging of schemas would hide a file that lacks a column, and fail on a changed type.
    """
    groups: dict[tuple[str, ...], list[File]] = defaultdict(list)
    with ThreadPoolExecutor(_FOOTERS_AT_ONCE) as pool:
        for file, schema in zip(files, pool.map(_schema_reader(spark), files), strict=True):
            base, keys = partition_layout(file.path)
            if isinstance(schema, Record):
                yield schema
            else:
                groups[(schema, file.format, base if keys else "", *keys)].append(file)
    for (schema, format, base, *_), group in groups.items():
        reader = spark.read.format(format).options(**{"basePath": base} if base else {})
        try:
            frame = listing.load(spark, reader, [file.path for file in group])
        except (Py4JJavaError, PySparkException) as error:
            yield from (rejected(file, Reason.BROKEN_RECORD, root_cause(error)) for file in group)
        else:
            yield table_part(_with_true_types(frame, schema), columns, frame["_metadata.file_path"])


def partition_layout(path: str) -> tuple[str, list[str]]:
    """The folder above a file's partition folders, and their column names."""
    found = _PARTITIONED.fullmatch(path)
    assert found
    return found[1], re.findall(r"/([^/=]+)=", found[2])


def _schema_reader(spark: SparkSession) -> Callable[[File], str | Record]:
    # Each dot in a Java name is a call to the JVM, so these are looked up once.
    jvm: Any = spark._jvm
    apache, conf = jvm.org.apache, spark._jsparkSession.sessionState().newHadoopConf()
    path_of, orc = apache.hadoop.fs.Path, apache.orc.OrcFile
    read_footer = apache.parquet.hadoop.ParquetFileReader.readFooter
    no_rows = apache.parquet.format.converter.ParquetMetadataConverter.SKIP_ROW_GROUPS

    def schema_of(file: File) -> str | Record:
        try:
            if file.format == "orc":
                return str(
                    orc.createReader(path_of(file.path), orc.readerOptions(conf)).getSchema().toString()
                )
            return str(
                read_footer(conf, path_of(file.path), no_rows).getFileMetaData().getSchema().toString()
            )
        except (Py4JJavaError, PySparkException) as error:
            return rejected(file, Reason.BROKEN_RECORD, root_cause(error))

    return schema_of


def _with_true_types(frame: DataFrame, schema: str) -> DataFrame:
    """Timestamps and columns of nulls, as pandas writes them, in types that a filter can compare."""
    kinds = dict(frame.dtypes)
    for name in _ALL_NULL.findall(schema):
        if kinds.get(name) == "int":
            frame = frame.withColumn(name, F.lit(None))
    for name, has_zone in _NANOSECONDS.findall(schema):
        if kinds.get(name) == "bigint":
            moment = f"timestamp_micros({quoted(name)} div 1000)"
            wall_clock = f"convert_timezone(current_timezone(), 'UTC', {moment})"
            frame = frame.withColumn(name, F.expr(moment if has_zone == "true" else wall_clock))
    return frame
