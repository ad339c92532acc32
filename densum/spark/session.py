"""Starting and stopping Spark, without overriding anything that the user or spark-submit chose."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from py4j.protocol import Py4JError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from densum.errors import DensumError

_LOCAL_ENVIRONMENT = {
    "SPARK_LOCAL_IP": "127.0.0.1",
    "SPARK_DRIVER_MEMORY": "2g",
    # The JVM only moves bytes here, and its optimizing compiler would take a core from Python.
    "SPARK_SUBMIT_OPTS": "-XX:TieredStopAtLevel=1 -XX:+UseParallelGC",
}
_PROPERTIES = {
    "spark.ui.showConsoleProgress": "false",
    # A batch of whole documents must fit beside the shuffle in a small heap.
    "spark.sql.parquet.columnarReaderBatchSize": "512",
    "spark.sql.orc.columnarReaderBatchSize": "512",
}


@contextmanager
def spark_session(name: str) -> Iterator[SparkSession]:
    """A session for one command. Spark's errors leave it as one line, and the JVM ends with it."""
    with ExitStack() as cleanup:
        cleanup.enter_context(_plain_errors())
        if running := SparkSession.getActiveSession():
            yield running
            return
        if "SPARK_REMOTE" in os.environ:
            raise DensumError("densum needs RDDs, which Spark Connect lacks; unset SPARK_REMOTE")
        submitted = "PYSPARK_GATEWAY_PORT" in os.environ
        if not submitted:
            cleanup.enter_context(_own_jvm())
        SparkContext._ensure_initialized()  # Only then does SparkConf see what was submitted.
        conf = SparkConf()
        own = {} if submitted else {"spark.ui.enabled": "false"}
        for key, value in {"spark.app.name": name, **_PROPERTIES, **own}.items():
            conf.setIfMissing(key, value)
        if conf.get("spark.app.name") == "pyspark-shell":
            conf.setAppName(name)
        _quieten_default_logging()
        spark = SparkSession.builder.config(conf=conf).getOrCreate()
        cleanup.callback(spark.stop)
        # pyspark's own handler calls the JVM, from a thread that may be in the middle of a call.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        yield spark


@contextmanager
def _own_jvm() -> Iterator[None]:
    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=f"{home}/bin" if home else None):
        where = f"JAVA_HOME ({home})" if home else "the PATH"
        raise DensumError(f"Spark needs Java 17 or 21, and there is no java in {where}; install a JDK")
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    os.environ.setdefault("PYSPARK_DRIVER_PYTHON", sys.executable)  # Spark's scripts find its home with it.
    if not _master_is_set():
        os.environ.update(_LOCAL_ENVIRONMENT | dict(os.environ))
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        try:
            with _output_to(log):
                SparkContext._ensure_initialized()
        except PySparkException:
            log.seek(0)
            said = " ".join(log.read().split())[:400]
            raise DensumError(f"Java did not start Spark, which needs Java 17 or 21: {said}") from None
    try:
        yield
    finally:
        _end_jvm()


def _master_is_set() -> bool:
    home = os.environ.get("SPARK_HOME", "")
    defaults = Path(os.environ.get("SPARK_CONF_DIR", f"{home}/conf"), "spark-defaults.conf")
    said = os.environ.get("PYSPARK_SUBMIT_ARGS", "") + "\n"
    said += defaults.read_text(errors="replace") if defaults.is_file() else ""
    return "MASTER" in os.environ or bool(re.search(r"(?m)^[^#\n]*(--|spark\.)master[\s=]+(?!local)", said))


@contextmanager
def _output_to(log: IO[str]) -> Iterator[None]:
    """A child started inside this inherits `log` as its standard output and error."""
    saved = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
    try:
        for descriptor in saved:
            os.dup2(log.fileno(), descriptor)
        yield
    finally:
        for descriptor, original in saved.items():
            os.dup2(original, descriptor)
            os.close(original)


def _end_jvm() -> None:
    gateway = SparkContext._gateway
    assert gateway is not None
    gateway.shutdown()
    gateway.proc.stdin.close()  # The JVM exits when this pipe closes.
    try:
        gateway.proc.wait(timeout=20)
    except subprocess.TimeoutExpired:
        gateway.proc.kill()
    SparkContext._gateway = SparkContext._jvm = None


def _quieten_default_logging() -> None:
    """Spark logs every step unless it has a log4j2 file. If it has one, that file rules."""
    jvm = SparkContext._jvm
    assert jvm is not None
    chosen = [jvm.System.getProperty(f"{prefix}.configurationFile") for prefix in ("log4j", "log4j2")]
    if not any(chosen) and jvm.ClassLoader.getSystemResource("log4j2.properties") is None:
        log4j = jvm.org.apache.logging.log4j
        log4j.core.config.Configurator.setRootLevel(log4j.Level.ERROR)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (Py4JError, PySparkException) as error:
        raise DensumError(f"Spark failed: {root_cause(error)}") from error


def root_cause(error: Exception) -> str:
    """The line of a Java or Python trace that says what went wrong."""
    trace = type(error).__name__
    with suppress(Py4JError, OSError):  # The text comes from the JVM, which may have gone.
        trace = str(error).strip()
    causes = re.findall(r"(?m)^(?:Caused by: |: )?(?:[\w$]+\.)*(\w*(?:Error|Exception): .*)", trace)
    return str(causes[-1] if causes else trace.partition("\n")[0])[:500]
