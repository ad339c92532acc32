"""Files in text formats. Spark brings their bytes to the executors, where `densum.formats` parses them."""

import io
import posixpath
from collections.abc import Iterable, Iterator, Sequence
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
from densum.formats import compression
from densum.formats.folders import File, partitions
from densum.formats.kinds import TABLES
from densum.formats.listing import Disk
from densum.formats.parsing import BLOCK, MAX_WHOLE, NO_FIELD, Parser, blocks_of, is_line_based
from densum.formats.records import Columns, Content, Record
from densum.settings import Settings
from densum.spark.input import loading
from densum.spark.input.columns import SCHEMA, Part
from densum.spark.input.conditions import implied
from densum.spark.input.filter_fields import FilterFields

SMALL_FILE = 16_000_000
_SPLIT_SIZES = ("maxPartitionBytes", "openCostInBytes")

Parsed = Iterator[tuple[Record, dict[str, Any]]]


class _Union(AccumulatorParam[Any]):
    """Unlike a sum, a union is still right after a task is retried."""

    def zero(self, value: Any) -> Any:
        return type(value)()

    def addInPlace(self, value1: Any, value2: Any) -> Any:
        return value1 | value2


def route(disk: Disk, file: File, encoding: str | None) -> str | None:
    """How a file reaches Python: "whole", as a "stream" of lines, "split" among tasks, or not at all."""
    if file.size <= (MAX_WHOLE if file.is_compressed else SMALL_FILE):
        return "whole"
    if file.format not in TABLES:
        return "whole" if file.size <= MAX_WHOLE else None
    with disk.open(file.path, file.size) as stream:
        head = stream.read(BLOCK)
    if compression.head(io.BytesIO(head), 16) != head[:16]:
        # Hadoop lacks some codecs and fails the whole job on a broken file, so its own is switched off.
        return f"stream{posixpath.splitext(file.path)[1]}"
    one_long_line = b"\n" not in head and file.format != "jsonl"
    if one_long_line or not is_line_based(file, head, encoding):
        return "whole" if file.size <= MAX_WHOLE else None
    return "split" if file.format.startswith("json") else "stream"


def text_part(
    spark: SparkSession, routes: dict[str, list[File]], content: Content, settings: Settings
) -> tuple[Part, dict[str, tuple[float, str]]]:
    """The records, kept on disk, and what `Parser` left unread. Only parsing tells the files' columns."""
    context = spark.sparkContext
    found = context.accumulator(set[str](), _Union())
    unread = context.accumulator(dict[str, tuple[float, str]](), _Union())
    files = context.broadcast({loading.key(file.path): file for group in routes.values() for file in group})
    filtered = FilterFields(Columns.of(content, settings), settings)

    def with_fields(folders: dict[str, Any], record: Record, fields: dict[str, Any]) -> tuple[Any, ...]:
        try:
            return *record, filtered.as_json(fields | folders) if filtered.sql else None
        except ValueError as error:
            return *record._replace(reason=Reason.BROKEN_RECORD.value, detail=str(error)), "{}"

    def parse(how: str, pieces: Iterable[bytes]) -> Iterator[tuple[Any, ...]]:
        parser = Parser(content, settings)
        for uri, group in groupby((piece.split(b"\0", 1) for piece in pieces), itemgetter(0)):
            file = files.value[loading.key(unquote(uri))]
            parsed = _parsed(parser, how, file, map(itemgetter(1), group))
            # To a filter a folder's value hides the row's, since the folder alone can rule a file out.
            yield from starmap(partial(with_fields, partitions(file.path)), parsed)
        found.add(parser.found)
        unread.add(parser.unread)

    parts = [_pieces(spark, how, group).mapPartitions(partial(parse, how)) for how, group in routes.items()]
    frame = spark.createDataFrame(context.union(parts), f"{SCHEMA}, fields string", verifySchema=False)
    frame.persist(StorageLevel.DISK_ONLY).write.format("noop").mode("overwrite").save()
    if not filtered.sql:
        return Part(frame, [frame[name] for name in Record._fields], found.value), unread.value
    frame = filtered.as_columns(frame)
    if settings.where:  # A record of another kind, which the filter leaves out, need have no text.
        lacks_text = F.col("__record.detail").startswith(NO_FIELD).eqNullSafe(True)
        frame = frame.where(~lacks_text | F.expr(implied(settings.where, frame)))
    return Part(frame, [F.col(f"__record.{name}") for name in Record._fields], found.value), unread.value


def _pieces(spark: SparkSession, how: str, files: Sequence[File]) -> RDD[bytes]:
    """Each whole file or each line, after its file's URI and a NUL."""
    if how.startswith("stream"):
        # Only a reader that starts at the top of a CSV file knows which line ends are inside quotes.
        whole_files = str(max(file.size for file in files) + 1)
        spark = loading.session_with(spark, {f"spark.sql.files.{name}": whole_files for name in _SPLIT_SIZES})
    source, column = ("binaryFile", "content") if how == "whole" else ("text", "value")
    reader = spark.read.format(source).option("lineSep", "\n")
    if extension := how.removeprefix("stream") if how.startswith("stream") else "":
        reader.option("io.compression.codecs", "org.apache.hadoop.io.compress.PassthroughCodec")
        for prefix in ("", "org.apache.hadoop.shaded."):  # The shading of Hadoop's client renamed the key.
            reader.option(f"{prefix}io.compress.passthrough.extension", extension)
    frame = loading.load(spark, reader, [file.path for file in files])
    parts = F.col("_metadata.file_path"), F.lit("\0"), F.col(column)
    frame = frame.select(F.concat(*(part.cast("binary") for part in parts)))
    # `frame.rdd` would pickle a `Row` for every line, which takes many times as long as parsing it.
    jvm: Any = spark._jvm
    raw = getattr(frame._jdf, "as")(jvm.org.apache.spark.sql.Encoders.BINARY()).javaRDD()
    return RDD(raw, spark.sparkContext, NoOpSerializer())


def _parsed(parser: Parser, how: str, file: File, pieces: Iterator[bytes]) -> Parsed:
    if how == "whole":
        return parser.parse(file, blocks_of(io.BytesIO(next(pieces))))
    if how == "split":
        return parser.parse_part(file, _blocks(pieces))
    return parser.parse(file, blocks_of(_Rejoined(_blocks(pieces), file.size)))


class _Rejoined(io.RawIOBase):
    """A file's bytes from its lines. Its size tells whether the last of them had an end."""

    def __init__(self, blocks: Iterator[bytes], size: int) -> None:
        self._blocks, self._left, self._block = blocks, size, io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        room = memoryview(buffer)[: self._left]
        if not (taken := self._block.readinto(room)):
            self._block = io.BytesIO(next(self._blocks, b""))
            taken = self._block.readinto(room)
        self._left -= taken
        return taken


def _blocks(lines: Iterable[bytes]) -> Iterator[bytes]:
    block = bytearray()
    for line in lines:
        block += line
        block += b"\n"
        if len(block) >= BLOCK:
            yield bytes(block)
            block.clear()
    yield bytes(block)
