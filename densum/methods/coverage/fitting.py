"""Fitting the model to reference summaries."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from densum.arrays import Bools, Floats, Ints, owners, place_in_group, size
from densum.methods.coverage.concepts import Concepts
from densum.methods.coverage.features import Features, Group
from densum.methods.coverage.model import Weights, logistic
from densum.text.vectors import Vectors

_RIDGE = 20.0
# Most concepts occur once and are in no reference. One in this many of those stands for them all.
_THINNING = 8


class Examples(NamedTuple):
    """A row for each concept."""

    names: list[str]
    features: Floats
    share: Floats  # Of its set's references that hold it.
    stands_for: Floats  # So many concepts.
    reference_words: Floats
    set_number: Ints


class TrainingExamples:
    """The examples from some sets, gathered a batch at a time."""

    def __init__(self) -> None:
        self._sets = 0
        self._words: list[Examples] = []
        self._pairs: list[Examples] = []

    def add(self, vectors: Vectors, references: Mapping[str, Sequence[str]]) -> None:
        batch, features = vectors.batch, Features(vectors)
        texts = [references[one.id] for one in batch.sets]
        per_set = np.array([len(own) for own in texts])
        set_of_text = owners(per_set)
        tokens = batch.tokens_of([text for own in texts for text in own], set_of_text)
        holding = features.vocabulary.texts_holding(tokens, set_of_text)
        length = np.maximum(size(set_of_text[tokens.owner], len(texts)) / per_set, 1)

        def examples(groups: Iterable[Group], concepts: Concepts, held: Ints) -> Examples:
            is_plain = (held == 0) & (concepts.uses == 1)
            rows = np.flatnonzero(~is_plain | (place_in_group(concepts.owner) % _THINNING == 0))
            columns = {
                name: group.to_concepts(values.astype(np.float64))[rows]
                for group in groups
                for name, values in group.measures.items()
            }
            table, owner = np.column_stack(list(columns.values())).astype(np.float32), concepts.owner[rows]
            count = np.where(is_plain[rows], _THINNING, 1.0)
            return Examples(
                list(columns), table, held[rows] / per_set[owner], count, length[owner], owner + self._sets
            )

        self._words.append(examples(features.of_words(), features.vocabulary.words, holding[0]))
        self._pairs.append(examples(features.of_pairs(), features.vocabulary.pairs, holding[1]))
        self._sets += len(batch.sets)

    def fit(self, used_sets: Bools | None = None, without: Collection[str] = ()) -> Weights:
        """The weights that best predict the references of the used sets, from all but the named features."""
        used = np.ones(self._sets, bool) if used_sets is None else used_sets
        return Weights(_fit(self._words, used, without), _fit(self._pairs, used, without))


def _fit(parts: list[Examples], used_sets: Bools, without: Collection[str]) -> dict[str, float]:
    """A coefficient for each feature, which is standardized for the fit."""
    features, share, count, length, set_number = (
        np.concatenate(column) for column in list(zip(*parts, strict=True))[1:]
    )
    rows = used_sets[set_number]
    if not rows.any():
        return {}
    kept = [name not in without for name in parts[0].names]
    # Longer references hold more of everything. That is fitted, so as not to bend the rest, and then dropped.
    table = np.column_stack([features[rows][:, kept], np.log(length[rows])])
    share, count = share[rows], count[rows]
    mean, scale = table.mean(axis=0), np.where(table.std(axis=0) > 1e-6, table.std(axis=0), 1)
    mean[0] = 0  # The bias.
    table = (table - mean) / scale
    theta = _regress(table, share, count)
    coefficients = (theta / scale)[:-1]
    coefficients[0] -= coefficients @ mean[:-1]
    names = [name for name in parts[0].names if name not in without]
    return {name: round(float(value), 4) + 0.0 for name, value in zip(names, coefficients, strict=True)}


def _regress(table: Floats, share: Floats, count: Floats) -> Floats:
    """Ridge logistic regression. The first column is the bias, which is left almost free."""
    ridge = np.array([1e-3] + [_RIDGE] * (table.shape[1] - 1))

    def loss_and_slope(theta: Floats) -> tuple[float, Floats]:
        logit = table @ theta
        loss = count @ (np.logaddexp(0, logit) - share * logit) + ridge @ theta**2 / 2
        return float(loss), table.T @ (count * (logistic(logit) - share)) + ridge * theta

    def curvature(theta: Floats) -> Floats:
        chance = logistic(table @ theta)
        second: Floats = (table.T * (count * chance * (1 - chance))) @ table + np.diag(ridge)
        return second

    theta: Floats = minimize(loss_and_slope, 0 * ridge, method="trust-exact", jac=True, hess=curvature).x
    return theta
