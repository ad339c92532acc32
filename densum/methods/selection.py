"""From a ranking to a summary: go down it, skipping repeats and what does not fit."""

from typing import NamedTuple

import numpy as np

from densum.arrays import Bools, Floats, Ints, opens_group, size, total
from densum.methods.budget import Budget
from densum.methods.ranking import Ranking
from densum.methods.shortlist import Repeats, Shortlist, split_queue
from densum.text.batch import Batch
from densum.text.vectors import Vectors

_SLIGHT_WORDS = 8
_WIDEST = 1000
_NEXT_TO_NOTHING = 0.15  # Of the budget.


class Selection(NamedTuple):
    """The chosen sentences, by set and in printing order. Each set has one, unless all were told before."""

    sentences: Ints
    budget: Budget
    overshoot: Ints  # For each set, by how much its last sentence must be cut.


def select(vectors: Vectors, ranking: Ranking) -> Selection:
    """Fill each budget in rank order. Under `cut` the first sentence that does not fit is cut and ends it."""
    batch, budget, cut = vectors.batch, Budget(vectors.batch), vectors.settings.cut
    owner = batch.set_of_sentence
    repeats = Repeats(vectors, vectors.unit, np.full(len(batch), vectors.settings.redundancy))
    usable = is_eligible(vectors) & (cut | ~is_scrap(vectors))
    queue = repeats.first_wordings(ranking.order[usable[ranking.order]])
    slight = is_slight(batch)

    left, chosen = budget.limit.copy(), np.zeros(len(batch), bool)
    skipped, last = np.zeros(len(left), bool), np.full(len(left), -1)
    width = np.minimum(2 * budget.expected + 16, _WIDEST)
    while len(queue):
        head, queue = split_queue(queue, owner, width)
        shortlist = Shortlist(head, owner, repeats)
        cost, sets = budget.cost[head], shortlist.owner
        is_open = ~repeats.of_any(head, np.flatnonzero(chosen))
        while len(picks := shortlist.first(is_open)):
            if not cut:
                fits = cost[picks] <= left[sets[picks]]
                skipped[sets[picks[~fits]]] = True
                picks = picks[fits]
            chosen[head[picks]], last[sets[picks]] = True, head[picks]
            left[sets[picks]] -= cost[picks]
            is_open &= ~shortlist.closed_by(picks) & (left[sets] > 0)
            is_open &= ~(skipped[sets] & (slight[head] | (cost > left[sets])))
        # Whatever fits from far down the ranking is padding, so a skip ends the search at this shortlist.
        queue = queue[((left > 0) & ~skipped)[owner[queue]]]
        width = np.minimum(2 * width, _WIDEST)

    sentences = np.flatnonzero(chosen)
    is_cut = (left < 0)[owner[sentences]] & (sentences == last[owner[sentences]])
    return completed(vectors, budget, sentences[np.lexsort((is_cut, owner[sentences]))], ranking.order)


def completed(vectors: Vectors, budget: Budget, sentences: Ints, order: Ints) -> Selection:
    """Where nothing or next to nothing fitted, take the first of `order` that is too long, to be cut."""
    owner, sets = vectors.batch.set_of_sentence, len(budget.limit)
    eligible = is_eligible(vectors)
    is_too_long = eligible & (budget.cost > budget.limit[owner])
    spent = total(owner[sentences], budget.cost[sentences], sets)
    is_starved = (spent == 0) | (
        (spent < _NEXT_TO_NOTHING * budget.limit) & (size(owner[is_too_long], sets) > 0)
    )
    order = order[(eligible & is_starved[owner])[order]]
    order = order[np.lexsort((~is_too_long[order], owner[order]))]
    sentences = np.concatenate([sentences[~is_starved[owner[sentences]]], order[opens_group(owner[order])]])
    sentences = sentences[np.argsort(owner[sentences], kind="stable")]
    spent = total(owner[sentences], budget.cost[sentences], sets).astype(np.int64)
    return Selection(sentences, budget, np.maximum(spent - budget.limit, 0))


def is_eligible(vectors: Vectors) -> Bools:
    """Not told in an earlier summary, and not suspected noise unless the set has nothing else."""
    batch = vectors.batch
    has_prose = (batch.sum_by_set(~batch.is_suspect) > 0)[batch.set_of_sentence]
    eligible: Bools = ~np.where(has_prose, batch.is_suspect, batch.is_barred) & ~vectors.is_told
    return eligible


def relative_weight(batch: Batch) -> Floats:
    """The weight of each sentence's document, against the mean of its set."""
    weight = batch.weight_of_document[batch.document_of_sentence]
    return weight / batch.mean_in_set(weight)


def is_scrap(vectors: Vectors) -> Bools:
    """The likes of "Thanks." and "ADVERTISEMENT". A set's longest sentence is never one."""
    batch = vectors.batch
    is_asked = (vectors.query_similarity > 0) & (batch.label_length == 0)  # A speaker's name matches too.
    scrap: Bools = is_slight(batch) & (terms_said(vectors) < 2) & ~is_asked
    return scrap


def terms_said(vectors: Vectors) -> Ints:
    """How many terms each sentence has beside its speaker's name."""
    said: Ints = np.maximum(vectors.terms_in_sentence - vectors.batch.label_length, 0)
    return said


def is_slight(batch: Batch) -> Bools:
    """Too short to fill a gap with, unless the whole set is that terse."""
    length = batch.length - batch.label_length
    slight: Bools = length < np.minimum(_SLIGHT_WORDS, batch.mean_in_set(length) / 2)
    return slight
