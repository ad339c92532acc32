"""From openings to vectors, in steps. Each part asks how common its passages are, and then its terms.

A term's weight in a document is sqrt(the sum over its uses of originality / (1 + place / 40)), times
ln(1 + (N + 300) / documents holding it) or 2.5, whichever is more. A thousand copies of an article count as
one document.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from densum.arrays import Array, Floats, Ints, bounds, find, opens_group, owners, size, total
from densum.stories.clusters import CLUSTERS, Clusters, numbered, strongest
from densum.stories.exchange import Message, as_lists, kind, lists, values
from densum.stories.reading import OPENINGS
from densum.text.vectors import unit_rows

# A document that an earlier night saw, and the cluster that it belongs to.
SEEN = kind("seen", "id", id=pa.int64(), cluster=pa.int64())
# A row that joins a cluster without being compared, and without adding to its vector.
PINNED = kind("pinned", "cluster", cluster=pa.int64(), row=pa.int64())

# `home` is a key of the part that asks.
_COUNTS = {"item": pa.int64(), "home": pa.int64(), "holders": pa.int64(), "votes": pa.int64()}
QUESTIONS, ANSWERS = kind("questions", "item", **_COUNTS), kind("answers", "home", **_COUNTS)
_DOCUMENT = {
    "id": pa.int64(),
    "rows": pa.list_(pa.int64()),
    "time": pa.float64(),
    "terms": pa.list_(pa.uint32()),
}
DISTINCT = kind(
    "distinct",
    "id",
    **_DOCUMENT,
    **{name: OPENINGS.schema.field(name).type for name in ("place", "passage", "passages")},
)
COUNTED = kind("counted", "id", **_DOCUMENT, counts=pa.list_(pa.float32()))

_HALVING_PLACE = 40
_OWN_SHARE = 0.25
_VOTE = 2**20  # Votes are whole numbers, so that their sum does not depend on its order.
_EVERY_DOCUMENT = -1  # An item that counts the feed.
_PRIOR_DOCUMENTS = 300  # A small feed says little about which terms are rare.
_LEAST_RARITY = 2.5  # Or the night's one great story would lose the terms that hold it together.
# A term of one document matches nothing, and only makes it look unlike the others. In a small feed that is
# most terms, and then it is the truth.
_LONE_TERM, _SMALL_FEED = 0.6, 100
_TERMS = 120


def ask_about_passages(openings: pa.Table, seen: pa.Table) -> Iterator[Message]:
    """Set aside the documents that were seen before, and make one of those that are the same."""
    ids, rows, times = (values(openings, name) for name in ("id", "row", "time"))
    order = np.lexsort((times, ids))
    openings = openings.take(order[np.sort(np.unique(rows[order], return_index=True)[1])])  # Each row once.
    seen = seen.sort_by([("id", "ascending"), ("cluster", "ascending")])
    place = find(values(openings, "id"), values(seen, "id"))
    yield PINNED.rows(
        cluster=values(seen, "cluster")[place[place >= 0]], row=values(openings, "row")[place >= 0]
    )
    openings = openings.filter(place < 0)
    if len(openings):
        first = np.flatnonzero(opens_group(values(openings, "id")))
        rows = as_lists(values(openings, "row"), np.append(first, len(openings)))
        distinct = openings.take(first).append_column("rows", rows).select(DISTINCT.schema.names)
        yield Message(DISTINCT, distinct)
        yield _questions(distinct, lists(distinct, "passages")[0], 0)


def answer(questions: pa.Table) -> Iterator[Message]:
    """Give each part the whole feed's counts of the items that it asked about."""
    items, item = numbered(values(questions, "item"))
    sums = {name: total(item, values(questions, name), len(items))[item] for name in ("holders", "votes")}
    is_shared = sums["holders"] > 1  # Most items are rare, and silence says so.
    yield ANSWERS.rows(
        item=items[item[is_shared]],
        home=values(questions, "home")[is_shared],
        **{name: summed[is_shared].astype(np.int64) for name, summed in sums.items()},
    )


def ask_about_terms(documents: pa.Table, answers: pa.Table, remembered: pa.Table) -> Iterator[Message]:
    """Count each document's terms, with less for those in boilerplate."""
    if len(remembered):
        yield Message(CLUSTERS, remembered)
        held = lists(remembered, "terms")[0]
        yield _questions(remembered, np.append(held, np.full(len(remembered), _EVERY_DOCUMENT)), _VOTE)
    if not len(documents):
        return
    (terms, lengths), (passages, passage_counts) = lists(documents, "terms"), lists(documents, "passages")
    document, weight = owners(lengths), 1 / (1 + lists(documents, "place")[0] / _HALVING_PLACE)
    passage = bounds(passage_counts)[document] + lists(documents, "passage")[0]
    holders = _answered(answers, passages)[0]
    copies = _copies(owners(passage_counts), holders, total(passage, weight, len(passages)), len(documents))
    # A passage that is commoner than its document, such as a publisher's footer, is not about the event.
    weight *= np.minimum((copies[document] + 1) / holders[passage], 1) ** 3
    counts = csr_array((weight, (document, terms.astype(np.int64))), (len(documents), 2**32))
    counts.sum_duplicates()
    yield COUNTED.rows(
        **{name: documents[name] for name in ("id", "rows", "time")},
        terms=as_lists(counts.indices.astype(np.uint32), counts.indptr),
        counts=as_lists(counts.data.astype(np.float32), counts.indptr),
    )
    votes = np.maximum(_VOTE // copies, 1)
    items = np.append(counts.indices, np.full(len(documents), _EVERY_DOCUMENT))
    yield _questions(documents, items, np.append(np.repeat(votes, np.diff(counts.indptr)), votes))


def weigh(documents: pa.Table, answers: pa.Table) -> Iterator[Message]:
    """Each document as a cluster of one."""
    if not len(documents):
        return
    terms, lengths = lists(documents, "terms")
    vocabulary, column = numbered(terms)
    holders, votes = _answered(answers, np.append(vocabulary, [_EVERY_DOCUMENT]))
    rarity = np.log1p((votes[-1] + _PRIOR_DOCUMENTS) / np.maximum(votes, 1))
    rarity = np.maximum(rarity, _LEAST_RARITY)
    rarity[holders == 1] *= (_LONE_TERM * votes[-1] + _SMALL_FEED) / (votes[-1] + _SMALL_FEED)
    weights = np.sqrt(lists(documents, "counts")[0]) * rarity[column]
    vectors = unit_rows(csr_array((weights, column, bounds(lengths)), (len(documents), len(vocabulary))))
    ones, (rows, row_counts) = np.ones(len(documents)), lists(documents, "rows")
    yield Clusters(
        id=values(documents, "id"),
        name=pa.nulls(len(documents), pa.string()),
        size=ones,
        cohesion=0 * ones,
        time=values(documents, "time"),
        sums=strongest(vectors, _TERMS),
        vocabulary=vocabulary,
        rows=rows,
        cluster_of_row=owners(row_counts),
    ).message()


def _questions(asking: pa.Table, uses: Array, votes: Ints | int) -> Message:
    items, item = numbered(uses.astype(np.int64))
    return QUESTIONS.rows(
        item=items,
        home=np.full(len(items), asking["id"][0].as_py()),
        holders=size(item, len(items)),
        votes=total(item, np.broadcast_to(votes, len(item)), len(items)).astype(np.int64),
    )


def _answered(answers: pa.Table, items: Array) -> tuple[Ints, Floats]:
    """How many documents hold each item, with and without their copies."""
    answers = answers.sort_by("item")
    place = find(items.astype(np.int64), values(answers, "item"))
    return np.append(values(answers, "holders"), 1)[place], np.append(values(answers, "votes") / _VOTE, 1)[
        place
    ]


def _copies(document_of_passage: Ints, holders: Ints, weight: Floats, documents: int) -> Ints:
    """How often each document occurs: as often as the rarest quarter of its text."""
    weight = (weight * _VOTE).astype(np.int64)
    order = np.lexsort((holders, document_of_passage))
    running = bounds(weight[order])
    starts = bounds(size(document_of_passage, documents))
    wanted = running[starts[:-1]] + (_OWN_SHARE * np.diff(running[starts])).astype(np.int64)
    place = np.clip(np.searchsorted(running, wanted, "right") - 1, starts[:-1], starts[1:] - 1)
    found: Ints = holders[order[place]]
    return found
