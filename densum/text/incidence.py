"""Which sentences hold which features, from a single sort."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from densum.arrays import Ints, opens_group, sort_stably, with_values


class Incidence:
    """Uses of features, each given as its row and its feature's key. The uses must be in row order.

    The features are numbered in the order of their keys.
    """

    def __init__(self, row_of_use: Ints, key_of_use: Ints, rows: int) -> None:
        key, self._order = sort_stably(key_of_use)
        row = row_of_use.astype(np.int32).take(self._order)
        self._opens_feature = opens_group(key)
        self._first = np.flatnonzero(self._opens_feature)
        self._entries = np.flatnonzero(self._opens_feature | opens_group(row))

        self.keys: Ints = key[self._first]
        self.first_use: Ints = self._order[self._first]
        edges = np.flatnonzero(np.append(self._opens_feature.take(self._entries), True)).astype(np.int32)
        # A row for each feature, with a 1 for each row that holds it.
        self.holders = csr_array(
            (np.ones(len(self._entries)), row.take(self._entries), edges), (len(self), rows)
        )

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def counts(self) -> csr_array:
        return with_values(self.holders, np.diff(self._entries, append=len(self._order)).astype(np.float64))

    @property
    def first_use_of_entry(self) -> Ints:
        return self._order.take(self._entries)

    @cached_property
    def uses(self) -> Ints:
        return np.diff(self._first, append=len(self._order))

    @cached_property
    def feature_of_use(self) -> Ints:
        feature = np.empty(len(self._order), np.int64)
        feature[self._order] = np.cumsum(self._opens_feature) - 1
        return feature
