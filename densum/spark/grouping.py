"""The one shuffle."""

import math

from pyspark import RDD
from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as F

from densum.documents import MEMORY, STORY
from densum.formats.records import Record

_MANY_RECORDS = 200_000
_SMALLEST_PARTITION_BYTES = 8_000_000
_LARGEST_PARTITION_BYTES = 96_000_000


def partition_count(size: int | None, cores: int) -> int:
    """One a core for a small input; then several, so that none holds up the end; then more, by size."""
    if size is None:
        return 4 * cores
    waves = max(
        min(4, size // (cores * _SMALLEST_PARTITION_BYTES)), size / (cores * _LARGEST_PARTITION_BYTES), 1
    )
    return cores * math.ceil(waves)


def few_partitions(records: DataFrame) -> int | None:
    """For a Connect client, which is not told the cluster's size. None leaves a large input to Spark.

    Spark's usual 200 tasks would take far longer to start than a small input takes to summarize.
    """
    lengths = records.select(F.length("text").alias("length")).limit(_MANY_RECORDS)
    count, size = lengths.agg(F.count("*"), F.sum("length")).collect()[0]
    return None if count == _MANY_RECORDS else 2 + (size or 0) // _SMALLEST_PARTITION_BYTES


def by_set(documents: DataFrame, lookups: DataFrame | None, partitions: int, max_bytes: int) -> RDD[Row]:
    return in_runs(documents, lookups, partitions, max_bytes).rdd


def in_runs(
    documents: DataFrame, lookups: DataFrame | None, partitions: int | None, max_bytes: int
) -> DataFrame:
    """Records in runs of one set. Lookups (queries, references, memories) go with them, to save a join."""
    records = documents.withColumn("is_lookup", F.lit(False))
    if lookups is not None:
        lookups = lookups.drop("kept").withColumn("is_lookup", F.lit(True))
        records = records.unionByName(lookups, allowMissingColumns=True)
    has_set = F.trim("set_id") != ""
    is_memory = F.col("reason").isin(MEMORY, STORY)
    changed = {
        "set_id": F.when(has_set, F.col("set_id")),
        # A text that can only be refused is not worth moving.
        "text": F.when(has_set & (is_memory | (F.length("text") <= max_bytes)), F.col("text")),
    }
    rows = records.select(
        *(changed.get(name, F.col(name)).alias(name) for name in Record._fields),
        "is_lookup",
        F.coalesce(F.length("text"), F.lit(0)).alias("size"),
    )
    shuffled = rows.repartition(partitions, "set_id") if partitions else rows.repartition("set_id")
    return shuffled.sortWithinPartitions("set_id")
