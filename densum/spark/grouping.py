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
from densum.formats.records import document
from densum.settings import Settings
from densum.text.intake import too_large

_UNREAD = Document("")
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


def by_set(documents: DataFrame, lookups: DataFrame | None, partitions: int, max_bytes: int) -> "RDD[Row]":
    """Records in runs of one set. Lookups (queries or references) travel with them, which saves a join."""
    records = documents.withColumn("is_lookup", F.lit(False))
    if lookups is not None:
        records = records.unionByName(lookups.withColumn("is_lookup", F.lit(True)))
    has_set = F.trim("set_id") != ""
    rows = records.select(
        F.when(has_set, F.col("set_id")).alias("set_id"),
        "doc_id",
        # A text that can only be refused is not worth moving.
        F.when(has_set & (F.length("text") <= max_bytes), F.col("text")).alias("text"),
        *("date", "title", "source", "reason", "detail", "is_lookup"),
        F.coalesce(F.length("text"), F.lit(0)).alias("size"),
    )
    return rows.repartition(partitions, "set_id").sortWithinPartitions("set_id").rdd


def sets(rows: Iterable[Any], settings: Settings) -> Iterator[DocumentSet | Reject]:
    """Each set, and each record that cannot join one."""
    for set_id, group in groupby(rows, itemgetter(0)):
        documents: list[Document] = []
        queries: set[str] = set()
        total, has_records = 0, False
        for row in group:
            found, (is_query, size) = document_in(row), row[-2:]
            has_records |= not is_query and getattr(found, "reason", None) != Reason.SKIPPED_FILE
            if isinstance(found, Reject):
                yield found
            elif is_query:
                queries.add(found.text.strip())
            else:
                total += size  # Past the limit the rest is only counted.
                documents.append(found if total <= settings.max_set_bytes else _UNREAD)
        queries.discard("")
        given = DocumentSet(set_id, documents, min(queries, default=settings.query))
        if set_id is None:
            continue
        if not has_records:
            yield from (Reject(Reason.UNUSED_QUERY, "no document is in this set", set_id) for _ in queries)
        elif total > settings.max_set_bytes:
            yield too_large(given, settings)
        elif len(queries) > 1:
            yield given.refused(
                Reason.AMBIGUOUS_SET, f"--queries holds {len(queries)} different queries for it"
            )
        else:
            yield given


def document_in(row: Any) -> Document | Reject:
    found = document(row)
    if row[0] is None and isinstance(found, Document):
        return Reject(Reason.NO_SET_ID, "the record names no set", None, found.id, source=found.source)
    return found
