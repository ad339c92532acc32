"""Work on a feed as steps that send each other rows, so that one process and a cluster run the same code.

Rows have a kind and an integer key. A step is called once for each part of the feed, and all the rows of one
key are in one part. Its result must not depend on which other keys share that part.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

import pyarrow as pa

from densum.arrays import Array, from_arrow


class Kind(NamedTuple):
    """A kind of row. `key` names the column that decides its part."""

    name: str
    key: str
    schema: pa.Schema

    def rows(self, **columns: object) -> Message:
        return Message(self, pa.table(columns, self.schema))

    def __hash__(self) -> int:
        return hash(self.name)


class Message(NamedTuple):
    kind: Kind
    table: pa.Table


type Step = Callable[..., Iterable[Message]]


class Exchange(Protocol):
    """The rows that have been sent and not yet read."""

    def step(self, function: Step, reads: Sequence[Kind], sends: Sequence[Kind]) -> None:
        """Call the function with each part's table of each kind that it reads, and send what it yields."""

    def count(self, kind: Kind) -> int:
        """How many rows of a kind are waiting."""


class InProcess:
    """The whole feed as one part."""

    def __init__(self, messages: Iterable[Message]) -> None:
        self._waiting: dict[Kind, list[pa.Table]] = defaultdict(list)
        self._send(messages)

    def step(self, function: Step, reads: Sequence[Kind], sends: Sequence[Kind]) -> None:
        self._send(message for message in function(*map(self.take, reads)) if message.kind in sends)

    def count(self, kind: Kind) -> int:
        return sum(map(len, self._waiting[kind]))

    def take(self, kind: Kind) -> pa.Table:
        return joined(kind, self._waiting.pop(kind, []))

    def _send(self, messages: Iterable[Message]) -> None:
        for kind, table in messages:
            self._waiting[kind].append(table)


def kind(name: str, key: str, /, **types: pa.DataType) -> Kind:
    return Kind(name, key, pa.schema(types.items()))


def joined(kind: Kind, tables: Iterable[pa.Table]) -> pa.Table:
    return pa.concat_tables([kind.schema.empty_table(), *tables])


def values(table: pa.Table, name: str) -> Array:
    """A column of numbers."""
    return from_arrow(table[name].combine_chunks())


def lists(table: pa.Table, name: str) -> tuple[Array, Array]:
    """A column of lists: their items end to end, and the length of each."""
    column = table[name].combine_chunks()
    return from_arrow(column.flatten()), from_arrow(column.value_lengths())


def as_lists(items: Array, edges: Array) -> pa.Array:
    return pa.ListArray.from_arrays(pa.array(edges, pa.int32()), pa.array(items))
