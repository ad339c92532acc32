"""Properties of the stages on any text, and what they do with sets that they cannot summarize."""

import gc
import math
import os
import random
import subprocess
import sys
import tracemalloc
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import densum
from densum import Document, stages
from densum.methods.registry import METHODS
from tests.sample import QUERIES, SETS, run_stages

PIECES = [
    *(
        "the ",
        "storm ",
        "Boats ",
        "not ",
        "It ",
        "河水",
        "ฝนตก",
        "é",
        "İ",
        "ß",
        "😀",
        "12 ",
        "Mr. ",
        "A.",
        "n't ",
    ),
    *(". ", "? ", "。", "\n", "\n\n", "\r\n", "\t", "\xa0", "\u2028", "\ufeff", "\x00", "\x1b", "\u0301"),
    *('"', "``", "“", "(", ")", "- ", "1. ", "> ", "Hi all,\n", "\nThanks,\n", "OSLO (AP) -- "),
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text(st.characters())
BUDGETS = st.one_of(
    st.tuples(st.just("words"), st.integers(1, 30)),
    st.tuples(st.just("bytes"), st.integers(4, 120)),
    st.tuples(st.just("sentences"), st.integers(1, 4)),
    st.tuples(st.just("ratio"), st.floats(0.01, 1)),
)


@given(
    st.lists(st.lists(TEXTS, max_size=4), max_size=4),
    BUDGETS,
    st.booleans(),
    st.sampled_from([None, "storm"]),
)
def test_any_text_gives_a_traceable_summary_within_budget(texts, budget, cut, query):
    sets = {str(i): [Document(text, str(j)) for j, text in enumerate(own)] for i, own in enumerate(texts)}
    unit, size = budget
    tables = run_stages(sets, method="all", cut=cut, query=query, **{unit: size})

    assert {row["reason"] for row in tables["rejects"]} <= {"no_text", "empty_set", "undecodable"}
    empty = {row["set_id"] for row in tables["rejects"] if row["reason"] == "empty_set"}
    assert {row["set_id"] for row in tables["summaries"]} == sets.keys() - empty
    for row in tables["summaries"]:
        assert row["summary"] == " ".join(sentence["text"] for sentence in row["sentences"]) != ""
        spent = {"words": row["words"], "bytes": len(row["summary"].encode())}.get(
            unit, len(row["sentences"])
        )
        assert spent <= (max(1, size * row["n_sentences"] + 1e-9) if unit == "ratio" else size)
        assert len(row["summary"].split()) <= row["words"]
    chosen = [
        sentence | {"set_id": row["set_id"]} for row in tables["summaries"] for sentence in row["sentences"]
    ]
    assert len(chosen) == sum(row["selected"] for row in tables["scores"])
    for row in tables["scores"] + chosen:
        source = densum.plain_text(texts[int(row["set_id"])][int(row["doc_id"])])
        assert " ".join(source[row["start_char"] : row["end_char"]].split()) == row["text"] != ""
        assert math.isfinite(row["score"])
        assert row["score"] >= 0


@pytest.mark.parametrize("queries", [None, QUERIES])
def test_a_result_depends_on_neither_row_order_nor_the_rest_of_the_batch(queries):
    sets = SETS | {"de": [Document("Die Boote sind nicht da. Der Sturm ist vorbei und die Boote fahren.")]}
    together = run_stages(sets, queries, method="all")
    for name, documents in sets.items():
        alone = run_stages({name: random.Random(0).sample(documents, len(documents))}, queries, method="all")
        for table in ("summaries", "scores"):
            assert alone[table] == [row for row in together[table] if row["set_id"] == name]


def test_a_result_does_not_depend_on_the_hash_seed():
    code = "from tests.sample import *; print(ascii(run_stages(SETS, method='all')['scores']))"
    printed = {
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in ("1", "2")
    }
    assert len(printed) == 1


def test_a_method_that_raises_loses_only_its_own_set(monkeypatch):
    def fussy(vectors, weights):
        if "kettle-reviews" in vectors.batch.set_ids.to_pylist():
            raise ZeroDivisionError("kettle")
        return lead.summarize(vectors, weights)

    lead = METHODS["lead"]
    monkeypatch.setitem(METHODS, "lead", replace(lead, summarize=fussy))
    tables = run_stages(SETS, method="lead,lexrank")
    assert len(tables["summaries"]) == 2 * len(SETS) - 1
    assert [(row["set_id"], row["method"], row["reason"], row["detail"]) for row in tables["rejects"]] == [
        ("kettle-reviews", "lead", "method_failed", "ZeroDivisionError: kettle")
    ]


@pytest.mark.parametrize("step", ["check", "Vectors", "_batch"])
def test_an_error_in_any_step_costs_one_set(monkeypatch, step):
    def fussy(*arguments):
        result = real(*arguments)
        batch = getattr(result, "batch", result)
        if "kettle-reviews" in [one.id for one in getattr(batch, "sets", [batch])]:
            raise ZeroDivisionError("kettle")
        return result

    real = getattr(stages, step)
    monkeypatch.setattr(stages, step, fussy)
    tables = run_stages(SETS)
    assert {row["set_id"] for row in tables["summaries"]} == SETS.keys() - {"kettle-reviews"}
    assert [(row["set_id"], row["reason"]) for row in tables["rejects"]] == [
        ("kettle-reviews", "method_failed")
    ]


@pytest.mark.parametrize(
    ("limit", "method"),
    [
        ({"max_set_bytes": 3000}, None),
        ({"max_set_sentences": 40}, None),
        ({"max_dpsc_sentences": 40}, "dpsc"),
    ],
)
def test_a_set_past_a_limit_is_rejected_and_the_rest_go_on(limit, method):
    tables = run_stages(SETS, method="dpsc", **limit)
    assert [row["set_id"] for row in tables["summaries"]] == ["kettle-reviews"]
    assert [(row["reason"], row["method"]) for row in tables["rejects"]] == [("set_too_large", method)] * 4
    assert f"--{next(iter(limit)).replace('_', '-')}" in tables["rejects"][0]["detail"]


def test_only_large_sets_get_the_implicit_graph():
    rows = run_stages(SETS, method="lexrank", max_exact_sentences=40)["iterations"]
    assert {row["set_id"] for row in rows if row["graph"] == "exact"} == {"kettle-reviews"}
    assert sum(row["graph"] == "implicit" for row in rows) == 4


def test_two_documents_with_one_id_are_both_kept_and_a_repeated_record_is_not():
    documents = [Document("Owls hunt.", "a"), Document("Bees hum.", "a"), Document("Owls hunt.", "a")]
    tables = run_stages({"s": documents})
    assert [(row["doc_id"], row["text"]) for row in tables["scores"]] == [
        ("a", "Bees hum."),
        ("a", "Owls hunt."),
    ]
    assert [row["reason"] for row in tables["rejects"]] == ["duplicate"]


def test_ambiguous_dates_name_the_setting():
    documents = [Document("Owls hunt.", "a", "01/02/2024"), Document("Bees hum.", "b", "02/01/2024")]
    with pytest.raises(densum.DensumError, match="--date-order"):
        densum.summarize(documents)
    assert densum.summarize(documents, method="lead", date_order="dmy").text == "Bees hum. Owls hunt."


def test_memory_is_flat_over_many_tiny_sets(monkeypatch):
    monkeypatch.setattr("densum.stages._BATCH_SETS", 300)
    densum.summarize("Warm up.", method="densgsd")

    def peak(sets):
        tiny = ([f"Kettle {number % 50} leaks."] for number in range(sets))
        gc.collect()
        tracemalloc.start()
        assert sum(1 for _ in densum.summarize_many(tiny, method="densgsd", language="en")) == sets
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(9_000) < 1.3 * peak(3_000)
