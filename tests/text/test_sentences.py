import pytest

from densum.text.sentences import WINDOW, Sentences


def split(text, language="en"):
    found = Sentences.of([text], [language], find_mail=True)
    sentences = [" ".join(text[start:end].split()) for start, end in zip(found.start, found.end, strict=True)]
    assert sentences == [" ".join(one.split()) for one in found.text.to_pylist()]
    return sentences


WRAPPED = """The council approved the new bridge after a debate in the Town
Hall on Monday, and said that work on it would start before next
March."""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("PORT CLOSED BY STORM. SHIPS WAIT OFFSHORE.", ["PORT CLOSED BY STORM.", "SHIPS WAIT OFFSHORE."]),
        (
            "The council approved\nthe new bridge. Work starts soon.",
            ["The council approved the new bridge.", "Work starts soon."],
        ),
        (WRAPPED, [" ".join(WRAPPED.split())]),
        ("Harbour reopens\n\nShips returned on Monday.", ["Harbour reopens", "Ships returned on Monday."]),
        ("Harbour reopens\nShips returned on Monday.", ["Harbour reopens", "Ships returned on Monday."]),
        (
            "- rope\n- oars\n- two flares\n- a chart\n- water",
            ["rope", "oars", "two flares", "a chart", "water"],
        ),
        ("1. Stop the pump.\n2. Open the valve.", ["Stop the pump.", "Open the valve."]),
        (
            "anyone seeing errors\nyes checkout is down\nrolling back",
            ["anyone seeing errors", "yes checkout is down", "rolling back"],
        ),
        (
            "Pack fruit (e.g. Fuji apples) tonight. Leave early.",
            ["Pack fruit (e.g. Fuji apples) tonight.", "Leave early."],
        ),
        (
            "Rep. Ann Lee, D-N.Y., spoke. She left at 5 p.m. on Friday.",
            ["Rep. Ann Lee, D-N.Y., spoke.", "She left at 5 p.m. on Friday."],
        ),
        ("It was Ms. Lee who rang at 9 a.m. Tuesday.", ["It was Ms. Lee who rang at 9 a.m. Tuesday."]),
        ("OSLO, Norway (AP) -- The port closed on Monday.", ["The port closed on Monday."]),
        ("Port shuts\n\nMALMÖ — " + "The port closed. " * 30, ["Port shuts", *["The port closed."] * 30]),
        ("DO NOT BUY - It leaks.", ["DO NOT BUY - It leaks."]),
        ("The fund (IMF) - a lender - agreed.", ["The fund (IMF) - a lender - agreed."]),
        ("\ufeffOwls\xa0hunt.\tBees hum.", ["Owls hunt.", "Bees hum."]),
    ],
)
def test_english(text, expected, line_end):
    assert split(text.replace("\n", line_end)) == expected


@pytest.mark.parametrize(
    ("language", "expected", "gap"),
    [
        ("de", ["»Wir bleiben.«", "Es kamen ca. 40 Gäste."], " "),
        ("de", ["3. Oktober ist ein Feiertag."], ""),
        ("zh", ["河水上涨。", "河水淹没道路。", "学校停课。"], ""),
        ("hi", ["नदी बढ़ गई।", "स्कूल बंद हैं।"], " "),
        ("th", ["ฝนตกหนักมากในกรุงเทพ", "น้ำท่วมถนนหลายสาย"], " "),
    ],
)
def test_other_languages(language, expected, gap):
    assert split(gap.join(expected), language) == expected


def test_windows_do_not_show_in_a_long_paragraph():
    sentences = [f"Dr. Lee counted {number} boats in the U.S. harbour." for number in range(WINDOW // 10)]
    assert split(" ".join(sentences)) == sentences


@pytest.mark.parametrize("unit", ["word ", "x"])
def test_text_with_no_sentence_end_is_kept_in_bounded_parts(unit):
    sentences = split(unit * 4 * WINDOW)
    assert max(map(len, sentences)) <= WINDOW
    assert "".join(sentences).replace(" ", "") == unit.strip() * 4 * WINDOW
