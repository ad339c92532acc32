"""The jars that the cluster tests add to pyspark's own. Maven fetches each once into .tools/jars."""

import subprocess
from pathlib import Path

import pyspark

SPARK_HOME = Path(pyspark.__file__).parent
CACHE = Path(__file__).parents[2] / ".tools/jars"
HADOOP = next(SPARK_HOME.glob("jars/hadoop-client-api-*.jar")).stem.rpartition("-")[2]
SPARK = pyspark.__version__.rpartition(".")[0]
_DELTA = "4.5.0" if SPARK == "4.3" else "4.4.1"

_JARS = {
    "s3": [
        f"org.apache.hadoop:hadoop-aws:{HADOOP}",
        "software.amazon.awssdk:bundle:2.35.4",  # The one that hadoop-aws 3.5.0 was built with.
        "software.amazon.s3.analyticsaccelerator:analyticsaccelerator-s3:1.3.1",
    ],
    "delta": [
        f"io.delta:delta-{part}:{_DELTA}"
        for part in (f"spark_{SPARK}_2.13", "storage", "kernel-api", "kernel-defaults", "kernel-unitycatalog")
    ],
    "iceberg": ["org.apache.iceberg:iceberg-spark-runtime-4.1_2.13:1.12.0"] if SPARK == "4.1" else [],
    "minicluster": [
        f"org.apache.hadoop:hadoop-client-minicluster:{HADOOP}",
        "junit:junit:4.13.2",
        "org.junit.jupiter:junit-jupiter-api:6.1.3",
        "org.opentest4j:opentest4j:1.3.0",
        "org.bouncycastle:bcpkix-jdk18on:1.87",
        "org.bouncycastle:bcprov-jdk18on:1.87",
        "org.bouncycastle:bcutil-jdk18on:1.87",
        "org.mockito:mockito-core:4.11.0",
    ],
}


def jars(*uses):
    return [_fetched(name) for use in uses for name in _JARS[use]]


def _fetched(coordinates):
    _, artifact, version = coordinates.split(":")
    if not (jar := CACHE / f"{artifact}-{version}.jar").exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        copy = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy"
        options = [f"-Dartifact={coordinates}", f"-DoutputDirectory={CACHE}"]
        subprocess.run(["mvn", "--batch-mode", "--quiet", copy, *options], cwd=CACHE, check=True)
    return jar
