"""`--stories` and `--previous` for records in this process. `densum.spark.stories` does the same on Spark."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from densum.documents import MEMORY, STORY, id_of_text
from densum.formats.records import Record
from densum.settings import Settings
from densum.stories.continuing import remembered
from densum.stories.exchange import InProcess
from densum.stories.grouping import MEMBERS, STORIES, find_stories
from densum.stories.memory import Memory
from densum.stories.nights import Night
from densum.stories.reading import openings


def continued(
    records: Sequence[Record], memories: Iterable[Memory], settings: Settings
) -> tuple[Sequence[Record], list[Record], Night]:
    """The records in their sets, and what is remembered of each set, as records that travel with them."""
    dates = [one.date for one in records if one.reason is None]
    night = Night.of(len(dates), Counter(date for date in dates if date is not None), settings.date_order)
    settings = replace(settings, date_order=night.date_order)
    memories = [one.on(night) for one in memories]
    lookups = [Record(one.set_id, text=one.packed(), reason=MEMORY) for one in memories]
    if not settings.stories:
        return records, lookups, night
    readable = (
        (row, one.title, one.date, one.text)
        for row, one in enumerate(records)
        if one.reason is None and one.text and len(one.text) <= settings.max_set_bytes
    )
    exchange = InProcess(
        chain(openings(readable, settings, night.span), remembered(memories, settings, night.span))
    )
    find_stories(exchange)
    story_of_row = dict(zip(*exchange.take(MEMBERS).to_pydict().values(), strict=True))
    stories = exchange.take(STORIES).to_pylist()
    lookups += [Record(row["set_id"], text=row["story"], reason=STORY) for row in stories]
    return list(_in_stories(records, story_of_row)), lookups, night


def _in_stories(records: Sequence[Record], story_of_row: Mapping[int, str]) -> Iterator[Record]:
    """A document that could not be read is a set of its own, which the stages reject with the reason."""
    for row, one in enumerate(records):
        yield one._replace(
            set_id=None if one.reason else story_of_row.get(row) or id_of_text(one.text or b"")
        )
