"""Chains of runs, through `summarize_table`."""

import random
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest

from densum import DensumError, UsageError
from densum.methods.registry import METHODS, Query
from tests.sample import SETS
from tests.stories.feeds import NIGHTS, by_set, invented, night, prose, words

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "run-format-1"
STORM = (
    "A storm closed the port of Ellery on Monday. Twelve boats sank in the harbour. The ferry was cancelled."
)


def on(day, rows):
    written = None if day is None else str(date(2024, 1, 1) + timedelta(day))
    return [
        ({"set_id": "news", "text": row} if isinstance(row, str) else row) | {"date": written} for row in rows
    ]


def story_of(tables):
    return {row["doc_id"]: row["set_id"] for row in tables.documents.to_pylist()}


@pytest.fixture(scope="module")
def first():
    return night(NIGHTS[0], stories=True)


def test_the_second_night_continues_the_first(first):
    second = night(NIGHTS[1], first, stories=True)
    before, after, novelty = story_of(first), story_of(second), by_set(second)
    assert set(by_set(first).values()) == {None}
    assert [after[name] for name in ("109", "116", "118")] == [before[name] for name in ("101", "104", "106")]
    assert [novelty[after[name]] for name in ("109", "113", "118")] == ["updated", "new", "nothing_new"]
    assert by_set(second, "summary")[after["118"]] == ""
    assert "600 residents" not in by_set(second, "summary")[after["109"]]
    assert {row["set_id"] for row in second.memory.to_pylist()} == {*before.values(), *after.values()}


def test_a_window_tells_what_tonight_alone_does(first):
    alone, window = (night(rows, first, stories=True) for rows in (NIGHTS[1], NIGHTS[0] + NIGHTS[1]))
    assert story_of(window) == story_of(first) | story_of(alone)
    assert by_set(window) == by_set(alone) | {story_of(first)["108"]: "nothing_new"}
    assert (
        by_set(alone, "headline")[story_of(alone)["116"]]
        == by_set(window, "headline")[story_of(alone)["116"]]
    )
    read = " ".join(row["text"] for row in NIGHTS[0])
    assert not [one for own in by_set(window, "sentences").values() for one in own if one["text"] in read]


def test_the_order_of_rows_changes_no_table(first):
    one, other = (night(rows, first.memory, stories=True) for rows in (NIGHTS[1], NIGHTS[1][::-1]))
    assert (one.summaries, one.memory) == (other.summaries, other.memory)


@pytest.mark.parametrize("stories", [True, False])
@pytest.mark.parametrize(("day", "novelty"), [(3, "updated"), (4, "new")])
@pytest.mark.parametrize("dated", [True, False])
def test_a_set_is_remembered_across_quiet_nights_until_its_days_have_passed(stories, day, novelty, dated):
    """Without dates, a run is a day."""
    feed = [row | {"set_id": str(row["story"])} for row in invented([2, 1, 1, 1])]
    nights = [feed[:1], *([row] for row in feed[2 : day + 1]), feed[1:2]]
    runs = [night([], stories=True)]
    for number, rows in enumerate(nights):
        runs.append(night(on(number if dated else None, rows), runs[-1], stories=stories, remember_days=3))
    assert list(by_set(runs[-1]).values()) == [novelty]
    assert (by_set(runs[-1]).keys() == by_set(runs[1]).keys()) == (novelty == "updated" or not stories)


def test_an_empty_night_and_a_wrong_date_forget_nothing(first):
    empty = night([], first, stories=True)
    assert empty.memory == first.memory
    misdated = night([*NIGHTS[1][1:], NIGHTS[1][0] | {"date": "2099-01-01"}], empty, stories=True)
    assert by_set(misdated)[story_of(first)["104"]] == "updated"


@pytest.mark.parametrize("stories", [True, False])
def test_a_window_longer_than_the_memory_is_not_told_again(stories):
    old, tables = on(0, [STORM]), night([], stories=True)
    for day, other in enumerate(invented([1] * 4)):
        rows = old + on(10 * day, [other | {"set_id": str(day)}] * 9)
        tables = night(rows, tables, stories=stories, remember_days=2)
    assert sorted(by_set(tables).values()) == ["new", "nothing_new"]


def test_memory_levels_off():
    rng, tables, sizes = random.Random(0), night([], stories=True), []
    for day in range(24):
        endless = [prose(words(rng, 400))]
        passing = [{"set_id": f"on {day}", "text": prose(words(rng, 30))}]
        tables = night(on(day, endless + passing), tables, remember_days=3, method="lead", sentences=30)
        sizes.append(tables.memory.nbytes)
    assert sizes[0] * 3 < sizes[14] == sizes[23]


@pytest.mark.parametrize("method", [name for name, one in METHODS.items() if one.query is not Query.NEEDED])
def test_no_method_tells_a_sentence_twice(method):
    tables, told = None, []
    for document in SETS["harbour-storm"]:
        tables = night([f"{STORM}\n\n{document.text}"], tables, method=method)
        told += [one["text"] for one in by_set(tables, "sentences")["news"]]
    assert len(set(told)) == len(told) > 10


@pytest.mark.parametrize(
    ("tonight", "summary"),
    [
        (STORM, ""),
        (f"{STORM}\n\nFollow us for more updates.", ""),
        (f"{STORM} The mayor resigned.", "The mayor resigned."),
        (f"{STORM} The port reopened at noon.", "The port reopened at noon."),
        (STORM.replace("Twelve", "Twenty"), "Twenty boats sank in the harbour."),
    ],
)
def test_a_revised_article_gives_only_its_news(tonight, summary):
    tables = night([tonight], night([STORM], sentences=1))
    assert by_set(tables, "summary") == {"news": summary}
    assert by_set(tables) == {"news": "updated" if summary else "nothing_new"}


@pytest.mark.parametrize(
    ("tonight", "novelty"),
    [
        ("On Monday the port of Ellery was closed by a storm. Read more on our website.", "nothing_new"),
        ("A storm closed the port of Ellery on Monday. Two people died.", "updated"),
        ("Roads flooded.", "updated"),
        ("The port of Ellery reopened.", "updated"),
        ("A storm closed the port of Ellery on Monday and killed a fisherman.", "updated"),
    ],
)
def test_other_words_are_no_news_but_other_facts_are(tonight, novelty):
    assert by_set(night([tonight], night([STORM]))) == {"news": novelty}


def test_a_set_that_failed_keeps_its_memory_and_is_told_later():
    before, tonight = night([STORM], night([], stories=True)), ["The port reopened. Divers raised the boats."]
    failed = night(tonight, before, max_set_sentences=1)
    assert failed.rejects["reason"].to_pylist() == ["set_too_large"]
    assert by_set(night(tonight, failed)) == {"news": "updated"}


def test_a_run_of_format_1_serves_by_its_summaries():
    told = pq.read_table(FORMAT_1 / "summaries").to_pylist()
    name, summary = next((row["set_id"], row["summary"]) for row in told if row["set_id"] == "harbour-storm")
    assert by_set(night([{"set_id": name, "text": summary}], FORMAT_1)) == {name: "nothing_new"}
    found = night([NIGHTS[1][0], NIGHTS[0][-1]], FORMAT_1, stories=True)
    assert by_set(found) == {name: "updated", story_of(found)["108"]: "new"}


def test_a_previous_run_that_is_none(tmp_path):
    with pytest.raises(DensumError, match="to begin a chain, leave --previous out"):
        night([STORM], tmp_path / "missing")
    with pytest.raises(UsageError, match="memory table"):
        night([STORM], night([STORM]).summaries)


def test_a_document_that_joins_no_story_is_rejected_with_its_reason():
    rows = [
        {"doc_id": "a", "text": STORM},
        {"doc_id": "b", "text": " "},
        {"doc_id": "c"},
        {"text": STORM * 9},
    ]
    tables = night(rows, stories=True, max_set_bytes=500)
    assert list(story_of(tables)) == ["a"]
    assert set(tables.rejects["reason"].to_pylist()) == {"no_text", "empty_set", "set_too_large"}


def test_what_is_stored_keeps_its_meaning():
    """Users' chains hold these hashes. If one changes, their stories lose their ids without a word."""
    (row,) = night(["Storms closed ports."], stories=True).memory.to_pylist()
    terms = sorted(np.frombuffer(row["story"][16:], "<u4")[::2].tolist())
    assert (row["set_id"], row["sentences"].hex()) == ("1450cb95da5cad9", "89be073800000000")
    assert terms == [410340063, 1576978154, 3750756278]
