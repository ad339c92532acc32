import sys
from pathlib import Path

import pytest

from densum.spark.filesystem import HadoopPath
from tests.cluster.processes import PATIENCE, started
from tests.cluster.standalone import ARCHIVE, JOB, QUICK_JVM, ROOT, SAMPLE, SPARK_HOME, bare_environment

pytestmark = pytest.mark.cluster


def test_the_job_runs_on_yarn_in_cluster_mode(spark, hadoop, hdfs, local_result, result_of, tmp_path):
    """The line of docs/operating.md, for nodes that have a bare Python and nothing else."""
    (data := HadoopPath.of(spark, f"{hdfs}/data")).mkdir()
    (data / "documents" / SAMPLE.name).write(SAMPLE.read_bytes())
    (tmp_path / "night.toml").write_text("words = 100")
    nodes = {"DENSUM_PYTHON": Path(sys.executable).resolve(), "SPARK_LOCAL_IP": "127.0.0.1"}
    properties = {
        "spark.pyspark.python": "./environment/bin/python",
        "spark.yarn.jars": f"local:{SPARK_HOME}/jars/*",
        "spark.yarn.maxAppAttempts": 1,
        "spark.executor.instances": 1,
        "spark.ui.enabled": "false",
        **{f"spark.{side}.extraJavaOptions": QUICK_JVM for side in ("driver", "executor")},
        **{
            f"spark.{side}.{key}": nodes[key]
            for key in nodes
            for side in ("executorEnv", "yarn.appMasterEnv")
        },
    }
    command = [SPARK_HOME / "bin/spark-submit", "--master", "yarn", "--deploy-mode", "cluster"]
    command += ["--archives", f"{ARCHIVE}#environment", "--files", tmp_path / "night.toml"]
    command += [word for key, value in properties.items() for word in ("--conf", f"{key}={value}")]
    command += [JOB, "/data/documents", "--output", "hdfs:///data/runs/first", "--config", "night.toml"]
    environment = {"HADOOP_CONF_DIR": str(hadoop.start_yarn()), "SPARK_HOME": str(SPARK_HOME), **nodes}
    with started(command, tmp_path / "log", env=bare_environment() | environment, cwd=ROOT) as client:
        status = client.wait(PATIENCE)
    logs = [tmp_path / "log", *hadoop.folder.rglob("stdout"), *hadoop.folder.rglob("stderr")]
    assert status == 0, "\n".join(log.read_text()[-3000:] for log in logs)
    assert result_of(data / "runs/first") == local_result
