"""Filling the budget so as to cover the most weight, each concept counted once.

Greedy choice by gain per word is tried from several first sentences, and each set keeps its best try. All the
sets of a batch and all the tries take their steps together.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from densum.arrays import Bools, Floats, Ints, opens_group, place_in_group, ranges, size, total
from densum.methods.ranking import without_noise

TRIES = 6
LENGTH_POWER = 0.8  # A gain is divided by the sentence's words to this power.
MOST_PICKS = 250
GOOD_OPENING = 0.4  # Of the best sentence's value.
NOVEL = 0.25  # Where not all fit, a sentence is a repeat if less of its terms is new.
# A sentence that reads worse than this share of the best would only be padding. The floor is lower
# unless the candidates would fill the budget so many times.
FLOOR, LOOSE_FLOOR, AMPLE = 0.45, 0.1, 4
PADDING = 0.4  # Of the best sentence's value. A slight one that is worth less would only fill a gap.


@dataclass(frozen=True)
class Candidates:
    """What the search knows of a shortlist. Its sentences, in runs of one set, are the rows of each array."""

    owner: Ints  # The sets are numbered from 0, and none is skipped.
    room: Ints  # Of each set.
    cost: Ints
    length: Ints
    is_opening: Bools
    is_slight: Bools
    factor: Floats  # 0 rules a sentence out.
    factor_alone: Floats  # For how it reads.
    factor_in_context: Floats  # If its predecessor is chosen.
    predecessor: Ints  # -1 if that is not on the list.
    repeats: tuple[Ints, Ints]  # Once the second of a pair is chosen, the first cannot be.

    weight_of_concept: Floats  # 0 for one that is covered already.
    own_gain: Floats  # From the concepts that no other sentence on the list holds, which have no column.
    concepts: csr_array
    terms: csr_array  # The concepts that are terms. A sentence that brings few new ones repeats the others.
    needs: csr_array  # Times a concept's weight, its cost in log factor until a chosen sentence holds it.
    echoes: csr_array  # The cost in log factor to a row's sentence, once a column's is chosen.
    least_gain: Floats  # However much of it is covered.
    bonus: Floats


def search(given: Candidates, tries: int) -> Bools:
    """The sentences that each set's most valuable try picks. Each array has a column for each try."""
    owner, starts = given.owner, np.flatnonzero(opens_group(given.owner))
    offered = total(owner, given.cost, len(starts))
    is_tight, has_choice = offered > given.room, offered > AMPLE * given.room
    if not is_tight.any():
        tries = 1  # Where everything fits there is no choice to improve on.
    per_length = given.length[:, None] ** -LENGTH_POWER
    uncovered = np.tile(given.weight_of_concept[:, None], tries)
    left, value = np.tile(given.room[:, None], tries), np.zeros((len(starts), tries))
    picked = np.zeros((len(owner) + 1, tries), bool)  # The last row stands for no predecessor.
    is_open = given.cost[:, None] <= left[owner]
    floor = (np.where(has_choice, FLOOR, LOOSE_FLOOR) * np.maximum.reduceat(given.factor_alone, starts))[
        owner, None
    ]
    least_new = (NOVEL * is_tight[owner] * (given.terms @ given.weight_of_concept))[:, None]
    whole = (given.own_gain + given.concepts @ given.weight_of_concept) * given.factor * given.factor_alone
    best = np.maximum.reduceat(whole * per_length[:, 0], starts) * is_tight
    worth_a_place = (PADDING * best[owner] * given.is_slight)[:, None] / per_length

    for step in range(MOST_PICKS):
        reading = np.where(
            picked[given.predecessor], given.factor_in_context[:, None], given.factor_alone[:, None]
        )
        is_fresh = given.terms @ uncovered >= least_new
        gain = (
            np.maximum(
                (given.own_gain[:, None] + given.concepts @ uncovered) * is_fresh, given.least_gain[:, None]
            )
            + given.bonus[:, None]
        )
        reading *= np.exp(-(given.needs @ uncovered + given.echoes @ picked[:-1]))
        gain *= is_open * given.factor[:, None] * reading * (reading >= floor)
        gain *= gain >= worth_a_place
        picks, trial = (
            _best(gain * per_length, owner, starts) if step else _first(given, gain[:, 0], tries, is_tight)
        )
        if not len(picks):
            break
        picked[picks, trial], is_open[picks, trial] = True, False
        value[owner[picks], trial] += gain[picks, trial]
        left[owner[picks], trial] -= given.cost[picks]
        held = np.diff(given.concepts.indptr)[picks]
        uncovered[given.concepts.indices[ranges(given.concepts.indptr[picks], held)], trial.repeat(held)] = 0
        pair, trial = np.nonzero(picked[given.repeats[1]])
        is_open[given.repeats[0][pair], trial] = False
        is_open &= given.cost[:, None] <= left[owner]
    chosen: Bools = picked[np.arange(len(owner)), without_noise(value).argmax(axis=1)[owner]]
    return chosen


def _first(given: Candidates, gain: Floats, tries: int, is_tight: Bools) -> tuple[Ints, Ints]:
    """The first pick of each try: documents' own openings, best first, unless they are much worse."""
    starts = np.flatnonzero(opens_group(given.owner))
    owner, value = given.owner, without_noise(gain / given.length**LENGTH_POWER)
    is_good = given.is_opening & (value > GOOD_OPENING * np.maximum.reduceat(value, starts)[owner])
    starters = np.flatnonzero(np.where(np.logical_or.reduceat(is_good, starts)[owner], is_good, value > 0))
    starters = starters[np.lexsort((-value[starters], owner[starters]))]
    choices = size(owner[starters], len(starts))[owner[starters], None]
    is_tried = is_tight[owner[starters], None] | (np.arange(tries) == 0)
    starter, trial = np.nonzero(
        is_tried & (place_in_group(owner[starters])[:, None] == np.arange(tries) % choices)
    )
    return starters[starter], trial


def _best(value: Floats, owner: Ints, starts: Ints) -> tuple[Ints, Ints]:
    """The most valuable sentence of each set and try, if any has a value; the first, in a tie."""
    trial, best = np.nonzero(((value == np.maximum.reduceat(value, starts)[owner]) & (value > 0)).T)
    is_first = opens_group(owner[best]) | opens_group(trial)
    return best[is_first], trial[is_first]
