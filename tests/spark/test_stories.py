"""Stories on Spark are those of one process."""

import json
import shutil
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import densum
from densum.cli import main
from densum.spark import stories
from densum.stories import grouping
from tests.sample import FOLDER
from tests.spark.test_connect import in_order, server  # noqa: F401
from tests.stories.feeds import NIGHTS, invented, night
from tests.stories.test_nights import FORMAT_1

DAYS = ["2024-01-15", "2024-01-16"]
# The second night takes the steps of a large feed.
CLIENT = """
import sys
import densum, pyarrow.parquet as pq
from pyspark.sql import SparkSession
from densum.spark import stories
from densum.stories import grouping
address, folder = sys.argv[1:]
spark, tables = SparkSession.builder.remote(address).getOrCreate(), None
for number in range(2):
    tables = densum.spark.summarize(spark.read.parquet(f"{folder}/{number}"), stories=True, previous=tables)
    stories._DOCUMENTS_A_PART, grouping._ONE_BLOCK = 100, 60
pq.write_table(tables.summaries.toArrow(), f"{folder}/summaries")
tables.unpersist()
"""


def command(day, output, *options):
    where = ["--where", f"day = '{day}'", "--stories", "--keep-columns", "url"]
    return ["summarize", *map(str, [FOLDER / "feed", *where, "--output", output, *options])]


def rows(frame):
    return in_order(row.asDict(True) for row in frame.collect())


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def feed(monkeypatch):
    monkeypatch.setattr(stories, "_DOCUMENTS_A_PART", 50)
    monkeypatch.setattr(grouping, "_ONE_BLOCK", 60)
    articles = [{"doc_id": one["doc_id"], "text": one["text"]} for one in invented([30, 10, *[4] * 20, 1, 1])]
    return [*articles, articles[0] | {"doc_id": "copy"}, {"doc_id": "empty", "text": None}]


@pytest.mark.usefixtures("spark")
def test_two_nights_of_the_job(tmp_path, capsys):
    first, second = (tmp_path / f"night={day}" for day in DAYS)
    again = command(DAYS[1], second, "--previous", first)
    assert main(again) == 1
    assert "to begin a chain" in capsys.readouterr().err
    assert main(command(DAYS[0], first)) == 0
    before = files(first)
    assert main(again) == 0
    expected = night(NIGHTS[1], night(NIGHTS[0], stories=True), stories=True, keep_columns="url")
    for name in ("summaries", "documents", "memory"):
        found = pq.read_table(second / name, partitioning=None)
        assert in_order(found.to_pylist()) == in_order(getattr(expected, name).to_pylist())

    assert main(again) == 0
    assert "already finished" in capsys.readouterr().err
    assert main(command(DAYS[1], first, "--previous", first, "--overwrite")) == 1
    assert files(first) == before

    manifest = json.loads((first / "_manifest.json").read_text())
    (first / "_manifest.json").write_text(json.dumps(manifest | {"fingerprint": "after a backfill"}))
    assert main(again) == 1
    assert "--overwrite" in capsys.readouterr().err
    shutil.rmtree(first)
    assert main(["digest", str(second)]) == main(["report", str(second)]) == main(["show", str(second)]) == 0
    assert "nothing new)\nSchool telescope finds a new comet\n" in capsys.readouterr().out
    assert "School telescope finds a new comet" in (second / "report.html").read_text()
    assert 'href="https://' in (second / "digest.html").read_text()


@pytest.mark.cluster
def test_a_feed_in_several_parts(spark, feed):
    frame = spark.createDataFrame(feed[::-1], "doc_id string, text string").repartition(3)
    tables, expected = densum.spark.summarize(frame, stories=True), night(feed, stories=True)
    assert rows(tables.summaries) == in_order(expected.summaries.to_pylist())
    assert sorted(row.reason for row in tables.rejects.collect()) == ["empty_set", "no_text"]
    tables.unpersist()


def test_a_run_of_format_1_serves_as_in_one_process(spark):
    tonight = [{"set_id": "harbour-storm", "text": row["text"]} for row in NIGHTS[0][:3]]
    tables = densum.spark.summarize(spark.createDataFrame(tonight), previous=FORMAT_1)
    assert rows(tables.memory) == in_order(night(tonight, FORMAT_1).memory.to_pylist())
    tables.unpersist()


@pytest.mark.cluster
def test_two_nights_on_spark_connect(feed, server, tmp_path):  # noqa: F811
    expected = None
    for number, own in enumerate([feed[::2], feed]):
        pq.write_table(pa.Table.from_pylist(own), tmp_path / str(number))
        expected = night(own, expected, stories=True)
    subprocess.run([sys.executable, "-c", CLIENT, server, tmp_path], check=True, timeout=600)
    assert in_order(pq.read_table(tmp_path / "summaries").to_pylist()) == in_order(
        expected.summaries.to_pylist()
    )


@pytest.mark.cluster
@pytest.mark.usefixtures("spark")
def test_loose_files_and_then_an_empty_night(tmp_path):
    for row in NIGHTS[0]:
        (folder := tmp_path / "feed" / row["doc_id"]).mkdir(parents=True)
        (folder / "article.txt").write_text(row["text"])
    (tmp_path / "none").mkdir()
    first, second = str(tmp_path / "first [1]"), str(tmp_path / "second")
    assert main(["summarize", str(tmp_path / "feed"), "--stories", "--output", first]) == 0
    assert len(set(pq.read_table(f"{first}/documents")["doc_id"].to_pylist())) == len(NIGHTS[0])
    options = ["--stories", "--previous", first, "--allow-empty", "--output", second]
    assert main(["summarize", str(tmp_path / "none"), *options]) == main(["digest", second]) == 0
    before, after = (in_order(pq.read_table(f"{run}/memory").to_pylist()) for run in (first, second))
    assert len(before) == 4
    assert after == before
