"""`densum.spark.summarize`: the job's pipeline, from a DataFrame to DataFrames."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import pyarrow as pa
from pyspark import RDD, StorageLevel
from pyspark.sql import DataFrame, types

from densum.errors import UsageError
from densum.formats.records import matching
from densum.output.schemas import SCHEMAS
from densum.plan import Plan
from densum.settings import Settings, refuse_keywords
from densum.spark import pipeline
from densum.spark.input import reading
from densum.stages import Output

_SPARK_TYPES = {
    pa.string(): types.StringType(),
    pa.int32(): types.IntegerType(),
    pa.float64(): types.DoubleType(),
    pa.bool_(): types.BooleanType(),
}


@dataclass(frozen=True)
class Tables:
    """The four tables of a run. The first action on any of them computes all, and keeps them on disk."""

    summaries: DataFrame
    scores: DataFrame
    iterations: DataFrame
    rejects: DataFrame
    boilerplate: tuple[str, ...]
    _stored: "RDD[Output]"

    def unpersist(self) -> None:
        """Free the executors' disks."""
        self._stored.unpersist()


def summarize(dataframe: DataFrame, *, queries: DataFrame | str | None = None, **settings: Any) -> Tables:
    """Summarize each set of a DataFrame. `queries` is a DataFrame of set_id and query, or a path."""
    if ".connect." in type(dataframe).__module__:
        raise UsageError("densum needs RDDs, which Spark Connect lacks; use a classic SparkSession")
    refuse_keywords(settings, {"overwrite", "allow_empty", "max_failure_rate", "format"})
    spark = dataframe.sparkSession
    plan = Plan.of(**settings, queries="a DataFrame" if isinstance(queries, DataFrame) else queries)

    records, asked = reading.to_records(dataframe, plan.settings), None
    if isinstance(queries, DataFrame):
        asked = reading.to_records(
            queries, Settings(text_column="query", set_column=_set_column(queries, plan))
        )
    elif plan.settings.queries:
        asked = reading.read_queries(spark, plan.settings.queries, plan.settings).records
    rows, plan = pipeline.prepared(records, asked, reading.estimated_size(dataframe), plan)
    stored = pipeline.outputs(rows, plan).persist(StorageLevel.DISK_ONLY)
    frames = {
        name: spark.createDataFrame(stored.flatMap(partial(_rows, name)), _struct(schema), verifySchema=False)
        for name, schema in SCHEMAS.items()
    }
    return Tables(**frames, boilerplate=plan.boilerplate, _stored=stored)


def _set_column(queries: DataFrame, plan: Plan) -> str:
    return plan.settings.set_column if matching([plan.settings.set_column], queries.columns) else "set_id"


def _rows(table: str, output: Output) -> Iterator[tuple[Any, ...]]:
    columns = output.tables[table].columns if table in output.tables else []
    return zip(*(column.to_pylist() for column in columns), strict=True)


def _struct(fields: pa.Schema | pa.StructType) -> types.StructType:
    def spark_type(kind: pa.DataType) -> types.DataType:
        return types.ArrayType(_struct(kind.value_type)) if pa.types.is_list(kind) else _SPARK_TYPES[kind]

    return types.StructType([types.StructField(field.name, spark_type(field.type)) for field in fields])
