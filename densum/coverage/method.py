"""`coverage` from end to end."""

import numpy as np
from scipy.sparse import csr_array, vstack

from densum.arrays import Floats, largest, opens_group, size, with_values
from densum.coverage.features import Features
from densum.coverage.focus import focus
from densum.coverage.model import chances, load_weights
from densum.coverage.ordering import arranged
from densum.coverage.readability import readability
from densum.coverage.search import LENGTH_POWER, Candidates, search
from densum.methods.budget import Budget
from densum.methods.ranking import Ranking
from densum.methods.selection import Selection, completed, is_scrap
from densum.methods.shortlist import Repeats
from densum.text.vectors import Vectors, unit_rows

P = dict(word=0.2, near=0.8, floor=0.1)


def coverage(vectors: Vectors) -> tuple[Ranking, Selection]:
    """A sentence's score is the weight that it covers on its own, for its length, times its preferences."""
    batch, budget, owner = vectors.batch, Budget(vectors.batch), vectors.batch.set_of_sentence
    concepts, weight_of_concept = _weighed_concepts(vectors)
    value = (concepts @ weight_of_concept) / batch.length**LENGTH_POWER
    repeats = Repeats(vectors, _without_figures(vectors), P["near"] * vectors.settings.redundancy)
    is_repeated = size(repeats.wording, len(batch))[repeats.wording] > 2
    reads = readability(batch, np.arange(len(batch)), is_repeated)
    wanted = focus(vectors, value) * ~is_scrap(vectors)
    ranking = Ranking(owner, value * wanted * reads.alone)

    # What is much worse than the set's best would only be padding.
    floor = P["floor"] * largest(owner, wanted * reads.alone, len(batch.sets))[owner]
    alone, in_context = (wanted * factor * (wanted * factor >= floor) for factor in reads)
    chosen = search(batch, Candidates(concepts, weight_of_concept, alone, in_context, repeats), budget)
    best = ranking.order[opens_group(owner)]
    return ranking, completed(vectors, budget, arranged(batch, np.flatnonzero(chosen), ranking.scores), best)


def _weighed_concepts(vectors: Vectors) -> tuple[csr_array, Floats]:
    features, weights = Features(vectors), load_weights(vectors.batch.plan.weights)
    words, pairs = chances(features.of_words(), weights.words), chances(features.of_pairs(), weights.pairs)
    holders = vstack([features.vocabulary.words.holders, features.vocabulary.pairs.holders], "csr")
    return holders.T.tocsr(), np.concatenate([P["word"] * words, pairs])


def _without_figures(vectors: Vectors) -> csr_array:
    """Unit vectors in which two reports of a changing figure look alike."""
    unit = vectors.unit
    return unit_rows(with_values(unit, unit.data * ~vectors.is_figure[unit.indices]))
