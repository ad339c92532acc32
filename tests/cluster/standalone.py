"""A Spark standalone cluster on loopback, from the installed pyspark."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pyspark

from tests.cluster.processes import PATIENCE, started, wait_until

ROOT = Path(__file__).parents[2]
SPARK_HOME = Path(pyspark.__file__).parent
JOB = ROOT / "jobs/summarize.py"
ARCHIVE = ROOT / "dist/densum-environment.tar.gz"
SAMPLE = ROOT / "densum/sample/documents.jsonl"
QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData"
_QUIET = "-Dlog4j2.configurationFile=conf/log4j2.properties"


def bare_environment(*folders):
    """No variable but a PATH with these folders, Java and the system's tools."""
    java = Path(os.environ["JAVA_HOME"], "bin/java") if "JAVA_HOME" in os.environ else shutil.which("java")
    return {"PATH": os.pathsep.join(map(str, [*folders, Path(java).parent, os.defpath]))}


class Cluster(ExitStack):
    """A master and two workers of one core. Their Python is the bare one that this environment came from."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.python = folder / "bin" / "python{}.{}".format(*sys.version_info)
        self.python.parent.mkdir()
        self.python.symlink_to(Path(sys.executable).resolve())
        self.environment = bare_environment(self.python.parent) | {
            "SPARK_HOME": str(SPARK_HOME),
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_LOCAL_DIRS": str(folder),
            "SPARK_DAEMON_JAVA_OPTS": f"{QUICK_JVM} -Dspark.master.rest.enabled=false",
        }

    def start(self):
        master, log = self._daemon("master", "master.Master")
        wait_until(lambda: "ALIVE" in log.read_text(), master)
        self.url = re.search(r"spark://127\.0\.0\.1:\d+", log.read_text())[0]
        size = ("--cores", 1, "--memory", "1g")
        self.workers = [
            self._daemon(name, "worker.Worker", *size, "--work-dir", self.folder / name, self.url)[0]
            for name in ("worker-1", "worker-2")
        ]
        wait_until(lambda: log.read_text().count("Registering worker") >= 2, master)

    @contextmanager
    def submitted(self, *arguments, log, script=JOB, conf=None):
        """A running spark-submit. Unless `conf` says otherwise, executors use the driver's Python."""
        properties = {
            "spark.master": self.url,
            "spark.driver.host": "127.0.0.1",
            "spark.driver.memory": "512m",
            "spark.driver.extraJavaOptions": f"{QUICK_JVM} {_QUIET}",
            "spark.executor.cores": 1,
            "spark.executor.memory": "1g",
            "spark.executor.extraJavaOptions": QUICK_JVM,
            "spark.pyspark.driver.python": sys.executable,
            "spark.pyspark.python": sys.executable,
            "spark.ui.enabled": "false",
        } | (conf or {})
        options = [
            word for key, value in properties.items() if value for word in ("--conf", f"{key}={value}")
        ]
        command = [SPARK_HOME / "bin/spark-submit", "--properties-file", "conf/spark-defaults.conf", *options]
        with started([*command, script, *arguments], log, env=self.environment, cwd=ROOT) as process:
            yield process

    def submit(self, *arguments, **options):
        """The exit status and the output of a spark-submit."""
        log = self.folder / "submit.log"
        with self.submitted(*arguments, log=log, **options) as process:
            return subprocess.CompletedProcess(arguments, process.wait(PATIENCE), log.read_text())

    def _daemon(self, name, java_class, *arguments):
        command = [SPARK_HOME / "bin/spark-class", f"org.apache.spark.deploy.{java_class}"]
        address = ["--host", "127.0.0.1", "--port", 0, "--webui-port", 0]
        log = self.folder / f"{name}.log"
        return self.enter_context(started([*command, *address, *arguments], log, env=self.environment)), log
