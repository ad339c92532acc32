import pytest

import densum
from densum import Document


def dated(texts):
    return [Document(text, date=f"2024-03-{day:02}") for day, text in enumerate(texts, 1)]


def test_a_figure_that_a_later_report_raises_gives_way():
    reports = [
        Document(
            "The death toll from the landslide rose to 12 on Monday. Roads stayed shut.", "b", "2024-03-04"
        ),
        Document(
            "The death toll from the landslide rose to 12 on Monday. Aid arrived by boat.", "c", "2024-03-04"
        ),
        Document("Rain has eased. The death toll from the landslide has risen to 40.", "a", "2024-03-06"),
    ]
    text = densum.summarize(reports).text
    assert "to 40." in text
    assert "12" not in text


@pytest.mark.parametrize(
    "reports",
    [
        [f"{count} people were killed when the ferry sank." for count in ("Three", "Three", "Eleven")],
        ["The death toll from the flood rose to 40.", "The death toll from the flood was revised down to 9."],
        ["The death toll from the flood stands at 12.", "The death toll from the flood has risen to 40."],
        ["The flood has killed 12 in Tavenor.", "The flood has killed 40 people in Tavenor."],
        ["Police said 12 people died in the flood.", "Officials said 40 people died in the flood."],
        [
            "At least 12 people were killed in the landslide at Tavenor, officials said.",
            "The landslide at Tavenor has killed at least 30 people, rescuers said on Tuesday.",
            "Officials now say that 57 people were killed in the Tavenor landslide.",
        ],
    ],
)
def test_only_the_latest_figure_is_given(reports):
    assert densum.summarize(dated(reports)).text == reports[-1]


@pytest.mark.parametrize(
    "reports",
    [
        ["Revenue in 2022 was 5 million.", "Revenue in 2023 was 7 million."],
        ["Revenue rose 12% in the third quarter.", "Costs rose 30% in the third quarter."],
        ["The flood killed 12 people in Kenya.", "The flood killed 40 people in Somalia."],
        ["The crash killed 12 people.", "The crash injured 40 people."],
        ["Acme shares rose after the earnings report.", "Acme shares fell after the earnings report."],
    ],
)
def test_another_fact_is_no_update(reports):
    assert len(densum.summarize(dated(reports)).sentences) == 2


def test_a_figure_of_another_thing_does_not_remove_a_report():
    first = "Police arrested the harbour master Ida Renn, 62, for fraud, and she may go to prison."
    later = "Lawyers for the harbour master Ida Renn expect 10 years in prison if the fraud is proved."
    assert densum.summarize(dated([first, later]), sentences=1).text == first


@pytest.mark.parametrize("many", [2, 20])
@pytest.mark.parametrize(
    ("usual", "late"),
    [
        ("The battery lasts 10 hours.", "The battery lasts 2 hours."),
        ("I give this kettle 5 stars.", "I give this kettle 1 star."),
        ("The upload fails with error 503.", "The upload fails with error 404."),
    ],
)
def test_one_late_review_does_not_overrule_the_others(usual, late, many):
    assert densum.summarize(dated([usual] * many + [late])).text.startswith(usual)


def test_a_higher_figure_is_given_after_a_great_majority():
    usual, late = (
        f"The upload of a large file from the new phone app fails with error {n} each time."
        for n in (404, 503)
    )
    assert densum.summarize(dated([usual] * 20 + [late])).text == f"{usual} {late}"


@pytest.mark.parametrize("given", [list, dated])
@pytest.mark.parametrize(
    "both",
    [
        ["Margin was +5%.", "Margin was -5%."],
        ["Margin was -5%.", "Margin was +5%."],
        ["Flight 370 was cancelled.", "Flight 17 was cancelled."],
        ["Flight 17 was cancelled.", "Flight 370 was cancelled."],
        ["At least 12 people were killed.", "At least 40 people were injured."],
    ],
)
def test_a_figure_can_make_another_fact(both, given):
    assert densum.summarize(given(both)).text == " ".join(both)


def test_each_common_point_of_some_reviews_is_made_once():
    praise = [
        "It boils water really fast.",
        "This kettle boils a full jug of water fast.",
        "Boils fast, faster than my old kettle did.",
        "I love how fast the water boils in this kettle.",
        "Very fast to boil and it looks good on the counter.",
        "The water boils so fast that the tea is ready at once.",
        "So fast! Water boils in a minute.",
        "A fast kettle that boils water quickly.",
        "Happy with how fast it boils.",
        "Arrived on time. Five stars.",
    ]
    complaints = [
        "The lid broke off after two weeks of use.",
        "Sadly the lid hinge snapped and now the lid will not close.",
        "The lid broke within a month, so I sent it back.",
        "It smelled of plastic for days.",
        "The cord is too short for my kitchen.",
        "Far too loud in the morning.",
        "The handle gets hot.",
        "Scale builds up on the base.",
        "The light stopped working.",
    ]
    summary = densum.summarize(praise + complaints, words=60)
    assert "lid" in summary.text
    assert "Arrived on time. Five stars." not in summary.text
    assert 1 <= sum("fast" in one.text for one in summary.sentences) <= 2
