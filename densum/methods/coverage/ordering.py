"""The order in which a summary's sentences are read."""

import numpy as np

from densum.arrays import Bools, Floats, Ints, largest, opens_group, row_of_entry, size
from densum.methods.coverage.features import Features


def arranged(
    features: Features,
    chosen: Ints,
    needs: tuple[Ints, Ints],
    value: Floats,
    is_answer: Bools,
    is_conversation: Bools,
) -> Ints:
    """Messages and reviews keep their order, but the best sentence that several reviews share goes first."""
    batch = features.batch
    owner = batch.set_of_sentence[chosen]
    is_spoken = is_conversation[owner]
    are_articles = ~is_spoken & (batch.mean_in_set(batch.in_short_document)[chosen] < 0.5)
    shared = value[chosen] * (~is_spoken & (batch.uses_of_wording[chosen] > 2))
    leads = (shared > 0) & (shared == largest(owner, shared, len(batch.sets))[owner])
    keys = np.where(are_articles, _keys_of_articles(features, chosen, value, is_answer), 0)
    in_order = chosen[np.lexsort((*keys[::-1], ~leads | are_articles, owner))]
    may_move = ~is_conversation[batch.set_of_sentence] & ~is_answer
    return _after_introductions(features, in_order, needs, may_move)


def _after_introductions(features: Features, order: Ints, needs: tuple[Ints, Ints], may_move: Bools) -> Ints:
    """Move each sentence that takes a word for granted to after the first that introduces it."""
    batch, (needy, needed) = features.batch, needs
    if not len(needy):
        return order
    place = np.full(len(batch), np.inf)
    place[order] = np.arange(len(order))
    holders = features.vocabulary.words.holders[needed]
    need, holder = row_of_entry(holders), holders.indices
    needs_it_too = np.isin(needed[need] * len(batch) + holder, needed * len(batch) + needy)
    introduces = np.isfinite(place[holder]) & ~needs_it_too
    first = -largest(need[introduces], -place[holder[introduces]], len(needy), -np.inf)
    moves = np.isfinite(first) & (first > place[needy]) & may_move[needy]
    # A document's later sentences go along, so that they keep their order.
    moved = np.zeros(len(batch))
    np.maximum.at(moved, needy[moves], first[moves] + 0.5)
    in_reading_order = np.sort(order)
    lift = batch.document_of_sentence[in_reading_order] * (len(order) + 1.0)
    moved[in_reading_order] = np.maximum.accumulate(moved[in_reading_order] + lift) - lift
    return order[np.lexsort((order, np.maximum(place, moved)[order]))]


def _keys_of_articles(features: Features, chosen: Ints, value: Floats, is_answer: Bools) -> Floats:
    """What to sort by. A document's sentences stay together and in order, as they were written to be read.

    Among several documents, answers to the query come first. The story then runs by date from the first
    document whose own opening was chosen. What is older than that is background, and comes last.
    """
    batch, time = features.batch, features.batch.time_of_sentence[chosen]
    owner, document = batch.set_of_sentence[chosen], batch.document_of_sentence[chosen]
    documents = len(batch.set_of_document)
    opens = size(document[features.place_in_prose[chosen] == 0], documents)[document] > 0
    start = -largest(owner[opens], -time[opens], len(batch.sets), -np.inf)[owner]
    best = largest(document, value[chosen], documents)[document]
    passage = np.cumsum(opens_group(document) | opens_group(chosen - np.arange(len(chosen)))) - 1
    answer = largest(passage, (value * is_answer)[chosen], len(chosen))[passage]
    return np.array([-answer * (features.documents[owner] > 1), time < start, time, ~opens, -best])
