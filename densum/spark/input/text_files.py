"""Files in text formats. Spark brings their bytes to the executors, where `densum.formats` parses them."""

import io
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby, starmap
from operator import itemgetter
from typing import Any
from urllib.parse import unquote

from pyspark import RDD, AccumulatorParam, StorageLevel
from pyspark.serializers import NoOpSerializer
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from densum.documents import Reason
from densum.formats.folders import TABLES, File
from densum.formats.parsing import BLOCK, MAX_WHOLE, Parser, blocks_of, is_line_based
from densum.formats.records import Columns, Content, Record
from densum.settings import Settings
from densum.spark.input import listing
from densum.spark.input.columns import SCHEMA, Part
from densum.spark.input.filter_fields import FilterFields

SMALL_FILE = 16_000_000
_SPLIT_SIZES = ("maxPartitionBytes", "openCostInBytes")

Parsed = Iterator[tuple[Record, dict[str, Any]]]


class _Union(AccumulatorParam[set[str]]):
    """Unlike a sum, a union is still right after a task is retried."""

    def zero(self, value: set[str]) -> set[str]:
        return set()

    def addInPlace(self, value1: set[str], value2: set[str]) -> set[str]:
        return value1 | value2


def route(spark: SparkSession, file: File, encoding: str | None) -> str | None:
    """How a file reaches Python: "whole", as a "stream" of lines, "split" among tasks, or not at all."""
    zipped = file.path.endswith(".gz")
    # The JVM would fail the whole job on a broken gzip file, where Python rejects that file.
    if file.size <= (MAX_WHOLE if zipped else SMALL_FILE):
        return "whole"
    head = listing.head(spark, file.path, BLOCK) if file.format in TABLES else b""
    if zipped:
        with suppress(zlib.error):
            head = zlib.decompressobj(wbits=31).decompress(head, BLOCK)
    one_long_line = b"\n" not in head and file.format != "jsonl"
    if one_long_line or not is_line_based(file, head, encoding):
        return "whole" if file.size <= MAX_WHOLE else None
    return "split" if file.format.startswith("json") and not zipped else "stream"


def text_part(
    spark: SparkSession, routes: dict[str, list[File]], content: Content, settings: Settings
) -> Part:
    """Parse the files now, since only that tells their columns, and keep the records on disk."""
    context = spark.sparkContext
    found = context.accumulator(set[str](), _Union())
    files = context.broadcast({file.path: file for group in routes.values() for file in group})
    filtered = FilterFields(Columns.of(content, settings), settings)

    def with_fields(record: Record, fields: dict[str, Any]) -> tuple[Any, ...]:
        try:
            return *record, filtered.as_json(fields) if filtered.sql else None
        except ValueError as error:
            return *record._replace(reason=Reason.BROKEN_RECORD.value, detail=str(error)), "{}"

    def parse(how: str, pieces: Iterable[bytes]) -> Iterator[tuple[Any, ...]]:
        parser = Parser(content, settings)
        for uri, group in groupby((piece.split(b"\0", 1) for piece in pieces), itemgetter(0)):
            file = files.value[unquote(uri)]
            yield from starmap(with_fields, _parsed(parser, how, file, map(itemgetter(1), group)))
        found.add(parser.found)

    parts = [_pieces(spark, how, group).mapPartitions(partial(parse, how)) for how, group in routes.items()]
    frame = spark.createDataFrame(context.union(parts), f"{SCHEMA}, fields string", verifySchema=False)
    frame.persist(StorageLevel.DISK_ONLY).write.format("noop").mode("overwrite").save()
    if not filtered.sql:
        return Part(frame, [frame[name] for name in Record._fields], found.value)
    return Part(
        filtered.as_columns(frame), [F.col(f"__record.{name}") for name in Record._fields], found.value
    )


def _pieces(spark: SparkSession, how: str, files: Sequence[File]) -> "RDD[bytes]":
    """Each whole file or each line, after its file's URI and a NUL."""
    if how == "stream":
        # Only a reader that starts at the top of a CSV file knows which line ends are inside quotes.
        whole_files = str(max(file.size for file in files) + 1)
        spark = listing.session_with(spark, {f"spark.sql.files.{name}": whole_files for name in _SPLIT_SIZES})
    source, column = ("binaryFile", "content") if how == "whole" else ("text", "value")
    frame = listing.load(spark, spark.read.format(source).option("lineSep", "\n"), [f.path for f in files])
    parts = F.col("_metadata.file_path"), F.lit("\0"), F.col(column)
    frame = frame.select(F.concat(*(part.cast("binary") for part in parts)))
    # `frame.rdd` would pickle a `Row` for every line, which takes many times as long as parsing it.
    jvm: Any = spark._jvm
    raw = getattr(frame._jdf, "as")(jvm.org.apache.spark.sql.Encoders.BINARY()).javaRDD()
    return RDD(raw, spark.sparkContext, NoOpSerializer())


def _parsed(parser: Parser, how: str, file: File, pieces: Iterator[bytes]) -> Parsed:
    if how == "whole":
        return parser.parse(file, blocks_of(io.BytesIO(next(pieces))))
    return (parser.parse if how == "stream" else parser.parse_part)(file, _blocks(pieces))


def _blocks(lines: Iterable[bytes]) -> Iterator[bytes]:
    block = bytearray()
    for line in lines:
        block += line
        block += b"\n"
        if len(block) >= BLOCK:
            yield bytes(block)
            block.clear()
    yield bytes(block)
