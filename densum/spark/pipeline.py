"""From records to results: the shuffle and the three stages, for the job and for `densum.spark.summarize`."""

from dataclasses import replace
from functools import partial

from pyspark import RDD
from pyspark.sql import DataFrame, Row

from densum import stages
from densum.plan import Plan
from densum.spark import grouping, sampling


def with_boilerplate(plan: Plan, records: DataFrame, size: int | None) -> Plan:
    if not sampling.learns_boilerplate(plan.settings):
        return plan
    return replace(plan, boilerplate=sampling.learn_boilerplate(records, size, plan.settings))


def shuffled(records: DataFrame, queries: DataFrame | None, size: int | None, plan: Plan) -> "RDD[Row]":
    settings, cores = plan.settings, records.sparkSession.sparkContext.defaultParallelism
    partitions = settings.partitions or grouping.partition_count(size, cores)
    return grouping.by_set(records, queries, partitions, settings.max_set_bytes)


def outputs(rows: "RDD[Row]", plan: Plan) -> "RDD[stages.Output]":
    """Spark fuses these into one Python worker, so nothing is serialized between them."""
    return (
        rows.mapPartitions(partial(grouping.checked_sets, settings=plan.settings))
        .mapPartitions(partial(stages.tokenize, plan=plan))
        .mapPartitions(stages.vectorize)
        .mapPartitions(partial(stages.rank, plan=plan))
    )
