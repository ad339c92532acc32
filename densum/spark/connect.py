"""The stages on Spark Connect, which has no RDDs: `mapInArrow` hosts them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

import pyarrow as pa
from pyspark import StorageLevel
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, types
from pyspark.sql import functions as F

from densum import stages
from densum.plan import Plan
from densum.text.sets import sets

_PACKED = pa.schema([("table", pa.string()), ("rows", pa.binary())])


def is_remote(frame: DataFrame) -> bool:
    return ".connect." in type(frame).__module__


def outputs(rows: DataFrame, plan: Plan) -> DataFrame:
    """A row for each piece of a table. `mapInArrow` has one schema, so a piece travels as bytes."""
    packed = rows.mapInArrow(partial(_run, plan), "table string, rows binary")
    with suppress(PySparkException):  # Where a service refuses to store it, each table runs the stages.
        packed.persist(StorageLevel.DISK_ONLY)
    return packed


def table(packed: DataFrame, name: str, schema: types.StructType) -> DataFrame:
    return packed.where(F.col("table") == name).mapInArrow(_unpack, schema)


def _run(plan: Plan, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for output in stages.run(sets(_rows(batches), plan.settings), plan):
        for name, rows in output.tables.items():
            sink = pa.BufferOutputStream()
            with pa.ipc.new_stream(sink, rows.schema) as stream:
                stream.write_table(rows)
            yield pa.record_batch([[name], [sink.getvalue().to_pybytes()]], _PACKED)


def _rows(batches: Iterable[pa.RecordBatch]) -> Iterator[tuple[object, ...]]:
    for batch in batches:
        columns = batch.to_pydict()
        columns["kept"] = [kept and tuple(kept.values()) for kept in columns["kept"]]
        yield from zip(*columns.values(), strict=True)


def _unpack(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        for piece in batch["rows"]:
            yield from pa.ipc.open_stream(piece.as_buffer())
