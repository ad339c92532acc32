"""Writing several Parquet tables in one pass over the data.

Spark writes one table an action, so four tables would need the results stored, and every value pickled and
encoded by the JVM. Here the executors encode whole Parquet files with pyarrow, and Spark's text writer stores
each as the one line of a file, with its usual commit protocol. A Parquet file ends in "PAR1", which serves as
the line's end.
"""

import io
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark import RDD
from pyspark.sql import SparkSession, functions

from densum.spark.filesystem import HadoopPath
from densum.spark.output.publishing import Staging

_MAGIC = "PAR1"
_ROW_GROUP_BYTES = 16_000_000
_FILE_BYTES = 24_000_000  # A file passes through the JVM as one value.
_REPETITIVE = ["set_id", "method", "doc_id", "language", "query_status", "graph", "reason"]


def write_tables(spark: SparkSession, rows: "RDD[dict[str, pa.Table]]", staging: Staging) -> None:
    """Write the rows of each named table to the staging's scratch folder."""
    files = spark.createDataFrame(rows.mapPartitions(_files), "table string, file binary", verifySchema=False)
    lines = files.select("table", functions.col("file").cast("string"))
    writer = lines.write.partitionBy("table").option("maxRecordsPerFile", 1)
    writer.text(staging.scratch.uri, compression="none", lineSep=_MAGIC)


def gather_table(staging: Staging, name: str, schema: pa.Schema, folder: HadoopPath) -> None:
    """Move a table's files into a folder, with the extension that tools look for. It gets at least one."""
    written = staging.scratch / f"table={name}"
    parts = [part for part in written.names() if part.startswith("part-")]
    folder.mkdir()
    with ThreadPoolExecutor(min(16, 1 + len(parts) // 50)) as pool:  # A rename waits on the file system.
        moved = pool.map(
            lambda part: (written / part).move(folder / f"{part.removesuffix('.txt')}.parquet"), parts
        )
        if not all(list(moved)):
            raise staging.lost()
    if not parts:
        (folder / f"part-00000-{staging.id}.parquet").write(_ParquetFile(schema).finish())


class _ParquetFile:
    """A Parquet file that grows in memory."""

    def __init__(self, schema: pa.Schema) -> None:
        self._sink = io.BytesIO()
        self._writer = pq.ParquetWriter(
            self._sink, schema, use_dictionary=_REPETITIVE, write_statistics=_REPETITIVE
        )
        self._waiting: list[pa.Table] = []
        self._waiting_bytes = 0

    def add(self, rows: pa.Table) -> None:
        self._waiting.append(rows)
        self._waiting_bytes += rows.get_total_buffer_size()
        if self._waiting_bytes >= _ROW_GROUP_BYTES:
            self._flush()

    @property
    def is_full(self) -> bool:
        return self._sink.tell() >= _FILE_BYTES

    def finish(self) -> bytes:
        self._flush()
        self._writer.close()
        return self._sink.getvalue()

    def _flush(self) -> None:
        if self._waiting:
            self._writer.write_table(pa.concat_tables(self._waiting))
        self._waiting, self._waiting_bytes = [], 0


def _files(outputs: Iterable[dict[str, pa.Table]]) -> Iterator[tuple[str, bytes]]:
    files: dict[str, _ParquetFile] = {}
    for tables in outputs:
        for name, rows in tables.items():
            if name not in files:
                files[name] = _ParquetFile(rows.schema)
            files[name].add(rows)
            if files[name].is_full:
                yield name, files.pop(name).finish()[: -len(_MAGIC)]
    for name, file in files.items():
        yield name, file.finish()[: -len(_MAGIC)]
