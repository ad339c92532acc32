import datetime
import subprocess
import sys

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import densum
from tests.sample import REVIEWS

KINDS = {pd.DataFrame: pa.Table.to_pandas, pl.DataFrame: pl.from_arrow, pa.Table: pa.table}


def rows(table):
    return pa.table(table).to_pylist()


def summaries(columns, **settings):
    found = densum.summarize_table(pa.table(columns), **settings).summaries
    return dict(zip(found["set_id"].to_pylist(), found["summary"].to_pylist(), strict=True))


@pytest.mark.parametrize("kind", KINDS)
def test_each_table_is_of_the_kind_that_came_in(kind):
    tables = densum.summarize_table(
        KINDS[kind](REVIEWS), set_column=["product", "rating"], keep_columns="url"
    )
    for name in ("summaries", "scores", "iterations", "rejects", "documents"):
        assert type(getattr(tables, name)) is kind
    keys = [(row["set_id"], row["product"], row["rating"]) for row in rows(tables.summaries)]
    assert keys == [("kettle|1", "kettle", 1), ("kettle|5", "kettle", 5), ("lamp\\|XL|5", "lamp|XL", 5)]
    assert sorted((row["reason"], row["source"]) for row in rows(tables.rejects)) == [
        ("no_set_id", "row 6"),
        ("no_text", "row 5"),
    ]


def test_sentences_join_one_document_each_even_without_ids():
    tables = densum.summarize_table(REVIEWS, set_column="product", keep_columns="url,text")
    documents = {(row["set_id"], row["doc_id"]): row for row in rows(tables.documents)}
    assert sorted(row["url"] for row in documents.values()) == [f"/r/{n}" for n in (0, 1, 2, 3, 4, 6)]
    for row in rows(tables.scores):
        assert documents[row["set_id"], row["doc_id"]]["text"][row["start_char"] :].startswith(row["text"])


def test_the_order_of_the_rows_changes_nothing():
    forward, backward = (
        densum.summarize_table(table, set_column="product", keep_columns="url")
        for table in (REVIEWS, REVIEWS[::-1])
    )
    assert forward.documents == backward.documents
    assert forward.summaries == backward.summaries


def test_a_kept_column_gives_way_to_one_of_densums():
    table = pa.table({"Language": ["en"], "n": [1], "text": ["Hi."], "title": ["T"], "date": ["2 May 2024"]})
    tables = densum.summarize_table(table, set_column="language,n", keep_columns="title,date")
    assert tables.summaries.column_names[-2:] == ["input_Language", "n"]
    (row,) = rows(tables.documents)
    assert list(row)[2:] == ["title", "date", "Language", "n", "input_date"]
    assert (row["date"], row["input_date"]) == (
        datetime.datetime(2024, 5, 2, tzinfo=datetime.UTC),
        "2 May 2024",
    )


def test_a_name_may_hold_a_comma():
    columns = {"city, state": ["Reno, NV"], "n": [1], "text": ["Hot."]}
    assert summaries(columns, set_column="city, state") == {"Reno, NV": "Hot."}
    assert summaries(columns, set_column=["city, state", "n"]) == {"Reno, NV|1": "Hot."}


@pytest.mark.parametrize(
    "queries",
    [
        {("a", 1): "ferry"},
        pd.DataFrame({"line": ["a"], "n": [1.0], "query": ["ferry"]}),
        pl.DataFrame({"set_id": ["a|1"], "query": ["ferry"]}),
    ],
)
def test_queries_are_found_by_the_key(queries):
    columns = {"line": ["a"], "n": [1], "text": ["Trains ran late. Trains were crowded. Ferries stopped."]}
    assert summaries(columns, set_column="line,n", queries=queries, sentences=1) == {
        "a|1": "Ferries stopped."
    }


def test_pandas_as_people_have_it():
    table = pd.DataFrame(
        {
            "text": ["Owls hunt.", float("nan"), 42],
            "unused": [object(), 1, "x"],
            "meta": [{"site": "a"}, {"site": "b"}, None],
            "code": [1, "B", None],
            "big": pd.array([2**53 + 1, 1, None], "Int64"),
            "date": pd.to_datetime(["2024-01-01", None, None]),
        },
        index=pd.CategoricalIndex([7, 7, 8], name="set_id"),
    )
    tables = densum.summarize_table(table, keep_columns="meta.site,code,big")
    assert tables.summaries["summary"].tolist() == ["Owls hunt.", "42"]
    assert tables.documents.loc[0, ["set_id", "meta.site", "code", "big"]].tolist() == [
        "7",
        "a",
        "1",
        2**53 + 1,
    ]
    assert tables.rejects["reason"].tolist() == ["no_text"]


def test_documents_may_be_summarized_alone_or_together():
    columns = {"doc_id": ["a", "b"], "text": ["Owls hunt.", "Bees hum."]}
    assert summaries(columns, per_document=True) == {"a": "Owls hunt.", "b": "Bees hum."}
    assert summaries(columns, one_set=True, method="lead") == {"all": "Owls hunt. Bees hum."}
    assert summaries(pa.table(columns)[:0], one_set=True) == {}


def test_a_weight_that_is_no_number_is_a_reject():
    table = pa.table({"text": ["A.", "B.", "C.", "D."], "votes": ["1,204", "n/a", "-3", "many"]})
    (reject,) = rows(densum.summarize_table(table, one_set=True, weight_column="votes").rejects)
    assert (reject["source"], reject["detail"]) == ("row 3", "the weight 'many' is not a number")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "no column 'set_id'"),
        ({"set_column": "product,stars"}, "no column 'stars'.*--set-column"),
        ({"one_set": True, "keep_columns": "url,link"}, "no column 'link'.*--keep-columns"),
        ({"one_set": True, "weight_column": "likes"}, "no column 'likes'.*--weight-column"),
        ({"one_set": True, "where": "rating > 3"}, "only for `densum summarize`"),
    ],
)
def test_a_mistake_is_named(settings, message):
    with pytest.raises(densum.DensumError, match=message):
        densum.summarize_table(REVIEWS, **settings)


def test_arrow_needs_no_other_library():
    code = """
import sys
class Absent:
    def find_spec(self, name, *_):
        if name in ("pandas", "polars", "pyspark"):
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, Absent())
import densum, pyarrow
print(densum.summarize_table(pyarrow.table({"set_id": [1], "text": ["Owls hunt."]})).summaries["summary"][0])
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "Owls hunt.\n"
