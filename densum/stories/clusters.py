"""Clusters of documents, each held as the sum of its documents' vectors."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from densum.arrays import (
    Array,
    Floats,
    Ints,
    bounds,
    from_arrow,
    owners,
    place_in_group,
    row_of_entry,
    size,
    sort_stably,
)
from densum.stories.exchange import Kind, Message, as_lists, kind, lists, values

_COLUMNS = {
    "id": pa.int64(), "name": pa.string(), "size": pa.float64(), "cohesion": pa.float64(),
    "time": pa.float64(), "terms": pa.list_(pa.uint32()), "weights": pa.list_(pa.float32()),
    "rows": pa.list_(pa.int64()),
}  # fmt: skip
CLUSTERS = kind("clusters", "id", **_COLUMNS)
REMEMBERED = kind("remembered", "id", **_COLUMNS)
IN_BLOCKS = kind("in_blocks", "block", **_COLUMNS, block=pa.int64())


@dataclass(frozen=True)
class Clusters:
    id: Ints  # That of its remembered story, or else the least of its documents'.
    name: pa.Array  # The set id of its remembered story, if it has one.
    size: Floats  # In distinct documents.
    cohesion: Floats  # The sum of the cosines of its ordered pairs of documents.
    time: Floats  # The mean date, in units of the night's `span`; NaN if it has none.
    sums: csr_array
    vocabulary: Array  # The term of each column, in order.
    rows: Ints
    cluster_of_row: Ints

    @classmethod
    def of(cls, table: pa.Table) -> Self:
        (terms, lengths), (rows, row_counts) = lists(table, "terms"), lists(table, "rows")
        vocabulary, column = numbered(terms)
        return cls(
            **{name: values(table, name) for name in ("id", "size", "cohesion", "time")},
            name=table["name"].combine_chunks(),
            sums=csr_array(
                (lists(table, "weights")[0], column, bounds(lengths)), (len(table), len(vocabulary))
            ),
            vocabulary=vocabulary,
            rows=rows,
            cluster_of_row=owners(row_counts),
        )

    def __len__(self) -> int:
        return len(self.id)

    def message(self, kind: Kind = CLUSTERS) -> Message:
        order = np.argsort(self.cluster_of_row, kind="stable")
        return kind.rows(
            **{name: getattr(self, name) for name in ("id", "name", "size", "cohesion", "time")},
            terms=as_lists(self.vocabulary[self.sums.indices], self.sums.indptr),
            weights=as_lists(self.sums.data.astype(np.float32), self.sums.indptr),
            rows=as_lists(self.rows[order], bounds(size(self.cluster_of_row, len(self)))),
        )


def numbered(items: Array) -> tuple[Array, Ints]:
    """The distinct items in order, and each item's place among them. Only the distinct ones are sorted."""
    encoded = pc.dictionary_encode(pa.array(items))
    distinct, place = np.unique(from_arrow(encoded.dictionary), return_inverse=True)
    return distinct, place.astype(np.int32)[from_arrow(encoded.indices)]


def strongest(matrix: csr_array, kept: int) -> csr_array:
    """Each row's largest entries, the largest first. Near ties keep the order that they had."""
    row = row_of_entry(matrix)
    # The high bits of a positive float sort as it does, and short keys sort by radix.
    weakness = 2**16 - 1 - (matrix.data.astype(np.float32).view(np.uint32) >> 15)
    order = sort_stably(row << 16 | weakness)[1][place_in_group(row) < kept]
    edges = bounds(np.minimum(np.diff(matrix.indptr), kept))
    return csr_array((matrix.data[order], matrix.indices[order], edges), matrix.shape)
