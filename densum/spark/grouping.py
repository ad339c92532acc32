"""The one shuffle, and the sets that come out of it."""

import math
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from pyspark import RDD
from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as F

from densum.documents import Document, DocumentSet, Reason, Reject
from densum.intake import CheckedSet, check, refused, too_large
from densum.settings import Settings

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


def by_set(documents: DataFrame, companions: DataFrame | None, partitions: int, max_bytes: int) -> "RDD[Row]":
    """Rows in runs of one set. Queries or references travel with the documents, which saves a join."""
    records = documents.withColumn("is_companion", F.lit(False))
    if companions is not None:
        records = records.unionByName(companions.withColumn("is_companion", F.lit(True)))
    has_set = F.trim("set_id") != ""
    rows = records.select(
        F.when(has_set, F.col("set_id")).alias("set_id"),
        "doc_id",
        # A text that can only be refused is not worth moving.
        F.when(has_set & (F.length("text") <= max_bytes), F.col("text")).alias("text"),
        F.coalesce(F.length("text"), F.lit(0)).alias("size"),
        *("date", "title", "source", "reason", "detail", "is_companion"),
    )
    return rows.repartition(partitions, "set_id").sortWithinPartitions("set_id").rdd


def checked_sets(rows: Iterable[Any], settings: Settings) -> Iterator[CheckedSet | Reject]:
    """Each set, and each record that cannot join one."""
    for set_id, group in groupby(rows, itemgetter(0)):
        documents: list[Document] = []
        queries: set[str] = set()
        total, has_records = 0, False
        for _, doc_id, data, size, date, title, source, reason, detail, is_query in group:
            has_records |= not is_query and reason != Reason.SKIPPED_FILE
            text = text_or_reject(set_id, doc_id, data, source, reason, detail)
            if isinstance(text, Reject):
                yield text
            elif is_query:
                queries.add(text.strip())
            else:
                total += size
                # Past the limit the rest is only counted.
                documents.append(
                    Document(text, doc_id, date, title, source)
                    if total <= settings.max_set_bytes
                    else _UNREAD
                )
        queries.discard("")
        given = DocumentSet(set_id, documents, min(queries, default=settings.query))
        if set_id is None:
            continue
        if not has_records:
            yield from (Reject(Reason.UNUSED_QUERY, "no document is in this set", set_id) for _ in queries)
        elif total > settings.max_set_bytes:
            yield too_large(given, settings)
        elif len(queries) > 1:
            yield refused(
                given, Reason.AMBIGUOUS_SET, f"--queries holds {len(queries)} different queries for it", []
            )
        else:
            yield check(given, settings)


_UNREAD = Document("")


def text_or_reject(
    set_id: str | None, doc_id: str | None, data: bytes | None, source: str, reason: str | None, detail: str
) -> str | Reject:
    if reason is not None:
        return Reject(Reason(reason), detail, set_id, doc_id, source=source)
    if set_id is None:
        return Reject(Reason.NO_SET_ID, "the record names no set", None, doc_id, source=source)
    try:
        return data.decode() if data else ""
    except UnicodeDecodeError as error:
        return Reject(Reason.UNDECODABLE, str(error), set_id, doc_id, source=source)
