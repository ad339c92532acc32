"""Agglomerative clustering inside blocks: the most alike clusters merge first."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from densum.arrays import (
    Array,
    Bools,
    Floats,
    Ints,
    bounds,
    from_arrow,
    largest,
    opens_group,
    row_of_entry,
    size,
    total,
)
from densum.stories.clusters import Clusters, strongest
from densum.stories.exchange import Message, values
from densum.stories.similarity import batches, likeness, products_within

SAME_STORY = 0.17

# Many pairs merge in a round, so the bar comes down by degrees to keep the closest first.
_BARS = SAME_STORY * 1.15 ** np.arange(11)
_FAINT = 0.02
_TERMS = 200


def merge(table: pa.Table) -> Iterator[Message]:
    """Merge the clusters of each block."""
    table = table.sort_by([("block", "ascending"), ("id", "ascending")])
    block = values(table, "block")
    for batch in batches(block):
        yield _merged(Clusters.of(table[batch]), block[batch]).message()


def _merged(clusters: Clusters, block: Ints) -> Clusters:
    products = products_within(clusters.sums, block, least=_FAINT)
    documents, cohesion, time = clusters.size, clusters.cohesion, clusters.time
    is_named = was_named = from_arrow(clusters.name.is_valid())
    label: Ints = np.arange(len(clusters))
    block = np.cumsum(opens_group(block)) - 1
    while True:
        one, other = row_of_entry(products), products.indices
        # A remembered story is only ever chosen, so that no two of them merge and each keeps its id.
        alike = likeness(products.data, one, other, documents, cohesion, time) * ~is_named[one]
        bar = _BARS[np.searchsorted(_BARS[1:], largest(block[one], alike, len(label)), "right")]
        close = np.flatnonzero(alike >= bar[block[one]])
        if not len(close):
            break
        best = close[nearest(one[close], other[close], alike[close], len(documents))]
        count, joins = components(one[best], other[best], len(documents))
        members = _membership(joins, count)
        products = members @ products @ members.T.tocsr()
        cohesion = members @ cohesion + products.diagonal()
        products.data[row_of_entry(products) == products.indices] = 0
        time, block = _mean_time(joins, time, documents * ~is_named, count), largest(joins, block, count)
        documents, is_named, label = members @ documents, members @ is_named > 0, joins[label]

    order = np.lexsort((clusters.id, ~was_named, label))
    first = order[opens_group(label[order])]
    sums = _membership(label, len(first)) @ clusters.sums
    sums.sort_indices()
    return Clusters(
        id=clusters.id[first],
        name=clusters.name.take(first),
        size=documents,
        cohesion=cohesion,
        time=time,
        sums=strongest(sums, _TERMS),
        vocabulary=clusters.vocabulary,
        rows=clusters.rows,
        cluster_of_row=label[clusters.cluster_of_row],
    )


def nearest(one: Ints, other: Ints, alike: Floats, count: int) -> Ints:
    """Of some links, the place of each cluster's strongest. A tie goes to the first other cluster."""
    best = np.flatnonzero(alike == largest(one, alike, count)[one])
    best = best[np.lexsort((other[best], one[best]))]
    return best[opens_group(one[best])]


def components(one: Array, other: Array, count: int) -> tuple[int, Ints]:
    """How many groups some links make, and each item's group. They are numbered in the items' order."""
    found, group = connected_components(csr_array((np.ones(len(one)), (one, other)), (count, count)), False)
    return found, group


def _membership(group: Ints, groups: int) -> csr_array:
    return csr_array(
        (np.ones(len(group)), np.argsort(group, kind="stable"), bounds(size(group, groups))),
        (groups, len(group)),
    )


def _mean_time(group: Ints, time: Floats, weight: Floats, groups: int) -> Floats:
    """A remembered story has next to no weight here: its date moves on with its new documents."""
    is_dated: Bools = np.isfinite(time)
    weight = (weight + 1e-6) * is_dated
    weights = total(group, weight, groups)
    return total(group, np.nan_to_num(time) * weight, groups) / np.where(weights > 0, weights, np.nan)
