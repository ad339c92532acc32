"""A few candidates from each set, and which of them repeat one another."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from densum.arrays import (
    Array,
    Bools,
    Floats,
    Ints,
    number_pairs,
    opens_group,
    place_in_group,
    row_blocks,
)
from densum.text.lexicon import Kind
from densum.text.vectors import Vectors

SHORT_WORDS = 12  # In a sentence no longer than this, one word can make all the difference.


class Pairs(NamedTuple):
    """Pairs of similar sentences, by their places in two lists."""

    this: Ints
    that: Ints
    differs: Bools  # They say different things all the same.


class Repeats:
    """Two sentences repeat each other if they are similar enough, and do not differ in polarity or year."""

    def __init__(self, vectors: Vectors, unit: csr_array, threshold: Floats) -> None:
        batch, self._meaning = vectors.batch, vectors.meaning
        self._wording, self._unit, self._threshold = batch.wording, unit, threshold
        self._years = batch.checksum_of(Kind.YEAR)
        self._negations = batch.count_words(Kind.NEGATION)
        self._contraries = batch.count_words(Kind.CONTRARY) * (batch.length <= SHORT_WORDS)

    def tell_apart(self, one: Ints, other: Ints) -> Bools:
        """Whether just one of each pair is negated, or they name different years."""
        this, that = self._years[one], self._years[other]
        differs: Bools = (self._negations[one] != self._negations[other]) | (
            (this != that) & (this * that > 0)
        )
        return differs

    def similar(self, these: Ints, those: Ints, threshold: Floats) -> tuple[Ints, Ints]:
        """The places of the pairs that reach both sentences' thresholds or, with a model, mean the same."""
        rows = self._unit[these]
        similar = rows @ (rows if those is these else self._unit[those]).T
        close = np.flatnonzero(similar.data >= threshold[those][similar.indices] - 1e-9)
        this, that = np.searchsorted(similar.indptr, close, "right") - 1, similar.indices[close]
        is_close = similar.data[close] >= threshold[these[this]] - 1e-9
        this, that = this[is_close], that[is_close]
        if self._meaning:
            more = self._meaning.alike(these, those)
            return np.append(this, more[0]), np.append(that, more[1])
        return this, that

    def between(self, these: Ints, those: Ints) -> Pairs:
        this, that = self.similar(these, those, self._threshold)
        one, other = these[this], those[that]
        return Pairs(
            this, that, self.tell_apart(one, other) | (self._contraries[one] != self._contraries[other])
        )

    def of_any(self, these: Ints, chosen: Ints) -> Bools:
        """Whether each of `these` repeats a chosen sentence."""
        found = np.zeros(len(these), bool)
        for block in row_blocks(len(chosen), len(these)):
            pairs = self.between(these, chosen[block])
            found[pairs.this[~pairs.differs]] = True
        return found

    def first_wordings(self, order: Ints) -> Ints:
        """The sentences of `order` whose wording has not come up before."""
        return order[number_pairs(self._wording[order], np.zeros(len(order), np.int64))[1]]


class Shortlist:
    """The head of each set's queue. Selection works on these alone, however large the set."""

    def __init__(self, members: Ints, set_of_sentence: Ints, repeats: Repeats) -> None:
        self.members, self.owner, self._repeats = members, set_of_sentence[members], repeats

    @cached_property
    def similar_pairs(self) -> Pairs:
        return self._repeats.between(self.members, self.members)

    def closed_by(self, picks: Ints) -> Bools:
        """The picked members and their repeats."""
        closed = np.zeros(len(self.members), bool)
        closed[picks] = True
        this, that, differs = self.similar_pairs
        closed[this[closed[that] & ~differs]] = True
        return closed

    def first(self, among: Bools) -> Ints:
        """The first such member of each set that has one."""
        places = np.flatnonzero(among)
        return places[opens_group(self.owner[places])]


def split_queue(queue: Ints, set_of_sentence: Ints, count_of_set: Array) -> tuple[Ints, Ints]:
    """The first so many sentences of each set, and the rest."""
    owner = set_of_sentence[queue]
    head = place_in_group(owner) < count_of_set[owner]
    return queue[head], queue[~head]
