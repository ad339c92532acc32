import os
from contextlib import ExitStack
from unittest import mock

import pyarrow.parquet as pq
import pytest

from densum.cli import main
from densum.output.manifest import TABLES
from densum.output.runs import Run
from densum.spark.filesystem import HadoopPath
from densum.spark.session import spark_session
from tests.cluster.hadoop import Hadoop
from tests.cluster.jars import jars
from tests.cluster.s3 import S3
from tests.cluster.standalone import SAMPLE, Cluster
from tests.spark.input.inputs import write
from tests.spark.output.crashes import stored

_HIVE_SITE = """<configuration><property>
<name>javax.jdo.option.ConnectionURL</name><value>jdbc:derby:memory:metastore;create=true</value>
</property></configuration>"""


@pytest.fixture(scope="session")
def s3():
    with S3() as server:
        server.make_bucket("bucket")
        yield server


@pytest.fixture(scope="session")
def hadoop(tmp_path_factory):
    with Hadoop(tmp_path_factory.mktemp("hadoop")) as servers:
        yield servers


@pytest.fixture(scope="session")
def hdfs(hadoop):
    return hadoop.start_hdfs()


@pytest.fixture(scope="session")
def site(s3, tmp_path_factory):
    """The variables of a site whose Spark has S3, the lakes' connectors and a Hive metastore."""
    folder = tmp_path_factory.mktemp("site")
    properties = {f"spark.hadoop.{key}": value for key, value in s3.properties.items()} | {
        "spark.driver.extraClassPath": ":".join(map(str, jars("s3", "delta", "iceberg"))),
        "spark.driver.extraJavaOptions": f"-Dderby.system.home={folder}",
        "spark.sql.warehouse.dir": folder / "warehouse",
        "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
        "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "spark.databricks.delta.snapshotPartitions": 1,
        "spark.sql.shuffle.partitions": 2,
        "spark.hadoop.dfs.client.block.write.locateFollowingBlock.initial.delay.ms": 10,
    }
    (folder / "spark-defaults.conf").write_text(
        "".join(f"{key} {value}\n" for key, value in properties.items())
    )
    (folder / "hive-site.xml").write_text(_HIVE_SITE)
    return {"SPARK_CONF_DIR": str(folder), "AWS_EC2_METADATA_DISABLED": "true"}


@pytest.fixture(scope="session")
def spark(site):
    """One JVM for all that need not start their own."""
    with ExitStack() as cleanup:
        with mock.patch.dict(os.environ, site):
            session = cleanup.enter_context(spark_session("densum cluster tests"))
        yield session


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.start()
        yield cluster


@pytest.fixture(scope="session")
def result_of(tmp_path_factory):
    def result(folder):
        """A finished run's counts and rows, without the times."""
        if isinstance(folder, HadoopPath):
            folder = write(tmp_path_factory.mktemp("copy"), stored(folder))
        rows = {name: pq.read_table(folder / name).to_pylist() for name in TABLES}
        tables = {name: sorted(repr(row | {"seconds": 0}) for row in rows[name]) for name in TABLES}
        return {"counts": Run(str(folder)).manifest["counts"], **tables}

    return result


@pytest.fixture(scope="session")
def local_result(spark, result_of, tmp_path_factory):
    """What local mode makes of the sample."""
    folder = tmp_path_factory.mktemp("local") / "run"
    assert main(["summarize", str(SAMPLE), "--output", str(folder)]) == 0
    return result_of(folder)


@pytest.fixture(scope="session")
def old_run(spark, tmp_path_factory):
    """A run of other settings, in one partition, with a user's file in it."""
    folder = tmp_path_factory.mktemp("old") / "run"
    assert (
        main(["summarize", str(SAMPLE), "--output", str(folder), "--words", "30", "--partitions", "1"]) == 0
    )
    (folder / "notes.txt").write_text("mine")
    return folder
