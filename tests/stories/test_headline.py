from tests.stories.feeds import NIGHTS, by_set, night


def headline(rows):
    return by_set(night([{"set_id": "news"} | row for row in rows]), "headline")["news"]


def test_the_title_that_says_most_of_the_set_wins():
    titles = ["Latest news", "Storm breaks  Port Ellery's sea wall &amp; sinks boats", "A long night"]
    rows = [row | {"title": title} for row, title in zip(NIGHTS[0], titles, strict=False)]
    assert headline(rows) == headline(rows[::-1]) == "Storm breaks Port Ellery's sea wall & sinks boats"


def test_without_titles_it_is_a_short_central_sentence():
    texts = [
        "Thanks. After a week in which we made more tea than anyone could reasonably drink, and after my"
        " sister came to stay, I can say that the kettle boils fast.",
        "The kettle boils fast. My cat is grey.",
        "It boils water fast, for a small kettle that cost so little money and came so quickly in the post.",
    ]
    assert headline({"text": text, "title": " "} for text in texts) == "The kettle boils fast."


def test_a_very_long_one_is_cut_at_a_word():
    assert headline([{"text": "flood " * 300}]) == "flood " * 32 + "flood…"
