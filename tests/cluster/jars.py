"""The jars that the cluster tests add to pyspark's own. Maven fetches each once into .tools/jars."""

import subprocess
from pathlib import Path

import pyspark

SPARK_HOME = Path(pyspark.__file__).parent
CACHE = Path(__file__).parents[2] / ".tools/jars"
HADOOP = next(SPARK_HOME.glob("jars/hadoop-client-api-*.jar")).stem.rpartition("-")[2]

_SPARK_3 = {
    "s3": ["com.amazonaws:aws-java-sdk-bundle:1.12.262"],
    "delta": ["io.delta:delta-spark_2.12:3.3.3", "io.delta:delta-storage:3.3.3"],
    "iceberg": ["org.apache.iceberg:iceberg-spark-runtime-3.5_2.12:1.10.2"],
}
_SPARK_4 = {
    "s3": [
        "software.amazon.awssdk:bundle:2.35.4",
        "software.amazon.s3.analyticsaccelerator:analyticsaccelerator-s3:1.3.1",
    ],
    "delta": ["io.delta:delta-spark_4.3_2.13:4.5.0", "io.delta:delta-storage:4.5.0"]
    + [f"io.delta:delta-kernel-{part}:4.5.0" for part in ("api", "defaults", "unitycatalog")],
}
_BOTH = {
    "s3": [f"org.apache.hadoop:hadoop-aws:{HADOOP}"],
    "minicluster": [
        f"org.apache.hadoop:hadoop-client-minicluster:{HADOOP}",
        "junit:junit:4.13.2",
        "org.junit.jupiter:junit-jupiter-api:5.13.3",
        "org.opentest4j:opentest4j:1.3.0",
        "org.bouncycastle:bcpkix-jdk18on:1.78.1",
        "org.bouncycastle:bcprov-jdk18on:1.78.1",
        "org.bouncycastle:bcutil-jdk18on:1.78.1",
        "org.mockito:mockito-core:4.11.0",
    ],
}


def jars(*uses):
    line = _SPARK_3 if pyspark.__version__.startswith("3.") else _SPARK_4
    return [_fetched(name) for use in uses for name in _BOTH.get(use, []) + line.get(use, [])]


def _fetched(coordinates):
    _, artifact, version = coordinates.split(":")
    if not (jar := CACHE / f"{artifact}-{version}.jar").exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        copy = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy"
        options = [f"-Dartifact={coordinates}", f"-DoutputDirectory={CACHE}"]
        subprocess.run(["mvn", "--batch-mode", "--quiet", copy, *options], cwd=CACHE, check=True)
    return jar
