"""The steps of grouping on Spark. Rows travel in bundles of Arrow's bytes, which the JVM only moves."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial, reduce
from itertools import groupby, pairwise
from operator import itemgetter

import pyarrow as pa
from pyspark import StorageLevel
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from densum.arrays import bounds, size, sort_stably
from densum.spark.connect import is_remote
from densum.spark.mapping import Rows, mapped
from densum.stories.exchange import Kind, Message, Step, joined, values

_BUNDLE = {"part": "long", "kind": "string", "rows": "long", "data": "binary"}
_BUNDLE_BYTES, _WAITING_BYTES = 2_000_000, 32_000_000


class OnSpark:
    """An `Exchange` on DataFrames. The driver holds only their plans."""

    def __init__(self, parts: int) -> None:
        self._parts = parts
        self._waiting: dict[Kind, list[DataFrame]] = defaultdict(list)
        self.stored: list[DataFrame] = []

    def send(self, frame: DataFrame, read: Callable[[Rows], Iterable[Message]], *kinds: Kind) -> None:
        """Send what a function makes of the rows of each partition."""
        bundles = mapped(frame, partial(_bundles, read, self._parts), _BUNDLE)
        if len(kinds) > 1:  # They are read at different times.
            bundles = self._stored(bundles)
        for kind in kinds:
            self._waiting[kind].append(bundles.where(F.col("kind") == kind.name) if kinds[1:] else bundles)

    def step(self, function: Step, reads: Sequence[Kind], sends: Sequence[Kind]) -> None:
        bundles = _union([one for kind in reads for one in self._waiting.pop(kind, [])])
        by_part = bundles.repartition(self._parts, "part").sortWithinPartitions("part")
        self.send(by_part, partial(_each_part, function, reads), *sends)

    def count(self, kind: Kind) -> int:
        self._waiting[kind][-1] = self._stored(self._waiting[kind][-1])
        return int(_union(self._waiting[kind]).agg(F.sum("rows")).collect()[0][0] or 0)

    def take(self, kind: Kind, write: Callable[[pa.Table], Rows], columns: Mapping[str, str]) -> DataFrame:
        """What a function makes of the rows of a kind."""
        bundles = _union(self._waiting.pop(kind))
        return mapped(bundles.select("data"), partial(_written, write), columns)

    def _stored(self, frame: DataFrame) -> DataFrame:
        """On Connect a plan holds those before it, and would double at each step without a checkpoint."""
        frame = frame.localCheckpoint() if is_remote(frame) else frame.persist(StorageLevel.DISK_ONLY)
        self.stored.append(frame)
        return frame


def _union(frames: Sequence[DataFrame]) -> DataFrame:
    return reduce(lambda these, those: these.union(those), frames)


def _each_part(function: Step, kinds: Sequence[Kind], bundles: Rows) -> Iterator[Message]:
    for _, own in groupby(bundles, itemgetter(0)):
        tables = defaultdict(list)
        for _, name, _, data in own:
            tables[name].append(_unpacked(data))
        yield from function(*(joined(kind, tables.pop(kind.name, [])) for kind in kinds))


def _bundles(read: Callable[[Rows], Iterable[Message]], parts: int, rows: Rows) -> Rows:
    """Small messages wait for each other, because each is cut into a bundle for every part."""
    waiting: dict[Kind, list[pa.Table]] = defaultdict(list)
    held = 0
    for kind, table in read(rows):
        waiting[kind].append(table)
        held += table.nbytes
        if held > _WAITING_BYTES:
            yield from _by_part(waiting, parts)
            held = 0
    yield from _by_part(waiting, parts)


def _by_part(waiting: dict[Kind, list[pa.Table]], parts: int) -> Rows:
    while waiting:
        kind, tables = waiting.popitem()
        table = joined(kind, tables).combine_chunks()
        part, order = sort_stably(values(table, kind.key) % parts)
        at_once = 1 + _BUNDLE_BYTES * len(table) // max(table.nbytes, 1)
        for number, (start, end) in enumerate(pairwise(bounds(size(part, parts)).tolist())):
            for first in range(start, end, at_once):
                bundle = table.take(order[first : min(first + at_once, end)])
                yield number, kind.name, len(bundle), _packed(bundle)


def _written(write: Callable[[pa.Table], Rows], bundles: Rows) -> Rows:
    return (row for (data,) in bundles for row in write(_unpacked(data)))


def _packed(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as stream:
        stream.write_table(table)
    return bytes(sink.getvalue())


def _unpacked(data: bytes) -> pa.Table:
    return pa.ipc.open_stream(pa.py_buffer(data)).read_all()
