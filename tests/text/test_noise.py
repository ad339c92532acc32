import pytest

import densum
from densum import Document
from densum.methods.registry import METHODS, Query
from densum.text import boilerplate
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

    def test_a_list_keeps_its_sentences_out(self, tmp_path):
        (listed := tmp_path / "boilerplate.txt").write_text(NEWSLETTER.upper() + "\n")
        documents = [f"Owls hunt at night. {NEWSLETTER}", f"Bees hum by day. {NEWSLETTER}"]
        assert NEWSLETTER in densum.summarize(documents, method="lexrank").text
        assert NEWSLETTER not in densum.summarize(documents, method="lexrank", boilerplate=listed).text
