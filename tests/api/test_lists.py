import datetime
import itertools
import math
import subprocess
import sys

import pytest

import densum
from densum import Document
from densum.documents import DocumentSet


def test_a_summary_has_its_sentences_scores_and_rounds():
    summary = densum.summarize([Document("Owls hunt mice. Mice hide.", 7)], method="lexrank", sentences=1)
    assert summary.sentences == (("7", 0, 15, "Owls hunt mice.", 0.5, 1, ("7",)),)
    assert (str(summary), summary.scores, summary.iterations) == ("Owls hunt mice.", (0.5, 0.5), 1)
    assert [(one.rank, one.selected) for one in summary.ranking] == [(1, True), (2, False)]


def test_documents_are_ordered_by_date_then_id():
    documents = [
        Document("Cats nap.", "a"),
        Document("Bees hum.", "c", datetime.date(2024, 1, 2)),
        Document("Owls hunt.", "d", "1 January 2024"),
        Document("Ants march.", "b", "2024-01-02"),
    ]
    assert densum.summarize(documents, method="lead").text == "Owls hunt. Ants march. Bees hum. Cats nap."


def test_many_sets_come_in_order_with_the_failures_in_place():
    summaries = list(
        densum.summarize_many([["Owls hunt.", " "], [], ["Bees hum."], ["x" * 99]], max_set_bytes=50)
    )
    assert [summary.text for summary in summaries] == ["Owls hunt.", "", "Bees hum.", ""]
    reasons = [[reject.reason for reject in summary.rejects] for summary in summaries]
    assert reasons == [["no_text"], ["empty_set"], [], ["set_too_large"]]


def test_many_sets_are_read_lazily():
    endless = ([f"Storm {number} passed."] for number in itertools.count())
    assert next(densum.summarize_many(endless)).text == "Storm 0 passed."


def test_a_set_with_no_text_is_an_error():
    with pytest.raises(densum.DensumError, match="no document of the set has any text"):
        densum.summarize(["", "\n"])


@pytest.mark.parametrize("document", [None, 7, b"bytes", Document(None)])
def test_what_is_no_document_is_a_type_error(document):
    with pytest.raises(TypeError, match=r"a string or a densum\.Document"):
        densum.summarize([document])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"words": 5, "bytes": 50}, "--words and --bytes"),
        ({"words": 0}, "--words must be at least 1"),
        ({"ratio": 1.5}, "--ratio must be at most 1"),
        ({"words": "ten"}, "whole number"),
        ({"word": 5}, "did you mean 'words'"),
        ({"method": "textrank"}, "choose from coverage"),
        ({"method": "t-lexrank"}, "needs a query"),
        ({"method": "lexrank", "query": "owls"}, "no chosen method uses the query"),
        ({"method": "all"}, "one method at a time"),
        ({"where": "stars > 3"}, "only for `densum summarize`"),
    ],
)
def test_wrong_settings_are_refused_before_any_work(settings, message):
    with pytest.raises(densum.UsageError, match=message):
        densum.summarize_many([], **settings)


def test_the_api_imports_no_pyspark():
    code = "import densum, sys; densum.summarize('Owls hunt.'); sys.exit('pyspark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    "given", [{"a": "Owls hunt."}, densum.Document("Owls hunt.", 1.5), densum.Document("Owls hunt.", title=5)]
)
def test_a_value_of_the_wrong_type_is_named(given):
    with pytest.raises(TypeError, match=r"not a dict|id is a string"):
        densum.summarize(given)


def test_text_that_cannot_be_encoded_is_named():
    with pytest.raises(densum.DensumError, match="surrogate"):
        densum.summarize("Owls \ud800 hunt.")


def test_a_notebook_shows_the_support_and_keeps_text_as_text():
    documents = [
        Document("Costs < $5 & more.", "<i>"),
        Document("Costs < $5 & more!", "b"),
        Document("", "c"),
    ]
    shown = densum.summarize(documents, method="lead")._repr_html_()
    for part in (">Costs &lt; $5 &amp; more.<", ">&lt;i&gt;<", ">2 of 2<", "Left out: the text is empty"):
        assert part in shown


@pytest.mark.parametrize(
    ("weights", "counts"), [([None, 0, -3, math.nan, 200], [1, 1, 1, 1, 201]), ([0.25, 0.75, 0], [2, 4, 1])]
)
def test_a_document_counts_once_and_once_more_for_each_unit_of_weight(weights, counts):
    assert DocumentSet("set", [Document("Hi.", weight=weight) for weight in weights]).counts == counts
