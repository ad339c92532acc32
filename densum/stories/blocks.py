"""Cutting a large feed into blocks that one worker can cluster, with close neighbours kept together.

Clusters are compared only if they share one of their strongest terms, and then with a bounded number of
others. So the work grows in step with the feed.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from densum.arrays import (
    Floats,
    Ints,
    find,
    from_arrow,
    largest,
    opens_group,
    place_in_group,
    row_of_entry,
    size,
    with_values,
)
from densum.stories.clusters import CLUSTERS, IN_BLOCKS, Clusters, strongest
from densum.stories.exchange import Kind, Message, kind, values
from densum.stories.merging import SAME_STORY, components, nearest
from densum.stories.similarity import batches, likeness, products_within

# `beside` is another strong term of the cluster.
SKETCHES = Kind(
    "sketches", "term", pa.schema([*CLUSTERS.schema, ("term", pa.int64()), ("beside", pa.int64())])
)
LINKS = kind("links", "region", region=pa.int64(), one=pa.int64(), other=pa.int64(), alike=pa.float32())
OFFERS = kind("offers", "id", id=pa.int64(), block=pa.int64(), region=pa.int64(), alike=pa.float32())

_KEY_TERMS, _SKETCH_TERMS = 8, 24
_COMPARED, _LINKS_A_TERM = 50, 2
_WEAKEST_LINK = SAME_STORY / 3  # Sketches are less alike than whole vectors.
_BARS = _WEAKEST_LINK * 1.2 ** np.arange(14, -1, -1)
_LARGEST_BLOCK = 200


def sketch(table: pa.Table) -> Iterator[Message]:
    """Send each cluster's strongest terms to each of the very strongest."""
    yield Message(CLUSTERS, table)
    clusters, none = Clusters.of(table), np.zeros(0, np.int64)
    short = replace(clusters, sums=strongest(clusters.sums, _SKETCH_TERMS), rows=none, cluster_of_row=none)
    cluster, term = row_of_entry(short.sums), clusters.vocabulary[short.sums.indices].astype(np.int64)
    place = place_in_group(cluster)
    keys = np.flatnonzero(place < _KEY_TERMS)
    beside = np.where(place == 0, np.diff(short.sums.indptr)[cluster] > 1, -place)[keys] + keys
    copies = short.message().table.take(cluster[keys])
    yield Message(
        SKETCHES, copies.append_column("term", [term[keys]]).append_column("beside", [term[beside]])
    )


def link(sketches: pa.Table, regions: int) -> Iterator[Message]:
    """Each cluster's nearest neighbours among those that share a term. A common term is cut into runs."""
    order = np.lexsort([values(sketches, name) for name in ("id", "beside", "term")])
    group = np.cumsum(place_in_group(values(sketches, "term")[order]) % _COMPARED == 0)
    has_company = np.bincount(group)[group] > 1
    order, group = order[has_company], group[has_company]
    sketches = sketches.combine_chunks()
    for batch in batches(group):
        table = sketches.take(order[batch])
        clusters = Clusters.of(table)
        products = products_within(clusters.sums, group[batch], least=_WEAKEST_LINK / 2)
        one = row_of_entry(products)
        alike = likeness(
            products.data, one, products.indices, clusters.size, clusters.cohesion, clusters.time
        )
        alike[from_arrow(clusters.name.is_valid())[one]] = 0
        best = strongest(with_values(products, alike), _LINKS_A_TERM)
        close = best.data >= _WEAKEST_LINK
        one = row_of_entry(best)[close]
        yield LINKS.rows(
            region=values(table, "term")[one] % regions,
            one=clusters.id[one],
            other=clusters.id[best.indices[close]],
            alike=best.data[close].astype(np.float32),
        )


def offer(links: pa.Table) -> Iterator[Message]:
    """Offer each linked cluster a block. A region has as many links as one worker can hold."""
    regions = values(links, "region")
    for region in np.unique(regions).tolist():
        own = links.filter(regions == region)
        ids, ends = np.unique(np.append(values(own, "one"), values(own, "other")), return_inverse=True)
        (one, other), alike = np.split(ends, 2), values(own, "alike")
        block = _blocks(one, other, alike, len(ids))
        yield OFFERS.rows(
            id=ids,
            block=ids[block] ^ region,
            region=np.full(len(ids), region),
            alike=largest(ends, np.tile(alike, 2), len(ids)),
        )


def accept(clusters: pa.Table, offers: pa.Table) -> Iterator[Message]:
    """Each cluster goes to the block of its nearest neighbour, if it has any."""
    offers = offers.sort_by([("id", "ascending"), ("alike", "descending"), ("region", "ascending")])
    place = find(values(clusters, "id"), values(offers, "id"))
    yield Message(CLUSTERS, clusters.filter(place < 0))
    block = values(offers, "block")[place[place >= 0]]
    yield Message(IN_BLOCKS, clusters.filter(place >= 0).append_column("block", [block]))


def together(clusters: pa.Table) -> Iterator[Message]:
    """A few clusters make one block."""
    yield Message(IN_BLOCKS, clusters.append_column("block", [np.zeros(len(clusters), np.int64)]))


def _blocks(one: Ints, other: Ints, alike: Floats, count: int) -> Ints:
    """For each cluster, the first of its block. Blocks grow along ever weaker links while they are small."""
    best = nearest(one, other, alike, count)
    group = components(one[best], other[best], count)[1]
    order = np.argsort(group, kind="stable")
    block = np.empty(count, np.int64)
    block[order] = np.cumsum(place_in_group(group[order]) % _LARGEST_BLOCK == 0) - 1
    for bar in _BARS:
        is_between = block[one] != block[other]
        one, other, alike = one[is_between], other[is_between], alike[is_between]
        strong = alike >= bar
        grown = components(block[one[strong]], block[other[strong]], count)[1][block]
        is_small = size(grown, count)[grown] <= _LARGEST_BLOCK
        block = np.unique(np.where(is_small, grown, block + count), return_inverse=True)[1]
    order = np.argsort(block, kind="stable")
    return order[opens_group(block[order])][block]
