"""Density peaks sentence clustering. Equation numbers are those of the density-peaks paper."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from densum.arrays import Floats, Ints, divide, largest, place_in_group, row_blocks, with_values
from densum.methods.ranking import Ranking
from densum.text.vectors import Vectors


def dpsc(vectors: Vectors) -> Ranking:
    """Equation 6: representativeness times diversity times the length score.

    Many sentences score 0, so the first two factors alone order equal scores.
    """
    density = _representativeness(vectors)
    peak = density * _diversity(vectors, density)
    return Ranking(vectors.batch.set_of_sentence, peak * _length_score(vectors), tie_break=peak)


def _representativeness(vectors: Vectors) -> Floats:
    """Equations 1 and 2: the share of the set that is more similar than the threshold."""
    batch = vectors.batch
    threshold = vectors.settings.dpsc_threshold + 1e-12  # Boolean cosines can equal it exactly.
    neighbours = np.zeros(len(batch))
    for rows, similar in _similarities(vectors):
        neighbours[rows] = _by_row(np.add, similar, (similar.data > threshold).astype(np.int32))
    itself = (vectors.terms_in_sentence > 0) & (threshold < 1)
    return divide(neighbours - itself, batch.set_size[batch.set_of_sentence])


def _diversity(vectors: Vectors, density: Floats) -> Floats:
    """Equations 3 and 4: the distance to the nearest denser sentence; for the densest, to the farthest.

    Of two equally dense sentences the earlier counts as denser, or duplicates would not suppress each other.
    """
    batch = vectors.batch
    standing = np.empty(len(batch), np.int32)
    standing[np.lexsort((-density, batch.set_of_sentence))] = place_in_group(batch.set_of_sentence)
    set_size = batch.set_size[batch.set_of_sentence]
    nearest = np.zeros(len(batch))
    for rows, similar in _similarities(vectors):
        linked = np.diff(similar.indptr)
        denser = standing[similar.indices] < np.repeat(standing[rows], linked)
        nearest[rows] = _by_row(np.maximum, similar, similar.data * denser)
        # The least similarity is 0, as it already stands, unless the sentence shares a term with all.
        tops = (standing[rows] == 0) & (linked == set_size[rows]) & (linked > 1)
        if tops.any():
            nearest[rows][tops] = _by_row(np.minimum, similar, similar.data)[tops]
    return np.maximum(1 - nearest, 0).round(12)


def _length_score(vectors: Vectors) -> Floats:
    """Equation 5: (distinct terms / the most in the set) * ln(the most words in the set / words)."""
    batch = vectors.batch

    def most(values: Ints) -> Ints:
        return largest(batch.set_of_sentence, values, len(batch.sets))[batch.set_of_sentence]

    effective = vectors.terms_in_sentence
    score: Floats = divide(effective, most(effective)) * np.log(most(batch.length) / batch.length)
    return score


def _similarities(vectors: Vectors) -> Iterator[tuple[slice, csr_array]]:
    """The cosines of Boolean vectors, a block of rows at a time."""
    terms = vectors.terms_in_sentence
    unit = with_values(vectors.unit, np.repeat(divide(1.0, np.sqrt(terms)), terms))
    transposed = unit.T.tocsr()
    for rows in row_blocks(len(terms), int(vectors.batch.set_size.max())):
        yield rows, unit[rows] @ transposed


def _by_row(reduce: np.ufunc, matrix: csr_array, value_of_entry: Floats | Ints) -> Floats:
    """Reduce each row's entries; 0 for a row with none."""
    filled = np.diff(matrix.indptr) > 0
    result = np.zeros(len(filled))
    result[filled] = reduce.reduceat(value_of_entry, matrix.indptr[:-1][filled])
    return result
