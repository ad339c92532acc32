"""Keys of several columns and kept columns, from files and DataFrames."""

import datetime
import json
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import densum
from densum.cli import main
from tests.sample import REVIEWS

pytestmark = pytest.mark.usefixtures("spark")

TYPED = pa.table(
    {
        "at": pa.array([datetime.datetime(2024, 10, 27, 1, 30)], pa.timestamp("us", "UTC")),
        "clock": [datetime.datetime(2024, 3, 31, 2, 30)],
        "day": [datetime.date(2024, 1, 2)],
        "price": [Decimal("1.10")],
        "tags": [["a", None]],
        "shop": [{"id": 2**53 + 1, "name": "Ann's"}],
        "counts": pa.array([[("up", 3)]], pa.map_(pa.string(), pa.int32())),
        "raw": [b"\xff"],
    }
)


def summarize(folder, *options):
    arguments = [folder / "in", "--output", folder / "run", "--boilerplate", "off", *options]
    assert main(["summarize", *map(str, arguments)]) == 0
    return pq.read_table(folder / "run/documents").sort_by([("set_id", "ascending"), ("doc_id", "ascending")])


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    return tmp_path


def test_a_key_of_several_columns_serves_queries_and_references(folder, capsys):
    pq.write_table(REVIEWS, folder / "in/reviews.parquet")
    (folder / "queries.csv").write_text("rating,product,query\n5,kettle,quiet\n")
    (folder / "references.csv").write_text("product,rating,text\nlamp|XL,5,Bright.\n")
    summarize(folder, "--set-column", "product,rating", "--queries", folder / "queries.csv")
    found = pq.read_table(folder / "run/summaries").sort_by("set_id")
    assert found.select(["set_id", "product", "rating", "query"]).to_pydict() == {
        "set_id": ["kettle|1", "kettle|5", "lamp\\|XL|5"],
        "product": ["kettle", "kettle", "lamp|XL"],
        "rating": [1, 5, 5],
        "query": [None, "quiet", None],
    }
    assert main(["evaluate", str(folder / "run"), "--references", str(folder / "references.csv")]) == 0
    assert pq.read_table(folder / "run/rouge")["set_id"].to_pylist() == ["lamp\\|XL|5"]


def test_typed_columns_keep_their_types(folder, spark):
    table = TYPED.append_column("text", [["Owls hunt."]])
    pq.write_table(table, folder / "in/one.parquet")
    names = TYPED.column_names
    assert summarize(folder, "--one-set", "--keep-columns", ",".join(names)).select(names) == TYPED
    frame = spark.read.parquet(str(folder / "in"))
    kept = densum.spark.summarize(frame, one_set=True, keep_columns=names).documents.select(names)
    assert (kept.dtypes, kept.collect()) == (frame.select(names).dtypes, frame.select(names).collect())


def test_text_formats_get_the_type_that_all_their_values_fit(folder):
    (folder / "in/a.csv").write_text(
        "doc_id,text,Stars,size,sku,ok\na,Hi.,4.5,1.10,7,TRUE\nb,Ho.,n/a,XL,007,false\n"
    )
    line = {"doc_id": "c", "text": "Ha.", "stars": 5, "zip": "12345", "tags": [1, 2], "by": {"age": 30}}
    (folder / "in/b.jsonl").write_text(json.dumps(line))
    pq.write_table(
        pa.table({"doc_id": ["d"], "text": ["He."], "stars": [3], "sku": [8]}), folder / "in/c.parquet"
    )
    found = summarize(folder, "--one-set", "--keep-columns", "stars,size,sku,ok,zip,tags,by.age")
    assert found.drop_columns(["set_id", "doc_id", "title", "date"]).to_pydict() == {
        "stars": [4.5, None, 5.0, 3.0],
        "size": ["1.10", "XL", None, None],
        "sku": ["7", "007", None, "8"],
        "ok": [True, False, None, None],
        "zip": [None, None, "12345", None],
        "tags": [None, None, [1, 2], None],
        "by.age": [None, None, 30, None],
    }
