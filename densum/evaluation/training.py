"""Fitting `coverage` to a corpus, and finding out by cross-validation whether that helps."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from densum import stages
from densum.arrays import Bools, Floats, Ints
from densum.documents import DocumentSet
from densum.errors import DensumError
from densum.evaluation.scoring import score_set
from densum.evaluation.statistics import interval, paired_p
from densum.methods.coverage.fitting import TrainingExamples
from densum.methods.coverage.model import OWN_KIND, Weights
from densum.plan import Plan
from densum.text.vectors import Vectors

FOLDS = 5


def folds(sets: Sequence[DocumentSet]) -> Ints:
    """Each set's fold. Sets that ask different questions of one text share theirs, unless all sets do."""
    texts = [
        min(zlib.crc32(document.text.encode(errors="replace")) for document in one.documents) for one in sets
    ]
    number: Ints = np.unique(texts, return_inverse=True)[1]
    return (number if number.any() else np.arange(len(sets))) % FOLDS


class Training:
    """Sets with their references, ready to fit and to score."""

    def __init__(
        self, sets: Iterable[DocumentSet], references: Mapping[str, Sequence[str]], plan: Plan
    ) -> None:
        self._plan, self._references = (
            replace(plan, settings=replace(plan.settings, no_scores=True)),
            references,
        )
        self._examples = TrainingExamples()
        self.sets: list[DocumentSet] = []
        # Shuffled by a hash, so that the folds do not follow the order of the ids.
        shuffled = sorted(sets, key=lambda one: (zlib.crc32(one.id.encode()), one.id))
        given = {one.id: one for one in shuffled}
        for item in stages.vectorize(stages.tokenize(shuffled, plan), plan):
            if isinstance(item, Vectors):
                self._examples.add(item, references)
                self.sets += [given[one.id] for one in item.batch.sets]
        if len(self.sets) < 2:
            raise DensumError(
                f"training needs at least 2 sets with text and references; found {len(self.sets)}"
            )
        # A budget in sentences leaves the length free, so recall would only reward long ones.
        self.measure = "recall" if plan.settings.budget[0] in ("words", "bytes") else "f"

    def fit(self) -> Weights:
        return self._fit(np.ones(len(self.sets), bool))

    def _fit(self, used: Bools) -> Weights:
        return self._examples.fit([OWN_KIND] * len(used), used)

    def shipped(self) -> Floats:
        """Each set's ROUGE-2 under the shipped weights."""
        return self._scores(self.sets, None)

    def cross_validated(self) -> Floats:
        """Each set's ROUGE-2 under weights that were fitted to other sets."""
        fold_of_set, scores = folds(self.sets), np.zeros(len(self.sets))
        for fold in np.unique(fold_of_set):
            held_out = fold_of_set == fold
            weights = self._fit(~held_out)
            scores[held_out] = self._scores(list(compress(self.sets, held_out)), weights)
        return scores

    def verdict(self) -> str:
        shipped, fitted = 100 * self.shipped(), 100 * self.cross_validated()
        gain, clear = interval(fitted - shipped), paired_p(fitted - shipped) < 0.05
        advice = "The fitted weights are better." if gain.mean > 0 else "The shipped weights are better."
        return (
            f"ROUGE-2 {self.measure.replace('f', 'F')} on {len(self.sets):,} sets:"
            f" shipped {shipped.mean():.2f}, fitted {fitted.mean():.2f} (cross-validated).\n"
            f"Gain {gain.mean:+.2f}, 95% interval {gain.low:+.2f} to {gain.high:+.2f}."
            f" {advice if clear else 'That is no clear difference.'}"
        )

    def _scores(self, sets: Sequence[DocumentSet], weights: Weights | None) -> Floats:
        plan = replace(self._plan, weights=weights)
        unit, size = plan.settings.budget
        words, limit = (int(size) if unit == name else None for name in ("words", "bytes"))
        scores = {}
        for output in stages.run(sets, plan):
            for row in output.rows("summaries"):
                references = self._references[row["set_id"]]
                (scored,) = score_set([row["summary"]], references, row["language"], words=words, bytes=limit)
                scores[row["set_id"]] = getattr(scored["rouge-2"], self.measure)
        return np.array([scores.get(one.id, 0.0) for one in sets])
