import json
import re

import pytest

import densum
from benchmarks.corpora import read_queries, read_references, read_sets
from densum import Document
from densum.evaluation.training import Training
from densum.methods.coverage.model import shipped
from densum.plan import Plan
from tests.sample import QUERIES, REFERENCES, SETS, document_sets, run_stages

STORM = SETS["harbour-storm"]
FACT = "the storm broke the sea wall at Port Ellery and flooded the old town"


@pytest.mark.parametrize(
    "flawed",
    [
        f'Nobody slept while {FACT}," the harbour master said.',
        f"“We watched as {FACT}.",
        f"He has said that {FACT}.",
        f"But {FACT}.",
        f"They saw how {FACT}.",
        f"Residents watch as {FACT} (AP Photo/Coast Wire).",
        f"Photo: {FACT}.",
        f"What's more, {FACT}.",
        f"Residents watch as {FACT}. REUTERS/Coast Wire",
        f"Sign up for alerts on how {FACT}.",
        f"How {FACT}",
        f"and {FACT}.",
    ],
)
def test_a_sentence_that_reads_badly_is_passed_over_however_central(flawed):
    tempted = [Document(f"{one.text}\n\n{flawed}", one.id, one.date) for one in STORM]
    sentence = flawed.partition(" REUTERS")[0]
    assert sentence in densum.summarize(tempted, method="lexrank").text
    assert sentence not in densum.summarize(tempted).text


@pytest.mark.parametrize(
    "complaint",
    [
        "The cord melted after a week :(",
        "1) the cord melted and 2) the plug sparked.",
        "[Bug] The cord melted after a week.",
        "Sign up fails on the warranty page.",
        "The form at https://example.com/warranty rejects my order.",
        "The cord melted on Monday, March 4, 2024.",
        "cord melted after a week",
        "Click on Register and the warranty page hangs.",
    ],
)
def test_a_common_complaint_is_heard_however_it_is_typed(complaint):
    assert complaint in densum.summarize([*SETS["kettle-reviews"], *[complaint] * 10], sentences=2).text


def test_a_lead_may_give_its_full_date():
    lead = "A storm broke the sea wall at Port Ellery and flooded the old town on Monday, March 4, 2024."
    article = " ".join([lead, *STORM[-1].text.split(". ")[2:]])
    assert densum.summarize(article, words=60).text.startswith(lead)


def test_a_pronoun_may_follow_its_context():
    text = "The harbour master closed the port on Monday. She reopened it to fishing boats two days later."
    assert densum.summarize(text).text == text
    assert densum.summarize(text, sentences=1).text == "The harbour master closed the port on Monday."


def test_chat_lines_get_a_summary():
    chat = [
        "checkout is down for eu users",
        "lunch anyone",
        "checkout is down here too",
        "checkout down since the deploy",
    ]
    assert "checkout" in densum.summarize(chat, sentences=1).text


@pytest.mark.parametrize("later", ["40", "9"])
def test_of_two_near_repeats_the_later_wins(later):
    reports = [
        Document(
            "The death toll from the landslide rose to 12 on Monday. Roads stayed shut.", "b", "2024-03-04"
        ),
        Document(
            "The death toll from the landslide rose to 12 on Monday. Aid arrived by boat.", "c", "2024-03-04"
        ),
        Document(
            f"Rain has eased. The death toll from the landslide has risen to {later}.", "a", "2024-03-06"
        ),
    ]
    text = densum.summarize(reports).text
    assert f"to {later}." in text
    assert "12" not in text


@pytest.mark.parametrize(
    "reports",
    [
        [f"{count} people were killed when the ferry sank." for count in ("Three", "Three", "Eleven")],
        ["The death toll from the flood rose to 40.", "The death toll from the flood was revised down to 9."],
        ["Police said 12 people died in the flood.", "Officials said 40 people died in the flood."],
        [
            "At least 12 people were killed in the landslide at Tavenor, officials said.",
            "The landslide at Tavenor has killed at least 30 people, rescuers said on Tuesday.",
            "Officials now say that 57 people were killed in the Tavenor landslide.",
        ],
    ],
)
def test_only_the_latest_figure_is_given(reports):
    dated = [Document(text, date=f"2024-03-0{day}") for day, text in enumerate(reports, 1)]
    assert densum.summarize(dated).text == reports[-1]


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
    dated = [Document(text, date=f"2024-03-0{day}") for day, text in enumerate(reports, 1)]
    assert len(densum.summarize(dated).sentences) == 2


def test_a_small_first_letter_does_not_rule_a_sentence_out():
    note = "The outage began at noon. nginx ran out of file descriptors. The team was paged at once."
    assert densum.summarize(note).text == note


def test_a_summary_opens_with_a_documents_opening():
    for name in SETS.keys() - {"kettle-reviews"}:
        summary = densum.summarize(SETS[name])
        opener = summary.sentences[0]
        assert next(one for one in summary.ranking if one.doc_id == opener.doc_id).text == opener.text


def test_one_document_is_summarized_in_its_own_order():
    starts = [sentence.start_char for sentence in densum.summarize(STORM[0], words=80).sentences]
    assert len(starts) > 2
    assert starts == sorted(starts)


@pytest.mark.parametrize(
    ("name", "query", "theme"),
    [
        ("harbour-storm", "insurance", "insur"),
        ("harbour-storm", "power cuts after the storm", "power"),
        ("harbour-storm", "What is known about oysters and the storm?", "oyster"),
        ("kettle-reviews", "lid", "lid"),
        ("orchard-blight", "Where did the saplings come from?", "sapling"),
    ],
)
def test_a_query_on_a_minor_theme_is_obeyed(name, query, theme):
    summary = densum.summarize(SETS[name], query=query, sentences=2)
    assert theme in summary.sentences[0].text.lower()
    assert summary.text != densum.summarize(SETS[name], sentences=2).text


def test_one_minor_word_in_a_long_title_gets_a_sentence():
    assert "oyster" not in densum.summarize(STORM, query="the Port Ellery storm").text.lower()
    assert "oyster" in densum.summarize(STORM, query="oysters and the Port Ellery storm").text.lower()


def test_a_sentence_budget_does_not_favour_the_longest():
    reviews = ["The battery lasts all day."] * 2 + ["Battery lasts all day.", "The battery lasts well."]
    rambling = "I got this for a trip and the battery lasts all day, though my aunt had wanted a red one."
    assert rambling not in densum.summarize([*reviews, rambling], sentences=1).text


class TestWeights:
    @pytest.fixture(scope="class")
    @staticmethod
    def training():
        return Training(document_sets(SETS), REFERENCES, Plan.of())

    def test_fitted_weights_can_be_used(self, training, tmp_path):
        (path := tmp_path / "weights.json").write_text(training.fit().to_json({}))
        assert training.fit().pairs["sentences"] > 0
        assert densum.summarize(STORM, weights=path).scores != densum.summarize(STORM).scores

    def test_the_verdict_gives_both_scores_and_the_gain(self, training):
        before, fitted, gain = map(float, re.findall(r"[+-]?\d+\.\d\d", training.verdict())[:3])
        assert min(before, fitted) > 10
        assert gain == pytest.approx(fitted - before, abs=0.02)

    @pytest.mark.parametrize(
        ("stored", "message"),
        [
            ([], "not one that"),
            ({"format_version": 99}, "newer"),
            ({"format_version": 1, "words": {"luck": 1}, "pairs": {}}, "luck"),
        ],
    )
    def test_a_wrong_file_is_a_usage_error(self, tmp_path, stored, message):
        (path := tmp_path / "weights.json").write_text(json.dumps(stored))
        with pytest.raises(densum.UsageError, match=message):
            densum.summarize(STORM, weights=path)

    def test_the_shipped_weights_are_what_training_gives(self, corpora):
        folders = [corpora / name for name in ("duc2002", "duc2003", "tac2009")]
        sets, references = read_sets(*folders), read_references(*folders)
        fitted = Training(
            document_sets(sets, read_queries(folders[-1])), references, Plan.of(queries="given")
        ).fit()
        assert fitted.pairs == pytest.approx(shipped().pairs, abs=2e-3)
        assert fitted.words == pytest.approx(shipped().words, abs=2e-3)


def test_each_set_follows_its_own_query():
    queries = dict(QUERIES)
    del queries["kettle-reviews"]
    rows = run_stages(SETS, queries)["summaries"]
    assert {row["set_id"]: row["query_status"] for row in rows} == dict.fromkeys(queries, "matched") | {
        "kettle-reviews": "missing"
    }
