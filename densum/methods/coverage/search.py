"""Filling the budget so as to cover the most weight, each concept counted once.

Greedy choice by gain per word is tried from several first sentences, and each set keeps its best try. All the
sets of a batch take their steps together.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from densum.arrays import (
    Bools,
    Floats,
    Ints,
    largest,
    place_in_group,
    ranges,
    size,
    total,
)
from densum.methods.budget import Budget
from densum.methods.coverage.repeats import NearRepeats
from densum.methods.ranking import without_noise
from densum.methods.shortlist import Shortlist, split_queue
from densum.text.batch import Batch

# Each try: the rank of its first sentence, and the power of length that a gain is divided by.
TRIES = ((0, 0.8), (1, 1.0), (2, 0.6), (3, 1.0), (4, 0.6), (5, 0.8))
LENGTH_POWER = 0.8
_GOOD_OPENING = 0.4  # Of the best sentence's value.
_CONTESTED = 0.1  # Of its own value.
_PICKS_A_SHORTLIST = 250


@dataclass(frozen=True)
class Candidates:
    """What the search knows of a batch's sentences. A factor of 0 rules a sentence out."""

    concepts: csr_array  # A row for each sentence.
    weight_of_concept: Floats
    factor_alone: Floats
    factor_in_context: Floats  # If the sentence before it is chosen.
    is_opening: Bools
    repeats: NearRepeats


def search(batch: Batch, candidates: Candidates, budget: Budget) -> Bools:
    """The chosen sentences. A long summary is filled from one shortlist after another."""
    owner, uncovered = batch.set_of_sentence, candidates.weight_of_concept.copy()
    left, chosen = budget.limit.copy(), np.zeros(len(batch), bool)
    typical_cost = batch.sum_by_set(budget.cost) / batch.set_size
    width = np.minimum(5 * budget.expected + 16 + batch.set_size / 50, 4 * _PICKS_A_SHORTLIST)
    queue: Ints = np.flatnonzero(candidates.factor_in_context > 0)
    tries = TRIES[:1] if budget.counts_sentences else TRIES
    while len(queue):
        gain = candidates.factor_in_context * (candidates.concepts @ uncovered) / batch.length**LENGTH_POWER
        gain = np.where(candidates.factor_alone > 0, gain, gain / 2)
        queue = queue[np.lexsort((-without_noise(gain[queue]), owner[queue]))]
        head, queue = split_queue(candidates.repeats.first_wordings(queue), owner, width)
        step = _Round(batch, candidates, budget, head, chosen, left)
        picked = step.best_of(tries, uncovered)
        chosen[head[picked]] = True
        left -= total(owner[head], budget.cost[head] * picked, len(left)).astype(np.int64)
        uncovered[candidates.concepts[head[picked]].indices] = 0
        picks = total(owner[head], picked, len(left))
        # A set that had to stop early goes back to the rest of its shortlist.
        queue = np.concatenate([head[~picked & (picks >= _PICKS_A_SHORTLIST)[owner[head]]], queue])
        queue, tries = queue[((picks > 0) & (left >= typical_cost))[owner[queue]]], TRIES[:1]
    return chosen


class _Round:
    """The search on one shortlist."""

    def __init__(
        self, batch: Batch, candidates: Candidates, budget: Budget, members: Ints, chosen: Bools, left: Ints
    ) -> None:
        self.shortlist = Shortlist(members, batch.set_of_sentence, candidates.repeats)
        self.owner, self.left, self.cost = self.shortlist.owner, left, budget.cost[members]
        self.length = batch.length[members]
        self.concepts = candidates.concepts[members]
        self.is_opening = candidates.is_opening[members]
        self.in_context = candidates.factor_in_context[members]
        follows = batch.position[members] == batch.position[members - 1] + 1
        follows &= batch.document_of_sentence[members] == batch.document_of_sentence[members - 1]
        self.factor = np.where(
            follows & chosen[members - 1], self.in_context, candidates.factor_alone[members]
        )
        member_of_sentence = np.full(len(batch), -1)
        member_of_sentence[members[follows] - 1] = np.flatnonzero(follows)
        self.successor = member_of_sentence[members]
        self.is_open = ~candidates.repeats.of_any(members, np.flatnonzero(chosen)) & (
            self.cost <= left[self.owner]
        )
        self.is_open &= ~candidates.repeats.is_outdated(members, self.is_open & (self.in_context > 0))
        # "It works" has no concept that "It works not" lacks, and is still news after it.
        pairs = self.shortlist.similar_pairs
        is_contested = size(pairs.this[pairs.differs], len(members)) > 0
        self.least_gain = _CONTESTED * is_contested * (self.concepts @ candidates.weight_of_concept)

    def best_of(self, tries: tuple[tuple[int, float], ...], uncovered: Floats) -> Bools:
        """The members that each set's most valuable try picks."""
        sets = len(self.left)
        best, best_value = np.zeros(len(self.owner), bool), np.zeros(sets)
        # Where everything fits there is no choice to improve on.
        is_tight = (total(self.owner, self.cost * self.is_open, sets) > self.left)[self.owner]
        starters = self._starters(uncovered)
        choices = size(self.owner[starters], sets)[self.owner[starters]]
        for number, (first, power) in enumerate(tries):
            trying = self.is_open & (is_tight | (number == 0))
            picks = starters[(place_in_group(self.owner[starters]) == first % choices) & trying[starters]]
            picked, value = self._greedy(picks, trying, power, uncovered.copy())
            best = np.where((value > best_value * (1 + 1e-9))[self.owner], picked, best)
            best_value = np.maximum(value, best_value)
        return best

    def _starters(self, uncovered: Floats) -> Ints:
        """The first picks to try, best first: documents' own openings, unless they are much worse."""
        value = self.is_open * self.factor * (self.concepts @ uncovered) / self.length**LENGTH_POWER
        is_good = value > _GOOD_OPENING * largest(self.owner, value, len(self.left))[self.owner]
        has_opening = (total(self.owner, is_good & self.is_opening, len(self.left)) > 0)[self.owner]
        starters = np.flatnonzero(np.where(has_opening, is_good & self.is_opening, value > 0))
        return starters[np.lexsort((-without_noise(value[starters]), self.owner[starters]))]

    def _greedy(self, picks: Ints, is_open: Bools, power: float, uncovered: Floats) -> tuple[Bools, Floats]:
        concepts, owner, factor, left = self.concepts, self.owner, self.factor.copy(), self.left.copy()
        picked, value, per_length = np.zeros(len(owner), bool), np.zeros(len(left)), self.length**-power
        gain = factor * (concepts @ uncovered) if len(picks) else factor
        for _ in range(_PICKS_A_SHORTLIST):
            if not len(picks):
                break
            picked[picks] = True
            value[owner[picks]] += gain[picks] + 1e-12
            left[owner[picks]] -= self.cost[picks]
            starts = concepts.indptr[picks]
            uncovered[concepts.indices[ranges(starts, concepts.indptr[picks + 1] - starts)]] = 0
            freed = self.successor[picks]
            factor[freed[freed >= 0]] = self.in_context[freed[freed >= 0]]
            is_open = is_open & ~self.shortlist.closed_by(picks) & (self.cost <= left[owner])
            gain = factor * np.maximum(concepts @ uncovered, self.least_gain)
            picks = self.shortlist.best(gain * per_length, is_open & (gain > 0))
        return picked, value
