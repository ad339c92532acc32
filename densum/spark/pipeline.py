"""From records to results: the shuffle and the three stages, for the job and for `densum.spark.summarize`."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from threading import Thread

from pyspark import RDD, SparkContext
from pyspark.sql import DataFrame, Row

from densum import api, stages
from densum.plan import Plan
from densum.spark import grouping, sampling
from densum.spark.input.carried import carried_schema
from densum.spark.mapping import unpickled
from densum.text.sets import sets


def warm_up(context: SparkContext) -> None:
    """Start local mode's Python workers now, while the JVM is loading its classes on one core."""

    def start_workers() -> None:
        with suppress(Exception):  # Whatever is wrong, the job itself will say.
            context.setJobDescription("densum: starting workers")
            cores = context.defaultParallelism
            context.parallelize(["Any text loads the libraries."] * cores, cores).map(api.summarize).count()

    if str(context.master).startswith("local"):
        Thread(target=start_workers, daemon=True).start()


def prepared(
    records: DataFrame,
    queries: DataFrame | None,
    size: int | None,
    plan: Plan,
    sampled: DataFrame | None = None,
) -> tuple[RDD[Row], Plan]:
    """The shuffled rows, and the plan with what was learned meanwhile, from `sampled` if it is given."""
    plan = replace(plan, carried=carried_schema(records))
    context = records.sparkSession.sparkContext
    # The thread joins the caller's job group, so that it is named and cancelled with it.
    group = [
        context.getLocalProperty(key) or "densum" for key in ("spark.jobGroup.id", "spark.job.description")
    ]
    with ThreadPoolExecutor(1, initializer=context.setJobGroup, initargs=(group[0], group[1])) as pool:
        learned = pool.submit(sampling.learned, sampled or records, size, plan)
        return shuffled(records, queries, size, plan), learned.result()


def shuffled(records: DataFrame, queries: DataFrame | None, size: int | None, plan: Plan) -> RDD[Row]:
    settings, cores = plan.settings, records.sparkSession.sparkContext.defaultParallelism
    partitions = settings.partitions or grouping.partition_count(size, cores)
    rows = grouping.in_runs(records, queries, partitions, settings.max_set_bytes)
    # Kept columns have types that JSON would lose.
    return unpickled(rows, "text") if carried_schema(records) is None else rows.rdd


def outputs(rows: RDD[Row], plan: Plan) -> RDD[stages.Output]:
    """Spark fuses these into one Python worker, so nothing is serialized between them."""
    return (
        rows.mapPartitions(partial(sets, settings=plan.settings))
        .mapPartitions(partial(stages.tokenize, plan=plan))
        .mapPartitions(partial(stages.vectorize, plan=plan))
        .mapPartitions(partial(stages.rank, plan=plan))
    )
