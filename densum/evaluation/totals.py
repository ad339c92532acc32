"""What the means of an evaluation are made from. Totals add up exactly, and none grows with the corpus."""

import heapq
import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any

import numpy as np
import pyarrow as pa

from densum.arrays import Floats, Ints
from densum.evaluation.rouge import METRICS, Score
from densum.evaluation.scoring import score_set

# From rouge_1_recall to rouge_su4_f.
ROUGE_SCORES = [f"{metric.replace('-', '_')}_{measure}" for metric in METRICS for measure in Score._fields]
SCHEMA = pa.schema(
    {"set_id": pa.string(), "method": pa.string(), "rejected": pa.bool_()}
    | dict.fromkeys(ROUGE_SCORES, pa.float64())
)

# Sets fall into buckets by a hash of their ids, and the bootstrap draws buckets in place of sets.
_BUCKETS = 2_048
# Scores are summed as whole numbers of this unit, because a sum of floats depends on its order.
_UNIT = 2.0**-40
_NAMES_KEPT = 10


class Gap(StrEnum):
    """The ways in which a run and its references fail to meet."""

    NO_REFERENCE = "sets_without_references"
    NO_SET = "references_without_a_set"
    REJECTED = "rejected_summaries"
    UNREADABLE = "unreadable_references"


class Totals:
    """The sums of the scores by bucket and method, and the count and first names of each gap."""

    def __init__(self, methods: Sequence[str], settings: Mapping[str, Any]) -> None:
        self.methods = methods
        self.limit = {"words": settings["words"], "bytes": settings["bytes"]}
        self.sets = np.zeros(_BUCKETS, np.int64)
        self.sums = np.zeros((_BUCKETS, len(methods), len(ROUGE_SCORES)), np.int64)
        self.gaps = Counter[str]()
        self.names: dict[str, list[str]] = defaultdict(list)

    def score(
        self, set_id: str, summaries: Mapping[str, str], references: Sequence[str], language: str
    ) -> list[dict[str, Any]]:
        """Add a set, and return its rows of the rouge table. A method with no summary scores 0."""
        texts = [summaries.get(method, "") for method in self.methods]
        scored = score_set(texts, references, language, **self.limit)
        values = [[value for score in by_metric.values() for value in score] for by_metric in scored]
        bucket = zlib.crc32(set_id.encode()) % _BUCKETS
        self.sets[bucket] += 1
        self.sums[bucket] += np.rint(np.divide(values, _UNIT)).astype(np.int64)
        if rejected := [method for method in self.methods if method not in summaries]:
            by_whom = ", ".join(rejected) if summaries else "every method"
            self.note(Gap.REJECTED, f"{set_id} ({by_whom})")
        return [
            {"set_id": set_id, "method": method, "rejected": method in rejected}
            | dict(zip(ROUGE_SCORES, own, strict=True))
            for method, own in zip(self.methods, values, strict=True)
        ]

    def note(self, gap: str, *names: str, count: int = 1) -> None:
        self.gaps[gap] += count
        self.names[gap] = heapq.nsmallest(_NAMES_KEPT, [*self.names[gap], *names])

    def by_bucket(self) -> tuple[Floats, Ints]:
        """The mean scores of each bucket that holds a set, and how many it holds."""
        used = self.sets > 0
        return self.sums[used] * _UNIT / self.sets[used, None, None], self.sets[used]

    def named_gaps(self) -> dict[str, dict[str, Any]]:
        return {gap: {"count": self.gaps[gap], "names": self.names[gap]} for gap in Gap}

    def to_table(self) -> pa.Table:
        """One row, in which the totals travel from an executor to the driver."""
        gaps = json.dumps(self.named_gaps())
        return pa.table({"sets": [self.sets], "sums": [self.sums.ravel()], "gaps": [gaps]})

    def add_table(self, table: pa.Table) -> None:
        for sets, sums, gaps in zip(*table.columns, strict=True):
            self.sets += sets.values.to_numpy()
            self.sums += sums.values.to_numpy().reshape(self.sums.shape)
            for gap, found in json.loads(gaps.as_py()).items():
                self.note(gap, *found["names"], count=found["count"])
