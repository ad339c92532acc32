"""The learned flaws, on sentences that they were not fitted to."""

import numpy as np
import pytest

import densum
from densum import Document, stages
from densum.methods.coverage import flaws
from densum.methods.coverage.features import Features
from densum.plan import Plan
from tests.sample import SETS, document_sets

STORM = SETS["harbour-storm"]
PLAIN = "The storm broke the sea wall at Port Ellery and flooded the old town on Monday."


def last_of_the_storm(*sentences):
    documents = [*STORM, *(Document(f"{STORM[2].text}\n\n{one}", date="2024-02-01") for one in sentences)]
    (vectors,) = stages.vectorize(stages.tokenize(document_sets({"": documents}), Plan.of()), Plan.of())
    return Features(vectors), np.array([vectors.batch.text.to_pylist().index(one) for one in sentences])


@pytest.mark.parametrize(
    "stray",
    [
        "A view of the sea wall at Port Ellery after the storm, January 15, 2024.",
        "Send us your pictures of the storm and the sea wall at Port Ellery!",
    ],
)
def test_a_caption_or_an_invitation_needs_no_credit_to_be_known(stray):
    plain, flawed = np.exp(-flaws.cost("stray", flaws.of_sentences(*last_of_the_storm(PLAIN, stray))))
    assert plain > 0.9
    assert flawed < 0.5


def test_a_fact_in_other_words_is_likelier_a_repeat_than_another_fact_on_the_subject():
    again = (
        "Homes in the old town were flooded when a winter storm broke through a sea wall, and not all dried."
    )
    other = "The sea wall at Port Ellery was built of granite by French prisoners in 1811."
    this, that, measures = flaws.of_pairs(*last_of_the_storm(PLAIN, again, other))
    cost = dict(zip(that[this == 0], flaws.cost("repeat", measures)[this == 0], strict=True))
    assert cost[1] > 3 * cost[2]


@pytest.mark.parametrize("speaker", ["he", "Okonedo"])
def test_a_central_sentence_is_passed_over_if_nobody_knows_its_speaker(monkeypatch, speaker):
    sentence = f"{PLAIN[:-1]}, {speaker} said."
    documents = [Document(f"{one.text}\n\n{sentence}", one.id, one.date) for one in STORM]
    assert sentence not in densum.summarize(documents).text
    cost = flaws.cost
    monkeypatch.setattr(flaws, "cost", lambda flaw, measures: cost(flaw, measures) * (flaw != "hanging"))
    assert sentence in densum.summarize(documents).text
