"""A shortlist of sentences, with all that the search must know of them."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from densum.arrays import (
    Bools,
    Floats,
    Ints,
    bounds,
    divide,
    opens_group,
    owners,
    size,
    total,
)
from densum.methods.budget import Budget
from densum.methods.coverage import flaws
from densum.methods.coverage.features import Features
from densum.methods.coverage.readability import readability
from densum.methods.coverage.repeats import NearRepeats
from densum.methods.coverage.search import Candidates
from densum.methods.selection import is_slight, terms_said
from densum.text.lexicon import Kind

_READABLE = 0.4  # A report must read better than this, if an earlier one is to give way to it.
_MOST_POINTS = 50  # A summary of more sentences is a sample, which may come back to a point.
_CONTESTED = 0.1  # Of its own value, which a sentence keeps after its opposite: "It works", "It never works".
_RAISED = 0.5  # Of the value of the earlier reports, for a later one with a higher figure.


class Worth(NamedTuple):
    """What a batch's concepts and sentences are worth, before any is chosen."""

    holders: csr_array  # A row for each concept, words first.
    weight_of_concept: Floats
    gain: Floats  # Of each sentence, from its concepts.
    factor: Floats  # On each sentence's gain.
    bonus: Floats  # Added to it, for an answer to the query.
    is_answer: Bools  # And more than a weak match.
    is_news: Bools


def candidates(
    features: Features, worth: Worth, repeats: NearRepeats, budget: Budget, members: Ints, chosen: Bools
) -> Candidates:
    batch, owner = features.batch, features.batch.set_of_sentence[members]
    starts, local = np.flatnonzero(opens_group(owner)), np.cumsum(opens_group(owner)) - 1
    room = (budget.limit - batch.sum_by_set(budget.cost * chosen).astype(np.int64))[owner[starts]]
    is_news = worth.is_news[members]
    reads, has_bonus = readability(features, members, is_news), worth.bonus[members] > 0
    # A review makes one point, which its weightiest terms carry. In an article every term may be a new fact.
    is_point = batch.in_short_document[members] & (budget.expected[owner] <= _MOST_POINTS)
    weight = (
        worth.weight_of_concept * (worth.holders @ chosen == 0) if chosen.any() else worth.weight_of_concept
    )
    used, concepts, terms, own_gain = _concepts(
        features, worth.holders, weight, members, is_point, reads.needed
    )
    weight = weight[used]
    alone, in_context = (np.where(has_bonus, 1, factor) for factor in reads[:2])
    is_usable = budget.cost[members] <= room[local]
    if chosen.any():
        is_usable &= ~repeats.of_any(members, np.flatnonzero(chosen))
    compared = repeats.compare(members, is_usable & (alone > _READABLE))
    factor, pairs = worth.factor[members] * is_usable * ~compared.is_outdated, compared.pairs
    least_gain = _CONTESTED * worth.gain[members] * (size(pairs.this[pairs.differs], len(members)) > 0)
    np.maximum.at(least_gain, compared.higher, _RAISED * worth.gain[members[compared.earlier]])

    follows = (batch.position[members] == batch.position[members - 1] + 1) & (features.place[members] > 0)
    member_of_sentence = np.full(len(batch), -1)
    member_of_sentence[members] = np.arange(len(members))
    needed = np.searchsorted(used, reads.needed)
    costs = divide(reads.cost * ~has_bonus[reads.needy], weight[needed])
    needs = csr_array((costs, needed, bounds(size(reads.needy, len(members)))), concepts.shape)
    return Candidates(
        owner=local,
        room=room,
        cost=budget.cost[members],
        length=batch.length[members],
        is_opening=(features.place_in_prose[members] == 0) | has_bonus,
        is_slight=(is_slight(batch) | (terms_said(features.vectors) < 2))[members],
        factor=factor,
        factor_alone=np.where(follows & chosen[members - 1], in_context, alone),
        factor_in_context=in_context,
        predecessor=np.where(follows, member_of_sentence[members - 1], -1),
        repeats=(pairs.this[~pairs.differs], pairs.that[~pairs.differs]),
        weight_of_concept=weight,
        own_gain=own_gain,
        concepts=concepts,
        terms=terms,
        needs=needs,
        echoes=_echoes(features, members, is_news & ~has_bonus),
        least_gain=least_gain,
        bonus=worth.bonus[members],
    )


def _echoes(features: Features, members: Ints, may_echo: Bools) -> csr_array:
    if not len(own := np.flatnonzero(may_echo)):
        return csr_array((len(members),) * 2)
    this, that, measures = flaws.of_pairs(features, members[own])
    cost = flaws.cost("repeat", measures)
    return csr_array((cost, own[that], bounds(size(own[this], len(members)))), (len(members),) * 2)


def _concepts(
    features: Features, holders: csr_array, weight: Floats, members: Ints, is_point: Bools, needed: Ints
) -> tuple[Ints, csr_array, csr_array, Floats]:
    """The concepts to keep track of, which of them each member holds, its terms, and its gain from the rest.

    Most concepts are in one member alone, so that no choice can change what they bring it.
    """
    by_concept = holders[:, members]
    by_member = by_concept.tocsc()
    member, concept, kind = (
        owners(np.diff(by_member.indptr)),
        by_member.indices,
        features.vocabulary.kind_of_word,
    )
    is_term = is_point[member] & (concept < len(kind))
    is_term[is_term] = kind[concept[is_term]] & int(Kind.STOP) == 0
    is_tracked = np.diff(by_concept.indptr) > 1
    is_tracked[concept[is_term]] = is_tracked[needed] = True
    used, tracked = np.flatnonzero(is_tracked), is_tracked.take(concept)
    column = np.cumsum(is_tracked).take(concept) - 1

    def matrix(kept: Bools) -> csr_array:
        edges = bounds(kept)[by_member.indptr]
        return csr_array((np.ones(edges[-1]), column[kept], edges), (len(members), len(used)))

    return (
        used,
        matrix(tracked),
        matrix(is_term),
        total(member, weight.take(concept) * ~tracked, len(members)),
    )
