"""The counts of a run. Tallies add up, and none grows with the corpus."""

import heapq
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import pyarrow as pa
import pyarrow.compute as pc

from densum.documents import FAILED, UNREADABLE, Reason, Reject
from densum.intake import CheckedSet

COUNTS = (
    "records", "documents", "sets", "summaries", "text_bytes", "sentences", "noise_sentences",
    "shared_ids", "unread_dates", "unconverged", "unmatched_queries", "missing_queries",
)  # fmt: skip
_KEPT = 5


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    rejects: Counter[str] = field(default_factory=Counter)
    slowest: list[dict[str, Any]] = field(default_factory=list)
    causes: list[str] = field(default_factory=list)  # A few of the rejects, for a failed run to print.

    @classmethod
    def of_input(cls, sets: Sequence[CheckedSet], loose: Sequence[Reject] = ()) -> Self:
        """Count sets as they came, and the records that were rejected before reaching one."""
        no_records = (Reason.SKIPPED_FILE, Reason.UNUSED_QUERY)
        counts = Counter(
            records=sum(one.records for one in sets) + sum(row.reason not in no_records for row in loose),
            documents=sum(len(one.documents) for one in sets),
            sets=len(sets),
            text_bytes=sum(one.size for one in sets),
            shared_ids=sum(one.shared_ids for one in sets),
            unread_dates=sum(one.unread_dates for one in sets),
        )
        return cls(counts)

    @classmethod
    def of_rejects(cls, rows: Sequence[Reject]) -> Self:
        causes = heapq.nsmallest(_KEPT, map(_cause, rows))
        return cls(rejects=Counter(str(row.reason) for row in rows), causes=causes)

    @classmethod
    def of_output(cls, summaries: pa.Table, iterations: pa.Table) -> Self:
        status = Counter(summaries["query_status"].to_pylist())
        counts = Counter(
            summaries=len(summaries),
            unconverged=len(iterations) - pc.sum(iterations["converged"]).as_py(),
            unmatched_queries=status["unmatched"],
            missing_queries=status["missing"],
        )
        slowest = iterations.take(pc.top_k_unstable(iterations["seconds"], _KEPT))
        return cls(counts, slowest=slowest.select(["set_id", "method", "n_sentences", "seconds"]).to_pylist())

    def __add__(self, other: Self) -> Self:
        return type(self)(
            Counter(self.counts) + Counter(other.counts),
            Counter(self.rejects) + Counter(other.rejects),
            heapq.nlargest(_KEPT, self.slowest + other.slowest, key=lambda row: row["seconds"]),
            heapq.nsmallest(_KEPT, self.causes + other.causes),
        )

    def rejected(self, reasons: Sequence[Reason]) -> int:
        return sum(self.rejects[reason] for reason in reasons)


def _cause(row: Reject) -> str:
    """One line, which starts with a digit that sorts the faults before the ordinary rejects."""
    place = ", ".join(filter(None, [row.source, row.set_id and f"set {row.set_id}", row.method]))
    return f"{int(row.reason not in UNREADABLE + FAILED)}{row.reason} ({place}): {row.detail}"[:400]
