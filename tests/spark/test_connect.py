"""The four ways to run densum agree: the job, a table in memory, a classic session and Spark Connect."""

import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pyspark
import pytest

import densum
from benchmarks.corpora import read_lines
from densum.cli import main
from tests.sample import FOLDER

NEWSLETTER = "Sign up for our newsletter today."
OPTIONS = {
    "method": "coverage,lexrank",
    "set_column": "topic,year",
    "weight_column": "votes",
    "keep_columns": "votes",
}
TABLES = ("summaries", "scores", "documents")
# A process has either a classic session or a remote one, so the client has its own.
CLIENT = """
import json, sys
import densum, pyarrow.parquet as pq
from pyspark.sql import SparkSession
address, folder, options = sys.argv[1:]
spark = SparkSession.builder.remote(address).getOrCreate()
documents, queries = (spark.read.parquet(f"{folder}/{name}.parquet") for name in ("documents", "queries"))
tables = densum.spark.summarize(documents, queries=queries, **json.loads(options))
for name in ("summaries", "scores", "documents", "rejects"):
    pq.write_table(getattr(tables, name).toArrow(), f"{folder}/remote-{name}.parquet")
tables.unpersist()
"""


def in_order(rows):
    return sorted(rows, key=lambda row: [str(row.get(key)) for key in ("set_id", "method", "rank", "doc_id")])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ways")
    documents, queries = (read_lines(FOLDER / f"{name}.jsonl") for name in ("documents", "queries"))
    for row in documents + queries:
        row.update(topic=row.pop("set_id"), year=2024)
    for number, row in enumerate(documents):
        row.update(votes=number % 7 * 20, text=f"{row['text']}\n\n{NEWSLETTER}")
    documents.append(documents[0] | {"text": None})
    pq.write_table(pa.Table.from_pylist(documents), folder / "documents.parquet")
    pq.write_table(pa.Table.from_pylist(queries), folder / "queries.parquet")
    return folder


@pytest.fixture(scope="module")
def in_memory(folder):
    documents, queries = (pq.read_table(folder / f"{name}.parquet") for name in ("documents", "queries"))
    tables = densum.summarize_table(documents, queries=queries, **OPTIONS)
    assert len(tables.summaries) >= 10
    return {name: in_order(getattr(tables, name).to_pylist()) for name in TABLES}


@pytest.mark.usefixtures("spark")
def test_the_job_agrees_with_a_table_in_memory(folder, in_memory):
    options = [part for name, value in OPTIONS.items() for part in ("--" + name.replace("_", "-"), value)]
    paths = [
        folder / "documents.parquet",
        "--queries",
        folder / "queries.parquet",
        "--output",
        folder / "run",
    ]
    assert main(["summarize", *map(str, paths), *options]) == 0
    assert NEWSLETTER in (folder / "run/boilerplate.txt").read_text()
    assert {name: in_order(pq.read_table(folder / "run" / name).to_pylist()) for name in TABLES} == in_memory


def test_a_classic_session_agrees(folder, in_memory, spark):
    documents, queries = (spark.read.parquet(f"{folder}/{name}.parquet") for name in ("documents", "queries"))
    tables = densum.spark.summarize(documents, queries=queries, **OPTIONS)
    assert in_order(row.asDict(True) for row in tables.summaries.collect()) == in_memory["summaries"]
    tables.unpersist()


@pytest.fixture
def server(tmp_path):
    """The address of a Connect server on loopback. The client retries until it is up."""
    home = Path(pyspark.__file__).parent
    if not any(home.glob("jars/spark-connect_*.jar")):
        pytest.skip("this pyspark ships no Connect server")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    properties = {
        "connect.grpc.binding.address": "127.0.0.1",
        "connect.grpc.binding.port": port,
        "ui.enabled": "false",
    }
    command = [home / "bin/spark-submit", "--master", "local[2]"]
    command += [part for key, value in properties.items() for part in ("--conf", f"spark.{key}={value}")]
    command += ["--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "spark-internal"]
    own = {"SPARK_HOME": str(home), "SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    with (tmp_path / "server.log").open("w") as log:
        process = subprocess.Popen(
            command, cwd=tmp_path, env=os.environ | own, stdout=log, stderr=log, start_new_session=True
        )
    yield f"sc://127.0.0.1:{port}"
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()


@pytest.mark.cluster
def test_spark_connect_agrees(folder, in_memory, server):
    subprocess.run(
        [sys.executable, "-c", CLIENT, server, folder, json.dumps(OPTIONS)], check=True, timeout=400
    )
    remote = {name: pq.read_table(folder / f"remote-{name}.parquet") for name in (*TABLES, "rejects")}
    assert {name: in_order(remote[name].to_pylist()) for name in TABLES} == in_memory
    assert remote["rejects"]["reason"].to_pylist() == ["no_text"]
