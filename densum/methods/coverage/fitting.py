"""Fitting the model to reference summaries."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from densum.arrays import Array, Bools, Floats, Ints, owners, place_in_group, size
from densum.methods.coverage.concepts import Concepts
from densum.methods.coverage.features import Features, Group
from densum.methods.coverage.model import Coefficients, Weights, logistic, softmax
from densum.methods.coverage.shape import LISTED, shape_of
from densum.text.vectors import Vectors

_RIDGE = 20.0
_RIDGE_OF_SHAPE = 0.002
# Most concepts occur once and are in no reference. One in this many of those stands for them all.
_THINNING = 8


class _Examples(NamedTuple):
    """A row for each concept."""

    features: dict[str, Array]
    share: Floats  # Of its set's references that hold it.
    stands_for: Floats  # So many concepts.
    reference_words: Floats
    set_number: Ints


class TrainingExamples:
    """The examples from some sets, gathered a batch at a time."""

    def __init__(self) -> None:
        self._sets = 0
        self._words: list[_Examples] = []
        self._pairs: list[_Examples] = []
        self._shapes: list[dict[str, Floats]] = []

    def add(self, vectors: Vectors, references: Mapping[str, Sequence[str]]) -> None:
        batch, features = vectors.batch, Features(vectors)
        texts = [references[one.id] for one in batch.sets]
        per_set = np.array([len(own) for own in texts])
        set_of_text = owners(per_set)
        tokens = batch.tokens_of([text for own in texts for text in own], set_of_text)
        holding = features.vocabulary.texts_holding(tokens, set_of_text)
        length = np.maximum(size(set_of_text[tokens.owner], len(texts)) / per_set, 1)

        def examples(groups: Iterable[Group], concepts: Concepts, held: Ints) -> _Examples:
            is_plain = (held == 0) & (concepts.uses == 1)
            rows = np.flatnonzero(~is_plain | (place_in_group(concepts.owner) % _THINNING == 0))
            columns = {
                name: group.to_concepts(values.astype(np.float64))[rows].astype(np.float32)
                for group in groups
                for name, values in group.measures.items()
            }
            owner, count = concepts.owner[rows], np.where(is_plain[rows], _THINNING, 1.0)
            return _Examples(columns, held[rows] / per_set[owner], count, length[owner], owner + self._sets)

        self._words.append(examples(features.of_words(), features.vocabulary.words, holding[0]))
        self._pairs.append(examples(features.of_pairs(), features.vocabulary.pairs, holding[1]))
        self._shapes.append(shape_of(features))
        self._sets += len(batch.sets)

    def fit(self, kind_of_set: Sequence[str], used: Bools, without: Collection[str] = ()) -> Weights:
        """The weights that best predict the references of the used sets, from all but the named features."""
        kinds, kind = np.unique(np.array(kind_of_set)[used], return_inverse=True)
        shape = {name: np.concatenate([own[name] for own in self._shapes])[used] for name in self._shapes[0]}
        fitted = {}
        for name, of_shape in zip(kinds.tolist(), _fit_shape(shape, kind), strict=True):
            own = used & (np.array(kind_of_set) == name)
            fitted[name] = Coefficients(
                _fit(self._words, own, without), _fit(self._pairs, own, without), of_shape
            )
        return Weights(fitted)


def _fit(parts: list[_Examples], used_sets: Bools, without: Collection[str]) -> dict[str, float]:
    names = [name for name in {name: 0 for part in parts for name in part.features} if name not in without]
    tables, shares, counts = [], [], []
    for part in parts:
        rows = np.flatnonzero(used_sets[part.set_number])
        # A batch with no titles or queries lacks their features.
        columns = [part.features.get(name, 0 * part.share)[rows] for name in names]
        # Longer references hold more of everything. That is fitted, so as not to bend the rest, and dropped.
        tables.append(np.column_stack([*columns, np.log(part.reference_words[rows])]))
        shares.append(part.share[rows])
        counts.append(part.stands_for[rows])
    table, share, count = map(np.concatenate, (tables, shares, counts))
    if not len(table):
        return {}
    table, mean, scale = _standardized(table)
    return _named(names, regression(table, share, count, _RIDGE)[:-1], mean[:-1], scale[:-1])


def regression(table: Floats, share: Floats, count: Floats, strength: float) -> Floats:
    """Ridge logistic regression. The first column is the bias, which is left almost free."""
    ridge = np.array([1e-3] + [strength] * (table.shape[1] - 1))

    def loss_and_slope(theta: Floats) -> tuple[float, Floats]:
        logit = table @ theta
        loss = count @ (np.logaddexp(0, logit) - share * logit) + ridge @ theta**2 / 2
        return float(loss), table.T @ (count * (logistic(logit) - share)) + ridge * theta

    def curvature(theta: Floats) -> Floats:
        chance = logistic(table @ theta)
        scaled = table * np.sqrt(count * chance * (1 - chance))[:, None]
        second: Floats = scaled.T @ scaled + np.diag(ridge)
        return second

    start = np.where(np.arange(len(ridge)) == 0, np.log(1e-6 + count @ share / count.sum()), 0)
    theta: Floats = minimize(loss_and_slope, start, method="trust-exact", jac=True, hess=curvature).x
    return theta


def _fit_shape(shape: dict[str, Floats], kind: Ints) -> list[dict[str, float]]:
    """Multinomial regression in which each kind counts the same, however many sets it has."""
    if not kind.any():
        return [{}]
    # Each set comes again as it would look in a language without word lists.
    unlisted = shape | {name: 0 * shape[name] for name in LISTED} | {"unlisted": shape["bias"]}
    table, mean, scale = _standardized(
        np.vstack([np.column_stack([*own.values()]) for own in (shape, unlisted)])
    )
    truth = np.eye(kind.max() + 1)[np.tile(kind, 2)]
    count = truth @ (1 / truth.sum(axis=0)) / truth.shape[1]

    def loss_and_slope(flat: Floats) -> tuple[float, Floats]:
        chance = softmax(table @ flat.reshape(len(shape), -1))
        loss = -count @ np.log((chance * truth).sum(axis=1)) + _RIDGE_OF_SHAPE * flat @ flat / 2
        return float(loss), (table.T @ ((chance - truth) * count[:, None])).ravel() + _RIDGE_OF_SHAPE * flat

    theta = minimize(loss_and_slope, np.zeros(len(shape) * truth.shape[1]), jac=True, tol=1e-8).x
    return [_named(list(shape), own, mean, scale) for own in theta.reshape(len(shape), -1).T]


def _standardized(table: Floats) -> tuple[Floats, Floats, Floats]:
    """With the means and scales. The first column is the bias, and stays."""
    mean, spread = table.mean(axis=0), table.std(axis=0)
    mean[0], scale = 0, np.where(spread > 1e-6, spread, 1)
    return (table - mean) / scale, mean, scale


def _named(names: list[str], theta: Floats, mean: Floats, scale: Floats) -> dict[str, float]:
    """The coefficients of the features as they were before they were standardized."""
    coefficients = theta / scale
    coefficients[0] -= coefficients @ mean
    return {name: round(float(value), 4) + 0.0 for name, value in zip(names, coefficients, strict=True)}
