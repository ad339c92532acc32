"""The bounded sample that boilerplate is learned from. It depends on the records, not on their order."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from densum.formats.markup import plain_text
from densum.settings import Settings
from densum.text import boilerplate

_DOCUMENTS = 2500
_EDGE_BYTES = 900
_CANDIDATE_BYTES = 200_000_000


def learns_boilerplate(settings: Settings) -> bool:
    return settings.boilerplate == "auto" and not settings.one_set and not settings.keep_noise


def learn_boilerplate(records: DataFrame, size: int | None, settings: Settings) -> tuple[str, ...]:
    """Learn from the two ends of the documents with the smallest hashes."""
    text = F.col("text")
    ends = F.concat(text.substr(1, _EDGE_BYTES), F.lit(b"\n\n"), text.substr(-_EDGE_BYTES, _EDGE_BYTES))
    documents = records.where(F.col("reason").isNull() & text.isNotNull() & F.col("set_id").isNotNull())
    sample = documents.select(
        "set_id", "doc_id", F.when(F.length(text) > 2 * _EDGE_BYTES, ends).otherwise(text).alias("text")
    )
    draw = F.xxhash64("set_id", "doc_id", "text")
    if size and size > _CANDIDATE_BYTES:
        # Each task sends the driver its own smallest hashes, so drop early those that cannot win.
        sample = sample.where(draw < int(2**64 * _CANDIDATE_BYTES / size) - 2**63)
    rows = sample.orderBy(draw).limit(_DOCUMENTS).collect()
    texts = [plain_text(row.text.decode(errors="ignore")) or " " for row in rows]
    return boilerplate.learn([row.set_id for row in rows], texts, settings.language)
