"""`densum summarize` and `densum train` from end to end, on real Spark."""

import json
import random
import shutil

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import densum
from benchmarks.corpora import read_lines
from densum.cli import main
from densum.output.schemas import SCHEMAS
from densum.spark.grouping import partition_count
from tests.sample import FOLDER, QUERIES, SETS, run_stages

pytestmark = pytest.mark.usefixtures("spark")

ROWS = read_lines(FOLDER / "documents.jsonl")
NEWSLETTER = "Sign up for our newsletter today."


def summarize(folder, rows, *options):
    """The exit status, and the run's folder."""
    folder.mkdir(exist_ok=True)
    pq.write_table(pa.Table.from_pylist(rows), folder / "documents.parquet")
    arguments = [folder / "documents.parquet", "--output", folder / "run", *options]
    return main(["summarize", *map(str, arguments)]), folder / "run"


def table(run, name):
    return in_order(pq.read_table(run / name).to_pylist())


def in_order(rows):
    return sorted(rows, key=lambda row: [str(row.get(key)) for key in ("set_id", "method", "rank", "reason")])


def manifest(run):
    return json.loads((run / "_manifest.json").read_text())


@pytest.fixture(scope="module")
def run(tmp_path_factory, spark):
    options = ["--method", "all", "--queries", FOLDER / "queries.jsonl", "--partitions", 7]
    status, folder = summarize(
        tmp_path_factory.mktemp("job"), random.Random(0).sample(ROWS, len(ROWS)), *options
    )
    assert status == 0
    return folder


@pytest.mark.parametrize("name", ["summaries", "scores"])
def test_shuffled_rows_in_seven_partitions_give_what_one_process_does(run, name):
    assert table(run, name) == in_order(run_stages(SETS, QUERIES, method="all")[name])


@pytest.mark.parametrize("name", SCHEMAS)
def test_every_table_opens_elsewhere(run, spark, name):
    rows = pq.read_table(run / name)
    assert rows.schema.names == spark.read.parquet(str(run / name)).columns == SCHEMAS[name].names
    assert duckdb.sql(f"select count(*) from '{run / name}/*.parquet'").fetchall() == [(len(rows),)]
    assert len(rows) > 0 or name == "rejects"


def test_the_manifest_counts_the_tables(run):
    counts = manifest(run)["counts"]
    assert (counts["documents"], counts["sets"]) == (len(ROWS), 5)
    assert counts["summaries"] == len(table(run, "summaries"))
    assert counts["sentences"] * len(manifest(run)["methods"]) == len(table(run, "scores"))


def test_show_prints_a_set(run, capsys):
    assert main(["show", str(run), "--set", "kettle-reviews"]) == 0
    printed = capsys.readouterr().out
    assert all(
        (row["summary"] in printed) == (row["set_id"] == "kettle-reviews") for row in table(run, "summaries")
    )
    assert main(["show", str(run), "--set", "nothing"]) == 1


def test_a_damaged_run_gets_one_line(run, tmp_path, capsys):
    shutil.copytree(run, tmp_path / "run")
    for path in tmp_path.glob("run/summaries/*.parquet"):
        path.write_bytes(b"cut short")
    assert [main([command, str(tmp_path / "run")]) for command in ("show", "report")] == [1, 1]
    assert capsys.readouterr().err.count("is damaged") == 2


def test_a_dataframe_gives_the_same_tables(run, spark):
    frame = spark.read.json(str(FOLDER / "documents.jsonl")).withColumnRenamed("text", "body")
    queries = spark.read.json(str(FOLDER / "queries.jsonl"))
    tables = densum.spark.summarize(frame, queries=queries, method="all", text_column="body", partitions=1)
    for name in ("summaries", "scores", "rejects"):
        assert in_order([row.asDict(True) for row in getattr(tables, name).collect()]) == table(run, name)
    tables.unpersist()


def test_a_dirty_night(tmp_path, capsys):
    def row(set_id, doc_id, text):
        return {"set_id": set_id, "doc_id": doc_id, "text": text}

    rows = [row(one["set_id"], one["doc_id"], f"{one['text']}\n\n{NEWSLETTER}".encode()) for one in ROWS[:20]]
    rows += [row(None, "lost", b"No set."), row("twins", "a", b"Owls hunt."), row("twins", "a", b"Bees hum.")]
    rows += [row("twins", "bad", b"\xff\xfe\xfa"), row("blank", "a", b" "), row("huge", "a", b"Big. " * 9000)]
    status, run = summarize(tmp_path, rows, "--method", "lexrank", "--max-set-bytes", 20_000, "--no-scores")

    assert status == 0
    assert (run / "boilerplate.txt").read_text() == NEWSLETTER + "\n"
    assert not any(NEWSLETTER in one["summary"] for one in table(run, "summaries"))
    assert [(one["set_id"], one["reason"]) for one in table(run, "rejects")] == [
        (None, "no_set_id"),
        ("blank", "empty_set"),
        ("blank", "no_text"),
        ("huge", "set_too_large"),
        ("twins", "undecodable"),
    ]
    assert table(run, "scores") == []
    said = capsys.readouterr().err
    assert "5 rejects" in said
    assert "an id that another also has: 1." in said


@pytest.mark.parametrize(
    ("bad", "status"),
    [({"set_id": None, "text": "Lost."}, 1), ({"set_id": "a", "text": ""}, 0)],
    ids=["lost", "empty"],
)
def test_unreadable_records_fail_a_run_and_empty_ones_do_not(tmp_path, capsys, bad, status):
    rows = [{"set_id": "a", "text": "Owls hunt."}, *[bad] * 10]
    assert summarize(tmp_path, rows, "--boilerplate", "off")[0] == status
    assert sorted(path.name for path in tmp_path.iterdir()) == ["documents.parquet", "run"][: 2 - status]
    assert ("no_set_id" in capsys.readouterr().err) == bool(status)


def test_a_night_with_no_input_needs_allow_empty(tmp_path):
    nothing = ["--where", "date > '2999-01-01'"]
    assert summarize(tmp_path, ROWS, *nothing)[0] == 1
    status, run = summarize(tmp_path, ROWS, *nothing, "--allow-empty")
    assert (status, table(run, "summaries"), manifest(run)["counts"]["sets"]) == (0, [], 0)


def test_a_missing_column_lists_those_found(tmp_path, capsys):
    assert summarize(tmp_path, ROWS, "--text-column", "body")[0] != 0
    assert "doc_id" in capsys.readouterr().err.splitlines()[-1]


def test_a_large_table_is_written_as_several_whole_files():
    from densum.spark.output import writing

    rows = pa.table({"text": [random.Random(number).randbytes(1_000_000) for number in range(10)]})
    files = [pq.read_table(pa.BufferReader(data)) for _, data in writing._files([{"t": rows}] * 5)]
    assert [len(file) for file in files] == [40, 10]


def test_partitions_follow_the_input_and_the_cluster():
    assert [partition_count(size, 2) for size in (10**6, 5 * 10**8, 10**12)] == [2, 8, 10418]
    assert partition_count(10**10, 200) == 800


def test_train_writes_weights_that_the_job_can_use(tmp_path, capsys):
    weights = tmp_path / "weights.json"
    command = [
        "train",
        FOLDER / "documents.jsonl",
        "--references",
        FOLDER / "references.jsonl",
        "--output",
        weights,
    ]
    assert main(list(map(str, command))) == 0
    assert "Gain" in capsys.readouterr().out
    assert json.loads(weights.read_text())["trained_on"]["sets"] == 5
    assert densum.summarize(SETS["harbour-storm"], weights=weights).text
    assert main(list(map(str, command))) == 1
