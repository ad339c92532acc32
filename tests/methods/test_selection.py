"""What must hold of every method's summaries."""

import math

import pytest

import densum
from densum import stages
from densum.documents import DocumentSet
from densum.methods.registry import METHODS, Query
from densum.plan import Plan


@pytest.fixture(params=METHODS)
def summarize(request):
    """`densum.summarize` with each method. One that needs a query gets one that matches nothing."""
    query = "zeppelin" if METHODS[request.param].query is Query.NEEDED else None
    return lambda documents, **options: densum.summarize(
        documents, method=request.param, query=query, **options
    )


def texts(summary):
    return [sentence.text for sentence in summary.sentences]


def test_one_word(summarize):
    assert summarize("Cancelled").text == "Cancelled"


def test_unlinked_sentences_come_in_order(summarize):
    text = "Owls hunt. Copper bends. Violins sing."
    assert summarize(text).text == text
    assert summarize(text, words=4).text == "Owls hunt. Copper bends."
    assert all(map(math.isfinite, summarize(text).scores))


def test_sentences_with_no_terms(summarize):
    summary = summarize("It is. IT IS. It is!")
    assert len(summary.sentences) == 1
    assert all(map(math.isfinite, summary.scores))


def test_repeats_appear_once(summarize):
    summary = summarize(["The mine closed. " * 3 + "Workers protested."], sentences=2)
    assert texts(summary) == ["The mine closed.", "Workers protested."]


@pytest.mark.parametrize("negated", ["does not charge", "doesn’t charge", "never charges"])
def test_a_negation_is_no_repeat(summarize, negated):
    both = ["The case charges the phone.", f"The case {negated} the phone."]
    assert sorted(texts(summarize(both, sentences=2))) == sorted(both)


def test_a_sentence_that_does_not_fit_is_skipped(summarize):
    summary = summarize(
        "Rain fell on Monday. Rain fell on the town and flooded nine streets. Rain stopped later that week.",
        words=10,
    )
    assert 0 < summary.words == len(summary.text.split()) <= 10
    assert not summary.cut


@pytest.mark.parametrize("scrap", ["Thanks.", "Thanks for reading this today."])
def test_a_long_sentence_is_cut_before_a_scrap_is_taken(summarize, scrap):
    words = ["Item", *(f"part{number}" for number in range(299))]
    summary = summarize(" ".join(words) + f". {scrap}")
    assert (summary.text, summary.cut) == (" ".join(words[:100]), True)


def test_a_gap_is_not_padded(summarize):
    text = "The harbour board voted on Monday to rebuild the northern sea wall.\n\nADVERTISEMENT\n\n"
    assert (
        "ADVERTISEMENT"
        not in summarize(text + "Work on the sea wall starts in the spring of next year.", words=14).text
    )


def test_a_ratio_gives_at_least_one_sentence(summarize):
    assert len(summarize("Owls hunt. Copper bends. Violins sing. Rivers run.", ratio=0.2).sentences) == 1


def test_a_ratio_of_a_large_set_is_filled(summarize):
    reviews = [
        f"The unit{number} broke near hinge{number % 97} after use{number % 89}." for number in range(1500)
    ]
    assert len(summarize(reviews, ratio=0.4).sentences) == 600


def test_a_byte_budget_cuts_between_characters(summarize):
    assert summarize("Überschwemmungsgebiet", bytes=5).text == "Über"


def test_cut_fills_the_budget_and_puts_the_cut_sentence_last():
    text = "Schools reopened early. Floods closed schools and farms. Farms recovered slowly."
    summary = densum.summarize(text, method="lexrank", words=7, cut=True)
    assert (summary.text, summary.cut) == ("Floods closed schools and farms. Schools reopened", True)
    assert text[summary.sentences[-1].start_char : summary.sentences[-1].end_char] == "Schools reopened"


def test_lexrank_ranks_the_hub_first():
    text = "Floods rose. Schools reopened. Farms recovered. Floods closed schools and farms."
    assert densum.summarize(text, method="lexrank").ranking[-1].rank == 1


@pytest.mark.parametrize("method", [name for name, method in METHODS.items() if method.reads_query])
class TestQueries:
    TEXT = "Trains ran late. Trains were crowded. Trains left early. Ferries stopped. A fire spread."

    @pytest.mark.parametrize(
        ("query", "expected"), [("ferry", "Ferries stopped."), ("fire", "A fire spread.")]
    )
    def test_a_query_is_followed(self, method, query, expected):
        summary = densum.summarize(self.TEXT, method=method, query=query, sentences=1)
        assert (summary.text, summary.query_status) == (expected, "matched")

    def test_a_query_that_matches_nothing_still_gets_a_summary(self, method):
        summary = densum.summarize(self.TEXT, method=method, query="zeppelin")
        assert summary.query_status == "unmatched"
        assert "Trains" in summary.text


@pytest.mark.parametrize(
    "method", [name for name, method in METHODS.items() if method.query is not Query.NEEDED]
)
class TestToldBefore:
    TOLD = ("A storm closed the port and sank 3 fishing boats on Monday.", "It is over.")

    def summary(self, method, *texts):
        given = DocumentSet("storm", [densum.Document(text) for text in texts], told=self.TOLD)
        rows = [
            row for output in stages.run([given], Plan.of(method=method)) for row in output.rows("summaries")
        ]
        return rows[0]["summary"]

    def test_a_repeat_is_passed_over(self, method):
        repeat, news = (
            "On Monday a storm sank 3 fishing boats and closed the port.",
            "Ferries will run again.",
        )
        assert self.summary(method, repeat, news) == news

    @pytest.mark.parametrize("change", [("3", "11"), ("closed", "never closed")])
    def test_a_new_figure_or_a_denial_is_news(self, method, change):
        assert self.summary(method, self.TOLD[0].replace(*change)) == self.TOLD[0].replace(*change)

    def test_a_set_with_nothing_else_gets_no_sentence(self, method):
        assert self.summary(method, *self.TOLD) == ""
