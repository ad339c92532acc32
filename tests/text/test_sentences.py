import textwrap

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
UNWRAPPED = " ".join(WRAPPED.split())
HEADING = "Council approves a new bridge after a long night of debate"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("PORT CLOSED BY STORM. SHIPS WAIT OFFSHORE.", ["PORT CLOSED BY STORM.", "SHIPS WAIT OFFSHORE."]),
        (
            "The council approved\nthe new bridge. Work starts soon.",
            ["The council approved the new bridge.", "Work starts soon."],
        ),
        (WRAPPED, [UNWRAPPED]),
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
        ("It is a mid-Sept. 2020 rule. It stands.", ["It is a mid-Sept. 2020 rule.", "It stands."]),
        ("She beat then-Gov. Ed Vale. He left.", ["She beat then-Gov. Ed Vale.", "He left."]),
        ("It has no Wi-Fi. The cord is short.", ["It has no Wi-Fi.", "The cord is short."]),
        ("It was Ms. Lee who rang at 9 a.m. Tuesday.", ["It was Ms. Lee who rang at 9 a.m. Tuesday."]),
        ("OSLO, Norway (AP) -- The port closed on Monday.", ["The port closed on Monday."]),
        ("Port shuts\n\nMALMÖ — " + "The port closed. " * 30, ["Port shuts", *["The port closed."] * 30]),
        ("10:45 AM PT: The road is shut.", ["The road is shut."]),
        ("Washington _ The vote failed.", ["The vote failed."]),
        (
            "See ch. 2 for the route. It is bad. 2 died.",
            ["See ch. 2 for the route.", "It is bad.", "2 died."],
        ),
        (
            "It ended in the '70s. Few went. The miners' hall shut.",
            ["It ended in the '70s.", "Few went.", "The miners' hall shut."],
        ),
        ("Give ‘em time. The miners’ hall shut.", ["Give ‘em time.", "The miners’ hall shut."]),
        ("He met 'Dr. No' there. 'Go. Now.'", ["He met 'Dr. No' there.", "'Go. Now.'"]),
        ("Love it! 🙂 It is light. Good. :) Fine.", ["Love it! 🙂", "It is light.", "Good. :)", "Fine."]),
        ("It is old.[^n] It leaks.¹ It went.[2][3]", ["It is old.[^n]", "It leaks.¹", "It went.[2][3]"]),
        ("DO NOT BUY - It leaks.", ["DO NOT BUY - It leaks."]),
        ("The fund (IMF) - a lender - agreed.", ["The fund (IMF) - a lender - agreed."]),
        ("Purchase Order (PO): The form is late.", ["Purchase Order (PO): The form is late."]),
        ("Mean Time To Repair (MTTR) - 4 hours.", ["Mean Time To Repair (MTTR) - 4 hours."]),
        ("Oslo (dpa) - iPhone sales fell.", ["iPhone sales fell."]),
        ("OSLO (Coast Wire) — $5 fares are back.", ["$5 fares are back."]),
        ("It weighs approx. 3.5 kg in Ft. Worth.", ["It weighs approx. 3.5 kg in Ft. Worth."]),
        ('The 27" is fine. The 32" is not.', ['The 27" is fine.', 'The 32" is not.']),
        ('"It shut. That was 1990" she said.', ['"It shut. That was 1990" she said.']),
        ("Sad :( It broke. The next one works :)", ["Sad :( It broke.", "The next one works :)"]),
        (f"{HEADING}\n{UNWRAPPED}", [HEADING, UNWRAPPED]),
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
        ("de", ["Sie kam am 70. Jahrestag zurück.", "Er wurde 70.", "Dann ging er."], " "),
        ("zh", ["河水上涨。", "河水淹没道路。", "学校停课。"], ""),
        ("fr", ["Le maire a reçu M. Dupont lundi.", "Il pleuvait."], " "),
        ("ja", ["首相は「対応する。」と述べた。", "会議は終わった。"], ""),
        ("tr", ["Takım 3. kez kazandı.", "Maç bitti."], " "),
        ("ru", ["Это плохо, т. е. не работает.", "Конец."], " "),
        ("hi", ["नदी बढ़ गई।", "स्कूल बंद हैं।"], " "),
        ("th", ["ฝนตกหนักมากในกรุงเทพ", "น้ำท่วมถนนหลายสาย"], " "),
    ],
)
def test_other_languages(language, expected, gap):
    assert split(gap.join(expected), language) == expected


@pytest.mark.parametrize("width", [30, 45, 72, 132])
def test_a_hard_wrap_of_any_width_is_undone(width):
    sentences = [UNWRAPPED, "Mayor Ann Lee of Port Ellery Town Council met North Coast Rail in March."] * 3
    assert split(textwrap.fill(" ".join(sentences), width)) == sentences


def test_a_hard_wrap_of_chinese_is_undone():
    sentence = "河水在夜间迅速上涨并且淹没了城镇附近的道路和大片农田。"
    wrapped = "\n".join(textwrap.wrap(sentence * 3, 20))
    assert [one.replace(" ", "") for one in split(wrapped, "zh")] == [sentence] * 3


@pytest.mark.parametrize(
    "lines",
    [
        ["ann: checkout is down.", "bo: same here", "ann: rolling back"],
        ["[10:02] ann: checkout is down for all of our customers in Europe", "[10:03] bo: looking now."],
        ["ann  10:02 AM", "checkout is down.", "bo  10:03 AM", "same here"],
        [*(f"Restarted the {name} database after the failover at noon" for name in "ABC"), "Closed it."],
    ],
)
def test_the_lines_of_a_chat_or_a_note_stay_apart(lines):
    assert split("\n".join(lines)) == [" ".join(line.split()) for line in lines]


def test_windows_do_not_show_in_a_long_paragraph():
    sentences = [f"Dr. Lee counted {number} boats in the U.S. harbour." for number in range(WINDOW // 10)]
    assert split(" ".join(sentences)) == sentences


@pytest.mark.parametrize("unit", ["word ", "x"])
def test_text_with_no_sentence_end_is_kept_in_bounded_parts(unit):
    sentences = split(unit * 4 * WINDOW)
    assert max(map(len, sentences)) <= WINDOW
    assert "".join(sentences).replace(" ", "") == unit.strip() * 4 * WINDOW
