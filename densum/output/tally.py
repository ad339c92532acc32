"""The counts of a run. Tallies add up, and none grows with the corpus."""

import heapq
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pyarrow as pa

from densum.documents import FAILED, UNREADABLE, DocumentSet, Reason, Reject

_COUNTS = (
    "records", "documents", "sets", "failed_sets", "summaries", "text_bytes", "sentences", "noise_sentences",
    "shared_ids", "unread_dates", "unconverged", "unmatched_queries", "missing_queries", "unused_queries",
    "nothing_new",
)  # fmt: skip
_KEPT = 5


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    rejects: Counter[str] = field(default_factory=Counter)
    slowest: list[dict[str, Any]] = field(default_factory=list)
    causes: list[tuple[bool, str]] = field(default_factory=list)  # A few rejects, the faults first.

    @classmethod
    def of_input(
        cls, sets: Sequence[DocumentSet], loose: Sequence[Reject], rejects: Sequence[Reject]
    ) -> Self:
        """Count sets as they came, the records that never reached one, and everything rejected."""
        counts = Counter(
            records=sum(one.records for one in sets)
            + sum(row.reason != Reason.SKIPPED_FILE for row in loose),
            documents=sum(len(one.documents) for one in sets),
            sets=len(sets),
            failed_sets=len({row.set_id for row in rejects if row.reason in FAILED}),
            text_bytes=sum(one.size for one in sets),
            shared_ids=sum(one.shared_ids for one in sets),
            unread_dates=sum(one.unread_dates for one in sets),
        )
        by_reason = Counter(str(row.reason) for row in rejects)
        return cls(counts, by_reason, causes=heapq.nsmallest(_KEPT, map(_cause, rejects)))

    @classmethod
    def of_output(cls, summaries: pa.Table, iterations: pa.Table) -> Self:
        status = Counter(summaries["query_status"].to_pylist())
        counts = Counter(
            summaries=len(summaries),
            unconverged=iterations["converged"].to_pylist().count(False),
            nothing_new=summaries["novelty"].to_pylist().count("nothing_new"),
            unmatched_queries=status["unmatched"],
            missing_queries=status["missing"],
        )
        timed = iterations.select(["set_id", "method", "n_sentences", "seconds"])
        slowest = np.argsort(timed["seconds"].to_pylist())[-_KEPT:]
        return cls(counts, slowest=[timed.slice(row, 1).to_pylist()[0] for row in slowest])

    def __add__(self, other: Self) -> Self:
        return type(self)(
            self.counts + other.counts,
            self.rejects + other.rejects,
            heapq.nlargest(_KEPT, self.slowest + other.slowest, key=lambda row: row["seconds"]),
            heapq.nsmallest(_KEPT, self.causes + other.causes),
        )

    def report(self, **more_counts: int) -> dict[str, Any]:
        """The manifest's part."""
        return {
            "counts": {name: self.counts[name] for name in _COUNTS} | more_counts,
            "rejects": dict(sorted(self.rejects.items())),
            "slowest_sets": self.slowest,
        }


def _cause(row: Reject) -> tuple[bool, str]:
    place = ", ".join(filter(None, [row.source, row.set_id and f"set {row.set_id}", row.method]))
    return row.reason not in UNREADABLE + FAILED, " ".join(f"{row.reason} ({place}): {row.detail}".split())[
        :400
    ]
