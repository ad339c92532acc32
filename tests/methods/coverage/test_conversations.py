"""Chats and transcripts, whose lines open with a speaker and often say nothing."""

import re

import pytest

import densum

INCIDENT = """\
[10:02] ana: morning
[10:02] ben: morning!
[10:03] ana: checkout is throwing 502s for about a third of requests
[10:03] ben: ok
[10:03] carl: yeah I see it too
[10:04] ben: looking
[10:05] ana: maybe
[10:06] ben: the payment gateway pods are restarting, they run out of memory
[10:06] ana: oh no
[10:07] carl: ok
[10:08] ben: the deploy doubled the connection pool, and each connection holds a 40 MB buffer
[10:09] carl: yeah so that was what I was going to say
[10:09] ben: rolling back the deploy now
[10:09] ana: ok thanks
[10:15] ben: rollback is done and the payment gateway pods are stable
[10:16] carl: nice
[10:17] ana: I will write the postmortem and add a memory alert for the gateway
[10:17] ben: ok
[10:18] ana: thanks all"""
IDLE = re.compile(r": (?:morning|ok|yeah|looking|maybe|oh no|nice|thanks)")
LAYOUTS = {
    "one log": INCIDENT,
    "a message a document": INCIDENT.split("\n"),
    "no times": re.sub(r"\[.*?\] ", "", INCIDENT),
    "titles for names": re.sub(r"\[.*?\] (\w+)", lambda name: f"Site Engineer {name[1].title()}", INCIDENT),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("query", [None, "What did ben do?"])
def test_a_speakers_name_does_not_make_an_idle_line_worth_choosing(layout, query):
    for words in range(25, 60, 3):
        summary = densum.summarize(LAYOUTS[layout], words=words, query=query).text
        assert "gateway" in summary
        assert not IDLE.search(summary)


def test_a_speaker_can_be_asked_about():
    summary = densum.summarize(INCIDENT, sentences=2, query="What did ana say?")
    assert summary.query_status == "matched"
    assert all("ana:" in one.text for one in summary.sentences)


def test_a_word_before_a_colon_that_comes_once_is_part_of_what_is_said():
    notes = [
        "The nightly export failed at two, and the dashboards stayed empty until the morning shift came in.",
        "Cause: DNS.",
        "The export was run again by hand at nine, after which every dashboard filled up as usual.",
    ]
    assert densum.summarize(notes, sentences=1, query="What was the cause?").text == "Cause: DNS."


def test_a_long_address_does_not_pass_for_many_words():
    link = "[10:10] carl: see https://graphs.example.com/payment-gateway-pods/connection-pool/out-of-memory"
    assert "https" not in densum.summarize(f"{INCIDENT}\n{link} for a graph of it", sentences=3).text


def test_a_gap_in_the_budget_is_not_filled_with_a_pleasantry():
    messages = [
        "My parcel was marked as delivered on Monday, but there is no parcel at the door or next door.",
        "Good afternoon to you. The driver left the parcel at the depot on Monday, as the gate was locked.",
        "Can the parcel be delivered again this week, since the gate is open every morning?",
        "The parcel will be delivered on Thursday morning, and the driver will ring at the gate. Take care!",
    ]
    for words in range(20, 60, 2):
        assert not re.search("Good afternoon|Take care", densum.summarize(messages, words=words).text)
