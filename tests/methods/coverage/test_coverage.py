import pyarrow as pa
import pytest

import densum
from densum import Document
from tests.sample import SETS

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


def test_a_sentence_budget_does_not_favour_the_longest():
    reviews = ["The battery lasts all day."] * 2 + ["Battery lasts all day.", "The battery lasts well."]
    rambling = "I got this for a trip and the battery lasts all day, though my aunt had wanted a red one."
    assert rambling not in densum.summarize([*reviews, rambling], sentences=1).text


def test_a_few_reviews_with_hundreds_of_votes_reach_the_summary():
    praise = ["The kettle boils water fast.", "It looks good on the counter.", "The handle is easy to hold."]
    texts = [f"{praise[number % 3]} {praise[number // 3 % 3]}" for number in range(60)]
    texts += [
        "The base melted and tripped our fuse.",
        "Its base melted within a month.",
        "Beware: the base melted.",
    ]
    table = pa.table({"text": texts, "votes": [number % 3 for number in range(60)] + [400, 250, 200]})
    plain, weighted = (
        densum.summarize_table(table, one_set=True, sentences=2, weight_column=column).summaries["summary"][0]
        for column in (None, "votes")
    )
    assert ("melted" in str(plain), "melted" in str(weighted)) == (False, True)


def test_a_summary_introduces_what_it_takes_for_granted():
    filler = " ".join(one.text for one in SETS["comet-telescope"][:1])
    documents = [
        Document(
            f"{filler} Harbour master Ingrid Solvane wrote a draft plan for the quay."
            " Solvane wants the sea wall at"
            " Port Ellery raised before the next winter storm. The draft also calls for a higher sea wall.",
            date="2000-01-01",
        ),
        *STORM,
    ]
    for words in range(40, 160, 20):
        text = densum.summarize(documents, words=words).text
        assert "Solvane wants" not in text.partition("Ingrid Solvane")[0]
        assert "The draft" not in text.partition("a draft")[0]
