import random

import pytest

from benchmarks.stories import b_cubed
from densum.stories import blocks, grouping, merging, similarity
from densum.stories.exchange import InProcess, values
from densum.stories.nights import Night
from tests.stories.feeds import NIGHTS, groups, invented, prose, story_ids, true_groups, words


@pytest.fixture(params=["one block", "blocks", "regions"])
def any_size(request, monkeypatch):
    """Small feeds take the paths of large ones."""
    if request.param != "one block":
        monkeypatch.setattr(grouping, "_ONE_BLOCK", 0)
    if request.param == "regions":
        monkeypatch.setattr(grouping, "_REGION", 200)


class InParts(InProcess):
    def step(self, function, reads, sends):
        tables = [(self.take(kind), kind.key) for kind in reads]
        for part in range(7):
            own = [table.filter(values(table, key) % 7 == part)[::-1] for table, key in tables]
            if any(map(len, own)):
                self._send(list(function(*own)))


def test_the_sample_night_has_four_stories():
    assert groups(story_ids(NIGHTS[0])) == [[0, 1, 2], [3, 4], [5, 6], [7]]


def test_stories_of_every_size_are_found(any_size):
    feed = invented([400, 60, 20, 5, 5, 3, 2, 2, *[1] * 40])
    assert b_cubed([one["story"] for one in feed], story_ids(feed)) > 98


@pytest.mark.parametrize(
    "texts",
    [
        [],
        ["Cancelled"],
        ["It is.", "?!"],
        [
            "The council approved a new bridge on Monday.",
            "The striker scored twice on Monday, and limped off.",
        ],
    ],
)
def test_a_lone_article_is_a_story_of_one(any_size, texts):
    assert len(set(story_ids([{"text": text} for text in texts]))) == len(texts)


def test_order_and_parts_change_nothing(any_size):
    feed = invented([30, 8, 3, 1])
    # Halves of two stories' articles make close calls.
    rng = random.Random(0)
    feed += [{"text": " ".join(one["text"][:200] for one in rng.sample(feed, 2))} for _ in range(60)]
    feed += [feed[0] | {"date": "2024-01-02"}, feed[0] | {"date": "2024-03-04"}]
    assert story_ids(feed[::-1], InParts)[::-1] == story_ids(feed)


def test_a_chain_of_overlapping_articles_is_no_giant_story(any_size):
    links = words(random.Random(0), 3020)
    feed = [{"text": prose(links[start : start + 30])} for start in range(0, 3000, 15)]
    assert max(map(len, groups(story_ids(feed)))) <= 12


@pytest.mark.parametrize("shape", ["{text}\n{notice}", "{notice}\n{text}"])
def test_a_publisher_s_notice_joins_nothing(any_size, shape):
    feed, notice = invented([3] * 40), prose(words(random.Random(1), 30))
    for one in feed[::3]:
        one["text"] = shape.format(text=one["text"], notice=notice)
    assert groups(story_ids(feed)) == true_groups(feed)


def test_a_thousand_copies_of_a_wire_stay_with_its_story(any_size):
    feed, rng = invented([4] * 30), random.Random(1)
    feed += [feed[0] | {"text": f"{feed[0]['text']} From {name}."} for name in words(rng, 1000)]
    assert groups(story_ids(feed)) == true_groups(feed)


def test_dates_part_events_that_look_alike():
    rng = random.Random(0)
    shared = words(rng, 12)
    feed = [{"text": prose(rng.sample(shared + words(rng, 18), 30))} for _ in range(2)]

    def stories(*dates):
        return len(set(story_ids([one | {"date": date} for one, date in zip(feed, dates, strict=True)])))

    assert stories("2024-01-01", "2024-01-02") == stories(None, "2024-06-01") == 1
    assert stories("01/02/2024", "01/09/2024") == 1  # Days or months apart: it is not known.
    assert stories("2024-01-01", "2024-06-01") == 2


def test_in_a_sparse_archive_weeks_apart_are_close():
    dates = {f"{2000 + year}-01-01": 5 for year in range(8)}
    assert Night.of(40, dates, None).span > 365
    assert Night.of(400_000, dict.fromkeys(dates, 50_000), None).span == 10


@pytest.mark.parametrize(
    "texts",
    [
        [
            "暴雨导致河水上涨，洪水淹没了青山县的道路，学校停课。",
            "青山县遭遇洪水，暴雨使道路被淹没，全县学校停课一天。",
            "主队在决赛中两次破门，夺得足球联赛冠军。",
        ],
        [
            "Река вышла из берегов и затопила дороги в Заречье, школы закрыты.",
            "В Заречье закрыли школу: дорогу затопила река.",
            "Нападающий забил два гола, и команда выиграла финал.",
        ],
    ],
)
def test_other_scripts(texts):
    assert groups(story_ids([{"text": text} for text in texts])) == [[0, 1], [2]]


def test_not_even_a_huge_story_has_all_its_pairs_compared(monkeypatch):
    compared = []

    def counting(vectors, group, least):
        compared.extend(len(places) ** 2 for places in groups(group.tolist()))
        return similarity.products_within(vectors, group, least)

    monkeypatch.setattr(grouping, "_ONE_BLOCK", 0)
    for module in (blocks, merging):
        monkeypatch.setattr(module, "products_within", counting)
    story_ids(invented([2000] + [5] * 200))
    assert 0 < sum(compared) < 3000**2 / 4
