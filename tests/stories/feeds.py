"""Invented feeds whose true stories are known."""

import json
import random
from collections import defaultdict
from string import ascii_lowercase

import pyarrow as pa

import densum
from densum.settings import Settings
from densum.stories.exchange import InProcess
from densum.stories.grouping import MEMBERS, find_stories
from densum.stories.reading import openings
from tests.sample import FOLDER

NIGHTS = [
    [json.loads(line) for line in path.read_text().splitlines()]
    for path in sorted((FOLDER / "feed").glob("*/articles.jsonl"))
]


def words(rng, number):
    return ["".join(rng.choices(ascii_lowercase, k=7)) + "k" for _ in range(number)]


def prose(chosen):
    sentences = (chosen[start : start + 10] for start in range(0, len(chosen), 10))
    return " ".join(f"The {' and the '.join(own)}." for own in sentences)


def invented(sizes, seed=0):
    """An article opens with some of its story's names. Half of the rest could be in any story."""
    rng = random.Random(seed)
    common, feed = words(rng, 150), []
    for story, articles in enumerate(sizes):
        own = words(rng, 30)
        for _ in range(articles):
            text = rng.sample(own[:4], 3) + rng.sample(rng.sample(own, 18) + rng.sample(common, 19), 37)
            feed.append({"story": story, "doc_id": str(len(feed)), "text": prose(text)})
    return feed


def opened(feed):
    records = ((row, one.get("title"), one.get("date"), one["text"].encode()) for row, one in enumerate(feed))
    return openings(records, Settings(), span=10)


def story_ids(feed, exchange=InProcess):
    exchange = exchange(opened(feed))
    find_stories(exchange)
    return exchange.take(MEMBERS).sort_by("row")["set_id"].to_pylist()


def groups(labels):
    """The places that share each label."""
    places = defaultdict(list)
    for place, label in enumerate(labels):
        places[label].append(place)
    return sorted(places.values())


def true_groups(feed):
    return groups(one["story"] for one in feed)


def night(rows, previous=None, **settings):
    """One run in this process. A row may be a text alone, which is then of the set "news"."""
    rows = [{"set_id": "news", "text": row} if isinstance(row, str) else row for row in rows]
    names = ["set_id", "doc_id", "title", "date", "text", "url"]
    table = pa.table({name: pa.array([row.get(name) for row in rows], pa.string()) for name in names})
    return densum.summarize_table(table, previous=previous, **settings)


def by_set(tables, column="novelty"):
    return {row["set_id"]: row[column] for row in tables.summaries.to_pylist()}
