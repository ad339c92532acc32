"""What a run remembers of each set for the next night: a row of `memory/`."""

import marshal
import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self
from zlib import crc32

import numpy as np
import pyarrow as pa

from densum.arrays import Array, Bools, Ints
from densum.stories.nights import Night

SCHEMA = pa.schema(
    {
        "set_id": pa.string(), "day": pa.float64(), "age": pa.float64(), "told": pa.list_(pa.string()),
        "sentences": pa.binary(), "documents": pa.binary(), "story": pa.binary(),
    }.items()
)  # fmt: skip

# Hashes of what was read, each with the days since it was last in the input.
SENTENCES, DOCUMENTS = (np.dtype([("hash", size), ("age", "<f4")]) for size in ("<u4", "<i8"))

_MOST_TOLD = 300
_MOST_DAYS_AHEAD = 365


class Memory(NamedTuple):
    set_id: str
    day: float | None = None  # The night from which the ages are counted.
    age: float = math.inf  # The days since the set's last document.
    told: Sequence[str] = ()
    sentences: bytes = b""
    documents: bytes = b""
    story: bytes | None = None  # Its cluster, if --stories found it.

    @classmethod
    def of_summaries(cls, set_id: str, told: Iterable[str], read: Iterable[str]) -> Self:
        """From a run with no `memory/`: the sentences of its summaries, and those of its scores."""
        hashes = _with(b"", SENTENCES, sentence_hashes(read), 0)
        return cls(set_id, age=0, sentences=hashes).having_told(told)

    @classmethod
    def unpacked(cls, data: bytes) -> Self:
        return cls(*marshal.loads(data))

    def packed(self) -> bytes:
        """For the way from one worker to another."""
        fields: Iterable[Any] = self
        return marshal.dumps(tuple(fields))

    def on(self, night: Night) -> Self:
        """With its ages counted from another night. Without dates, each run with documents is a day."""
        passed = float(not night.is_empty) if night.day is None or self.day is None else night.day - self.day
        return self._replace(
            day=night.day if self.day is None else self.day + passed,
            age=self.age + passed,
            sentences=_aged(self.sentences, SENTENCES, passed),
            documents=_aged(self.documents, DOCUMENTS, passed),
        )

    def has_read(self, sentences: Ints) -> Bools:
        return _holds(self.sentences, SENTENCES, sentences)

    def has_seen(self, documents: Ints) -> Bools:
        return _holds(self.documents, DOCUMENTS, documents)

    def having_read(self, documents: Ints, day_of_document: Array, sentences: Ints) -> Self:
        """After tonight's documents. One with no date is of tonight."""
        ages = np.nan_to_num((math.nan if self.day is None else self.day) - np.floor(day_of_document))
        age = max(ages[~self.has_seen(documents)].min(initial=self.age), -_MOST_DAYS_AHEAD)
        return self._replace(
            age=float(age),
            sentences=_with(self.sentences, SENTENCES, sentences, min(age, 0)),
            documents=_with(self.documents, DOCUMENTS, documents, min(age, 0)),
        )

    def having_told(self, sentences: Iterable[str]) -> Self:
        return self._replace(told=list(dict.fromkeys([*self.told, *sentences]))[-_MOST_TOLD:])

    def within(self, days: int) -> Self:
        """Without what was last read longer ago, so that a set that never ends does not grow for ever."""
        return self._replace(
            sentences=_recent(self.sentences, SENTENCES, days),
            documents=_recent(self.documents, DOCUMENTS, days),
        )


def table(memories: Sequence[Memory]) -> pa.Table:
    columns: list[Any] = [*zip(*memories, strict=True)] or [[]] * len(SCHEMA)
    return pa.table(columns, schema=SCHEMA)


def sentence_hashes(texts: Iterable[str]) -> Ints:
    return np.fromiter(map(crc32, map(str.encode, texts)), np.uint32)


def _holds(data: bytes, layout: np.dtype[Any], hashes: Ints) -> Bools:
    known = np.frombuffer(data, layout)["hash"]
    if not len(known):
        return np.zeros(len(hashes), bool)
    held: Bools = known.take(np.searchsorted(known, hashes), mode="clip") == hashes
    return held


def _with(data: bytes, layout: np.dtype[Any], hashes: Ints, age: float) -> bytes:
    """The entries stay in the order of their hashes."""
    added = np.empty(len(hashes), layout)
    added["hash"], added["age"] = hashes, age
    both = np.frombuffer(added.tobytes() + data, layout)
    return both[np.unique(both["hash"], return_index=True)[1]].tobytes()


def _aged(data: bytes, layout: np.dtype[Any], days: float) -> bytes:
    entries = np.frombuffer(data, layout).copy()
    entries["age"] += days
    return entries.tobytes()


def _recent(data: bytes, layout: np.dtype[Any], days: int) -> bytes:
    entries = np.frombuffer(data, layout)
    return entries[entries["age"] <= days].tobytes()
