"""Fitting the model to reference summaries."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from densum.arrays import Bools, Floats, Ints, from_arrow, owners, place_in_group, total
from densum.coverage.concepts import Concepts
from densum.coverage.features import Features, Named
from densum.coverage.model import Weights
from densum.text.lexicon import Tokens
from densum.text.sentences import plain_spaces
from densum.text.vectors import Vectors
from densum.text.words import Words

_RIDGE = 20.0
# Most concepts occur once and are in no reference. One in this many of those stands for them all.
_THINNING = 8


class Examples(NamedTuple):
    """A row for each concept."""

    names: list[str]
    features: Floats
    share: Floats  # Of its set's references that hold it.
    count: Floats  # How many concepts the row stands for.
    reference_words: Floats
    set_number: Ints


class Lessons:
    """The examples from some sets, gathered a batch at a time."""

    def __init__(self) -> None:
        self.set_ids: list[str] = []
        self._words: list[Examples] = []
        self._pairs: list[Examples] = []

    def add(self, vectors: Vectors, references: Mapping[str, Sequence[str]]) -> None:
        batch, features = vectors.batch, Features(vectors)
        texts = [references[one.id] for one in batch.sets]
        per_set = np.array([len(own) for own in texts])
        set_of_text = owners(per_set)
        words = Words.of(plain_spaces([text for own in texts for text in own]))
        tokens = Tokens.of(words, batch.languages, set_of_text, batch.settings.stemmer)
        known_as = from_arrow(pc.index_in(tokens.stems, batch.words.stems).fill_null(-1))
        holding = features.vocabulary.texts_holding(replace(tokens, stem=known_as[tokens.stem]), set_of_text)
        length = total(set_of_text, words.lengths, len(texts)) / per_set

        def examples(named: Named, concepts: Concepts, held: Ints) -> Examples:
            is_plain = (held == 0) & (concepts.uses == 1)
            rows = np.flatnonzero(~is_plain | (place_in_group(concepts.owner) % _THINNING == 0))
            columns, owner = {name: values[rows] for name, values in named}, concepts.owner[rows]
            table = np.column_stack(list(columns.values())).astype(np.float32)
            count = np.where(is_plain[rows], _THINNING, 1.0)
            return Examples(list(columns), table, held[rows] / per_set[owner], count, length[owner], owner + len(self.set_ids))

        self._words.append(examples(features.of_words(), features.vocabulary.words, holding[0]))
        self._pairs.append(examples(features.of_pairs(), features.vocabulary.pairs, holding[1]))
        self.set_ids += [one.id for one in batch.sets]

    def fit(self, used_sets: Bools | None = None, without: Collection[str] = ()) -> Weights:
        """The weights that best predict the references of the used sets, from all but the named features."""
        used = np.ones(len(self.set_ids), bool) if used_sets is None else used_sets
        return Weights(_fit(self._words, used, without), _fit(self._pairs, used, without))


def _fit(parts: list[Examples], used_sets: Bools, without: Collection[str]) -> dict[str, float]:
    """Ridge logistic regression by Newton's method, on standardized features."""
    features, share, count, length, set_number = (np.concatenate(column) for column in list(zip(*parts, strict=True))[1:])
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
    ridge = np.diag([1e-3] + [_RIDGE] * (table.shape[1] - 1))

    theta = np.zeros(table.shape[1])
    for _ in range(50):
        chance = 1 / (1 + np.exp(-np.clip(table @ theta, -30, 30)))
        curvature = (table.T * (count * chance * (1 - chance))) @ table + ridge
        step = np.linalg.solve(curvature, table.T @ (count * (chance - share)) + ridge @ theta)
        theta -= step / max(1, np.abs(step).max() / 2)
        if np.abs(step).max() < 1e-7:
            break
    coefficients = (theta / scale)[:-1]
    coefficients[0] -= coefficients @ mean[:-1]
    names = [name for name in parts[0].names if name not in without]
    return {name: round(float(value), 4) + 0.0 for name, value in zip(names, coefficients, strict=True)}
