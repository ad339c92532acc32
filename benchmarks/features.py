"""The seconds that the other interfaces and options take, each in a new process."""

import os
import socket
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from unittest.mock import patch

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tests.cluster.jars import SPARK_HOME, jars
from tests.cluster.processes import started
from tests.cluster.s3 import S3

_TABLE = """
import sys, densum, pyarrow.parquet as pq
table = pq.read_table(sys.argv[1])
densum.summarize_table(table, no_scores=True, embeddings=(sys.argv[2:] or [None])[0])
"""
_FRAME = """
import os, sys, densum
from pyspark.sql import SparkSession
os.environ["PYSPARK_PYTHON"] = sys.executable
spark = (SparkSession.builder.remote(sys.argv[2]) if sys.argv[2:] else SparkSession.builder).getOrCreate()
densum.spark.summarize(spark.read.parquet(sys.argv[1]), no_scores=True).summaries.count()
"""
_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_EMBEDDED_SHARE = 50


def rows(sources: Sequence[Path], scratch: Path, seconds: Callable[..., float]) -> Iterator[Sequence[object]]:
    """`seconds` runs Python with some arguments."""

    def job(source: Path, output: object, *options: object) -> float:
        return seconds(
            "-m", "densum", "summarize", source, "--output", output, "--no-scores", "--overwrite", *options
        )

    def night(source: Path, number: int) -> Path:
        return scratch / f"{source.name}-night-{number}"

    yield "The job", *(job(one, night(one, 1)) for one in sources)
    yield (
        "`--previous`, after that run",
        *(job(one, night(one, 2), "--previous", night(one, 1)) for one in sources),
    )
    yield "`densum digest`", *(seconds("-m", "densum", "digest", night(one, 1)) for one in sources)
    yield "`summarize_table`, on one core", *(seconds("-c", _TABLE, one) for one in sources)
    parts = [_some_sets(one, scratch) for one in sources]
    yield (
        f"The same with `--embeddings`, on 1/{_EMBEDDED_SHARE} of the sets",
        *(seconds("-c", _TABLE, one, _MODEL) for one in parts),
    )
    with patch.dict(os.environ, SPARK_LOCAL_IP="127.0.0.1"):
        yield "A classic DataFrame", *(seconds("-c", _FRAME, one) for one in sources)
        yield (
            "Spark Connect, with its server's start",
            *(_connected(one, scratch, seconds) for one in sources),
        )
    with S3() as store:
        store.make_bucket("bench")
        options = [f"--conf spark.hadoop.{key}={value}" for key, value in store.properties.items()]
        options += ["--driver-class-path", os.pathsep.join(map(str, jars("s3"))), "pyspark-shell"]
        cells = []
        with patch.dict(os.environ, PYSPARK_SUBMIT_ARGS=" ".join(options), AWS_EC2_METADATA_DISABLED="true"):
            for source in sources:
                store.requests.clear()
                cells.append(
                    f"{job(source, f's3a://bench/{source.name}'):.1f}, {len(store.requests)} requests"
                )
        yield "The job, written to S3 (moto)", *cells


def _some_sets(source: Path, scratch: Path) -> Path:
    table = pq.read_table(source)
    kept = pa.array(sorted(set(table["set_id"].to_pylist()))[::_EMBEDDED_SHARE])
    pq.write_table(table.filter(pc.is_in(table["set_id"], kept)), path := scratch / f"{source.name}.parquet")
    return path


def _connected(source: Path, scratch: Path, seconds: Callable[..., float]) -> float:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    properties = [
        "connect.grpc.binding.address=127.0.0.1",
        f"connect.grpc.binding.port={port}",
        "ui.enabled=false",
    ]
    command = [
        SPARK_HOME / "bin/spark-submit",
        *(part for one in properties for part in ("--conf", f"spark.{one}")),
    ]
    command += ["--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "spark-internal"]
    environment = os.environ | {"PYSPARK_PYTHON": sys.executable, "SPARK_HOME": str(SPARK_HOME)}
    with started(command, scratch / "server.log", env=environment, cwd=scratch):
        return seconds("-c", _FRAME, source, f"sc://127.0.0.1:{port}")
