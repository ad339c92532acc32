import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from densum.cli import main
from densum.evaluation.totals import SCHEMA
from densum.output.schemas import SCHEMAS
from densum.spark import grouping

SUMMARIES = [
    ("storm", "lead", "en", "red fox ran far away"),
    ("storm", "dpsc", "en", "red dog saw fox"),
    ("bridge", "lead", "fr", "chevaux gris"),
    ("lonely", "lead", "en", "no reference"),
]
REJECTS = [("bridge", "set_too_large"), ("blank", "empty_set"), (None, "no_set_id"), ("storm", "duplicate")]
REFERENCES = """\
{"set_id": "storm", "text": "red dog saw fox today"}
{"set_id": "storm", "text": " "}
{"set_id": "bridge", "text": "cheval gris"}
{"set_id": "blank", "text": "something"}
{"set_id": "stray", "text": "no set"}
{"set_id": "storm", "te
"""


@pytest.fixture
def run(spark, tmp_path):
    folder = tmp_path / "run [1]"
    tables = {
        "summaries": (["set_id", "method", "language", "summary"], SUMMARIES),
        "rejects": (["set_id", "reason"], REJECTS),
    }
    for name, (columns, rows) in tables.items():
        (folder / name).mkdir(parents=True)
        table = pa.Table.from_pylist([dict(zip(columns, row, strict=True)) for row in rows], SCHEMAS[name])
        pq.write_table(table, folder / name / "part-0.parquet")
    manifest = {"format_version": 1, "methods": ["lead", "dpsc"], "counts": {"summaries": len(SUMMARIES)}}
    (folder / "_manifest.json").write_text(json.dumps(manifest | {"settings": {"words": 4, "bytes": None}}))
    return folder


def evaluate(run, *options, references=REFERENCES, name="references.jsonl", encoding="utf-8"):
    (run.parent / name).write_text(references, encoding)
    return main(["evaluate", str(run), "--references", str(run.parent / name), *options])


def test_a_run_is_scored_and_every_gap_is_named(run, capsys):
    assert evaluate(run, "--json") == 0
    table = pq.read_table(run / "rouge")
    assert table.schema == SCHEMA
    rows = table.select(["set_id", "method", "rejected", "rouge_1_recall"]).to_pylist()
    assert sorted(tuple(row.values()) for row in rows) == [
        ("blank", "dpsc", True, 0),
        ("blank", "lead", True, 0),
        ("bridge", "dpsc", True, 0),
        ("bridge", "lead", False, 1),
        ("storm", "dpsc", False, 1),
        ("storm", "lead", False, 0.5),
    ]
    printed, said = capsys.readouterr()
    assert json.loads(printed)["lead"]["rouge-1"] == {"recall": 0.5, "precision": 0.5, "f": 0.5}
    for gap in [
        "1 (lonely)",
        "1 (stray)",
        "2 (blank (every method); bridge (dpsc))",
        "(no_text)",
        "(broken_",
    ]:
        assert gap in said


def test_a_second_evaluation_replaces_the_first_whatever_the_partitions(run, monkeypatch, capsys):
    results = []
    for partitions in (1, 3):
        monkeypatch.setattr(grouping, "partition_count", lambda *_, partitions=partitions: partitions)
        assert evaluate(run) == 0
        rows = pq.read_table(run / "rouge").num_rows
        results.append((capsys.readouterr().out, (run / "rouge" / "_means.json").read_text(), rows))
    assert results[0] == results[1]


def test_references_of_other_sets_are_an_error_that_leaves_nothing(run, capsys):
    options = ["--set-column", "topic", "--encoding", "cp1253"]
    assert evaluate(run, *options, references="topic,text\nγ,a\n", name="a.csv", encoding="cp1253") == 1
    assert "such as 'blank', and the references such as 'γ'" in capsys.readouterr().err
    assert sorted(path.name for path in run.iterdir()) == ["_manifest.json", "rejects", "summaries"]


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("_manifest.json", "{", "not a finished run"),
        ("_manifest.json", '{"format_version": 99}', "upgrade densum"),
        ("rouge", "mine", "not densum's"),
        ("rouge/notes.txt", "mine", "not densum's"),
    ],
)
def test_a_refusal_is_one_line_and_touches_nothing(run, capsys, name, content, problem):
    (run / name).parent.mkdir(exist_ok=True)
    (run / name).write_text(content)
    assert evaluate(run) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert problem in line
    assert (run / name).read_text() == content
