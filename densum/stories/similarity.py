"""How alike two clusters are, and the pairs that are worth comparing."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from densum.arrays import BLOCK_ENTRIES, Floats, Ints, number_pairs, opens_group, row_of_entry

_SELF_COSINE = 0.25
_STRAY_POWER, _MOST_UNEQUAL = 0.2, 30


def likeness(dot: Floats, one: Ints, other: Ints, size: Floats, cohesion: Floats, time: Floats) -> Floats:
    """For pairs of clusters, given the products of their sums. For two documents, their cosine.

    It is the cosine of the sums, with each document's cosine to itself taken as that of two reports of one
    event. So a tight cluster admits only close matches, and a broad story loose ones. A stray document needs
    less to join a large story than another large story does. Time apart takes away up to half.
    """
    length = np.sqrt(size + cohesion / _SELF_COSINE)
    inequality = np.minimum(np.abs(np.log(size)[one] - np.log(size)[other]), np.log(_MOST_UNEQUAL))
    nearness = (1 + np.exp(-np.nan_to_num(np.abs(time[one] - time[other])))) / 2
    found: Floats = dot / (length[one] * length[other]) * np.exp(_STRAY_POWER * inequality) * nearness
    return found


def products_within(vectors: csr_array, group: Ints, least: float) -> csr_array:
    """The product of each two different rows that are in one group, unless it is less than `least`."""
    # With columns of its own for each group, one multiplication serves them all.
    column, first = number_pairs(group[row_of_entry(vectors)], vectors.indices)
    apart = csr_array((vectors.data, column, vectors.indptr), (len(group), len(first)))
    products = apart @ apart.T.tocsr()
    products.data *= (products.data >= least) & (row_of_entry(products) != products.indices)
    products.eliminate_zeros()
    return products


def batches(group: Ints) -> Iterator[slice]:
    """Whole groups, as many at a time as have a bounded number of pairs. The groups must be in runs."""
    edges = np.append(np.flatnonzero(opens_group(group)), len(group))
    sizes = np.diff(edges)
    batch = np.cumsum(sizes * (sizes + 50)) // BLOCK_ENTRIES  # A row's terms cost memory too.
    return (slice(*ends) for ends in pairwise([*edges[:-1][opens_group(batch)].tolist(), len(group)]))
