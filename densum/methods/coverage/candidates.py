"""A shortlist of sentences, with all that the search must know of them."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from densum.arrays import Bools, Floats, Ints, opens_group, size, with_values
from densum.methods.budget import Budget
from densum.methods.coverage.features import Features
from densum.methods.coverage.readability import POOR, Readability, readability
from densum.methods.coverage.repeats import NearRepeats
from densum.methods.coverage.search import Candidates
from densum.text.lexicon import Kind

_MOST_POINTS = 50  # A summary of more sentences is a sample, which may come back to a point.
_CONTESTED = 0.1  # Of its own value, which a sentence keeps after its opposite: "It works", "It never works".
_RAISED = 0.5  # Of the value of the earlier reports, for a later one with a higher figure.


class Worth(NamedTuple):
    """What a batch's concepts and sentences are worth, before any is chosen."""

    holders: csr_array  # A row for each concept, words first.
    weight_of_concept: Floats
    factor: Floats  # On each sentence's gain.
    bonus: Floats  # Added to it, for an answer to the query.
    is_answer: Bools  # And more than a weak match.


def candidates(
    features: Features, worth: Worth, repeats: NearRepeats, budget: Budget, members: Ints, chosen: Bools
) -> tuple[Candidates, Readability]:
    batch, owner = features.batch, features.batch.set_of_sentence[members]
    starts, local = np.flatnonzero(opens_group(owner)), np.cumsum(opens_group(owner)) - 1
    room = (budget.limit - batch.sum_by_set(budget.cost * chosen).astype(np.int64))[owner[starts]]
    used, concepts = _concepts(worth.holders, members)
    kind = features.vocabulary.kind_of_word
    is_term = (used < len(kind)) & (kind[np.minimum(used, len(kind) - 1)] & int(Kind.STOP) == 0)
    weight = worth.weight_of_concept[used]
    own_gain = concepts @ weight

    reads, has_bonus = readability(features, members), worth.bonus[members] > 0
    alone, in_context = (np.where(has_bonus, 1, factor) for factor in reads[:2])
    is_usable = budget.cost[members] <= room[local]
    if chosen.any():
        is_usable &= ~repeats.of_any(members, np.flatnonzero(chosen))
        weight = weight * ((worth.holders @ chosen)[used] == 0)
    compared = repeats.compare(members, is_usable & (alone > POOR))
    factor, pairs = worth.factor[members] * is_usable * ~compared.is_outdated, compared.pairs
    least_gain = _CONTESTED * own_gain * (size(pairs.this[pairs.differs], len(members)) > 0)
    np.maximum.at(least_gain, compared.higher, _RAISED * own_gain[compared.earlier])

    follows = (batch.position[members] == batch.position[members - 1] + 1) & (features.place[members] > 0)
    member_of_sentence = np.full(len(batch), -1)
    member_of_sentence[members] = np.arange(len(members))
    # A review makes one point, which its weightiest terms carry. In an article every term may be a new fact.
    is_point = batch.in_short_document[members] & (budget.expected[owner] <= _MOST_POINTS)
    is_short = is_point.repeat(np.diff(concepts.indptr))
    costs = -np.log(reads.factor) * ~has_bonus[reads.needy]
    given = Candidates(
        owner=local,
        room=room,
        cost=budget.cost[members],
        length=batch.length[members],
        is_opening=(features.place_in_prose[members] == 0) | has_bonus,
        factor=factor,
        factor_alone=np.where(follows & chosen[members - 1], in_context, alone),
        factor_in_context=in_context,
        predecessor=np.where(follows, member_of_sentence[members - 1], -1),
        repeats=(pairs.this[~pairs.differs], pairs.that[~pairs.differs]),
        weight_of_concept=weight,
        concepts=concepts,
        terms=with_values(concepts, (is_term * worth.weight_of_concept[used])[concepts.indices] * is_short),
        needs=csr_array((costs, (reads.needy, np.searchsorted(used, reads.needed))), concepts.shape),
        least_gain=least_gain,
        bonus=worth.bonus[members],
    )
    return given, reads


def _concepts(holders: csr_array, members: Ints) -> tuple[Ints, csr_array]:
    """The concepts that the members hold, and a row for each member with a column for each of those."""
    held = holders[:, members]
    used = np.flatnonzero(np.diff(held.indptr))
    edges = np.append(held.indptr[used], held.indptr[-1])
    return used, csr_array((held.data, held.indices, edges), (len(used), len(members))).T.tocsr()
