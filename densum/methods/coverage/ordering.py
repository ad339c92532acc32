"""The order in which a summary's sentences are read."""

import numpy as np

from densum.arrays import Bools, Floats, Ints, largest, opens_group
from densum.methods.coverage import flaws
from densum.methods.coverage.features import Features


def arranged(
    features: Features, chosen: Ints, value: Floats, is_answer: Bools, is_conversation: Bools
) -> Ints:
    """Messages and reviews keep their order, but the best sentence that several reviews share goes first."""
    batch = features.batch
    owner = batch.set_of_sentence[chosen]
    is_spoken = is_conversation[owner]
    are_articles = ~is_spoken & (batch.mean_in_set(batch.in_short_document)[chosen] < 0.5)
    shared = value[chosen] * (~is_spoken & (batch.uses_of_wording[chosen] > 2))
    leads = (shared > 0) & (shared == largest(owner, shared, len(batch.sets))[owner])
    keys = np.where(are_articles, _keys_of_articles(features, chosen, value * is_answer), 0)
    return chosen[np.lexsort((*keys[::-1], ~leads | are_articles, owner))]


def _keys_of_articles(features: Features, chosen: Ints, value_of_answer: Floats) -> Floats:
    """What to sort by. A document's sentences stay together and in order, as they were written to be read.

    Among several documents, answers to the query come first. Next is the document that has the best opening,
    and the others follow by date.
    """
    batch = features.batch
    owner, document = batch.set_of_sentence[chosen], batch.document_of_sentence[chosen]
    opening = np.exp(-flaws.cost("opening", flaws.of_openings(features, chosen)))
    best = largest(document, opening, len(batch.set_of_document))[document]
    follows = best < largest(owner, opening, len(batch.sets))[owner]
    passage = np.cumsum(opens_group(document) | opens_group(chosen - np.arange(len(chosen)))) - 1
    answer = largest(passage, value_of_answer[chosen], len(chosen))[passage] * (features.documents[owner] > 1)
    return np.array([-answer, follows, batch.time_of_sentence[chosen], -best])
