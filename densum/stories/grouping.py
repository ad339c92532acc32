"""The steps that turn a feed into stories, in order. docs/stories.md describes the method."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from densum.arrays import find, owners
from densum.stories import blocks, merging, weighting
from densum.stories.blocks import LINKS, OFFERS, SKETCHES
from densum.stories.clusters import CLUSTERS, IN_BLOCKS, REMEMBERED
from densum.stories.continuing import stored
from densum.stories.exchange import Exchange, Message, kind, lists, values
from densum.stories.reading import OPENINGS
from densum.stories.weighting import ANSWERS, COUNTED, DISTINCT, PINNED, QUESTIONS, SEEN

MEMBERS = kind("members", "row", row=pa.int64(), set_id=pa.string())
STORIES = kind("stories", "id", id=pa.int64(), set_id=pa.string(), story=pa.binary())
_FINISHED = CLUSTERS._replace(name="finished")

_ONE_BLOCK = 1500
_REGION = 250_000
_LARGE_STORY, _MORE_PASSES = 20, 2


def find_stories(exchange: Exchange) -> None:
    """From OPENINGS, and from a previous run's SEEN and REMEMBERED, to MEMBERS and STORIES."""
    step = exchange.step
    step(weighting.ask_about_passages, [OPENINGS, SEEN], [PINNED, DISTINCT, QUESTIONS])
    step(weighting.answer, [QUESTIONS], [ANSWERS])
    step(weighting.ask_about_terms, [DISTINCT, ANSWERS, REMEMBERED], [CLUSTERS, COUNTED, QUESTIONS])
    step(weighting.answer, [QUESTIONS], [ANSWERS])
    step(weighting.weigh, [COUNTED, ANSWERS], [CLUSTERS])

    # A story that one pass leaves in several blocks comes together in the next. Only a large one needs more.
    if not (_pass(exchange) or _pass(exchange)):
        step(_set_aside, [CLUSTERS], [CLUSTERS, _FINISHED])
        any(_pass(exchange) for _ in range(_MORE_PASSES))
    step(_name, [CLUSTERS, _FINISHED, PINNED], [MEMBERS, STORIES])


def _pass(exchange: Exchange) -> bool:
    """Merge clusters inside blocks. True if one block held them all, so that nothing is left to merge."""
    step, clusters = exchange.step, exchange.count(CLUSTERS)
    if clusters <= _ONE_BLOCK:
        step(blocks.together, [CLUSTERS], [IN_BLOCKS])
    else:
        step(blocks.sketch, [CLUSTERS], [CLUSTERS, SKETCHES])
        step(partial(blocks.link, regions=1 + clusters // _REGION), [SKETCHES], [LINKS])
        step(blocks.offer, [LINKS], [OFFERS])
        step(blocks.accept, [CLUSTERS, OFFERS], [CLUSTERS, IN_BLOCKS])
    step(merging.merge, [IN_BLOCKS], [CLUSTERS])
    return clusters <= _ONE_BLOCK


def _set_aside(clusters: pa.Table) -> Iterator[Message]:
    is_large = values(clusters, "size") >= _LARGE_STORY
    yield Message(CLUSTERS, clusters.filter(is_large))
    yield Message(_FINISHED, clusters.filter(~is_large))


def _name(clusters: pa.Table, finished: pa.Table, pinned: pa.Table) -> Iterator[Message]:
    """A new story is named after one of its documents, so a second try finds the same names."""
    clusters = pa.concat_tables([clusters, finished]).sort_by("id")
    ids = values(clusters, "id")
    given = clusters["name"].to_pylist()
    names = pa.array(
        [name or f"{id:015x}" for name, id in zip(given, ids.tolist(), strict=True)], pa.string()
    )
    rows, row_counts = lists(clusters, "rows")
    story = np.append(owners(row_counts), find(values(pinned, "cluster"), ids))
    yield MEMBERS.rows(row=np.append(rows, values(pinned, "row")), set_id=names.take(story))
    has_grown = row_counts > 0
    yield STORIES.rows(
        id=ids[has_grown], set_id=names.filter(has_grown), story=stored(clusters.filter(has_grown))
    )
