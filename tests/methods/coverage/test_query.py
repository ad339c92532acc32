import inspect
import os
import shutil
import tempfile

import pytest

import densum
from densum import Document
from tests.sample import QUERIES, SETS, run_stages

STORM = SETS["harbour-storm"]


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
def test_a_question_or_a_minor_theme_is_answered(name, query, theme):
    summary = densum.summarize(SETS[name], query=query, sentences=2)
    assert theme in summary.sentences[0].text.lower()
    assert summary.text != densum.summarize(SETS[name], sentences=2).text


def test_a_title_gets_a_general_summary():
    general = {one.text for one in densum.summarize(STORM).sentences}
    titled = {one.text for one in densum.summarize(STORM, query="the Port Ellery storm").sentences}
    assert len(general & titled) > len(general) / 2


def test_each_set_follows_its_own_query():
    queries = dict(QUERIES)
    del queries["kettle-reviews"]
    status = {row["set_id"]: row["query_status"] for row in run_stages(SETS, queries)["summaries"]}
    assert status == dict.fromkeys(queries, "matched") | {"kettle-reviews": "missing"}


def test_a_query_that_matches_nothing_changes_no_score_whatever_its_neighbours_ask():
    def scores(queries):
        return [row for row in run_stages(SETS, queries)["scores"] if row["set_id"] == "harbour-storm"]

    assert scores(QUERIES | {"harbour-storm": "of the zeppelin"}) == scores({"harbour-storm": "zeppelin"})


def test_a_chat_is_answered_with_statements_in_time_order():
    chat = [
        "checkout is throwing errors for eu users",
        "seeing it too, started right after the noon deploy",
        "what's the cause then",
        "the deploy shrank the connection pool from 200 to 20",
        "can we fix it without a rollback?",
        "yes, raising the pool size in the config now",
        "error rate is back to normal",
    ]
    summary = densum.summarize(chat, query="what was the cause and the fix?", words=40)
    said = [one.text for one in summary.sentences]
    assert said == [line for line in chat if line in said]
    assert not {chat[2], chat[4]} & set(said)
    assert summary.words > 30


def test_a_large_budget_is_filled_and_holds_the_answer():
    functions = [
        *(
            getattr(shutil, name)
            for name in ("rmtree", "copytree", "copy", "copy2", "copyfile", "move", "which")
        ),
        *(os.makedirs, os.removedirs, os.walk, tempfile.mkdtemp, tempfile.mkstemp),
    ]
    documents = [Document(inspect.getdoc(one), one.__name__) for one in functions]
    summary = densum.summarize(documents, query="How do I delete a directory tree?", words=2000)
    assert summary.sentences[0].text == "Recursively delete a directory tree."
    assert summary.words > 500


def test_one_incidental_word_does_not_take_over():
    aside = " A big crowd watched from the hill. Big waves had been forecast. One big tree came down."
    documents = [*STORM[:-1], Document(STORM[-1].text + aside, STORM[-1].id, STORM[-1].date)]
    summary = densum.summarize(documents, query="How big is the financial penalty for the contractor?")
    assert summary.query_status == "weak"
    assert summary.text.lower().count("big") <= 1
    assert "big" not in summary.sentences[0].text.lower()
    assert summary.words > 80
