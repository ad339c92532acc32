import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import densum
from densum import Document, stages
from densum.methods.registry import METHODS
from densum.methods.support import support
from densum.plan import Plan
from tests.sample import SETS, document_sets, run_stages

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def counts(*texts, **settings):
    """The support of every sentence, in reading order."""
    plan = Plan.of(**settings)
    sets = document_sets({"set": [Document(text, f"{number:06}") for number, text in enumerate(texts)]})
    (vectors,) = stages.vectorize(stages.tokenize(sets, plan), plan)
    return support(vectors, np.arange(len(vectors.batch))).counts.tolist()


@pytest.mark.parametrize(
    "pair",
    [
        ("The lid broke.", "THE LID BROKE!"),
        ("It is.", "It is!"),
        ("The battery life is excellent.", "Great battery life, for the price."),
        ("The lid broke after a week.", "My lid cracked within days."),
        ("The staff were rude.", "The staff were not friendly at all."),
        ("The rooms were clean.", "We had a long trip, but our room was modern and clean, with a view."),
        ("The fan stopped working.", "The fan died."),
        ("It does not charge the phone.", "My phone never charges."),
        ("A storm closed the port on Monday.", "The port was shut by the storm."),
        ("Der Deckel ist nach einer Woche gebrochen.", "Nach einer Woche war der Deckel leider gebrochen."),
        ("河水淹没了城里的道路。", "城里的道路被河水淹没。"),
    ],
)
def test_the_same_point_counts_in_any_words(pair):
    assert counts(*pair) == [2, 2]


@pytest.mark.parametrize(
    "pair",
    [
        ("The case charges the phone.", "The case does not charge the phone."),
        ("The tank leaks water.", "I don't think that the tank leaks water."),
        ("The battery life is excellent.", "The battery life is terrible."),
        ("The battery life is stellar.", "Pathetic battery life."),
        ("I really like the suction of this vacuum.", "The vacuum loses suction when the bag is half full."),
        ("The fan works.", "The fan stopped working."),
        ("The picture is good but the sound is bad.", "The picture is bad but the sound is good."),
        ("Shares in the mining firm rose on Monday.", "On Monday the mining firm's shares fell."),
        (
            "The new coastal road will widen the old harbour.",
            "The new coastal road will ruin the old harbour.",
        ),
        ("The battery lasts 10 hours.", "The battery lasts 2 hours."),
        ("Leeds beat York on Sunday.", "York beat Leeds on Sunday."),
        ("The lid leaks.", "Does the lid leak?"),
        ("The lid leaks.", "The lid leaks?!"),
        ("the lid leaks", "does the lid leak"),
        ("The screen is bright.", "I wish that I had a bright screen to read my maps on."),
        ("Die Hülle lädt das Handy.", "Die Hülle lädt das Handy nicht."),
        ("Der Akku des Handys ist sehr stark.", "Der Akku des Handys ist sehr schwach."),
    ],
)
def test_the_opposite_or_another_point_does_not(pair):
    assert counts(*pair) == [1, 1]


def test_a_bare_quality_is_about_the_sets_subject():
    assert counts("Fast and quiet.", "It heats up fast, pours well and switches itself off.") == [2, 1]


def test_a_document_counts_once_and_twenty_are_listed_with_its_own_first():
    reviews = [Document("The lid broke. The lid broke again.", f"{number:03}") for number in range(400)]
    reviews.append(Document("That flimsy lid broke.", "last"))
    summary = densum.summarize(reviews, query="flimsy", method="t-lexrank", sentences=1)
    (sentence,) = summary.sentences
    assert (sentence.doc_id, sentence.support) == ("last", 401)
    assert sentence.supporting_doc_ids == ("last", *(f"{number:03}" for number in range(19)))


def test_every_method_has_it_and_other_sets_do_not_change_it():
    together = run_stages(SETS, method="all")["summaries"]
    alone = run_stages({"kettle-reviews": SETS["kettle-reviews"]}, method="all")["summaries"]
    assert alone == [row for row in together if row["set_id"] == "kettle-reviews"]
    for method in {row["method"] for row in together} & METHODS.keys():
        found = [one for row in together if row["method"] == method for one in row["sentences"]]
        assert all(one["supporting_doc_ids"][0] == one["doc_id"] for one in found)
        assert max(one["support"] for one in found) > 1


def test_choosing_every_sentence_of_a_large_set_does_not_compare_all_pairs():
    """All pairs of these would take gigabytes."""
    draw = random.Random(0)
    texts = [f"The parcel went to depot {draw.randrange(10**9)}." for _ in range(30_000)]
    assert set(counts(*texts, language="en")) == {1}


@pytest.mark.embeddings
def test_embeddings_find_other_words_and_still_not_the_opposite():
    pytest.importorskip("sentence_transformers")
    texts = "The package arrived late.", "The delivery was delayed.", "The package did not arrive late."
    assert counts(*texts) == [1, 1, 1]
    assert counts(*texts, embeddings=MODEL) == [2, 2, 1]


WORDS = ["lid", "Leeds", "not", "good", "bad", "if", "I", "like", "stopped", "up", "7", "the", "不", ".", "?"]


@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(" ".join), max_size=5))
def test_a_sentence_has_its_own_document_and_at_most_all(texts):
    assert all(1 <= count <= len(texts) + 1 for count in counts("The lid is good.", *texts))
