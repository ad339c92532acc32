"""`--stories` and `--previous` on Spark: a set for each record, and what is remembered of each set."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from densum.documents import MEMORY, STORY
from densum.output import previous
from densum.plan import Plan
from densum.settings import Settings
from densum.spark.connect import is_remote
from densum.spark.filesystem import HadoopPath
from densum.spark.input import loading
from densum.spark.mapping import Rows, mapped
from densum.spark.stories_exchange import OnSpark
from densum.stories.clusters import REMEMBERED
from densum.stories.continuing import remembered
from densum.stories.exchange import InProcess, Message
from densum.stories.grouping import MEMBERS, STORIES, find_stories
from densum.stories.memory import Memory
from densum.stories.nights import SAMPLED_DATES, Night
from densum.stories.reading import OPENINGS, openings
from densum.stories.weighting import SEEN

_DOCUMENTS_A_PART = 10_000
_LOOKUP = {"set_id": "string", "text": "binary"}
_GIVEN, _FOUND = [OPENINGS, SEEN, REMEMBERED], [MEMBERS, STORIES]


class Feed(NamedTuple):
    """Records that are ready for the shuffle."""

    records: DataFrame
    lookups: DataFrame | None
    sampled: DataFrame  # To learn boilerplate from, without waiting for the stories.
    plan: Plan
    stored: Sequence[DataFrame] = ()  # What is kept on the executors' disks.


def read_previous(records: DataFrame, plan: Plan) -> tuple[dict[str, DataFrame], str | None]:
    """The tables that are needed of `--previous`, in the records' session, and its fingerprint."""
    if plan.settings.previous is None:
        return {}, None
    run, spark = previous.open_previous(plan.settings.previous), records.sparkSession

    def read(name: str) -> DataFrame:
        if is_remote(records):
            return spark.read.parquet(f"{plan.settings.previous}/{name}")
        folder = HadoopPath.of(spark, str(plan.settings.previous)) / name
        return loading.load(spark, spark.read.format("parquet"), [folder.uri])

    return {name: read(name) for name in previous.tables_needed(run)}, previous.fingerprint(run)


def continued(
    records: DataFrame, queries: DataFrame | None, earlier: Mapping[str, DataFrame], plan: Plan
) -> Feed:
    """The records in their sets, with what is remembered of each set among the lookups."""
    if not plan.settings.remembers:
        return Feed(records, queries, records, plan)
    documents, documents_by_date = _dates(records)
    night = Night.of(documents, documents_by_date, plan.settings.date_order)
    settings = replace(plan.settings, date_order=night.date_order)
    feed = Feed(records, queries, records, replace(plan, settings=settings, night=night))
    memories = _memories(earlier, night) if earlier else None
    if settings.stories:
        documents += next(iter(earlier.values())).count() if earlier else 0
        grouped, stories, stored = _grouped(records, memories, documents, settings, night.span)
        # Until the stories are found, boilerplate is what recurs in different texts.
        sampled = records.withColumn("set_id", F.crc32("text").cast("string"))
        feed = Feed(grouped, _with_lookups(queries, stories, STORY), sampled, feed.plan, [stored])
    return feed._replace(lookups=_with_lookups(feed.lookups, memories, MEMORY)) if memories else feed


def _dates(records: DataFrame) -> tuple[int, dict[str, int]]:
    """How many documents there are, and how many have each of a bounded sample of their dates."""
    dates = records.where(F.col("reason").isNull()).rollup("date")
    counts = dates.agg(F.count("*"), F.grouping("date").alias("is_total"))
    rows = (
        counts.orderBy(F.desc("is_total"), F.crc32(F.col("date").cast("binary")), "date")
        .limit(SAMPLED_DATES + 2)
        .collect()
    )
    return rows[0][1] if rows else 0, {date: count for date, count, _ in rows[1:] if date is not None}


def _memories(earlier: Mapping[str, DataFrame], night: Night) -> DataFrame:
    if "memory" in earlier:
        return mapped(earlier["memory"].select(*Memory._fields), partial(_recalled, night), _LOOKUP)
    said = F.array_sort(F.collect_list(F.struct("method", F.col("sentences.text").alias("text"))))
    told = earlier["summaries"].groupBy("set_id").agg(F.flatten(said["text"]).alias("told"))
    read = earlier["scores"].groupBy("set_id").agg(F.collect_set("text").alias("read"))
    return mapped(told.join(read.hint("merge"), "set_id", "left"), partial(_of_summaries, night), _LOOKUP)


def _recalled(night: Night, rows: Rows) -> Rows:
    for row in rows:
        values = (bytes(value) if isinstance(value, bytearray) else value for value in row)
        yield row[0], Memory._make(values).on(night).packed()


def _of_summaries(night: Night, rows: Rows) -> Rows:
    return (
        (name, Memory.of_summaries(name, told, read or ()).on(night).packed()) for name, told, read in rows
    )


def _with_lookups(lookups: DataFrame | None, more: DataFrame, reason: str) -> DataFrame:
    more = more.withColumn("reason", F.lit(reason))
    return lookups.unionByName(more, allowMissingColumns=True) if lookups else more


def _grouped(
    records: DataFrame, memories: DataFrame | None, documents: int, settings: Settings, span: float
) -> tuple[DataFrame, DataFrame, DataFrame]:
    """The records in stories, what to remember of each story, and the stored frame that both come from."""
    parts = math.ceil(max(documents, 1) / _DOCUMENTS_A_PART)
    exchange = OnSpark(parts)
    # Records with one title and text are in one story, so they may share a handle.
    handled = records.withColumn("row", F.xxhash64(F.coalesce("title", F.lit("")), "text"))
    readable = handled.where(F.col("reason").isNull() & (F.length("text") <= settings.max_set_bytes))
    exchange.send(
        readable.select("row", "title", "date", "text"),
        partial(openings, settings=settings, span=span),
        OPENINGS,
    )
    if memories is not None:
        exchange.send(memories.select("text"), partial(_remembered, settings, span), SEEN, REMEMBERED)
    if parts == 1:  # Each step would cost more to plan than to run.
        exchange.step(_at_once, _GIVEN, _FOUND)
    else:
        find_stories(exchange)

    *spent, stored = exchange.stored
    stored.count()
    for frame in spent:
        frame.unpersist()
    members = exchange.take(MEMBERS, _members, {"row": "long", "set_id": "string"})
    stories = exchange.take(STORIES, _stories, _LOOKUP)
    # A broadcast would pass through the driver.
    joined = handled.drop("set_id").join(members.hint("shuffle_hash"), "row", "left")
    # A document that could not be read is a set of its own, which the stages reject with the reason.
    alone = F.sha2(F.coalesce("text", F.lit(b"")), 256).substr(1, 16)
    joined = joined.withColumn("set_id", F.when(F.col("reason").isNull(), F.coalesce("set_id", alone)))
    return joined.select(*records.columns), stories, stored


def _at_once(*tables: pa.Table) -> Iterator[Message]:
    exchange = InProcess(map(Message, _GIVEN, tables, strict=True))
    find_stories(exchange)
    return (Message(kind, exchange.take(kind)) for kind in _FOUND)


def _remembered(settings: Settings, span: float, rows: Rows) -> Iterator[Message]:
    return remembered((Memory.unpacked(data) for (data,) in rows), settings, span)


def _members(table: pa.Table) -> Rows:
    return zip(table["row"].to_pylist(), table["set_id"].to_pylist(), strict=True)


def _stories(table: pa.Table) -> Rows:
    return zip(table["set_id"].to_pylist(), table["story"].to_pylist(), strict=True)
