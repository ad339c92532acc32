"""Stories from one night to the next: out of `memory/` into the grouping, and back."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
import pyarrow as pa

from densum.arrays import bounds, owners
from densum.settings import Settings
from densum.stories.clusters import REMEMBERED
from densum.stories.exchange import Message, as_lists, lists, values
from densum.stories.memory import DOCUMENTS, Memory
from densum.stories.reading import fingerprint, openings
from densum.stories.weighting import SEEN

# A stored story is its size, its cohesion, and its terms.
_HEAD, _TERM = np.dtype(("<f8", 2)), np.dtype([("term", "<u4"), ("weight", "<f4")])
_NO_STORY = np.array([1, 0], "<f8").tobytes()
_MOST_DOCUMENTS = 100  # So that a long story follows its latest reports.
_AT_ONCE = 2000


def remembered(memories: Iterable[Memory], settings: Settings, span: float) -> Iterator[Message]:
    """Each set as a cluster, and its documents. One that has lapsed keeps those, but draws no others."""
    memories = iter(memories)
    while some := list(islice(memories, _AT_ONCE)):
        ids = np.array([fingerprint("set", one.set_id) for one in some])
        seen = [np.frombuffer(one.documents, DOCUMENTS)["hash"] for one in some]
        yield SEEN.rows(id=np.concatenate(seen), cluster=ids[owners(np.array([*map(len, seen)]))])

        told = _told_stories(some, settings)
        stories = [
            _NO_STORY if one.age > settings.remember_days else one.story or told.get(number, _NO_STORY)
            for number, one in enumerate(some)
        ]
        heads = np.frombuffer(b"".join(story[: _HEAD.itemsize] for story in stories), _HEAD)
        terms = np.frombuffer(b"".join(story[_HEAD.itemsize :] for story in stories), _TERM)
        edges = bounds((np.array([*map(len, stories)]) - _HEAD.itemsize) // _TERM.itemsize)
        yield REMEMBERED.rows(
            id=ids,
            name=[one.set_id for one in some],
            size=heads[:, 0],
            cohesion=heads[:, 1],
            time=[math.nan if one.day is None else (one.day - one.age) / span for one in some],
            terms=as_lists(terms["term"], edges),
            weights=as_lists(terms["weight"], edges),
            rows=[[]] * len(some),
        )


def stored(clusters: pa.Table) -> list[bytes]:
    """Each cluster as `memory/` holds it."""
    size = values(clusters, "size")
    kept = np.minimum(size, _MOST_DOCUMENTS)
    cohesion = values(clusters, "cohesion") * kept * (kept - 1) / np.maximum(size * (size - 1), 1)
    (term, lengths), weight = lists(clusters, "terms"), lists(clusters, "weights")[0]
    terms = np.empty(len(term), _TERM)
    terms["term"], terms["weight"] = term, weight * np.repeat(kept / size, lengths)
    heads = np.column_stack([kept, cohesion]).astype("<f8")
    own_terms = np.split(terms, bounds(lengths)[1:-1])
    return [head.tobytes() + own.tobytes() for head, own in zip(heads, own_terms, strict=False)]


def _told_stories(memories: Sequence[Memory], settings: Settings) -> dict[int, bytes]:
    """A set that --stories did not find is known by its summaries, read as one document."""
    texts = (
        (row, None, None, " ".join(one.told[::-1]).encode())
        for row, one in enumerate(memories)
        if not one.story
    )
    stories = {}
    for _, read in openings(texts, settings, span=1):
        for row, uses in zip(read["row"].to_pylist(), read["terms"], strict=True):
            term, counts = np.unique(uses.values.to_numpy(), return_counts=True)
            terms = np.empty(len(term), _TERM)
            terms["term"], terms["weight"] = term, np.sqrt(counts / max(int(counts.sum()), 1))
            stories[row] = _NO_STORY + terms.tobytes()
    return stories
