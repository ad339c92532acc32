"""`densum train`: Spark reads and groups the corpus, and the driver fits a bounded sample of it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import accumulate

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from densum.documents import DocumentSet, Reason
from densum.errors import DensumError
from densum.evaluation.training import Training
from densum.formats import locations
from densum.output.closing import check_files
from densum.output.terminal import count, say
from densum.plan import Plan
from densum.spark import pipeline
from densum.spark.input import reading
from densum.spark.progress import step
from densum.text.sets import sets as sets_in
from densum.version import __version__

# The model has under fifty weights, which far less than this would settle.
_MOST_SETS = 5_000
_MOST_BYTES = 16_000_000


def run(
    spark: SparkSession, inputs: Sequence[str], references: Sequence[str], output: str, plan: Plan
) -> str:
    """Write the weights, and return the verdict on them."""
    plan = replace(plan, settings=replace(plan.settings, method="coverage"))
    sets, texts = step(spark, "reading", lambda: _sample(spark, inputs, references, plan))
    say(f"Fitting {count(len(sets), 'set')}...")
    training = Training(sets, texts, plan)
    verdict = training.verdict()
    trained_on = {
        "densum_version": __version__,
        "sets": len(training.sets),
        "documents": sum(len(one.documents) for one in training.sets),
        "references": sum(len(texts[one.id]) for one in training.sets),
    }
    locations.write(output, training.fit().to_json(trained_on).encode())
    say(f"Wrote {output}; use it with --weights.")
    return verdict


def _sample(
    spark: SparkSession, inputs: Sequence[str], paths: Sequence[str], plan: Plan
) -> tuple[list[DocumentSet], dict[str, list[str]]]:
    settings = plan.settings
    documents = (given := reading.read_documents(spark, inputs, settings)).records
    check_files(given.loss, settings)
    queries = reading.read_queries(spark, settings.queries, settings).records if settings.queries else None
    references = reduce(
        DataFrame.unionByName, (reading.read_references(spark, path, settings).records for path in paths)
    )
    chosen = F.col("set_id").isin(_chosen_sets(documents, references))

    texts: dict[str, list[str]] = defaultdict(list)
    for row in references.where(chosen & _is_readable()).collect():
        if text := row.text.decode(errors="replace").strip():
            texts[row.set_id].append(text)
    rows = pipeline.shuffled(documents.where(chosen), queries and queries.where(chosen), _MOST_BYTES, plan)
    items = rows.mapPartitions(partial(sets_in, settings=settings)).collect()
    return [item for item in items if isinstance(item, DocumentSet) and item.id in texts], texts


def _chosen_sets(documents: DataFrame, references: DataFrame) -> list[str]:
    """The sets with references and the smallest hashes, up to the bounds. Says what is left out."""

    def sizes(records: DataFrame, name: str) -> DataFrame:
        readable = F.sum(F.when(_is_readable(), F.length("text"))).alias(name)
        bad = F.count_if(F.col("reason") != Reason.SKIPPED_FILE.value).alias(f"bad_{name}")
        return records.groupBy("set_id").agg(readable, bad)

    both = sizes(documents, "text").join(sizes(references, "references"), "set_id", "outer")
    has_text, has_references = F.col("text").isNotNull(), F.col("references").isNotNull()
    left_out = {
        "Sets with no reference": F.count_if(has_text & ~has_references),
        "References' sets with no document": F.count_if(~has_text & has_references),
        "Unreadable records": F.sum(
            F.coalesce("bad_text", F.lit(0)) + F.coalesce("bad_references", F.lit(0))
        ),
    }
    *numbers, usable = both.select(*left_out.values(), F.count_if(has_text & has_references)).collect()[0]
    for name, number in zip(left_out, numbers, strict=True):
        if number:
            say(f"{name}, left out: {number:,}.")
    if not usable:
        raise DensumError("no set has both documents and references; do their set ids agree?")
    rows = both.where(has_text & has_references).orderBy(F.xxhash64("set_id")).limit(_MOST_SETS).collect()
    before = accumulate((row.text for row in rows), initial=0)
    chosen = [row.set_id for row, size in zip(rows, before, strict=False) if size < _MOST_BYTES]
    if len(chosen) < usable:
        say(f"Training on a sample of {len(chosen):,} of the {usable:,} sets.")
    return chosen


def _is_readable() -> Column:
    return F.col("reason").isNull() & F.col("set_id").isNotNull() & F.col("text").isNotNull()
