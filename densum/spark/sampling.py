"""Learning from a bounded sample of the input. It depends on the records, not on their order."""

from dataclasses import replace

from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as F

from densum.formats.dates import DAY_AND_MONTH, proved_order
from densum.plan import Plan
from densum.text.learning import EDGE_BYTES, SAMPLED_DOCUMENTS, boilerplate_of, learns_boilerplate

_CANDIDATE_BYTES = 200_000_000


def learned(records: DataFrame, size: int | None, plan: Plan) -> Plan:
    """The plan with the input's boilerplate, and with the order of day and month that its dates prove."""
    settings = plan.settings
    documents = records.where(F.col("reason").isNull() & (F.length("text") > 0) & F.col("set_id").isNotNull())
    needs_order = not settings.date_order and not settings.one_set
    if learns_boilerplate(settings):
        sample = _sample(documents, size)
        plan = replace(plan, boilerplate=boilerplate_of([(row.set_id, row.text) for row in sample], settings))
        # Most inputs have no such dates, and are spared another pass.
        needs_order &= any(DAY_AND_MONTH.search(row.date or "") for row in sample)
    if not needs_order:
        return plan
    days = documents.select(F.regexp_extract("date", DAY_AND_MONTH.pattern, 0)).distinct().collect()
    return replace(plan, settings=replace(settings, date_order=proved_order(day for (day,) in days)))


def _sample(documents: DataFrame, size: int | None) -> list[Row]:
    """The documents with the smallest hashes; of a long one, its two ends."""
    text = F.col("text")
    ends = F.concat(text.substr(1, EDGE_BYTES), F.lit(b"\n\n"), text.substr(-EDGE_BYTES, EDGE_BYTES))
    sample = documents.withColumn("text", F.when(F.length(text) > 2 * EDGE_BYTES, ends).otherwise(text))
    draw = F.crc32(F.concat(F.concat_ws("", "set_id", "doc_id").cast("binary"), text))
    if size and size > _CANDIDATE_BYTES:
        # Each task sends the driver its own smallest hashes, so drop early those that cannot win.
        sample = sample.where(draw < int(2**32 * _CANDIDATE_BYTES / size))
    sample = sample.select(draw.alias("draw"), "set_id", "text", "date")
    return sample.orderBy("draw", "set_id", "text").limit(SAMPLED_DOCUMENTS).collect()
