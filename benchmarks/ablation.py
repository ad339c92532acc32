"""What the features that come from graphs add to `coverage`, by cross-validation on the training corpora."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks import corpora
from densum.arrays import Array, Floats, owners, size, total
from densum.documents import DocumentSet
from densum.evaluation.statistics import interval
from densum.evaluation.training import FOLDS, Training
from densum.methods.coverage.features import Features, against_mean, sentence_measures
from densum.methods.coverage.fitting import TrainingExamples
from densum.methods.coverage.model import chances
from densum.methods.registry import METHODS
from densum.plan import Plan
from densum.settings import Settings
from densum.text.batch import Batch
from densum.text.intake import check
from densum.text.vectors import Vectors

PAPERS_FEATURES = ["densgsd", "dpsc"]
LEFT_OUT = {
    "with the DensGSD score": ["dpsc"],
    "with the DPSC score": ["densgsd"],
    "without density across documents": [*PAPERS_FEATURES, "density_across_documents"],
    "without the query's lift": [*PAPERS_FEATURES, "query_lift"],
}


def ablation(folders: list[Path]) -> Iterator[Sequence[object]]:
    """The last folder has the queries."""
    plan, queries = Plan(Settings(queries="given")), corpora.read_queries(folders[-1])
    references = corpora.read_references(*folders)
    sets = [DocumentSet(name, own, queries.get(name)) for name, own in corpora.read_sets(*folders).items()]
    with patch("densum.methods.coverage.features.sentence_measures", _with_the_papers_scores):
        training, loss = (
            Training(sets, references, plan),
            _Loss(Vectors(Batch.of([check(one, plan.settings) for one in sets], plan.settings)), references),
        )

        def measured(without: Collection[str]) -> Floats:
            return np.array([100 * training.cross_validated(without), loss.cross_validated(without)])

        shipped = measured(PAPERS_FEATURES)
        yield "as shipped", *(f"{mean:.2f}" for mean in shipped.mean(axis=1))
        for name, left_out in LEFT_OUT.items():
            changes = measured(left_out) - shipped
            yield name, *("{:+.2f} ({:+.2f} to {:+.2f})".format(*interval(change)) for change in changes)


class _Loss:
    """How badly the model predicts which pairs of words the references hold. It is less noisy than ROUGE."""

    def __init__(self, vectors: Vectors, references: dict[str, list[str]]) -> None:
        batch, self._features, self._examples = vectors.batch, Features(vectors), TrainingExamples()
        self._examples.add(vectors, references)
        set_of_text = owners(np.array([len(references[one.id]) for one in batch.sets]))
        tokens = batch.tokens_of([text for one in batch.sets for text in references[one.id]], set_of_text)
        self._sets, self._owner = len(batch.sets), self._features.vocabulary.pairs.owner
        holding = self._features.vocabulary.texts_holding(tokens, set_of_text)[1]
        self._share = holding / size(set_of_text, self._sets)[self._owner]

    def cross_validated(self, without: Collection[str]) -> Floats:
        """Each set's log loss, in nats."""
        fold_of_set, chance = np.arange(self._sets) % FOLDS, np.zeros(len(self._owner))
        for fold in range(FOLDS):
            weights, held_out = self._examples.fit(fold_of_set != fold, without), fold_of_set == fold
            chance += chances(self._features.of_pairs(), weights.pairs) * held_out[self._owner]
        loss = -self._share * np.log(chance) - (1 - self._share) * np.log1p(-chance)
        return total(self._owner, loss, self._sets)


def _with_the_papers_scores(vectors: Vectors) -> dict[str, Array]:
    scores = {name: METHODS[name].run(vectors)[0].scores for name in PAPERS_FEATURES}
    return sentence_measures(vectors) | {
        name: against_mean(vectors.batch, own) for name, own in scores.items()
    }
