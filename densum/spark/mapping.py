"""A Python function on the rows of each partition, on a classic session or on Spark Connect."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import pyarrow as pa
from pyspark import RDD
from pyspark.serializers import NoOpSerializer
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from densum.spark.connect import is_remote

type Rows = Iterable[Sequence[Any]]

_ARROW_TYPES = {"long": pa.int64(), "string": pa.string(), "binary": pa.binary()}
_BATCH_BYTES = 2_000_000


def mapped(frame: DataFrame, function: Callable[[Rows], Rows], columns: Mapping[str, str]) -> DataFrame:
    """The rows that the function yields, with these columns. `mapInArrow` would need pandas everywhere."""
    schema = ", ".join(f"{name} {kind}" for name, kind in columns.items())
    if is_remote(frame):
        return frame.mapInArrow(partial(_in_arrow, function, columns), schema)
    binary = [name for name, kind in frame.dtypes if kind == "binary"]
    rows = unpickled(frame, *binary) if len(binary) == 1 else frame.rdd
    return frame.sparkSession.createDataFrame(rows.mapPartitions(function), schema, verifySchema=False)


def unpickled(frame: DataFrame, binary: str) -> RDD[Any]:
    """Rows of text, numbers and flags as tuples, with one column of bytes, in which a null becomes empty.

    The JVM pickles bytes one at a time, which can take longer than the work on them.
    """
    others = [name for name in frame.columns if name != binary]
    head = F.to_json(F.struct(*others), {"ignoreNullFields": "false"}) if others else F.lit("{}")
    lines = frame.select(F.concat(head.cast("binary"), F.lit(b"\n"), F.coalesce(binary, F.lit(b""))))
    spark: Any = frame.sparkSession
    raw = getattr(lines._jdf, "as")(spark._jvm.org.apache.spark.sql.Encoders.BINARY()).javaRDD()
    return RDD(raw, spark.sparkContext, NoOpSerializer()).map(partial(_row, frame.columns.index(binary)))


def _row(place: int, line: bytes) -> tuple[Any, ...]:
    head, _, data = line.partition(b"\n")
    values = [*json.loads(head.decode(errors="replace")).values()]
    return *values[:place], data, *values[place:]


def _in_arrow(
    function: Callable[[Rows], Rows], columns: Mapping[str, str], batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    schema = pa.schema([(name, _ARROW_TYPES[kind]) for name, kind in columns.items()])
    rows, held = [], 0
    for row in function(row for batch in batches for row in zip(*batch.to_pydict().values(), strict=True)):
        rows.append(row)
        held += 100 + sum(len(value) for value in row if isinstance(value, bytes))
        if held > _BATCH_BYTES:
            yield pa.record_batch([*zip(*rows, strict=True)], schema)
            rows, held = [], 0
    if rows:
        yield pa.record_batch([*zip(*rows, strict=True)], schema)
