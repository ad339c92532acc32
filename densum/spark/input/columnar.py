"""Parquet and ORC files, which the JVM reads: a DataFrame for each layout of the needed columns.

Spark's own merging of schemas would hide a file that lacks a column, and fail on a changed type.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from urllib.parse import unquote

import pyarrow as pa
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from densum.formats.folders import File
from densum.formats.records import Columns, plain_name
from densum.spark.failures import root_cause
from densum.spark.input import loading
from densum.spark.input.columns import Part, quoted, table_part
from densum.spark.input.footers import Footer, read_footer

_PARTITIONED = re.compile(r"(.*?)((?:/[^/=]+=[^/]*)*)/[^/]*", re.DOTALL)
_UNKNOWN_TYPE = re.compile(r"PARQUET_TYPE_|Parquet type|UNSUPPORTED_DATATYPE|COLUMN_ALREADY_EXISTS")
_BLOCK = 8_000_000


class Columnar:
    """The parts that some files make, and why the others are unreadable."""

    def __init__(self, spark: SparkSession, files: Sequence[File], columns: Columns, filters: str) -> None:
        self._spark, self._disk, self._columns = spark, loading.Hadoop(spark), columns
        self._wanted = plain_name(" ".join([*chain(*columns), filters]))
        self.unreadable: dict[File, str] = {}
        self._footers: dict[File, Footer] = {}
        footers = self._disk.each(partial(read_footer, self._disk, self._is_needed), files)
        for file, footer in zip(files, footers, strict=True):
            if isinstance(footer, str):
                self.unreadable[file] = footer
            else:
                self._footers[file] = footer

    def parts(self) -> Iterator[Part]:
        for group in self._groups():
            yield from self._parts(group)

    def find_damaged(self) -> bool:
        """Note each file that fails twice to give its rows, though the store gives all its bytes."""
        before = len(self.unreadable)
        lenient = loading.session_with(self._spark, {"spark.sql.files.ignoreCorruptFiles": "true"})
        for group in list(self._groups()):
            rows = self._rows_by_file(lenient, group)
            for file in (
                file for file in group if rows.get(loading.key(file.path), 0) < self._footers[file].rows
            ):
                for start in range(0, file.size, _BLOCK):
                    self._disk.path(file.path).read_range(start, _BLOCK)
                try:
                    self._rows_by_file(self._spark, [file])
                except (Py4JJavaError, PySparkException) as error:
                    self.unreadable[file] = root_cause(error)
        return len(self.unreadable) > before

    def _is_needed(self, name: str) -> bool:
        return plain_name(name) in self._wanted

    def _groups(self) -> Iterator[list[File]]:
        groups: dict[tuple[object, ...], list[File]] = defaultdict(list)
        for file, footer in self._footers.items():
            if file not in self.unreadable:
                base, keys = partition_layout(file.path)
                groups[(footer.layout, file.format, base if keys else "", *keys)].append(file)
        return iter(groups.values())

    def _parts(self, group: list[File]) -> Iterator[Part]:
        schemas = {self._footers[file].schema.remove_metadata() for file in group}
        try:
            frame = self._load(self._spark, group)
        except (Py4JJavaError, PySparkException) as error:
            if not _UNKNOWN_TYPE.search(str(error)):
                raise
            if len(schemas) == 1:
                self.unreadable |= dict.fromkeys(group, root_cause(error))
            for schema in sorted(schemas, key=str) if len(schemas) > 1 else ():
                yield from self._parts([file for file in group if self._footers[file].schema == schema])
            return
        part = table_part(
            _with_true_types(frame, self._footers[group[0]].schema), self._columns, F.col("__file")
        )
        yield part._replace(found={*part.found, *chain(*(schema.names for schema in schemas))} - {"__file"})

    def _load(self, spark: SparkSession, group: list[File]) -> DataFrame:
        """The needed columns, and `__file`. Spark takes the schema from one of the files."""
        base, keys = partition_layout(group[0].path)
        reader = spark.read.format(group[0].format).options(**{"basePath": f"{base}/"} if keys else {})
        frame = loading.load(spark, reader, [file.path for file in group])
        needed = [F.col(quoted(name)) for name in frame.columns if self._is_needed(name)]
        return frame.select(*needed, F.col("_metadata.file_path").alias("__file"))

    def _rows_by_file(self, spark: SparkSession, group: list[File]) -> dict[str, int]:
        frame = self._load(spark, group)
        decoded = [F.max(F.length(F.col(quoted(name)).cast("string"))) for name in frame.columns]
        rows = frame.groupBy("__file").agg(F.count("*"), *decoded).collect()
        return {loading.key(unquote(row[0])): row[1] for row in rows}


def partition_layout(path: str) -> tuple[str, list[str]]:
    """The folder above a file's partition folders, and their column names."""
    found = _PARTITIONED.fullmatch(path)
    assert found
    return found[1], re.findall(r"/([^/=]+)=", found[2])


def _with_true_types(frame: DataFrame, schema: pa.Schema) -> DataFrame:
    """Timestamps and columns of nulls, as pandas writes them, which Spark takes for integers."""
    kinds = dict(frame.dtypes)
    for field in schema:
        if pa.types.is_null(field.type) and kinds.get(field.name) == "int":
            frame = frame.withColumn(field.name, F.lit(None))
        elif pa.types.is_timestamp(field.type) and kinds.get(field.name) == "bigint":
            moment = f"timestamp_micros({quoted(field.name)} div 1000)"
            wall_clock = f"convert_timezone(current_timezone(), 'UTC', {moment})"
            frame = frame.withColumn(field.name, F.expr(moment if field.type.tz else wall_clock))
    return frame
