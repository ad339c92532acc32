"""What densum 0.1.0 wrote still opens."""

import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import densum
from densum.cli import main
from tests.sample import FOLDER, SETS

FIXTURES = Path(__file__).with_name("fixtures")


@pytest.fixture
def run(tmp_path):
    return shutil.copytree(FIXTURES / "run-format-1", tmp_path / "run")


def test_show_prints_every_summary(run, capsys):
    assert main(["show", str(run)]) == 0
    printed = capsys.readouterr().out
    summaries = pq.read_table(run / "summaries")["summary"].to_pylist()
    assert [summary in printed for summary in summaries] == [True] * 10


def test_the_report_has_the_stored_scores(run):
    assert main(["report", str(run)]) == 0
    means = json.loads((run / "rouge/_means.json").read_text())
    page = (run / "report.html").read_text()
    assert f"{100 * means['methods']['coverage']['rouge-2']['recall']['mean']:.2f}" in page
    assert all(name in page for name in SETS)


@pytest.mark.usefixtures("spark")
def test_evaluating_again_gives_the_stored_scores(run):
    before = json.loads((run / "rouge/_means.json").read_text())
    assert main(["evaluate", str(run), "--references", str(FOLDER / "references.jsonl")]) == 0
    assert json.loads((run / "rouge/_means.json").read_text())["methods"] == before["methods"]


@pytest.mark.usefixtures("spark")
def test_overwrite_replaces_the_run(run):
    assert main(["summarize", str(FOLDER / "documents.jsonl"), "--output", str(run), "--overwrite"]) == 0
    assert pq.read_table(run / "summaries")["method"].to_pylist() == ["coverage"] * len(SETS)


def test_the_weights_are_used():
    storm = SETS["harbour-storm"]
    summary = densum.summarize(storm, weights=FIXTURES / "weights-format-1.json")
    assert "storm" in summary.text.lower()
    assert summary.scores != densum.summarize(storm).scores
