"""Which sentences hold which features, from a single sort."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from densum.arrays import Ints, opens_group, sort_stably


class Incidence:
    """Uses of features, each given as its row and its feature's key. The uses must be in row order.

    The features are numbered in the order of their keys.
    """

    def __init__(self, row_of_use: Ints, key_of_use: Ints, rows: int) -> None:
        self._order = sort_stably(key_of_use)
        key, row = key_of_use[self._order], row_of_use[self._order]
        self._opens_feature = opens_group(key)
        first = np.flatnonzero(self._opens_feature)
        entries = np.flatnonzero(self._opens_feature | opens_group(row))

        self.keys: Ints = key[first]
        self.first_use: Ints = self._order[first]
        self.uses: Ints = np.diff(first, append=len(key))
        edges = np.append(np.flatnonzero(self._opens_feature[entries]), len(entries)).astype(np.int32)
        counts = np.diff(entries, append=len(key)).astype(np.float64)
        # A row for each feature, with its count in each row that holds it.
        self.counts = csr_array((counts, row[entries].astype(np.int32), edges), (len(first), rows))

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def feature_of_use(self) -> Ints:
        feature = np.empty(len(self._order), np.int64)
        feature[self._order] = np.cumsum(self._opens_feature) - 1
        return feature
