"""Writing several Parquet tables in one pass over the data.

Spark writes one table an action, so four tables would need the results stored, and every value pickled and
encoded by the JVM. Here the executors encode whole Parquet files with pyarrow, and Spark's text writer stores
each as the one line of a file, with its usual commit protocol. A Parquet file ends in "PAR1", which serves as
the line's end. Storing the results and writing a table at a time took a quarter more CPU, on 100 MB of news.
"""

import io
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark import RDD
from pyspark.sql import SparkSession, functions

from densum.errors import DensumError
from densum.formats.listing import Status
from densum.spark.filesystem import HadoopPath, at_once
from densum.spark.output.counting import ByPartition
from densum.spark.output.staging import Staging
from densum.spark.streams import Reader

_MAGIC = "PAR1"
_ROW_GROUP_BYTES = 16_000_000
_FILE_BYTES = 24_000_000  # A file passes through the JVM as one value.
_REPETITIVE = ["set_id", "method", "doc_id", "language", "query_status", "graph", "reason"]


def write_tables(spark: SparkSession, rows: RDD[dict[str, pa.Table]], staging: Staging) -> None:
    """Write the rows of each named table to the staging's scratch folder, and check that they are there."""
    encoded = rows.context.accumulator(dict[int, Counter[tuple[str, str]]](), ByPartition())

    def counted_files(partition: int, outputs: Iterable[dict[str, pa.Table]]) -> Iterator[tuple[str, bytes]]:
        counts = Counter[tuple[str, str]]()
        for name, data in _files(outputs):
            counts[name, "rows"] += pq.read_metadata(pa.BufferReader(data)).num_rows
            counts[name, "bytes"] += len(data)
            yield name, data[: -len(_MAGIC)]
        encoded.add({partition: counts})

    pairs = rows.mapPartitionsWithIndex(counted_files)
    files = spark.createDataFrame(pairs, "table string, file binary", verifySchema=False)
    lines = files.select("table", functions.col("file").cast("string"))
    writer = lines.write.partitionBy("table").option("maxRecordsPerFile", 1)
    writer.text(staging.scratch.uri, compression="none", lineSep=_MAGIC)
    _check_stored(staging, sum(encoded.value.values(), Counter()))


def _check_stored(staging: Staging, encoded: Counter[tuple[str, str]]) -> None:
    """An engine may mend what it takes for broken text, and a committer may lose or repeat a file."""
    for name in sorted({name for name, _ in encoded}):
        folder = staging.scratch / f"table={name}"
        files = [file for file in folder.children() if folder.at(file.uri).name.startswith("part-")]
        rows = at_once(partial(_rows_in, folder), files)
        for unit, stored in (("rows", sum(rows)), ("bytes", sum(file.size for file in files))):
            if stored != encoded[name, unit]:
                raise DensumError(f"Spark stored {stored:,} {unit} of {name}, not {encoded[name, unit]:,}")


def _rows_in(folder: HadoopPath, file: Status) -> int:
    try:
        return int(pq.read_metadata(Reader(folder.at(file.uri).read_range, file.size)).num_rows)
    except DensumError:
        raise
    except (pa.ArrowException, OSError) as error:
        raise DensumError(f"Spark did not store {file.uri} as it was given: {error}") from None


def gather_table(staging: Staging, name: str, schema: pa.Schema, folder: HadoopPath) -> None:
    """Move a table's files into a folder, with the extension that tools look for. It gets at least one."""
    written = staging.scratch / f"table={name}"
    parts = [part for part in written.names() if part.startswith("part-")]
    folder.mkdir()
    moves = [(written / part, folder / f"{part.removesuffix('.txt')}.parquet") for part in parts]
    if not all(at_once(lambda move: move[0].move(move[1]), moves)):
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
                yield name, files.pop(name).finish()
    for name, file in files.items():
        yield name, file.finish()
