"""`coverage` from end to end."""

import numpy as np
from scipy.sparse import vstack

from densum.arrays import Floats, Ints, largest, opens_group
from densum.methods.budget import Budget
from densum.methods.coverage.features import Features
from densum.methods.coverage.focus import focus
from densum.methods.coverage.model import Weights, chances, shipped
from densum.methods.coverage.ordering import arranged
from densum.methods.coverage.readability import readability
from densum.methods.coverage.repeats import NearRepeats
from densum.methods.coverage.search import LENGTH_POWER, Candidates, search
from densum.methods.ranking import Ranking
from densum.methods.selection import Selection, completed, is_scrap
from densum.text.batch import Batch
from densum.text.vectors import Vectors

_WORD_AGAINST_PAIR = 0.1
# A sentence whose preferences are worse than this share of the set's best would only be padding.
_FLOOR = 0.1


def coverage(vectors: Vectors, weights: Weights | None) -> tuple[Ranking, Selection]:
    """A sentence's score is the weight that it covers on its own, for its length, times its preferences."""
    batch, budget, owner = vectors.batch, Budget(vectors.batch), vectors.batch.set_of_sentence
    features, model = Features(vectors), weights or shipped()
    vocabulary = features.vocabulary
    words, pairs = chances(features.of_words(), model.words), chances(features.of_pairs(), model.pairs)
    weight = np.concatenate([_WORD_AGAINST_PAIR * words, pairs])
    concepts = vstack([vocabulary.words.holders, vocabulary.pairs.holders], "csr").T.tocsr()
    per_length = batch.length**-LENGTH_POWER

    wanted = 1.0 * ~is_scrap(vectors)
    if vectors.query_weights.any():
        asked = focus(vectors, vocabulary, general_value=concepts @ weight * per_length)
        wanted *= asked.factor_of_sentence
        weight[: len(words)] += asked.bonus_of_word
    reads = readability(batch)
    ranking = Ranking(owner, concepts @ weight * per_length * wanted * reads.alone)

    floor = _FLOOR * largest(owner, wanted * reads.alone, len(batch.sets))[owner]
    alone, in_context = (wanted * factor * (wanted * factor >= floor) for factor in reads)
    place = _place_in_prose(batch, reads.after_its_predecessor)
    candidates = Candidates(concepts, weight, alone, in_context, place == 0, NearRepeats(vectors))
    chosen = search(batch, candidates, budget)
    # A document's own opening was written to be read first.
    in_order = arranged(batch, np.flatnonzero(chosen), merit=ranking.scores / np.sqrt(1 + place))
    return ranking, completed(vectors, budget, in_order, ranking.order)


def _place_in_prose(batch: Batch, form: Floats) -> Ints:
    """How many well-formed sentences come before each in its document. A short document has no lead."""
    before: Ints = np.cumsum(form > 0.5) - (form > 0.5)
    place: Ints = before - np.maximum.accumulate(before * opens_group(batch.document_of_sentence))
    return place * ~batch.in_short_document
