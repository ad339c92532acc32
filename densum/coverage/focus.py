"""Obeying a query.

The training queries only name their set's topic, so the model all but ignores them, and for such a query
that is right: insisting on its words makes a worse summary. So the pull of a query grows with how badly the
general summary would serve it.
"""

import numpy as np

from densum.arrays import Floats, divide, largest, place_in_group, total
from densum.coverage.concepts import Vocabulary
from densum.text.lexicon import Kind
from densum.text.vectors import Vectors

_BEST_MATCHES = 5
_EXPANSION = 0.3
_FULL_PULL = 3.0
# The ranges over which the pull fades out, and fades in.
_SERVED = (0.15, 0.36)
_COHERENT = (0.3, 0.55)
_QUERY_WORDS_WEIGHT = 3.0  # About that of one good sentence.


def focus(vectors: Vectors, general_value: Floats) -> Floats:
    """A factor from 0 to 1 for each sentence; 1 throughout a set in which nothing matches a query."""
    batch, owner, unit = vectors.batch, vectors.batch.set_of_sentence, vectors.unit
    sets = len(batch.sets)

    def against_best(values: Floats) -> Floats:
        return divide(values, largest(owner, values, sets)[owner])

    def mean(values: Floats, weights: Floats) -> Floats:
        return divide(batch.sum_by_set(values * weights), batch.sum_by_set(weights))

    # The rare words of a query say what it is about; the common ones only name the set.
    asked = (vectors.query_weights > 0) * np.where(vectors.terms_are(Kind.REQUEST), 0.01, 1)
    weight_of_term = asked * vectors.rarity**2
    held = vectors.boolean @ weight_of_term
    match = against_best(held)
    like_the_matches = against_best(unit @ (vectors.rarity * (unit.T @ match**2)))
    relevance = (1 - _EXPANSION) * match + _EXPANSION * like_the_matches

    is_best_match = np.zeros(len(batch))
    is_best_match[np.lexsort((-match, owner))[place_in_group(owner) < _BEST_MATCHES]] = 1
    served = divide(mean(match, against_best(general_value) ** 4), mean(match, is_best_match * match))
    # No one sentence holds much of a long query, however well it serves it.
    served *= np.maximum(total(vectors.set_of_term, asked, sets) / 2, 1) ** 0.45
    # A query whose words never meet lists aspects of the whole set; it does not pick out a theme.
    coherence = divide(largest(owner, held, sets), total(vectors.set_of_term, weight_of_term, sets))
    pull = _FULL_PULL * np.interp(served, _SERVED, (1, 0)) * np.interp(coherence, _COHERENT, (0, 1))
    factor: Floats = np.minimum(2 * relevance + 1e-3, 1) ** pull[owner]
    return factor


def query_bonus(vocabulary: Vocabulary) -> Floats:
    """Weight added to the query's own words, so that a summary touches on each even when nothing pulls."""
    words, batch = vocabulary.words, vocabulary.batch
    asked = vocabulary.texts_holding(batch.query_words, np.arange(len(batch.sets)))[0] > 0
    asked &= batch.words.kind[words.first_word] & int(Kind.STOP | Kind.REQUEST) == 0
    return _QUERY_WORDS_WEIGHT * divide(asked, total(words.owner, asked, len(batch.sets))[words.owner])
