import pytest

import densum
from densum import Document
from densum.documents import DocumentSet
from densum.methods.registry import METHODS, Query
from densum.settings import Settings
from densum.text import boilerplate
from densum.text.batch import Batch
from tests.sample import SETS

STORIES = {name: documents for name, documents in SETS.items() if name != "kettle-reviews"}
GENERAL = [name for name, method in METHODS.items() if method.query is not Query.NEEDED]
NEWSLETTER = "Sign up for our newsletter today."
COMPLAINT = "It stopped working after a week."


def learn(sets):
    return boilerplate.learn(
        [name for name, texts in sets.items() for _ in texts],
        [text for texts in sets.values() for text in texts],
    )


@pytest.mark.parametrize("method", GENERAL)
def test_copies_of_an_article_do_not_vote(method):
    documents = SETS["harbour-storm"]
    copies = [Document(documents[-1].text, f"zz-copy-{number}", "2099-01-01") for number in range(20)]
    with_copies, without = (densum.summarize(own, method=method) for own in (documents + copies, documents))
    assert with_copies.sentences == without.sentences


def test_what_a_copy_adds_is_kept():
    original = SETS["harbour-storm"][0]
    update = Document(original.text + " Divers raised two trawlers overnight.", "update", "2099-01-01")
    added = [one.text for one in densum.summarize([original, update]).ranking if one.doc_id == "update"]
    assert added == ["Divers raised two trawlers overnight."]


@pytest.mark.parametrize("method", ["coverage", "centroid"])
def test_short_duplicates_keep_their_votes(method):
    reviews = [*SETS["kettle-reviews"], *[COMPLAINT] * 500]
    summary = densum.summarize(reviews, method=method)
    assert min(summary.ranking, key=lambda one: one.rank).text == COMPLAINT
    assert len(summary.ranking) > 500


def test_the_commonest_complaint_leads():
    assert densum.summarize([*SETS["kettle-reviews"], *[COMPLAINT] * 6]).sentences[0].text == COMPLAINT


@pytest.mark.parametrize("prompt", ["Describe the problem:", "The problem follows."])
def test_a_shared_form_does_not_cost_its_documents_their_votes(prompt):
    form = " ".join(
        f"Desk {name} answers requests of that kind within two working days." for name in "ABCDEFGH"
    )
    answers = ["Login is broken."] * 20 + ["The logo looks blurred."]
    summary = densum.summarize([f"{form}\n\n{prompt}\n\n{answer}" for answer in answers], sentences=1)
    assert summary.text == "Login is broken."


def test_versions_of_an_article_are_no_form():
    story = SETS["harbour-storm"][0].text
    versions = [Document(f"{story}\n\nRead more in the {name}.") for name in ("Post", "Sun", "Echo")]
    batch = Batch.of([DocumentSet("storm", versions)], Settings())
    assert len(batch) == len(densum.summarize(story).ranking) + 3
    assert not batch.is_suspect.any()


def test_a_set_of_nothing_but_noise_gets_a_summary():
    assert "queue is closed" in densum.summarize("> The export queue is closed.").text


def test_html_in_a_text_is_stripped_and_a_comparison_is_not():
    assert densum.summarize("<p>Fish &amp; chips <b>sold</b> out.</p>").text == "Fish & chips sold out."
    assert (
        densum.summarize("We found that a < b in every trial.").text == "We found that a < b in every trial."
    )


class TestBoilerplate:
    def test_a_footer_across_unrelated_sets_is_learned(self):
        sets = {name: [f"{one.text}\n\n{NEWSLETTER}" for one in own] for name, own in STORIES.items()}
        assert learn(sets) == (NEWSLETTER,)

    def test_a_fact_repeated_within_one_set_is_not(self):
        sets = {name: [one.text for one in own] for name, own in STORIES.items()}
        sets["harbour-storm"] = [f"{text} The wall is gone." for text in sets["harbour-storm"]]
        assert learn(sets) == ()

    def test_one_story_in_several_sets_is_not(self):
        story = SETS["harbour-storm"][0].text
        assert learn({name: [story, *(one.text for one in own[1:])] for name, own in STORIES.items()}) == ()

    def test_a_complaint_common_to_many_products_is_not(self):
        sets = {
            name: [f"{own[0].text} {COMPLAINT}", COMPLAINT, f"Poor. {COMPLAINT}"]
            for name, own in STORIES.items()
        }
        assert learn(sets) == ()

    @pytest.mark.parametrize("gap", [" ", "\n\n"])
    @pytest.mark.parametrize("verdict", ["I would not recommend this product.", COMPLAINT])
    def test_a_verdict_that_ends_most_reviews_is_not(self, verdict, gap):
        def reviews(own):
            sentences = densum.summarize(own).ranking
            texts = [" ".join(one.text for one in sentences[start::5][:4]) for start in range(5)]
            return [texts[0], *(text + gap + verdict for text in texts[1:])]

        assert learn({name: reviews(own) for name, own in STORIES.items()}) == ()

    def test_a_notice_in_the_middle_of_pages_is_learned_and_a_contact_line_is_not(self):
        notice = "Embedded posts may be removed by their authors at any time and without any warning."
        sets = {
            name: [f"{own[0].text} {notice} {own[1].text}\n\nJo Lee\n\n+44 20 7946 0000", own[2].text]
            for name, own in STORIES.items()
        }
        assert learn(sets) == (notice,)

    def test_a_passage_that_many_questions_retrieved_is_not(self):
        passages = [one.text[:400].rpartition(". ")[0] + "." for own in STORIES.values() for one in own[:2]]
        assert learn({str(number): passages[number % 2 :: 2] for number in range(30)}) == ()

    def test_a_list_keeps_its_sentences_out(self, tmp_path):
        (listed := tmp_path / "boilerplate.txt").write_text(NEWSLETTER.upper() + "\n")
        documents = [f"Owls hunt at night. {NEWSLETTER}", f"Bees hum by day. {NEWSLETTER}"]
        assert NEWSLETTER in densum.summarize(documents, method="lexrank").text
        assert NEWSLETTER not in densum.summarize(documents, method="lexrank", boilerplate=listed).text
        assert (
            NEWSLETTER
            in densum.summarize(documents, method="lexrank", boilerplate=listed, keep_noise=True).text
        )
