"""`densum.spark.summarize`: the job's pipeline, from a DataFrame to DataFrames."""

import os
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from pyspark import RDD, StorageLevel
from pyspark.sql import DataFrame, types
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from densum.errors import UsageError
from densum.formats.kept import portable
from densum.formats.locations import located_by
from densum.formats.records import Columns, Content, check_columns
from densum.output.previous import given_tables
from densum.output.schemas import schemas_of
from densum.plan import Plan
from densum.settings import Settings, refuse_keywords
from densum.spark import connect, grouping, pipeline, sampling, stories, streams
from densum.spark.input import reading
from densum.spark.input.carried import carried_schema
from densum.spark.input.columns import table_part
from densum.spark.input.filters import combined
from densum.stages import Output


@dataclass(frozen=True)
class Tables:
    """The tables of a run. The first action on any of them computes all, and keeps them on disk."""

    summaries: DataFrame
    scores: DataFrame
    iterations: DataFrame
    rejects: DataFrame
    documents: DataFrame
    boilerplate: tuple[str, ...]
    _stored: Sequence[RDD[Output] | DataFrame]
    memory: DataFrame | None = None  # For the next call's `previous`. None without `stories` or `previous`.

    def unpersist(self) -> None:
        """Free the executors' disks."""
        for stored in self._stored:
            stored.unpersist()


def summarize(
    dataframe: DataFrame,
    *,
    queries: DataFrame | str | None = None,
    previous: Tables | DataFrame | str | None = None,
    **settings: Any,
) -> Tables:
    """Summarize each set of a DataFrame. `queries` is a DataFrame of the key and `query`, or a path.

    `previous` is what an earlier call returned, its `memory` table, or a run's folder.
    """
    if not hasattr(type(dataframe), "sparkSession"):
        raise TypeError("this takes a Spark DataFrame; for other tables, call densum.summarize_table")
    refuse_keywords(settings, {"overwrite", "allow_empty", "max_failure_rate", "format"})
    frame = None if isinstance(queries, str | os.PathLike) else queries
    # A classic session reaches the files that settings name through Hadoop.
    hadoop = located_by(partial(streams.locate, dataframe.sparkSession))
    with nullcontext() if connect.is_remote(dataframe) else hadoop:
        named = previous if isinstance(previous, str | os.PathLike | None) else "earlier tables"
        plan = Plan.of(**settings, queries=queries if frame is None else "a DataFrame", previous=named)
        earlier = (
            given_tables(previous) if named is not previous else stories.read_previous(dataframe, plan)[0]
        )
    records = reading.to_records(dataframe, plan.settings)
    asked = _queries(dataframe, frame, plan.settings)
    feed = stories.continued(records, asked, earlier, plan)
    if connect.is_remote(dataframe):
        return _remote(feed)
    size = reading.estimated_size(dataframe)
    rows, plan = pipeline.prepared(feed.records, feed.lookups, size, feed.plan, feed.sampled)
    stored = pipeline.outputs(rows, plan).persist(StorageLevel.DISK_ONLY)
    create = partial(dataframe.sparkSession.createDataFrame, verifySchema=False)
    frames = {name: create(stored.flatMap(partial(_rows, name)), own) for name, own in _schemas(plan).items()}
    return Tables(**frames, boilerplate=plan.boilerplate, _stored=[stored, *feed.stored])


def _remote(feed: stories.Feed) -> Tables:
    plan = replace(sampling.learned(feed.sampled, None, feed.plan), carried=carried_schema(feed.records))
    partitions = plan.settings.partitions or grouping.few_partitions(feed.records)
    rows = grouping.in_runs(feed.records, feed.lookups, partitions, plan.settings.max_set_bytes)
    stored = connect.outputs(rows, plan)
    frames = {name: connect.table(stored, name, schema) for name, schema in _schemas(plan).items()}
    return Tables(**frames, boilerplate=plan.boilerplate, _stored=[stored, *feed.stored])


def _queries(documents: DataFrame, queries: DataFrame | None, settings: Settings) -> DataFrame | None:
    if queries is not None:
        lookup = Settings(set_column=settings.set_column)
        part = table_part(queries, Columns.of(Content.QUERIES, lookup), F.lit(None).cast("string"))
        check_columns(part.found, Content.QUERIES, lookup)
        return combined([part], Settings())
    if settings.queries and connect.is_remote(documents):
        raise UsageError("on Spark Connect, give queries as a DataFrame, such as spark.read.json(path)")
    if settings.queries:
        return reading.read_queries(documents.sparkSession, settings.queries, settings).records
    return None


def _schemas(plan: Plan) -> dict[str, types.StructType]:
    schemas = schemas_of(plan.settings, plan.carried)
    return {name: from_arrow_schema(schema, prefer_timestamp_ntz=True) for name, schema in schemas.items()}


def _rows(table: str, output: Output) -> Iterator[tuple[Any, ...]]:
    columns = output.tables[table].columns if table in output.tables else []
    return zip(*(portable(column.to_pylist(), column.type) for column in columns), strict=True)
