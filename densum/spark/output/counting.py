"""Exact counts from the executors, without a second pass over the tables."""

from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa
from pyspark import RDD, AccumulatorParam

from densum.errors import DensumError
from densum.output.tally import Tally
from densum.stages import Output


class ByPartition(AccumulatorParam[dict[int, Any]]):
    """A retried task replaces its partition's counts, where a plain accumulator could count them twice."""

    def zero(self, value: dict[int, Any]) -> dict[int, Any]:
        return {}

    def addInPlace(self, value1: dict[int, Any], value2: dict[int, Any]) -> dict[int, Any]:
        value1.update(value2)
        return value1


class Counted:
    """The tables of some outputs, and their tally once the tables have been computed."""

    def __init__(self, outputs: RDD[Output]) -> None:
        self._tallies = tallies = outputs.context.accumulator(dict[int, Tally](), ByPartition())

        def count(partition: int, items: Iterable[Output]) -> Iterator[dict[str, pa.Table]]:
            tally = Tally()
            for output in items:
                tally += output.tally
                yield output.tables
            tallies.add({partition: tally})

        self.tables = outputs.mapPartitionsWithIndex(count)

    def sets_so_far(self) -> int:
        return sum(tally.counts["sets"] for tally in list(self._tallies.value.values()))

    def tally(self) -> Tally:
        if len(self._tallies.value) != self.tables.getNumPartitions():
            raise DensumError(
                "Spark lost the counts of some tasks, so the run cannot be checked; run it again"
            )
        return sum(self._tallies.value.values(), Tally())
