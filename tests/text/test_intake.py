import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import densum
from densum import Document

STEPS = ["First open it.", "Second drain it.", "Third fill it."]


@pytest.mark.parametrize("steps", [STEPS, STEPS[::-1]])
def test_strings_keep_the_order_of_their_list(steps):
    assert densum.summarize(steps, method="lead").text == " ".join(steps)
    assert [one.text for one in densum.summarize(steps).ranking] == steps


def test_equal_texts_get_different_ids():
    first, second = (one.doc_id for one in densum.summarize(["It broke."] * 2).ranking)
    assert second == f"{first}-2"


def test_a_table_is_refused_with_what_to_call():
    with pytest.raises(TypeError, match="summarize_table"):
        densum.summarize(pd.DataFrame({"text": STEPS}))


def test_numpy_numbers_are_settings():
    assert densum.summarize(STEPS, words=np.int64(5)) == densum.summarize(STEPS, words=5)


def test_a_lone_surrogate_in_an_id_costs_one_set():
    before, lost, after = densum.summarize_many([STEPS[0], Document("Owls hunt.", "a\ud800"), STEPS[1]])
    assert (before.text, lost.text, after.text) == (STEPS[0], "", STEPS[1])
    assert "surrogate" in lost.rejects[0].detail


def test_a_soft_hyphen_at_the_end_of_a_line_joins_its_word():
    assert densum.summarize("The infor\xad\nmation came late.").text == "The information came late."


PIECES = [
    *"<&>; \n.'",
    "&amp;",
    "&#233;",
    "<b>",
    "</b>",
    "<p>",
    "<br>",
    "Q",
    "It shut. ",
    "不。",
    "🙂",
    "~~",
    "> ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_offsets_slice_the_plain_text(rest):
    plain = densum.plain_text(text := f"Q was fine. {rest}")
    assert plain is text or set(text) & set("<&~")
    for one in densum.summarize(text).ranking:
        assert " ".join(plain[one.start_char : one.end_char].split()) == one.text
