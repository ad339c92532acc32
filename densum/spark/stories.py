"""`--stories` on Spark: a set id for each record."""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from densum.settings import Settings
from densum.spark.mapping import Rows
from densum.spark.stories_exchange import OnSpark
from densum.stories.clusters import REMEMBERED
from densum.stories.continuing import remembered
from densum.stories.exchange import InProcess, Message
from densum.stories.grouping import MEMBERS, STORIES, find_stories
from densum.stories.memory import Memory
from densum.stories.reading import OPENINGS, openings
from densum.stories.weighting import SEEN

_DOCUMENTS_A_PART = 10_000
_GIVEN, _FOUND = [OPENINGS, SEEN, REMEMBERED], [MEMBERS, STORIES]


class Grouped(NamedTuple):
    records: DataFrame
    stories: DataFrame  # set_id, and `text`: what to remember of it.
    stored: DataFrame  # Both come from this, which is on the executors' disks.


def grouped(records: DataFrame, memories: DataFrame | None, documents: int, settings: Settings) -> Grouped:
    """The records in stories. `documents` is about how many there are, remembered sets included."""
    parts = math.ceil(max(documents, 1) / _DOCUMENTS_A_PART)
    exchange = OnSpark(parts)
    # Records with one title and text are in one story, so they may share a handle.
    handled = records.withColumn("row", F.xxhash64(F.coalesce("title", F.lit("")), "text"))
    readable = handled.where(F.col("reason").isNull() & (F.length("text") <= settings.max_set_bytes))
    exchange.send(
        readable.select("row", "title", "date", "text"), partial(openings, settings=settings), OPENINGS
    )
    if memories is not None:
        exchange.send(memories.select("text"), partial(_remembered, settings), SEEN, REMEMBERED)
    if parts == 1:  # Each step would cost more to plan than to run.
        exchange.step(_at_once, _GIVEN, _FOUND)
    else:
        find_stories(exchange)

    *spent, stored = exchange.stored
    stored.count()
    for frame in spent:
        frame.unpersist()
    members = exchange.take(MEMBERS, _members, {"row": "long", "set_id": "string"})
    stories = exchange.take(STORIES, _stories, {"set_id": "string", "text": "binary"})
    # A broadcast would pass through the driver.
    joined = handled.drop("set_id").join(members.hint("shuffle_hash"), "row", "left")
    return Grouped(joined.select(*records.columns), stories, stored)


def _at_once(*tables: pa.Table) -> Iterator[Message]:
    exchange = InProcess(map(Message, _GIVEN, tables))
    find_stories(exchange)
    return (Message(kind, exchange.take(kind)) for kind in _FOUND)


def _remembered(settings: Settings, rows: Rows) -> Iterator[Message]:
    return remembered((Memory.unpacked(data) for (data,) in rows), settings)


def _members(table: pa.Table) -> Rows:
    return zip(table["row"].to_pylist(), table["set_id"].to_pylist(), strict=True)


def _stories(table: pa.Table) -> Rows:
    return zip(table["set_id"].to_pylist(), table["story"].to_pylist(), strict=True)
