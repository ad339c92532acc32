"""Starting and stopping Spark, without overriding anything that the user or spark-submit chose."""

import logging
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
from typing import IO, Any

from py4j.protocol import Py4JError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from densum.errors import DensumError
from densum.spark.failures import root_cause

_LOCAL_ENVIRONMENT = {
    "SPARK_LOCAL_IP": "127.0.0.1",
    "SPARK_DRIVER_MEMORY": "2g",
    # The JVM only moves bytes here, and its optimizing compiler would take a core from Python.
    "SPARK_SUBMIT_OPTS": "-XX:TieredStopAtLevel=1 -XX:+UseParallelGC",
}
_PROPERTIES = {
    "spark.ui.showConsoleProgress": "false",
    # The plans are trivial and the rows few, so compiling them costs more than it saves.
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.artifact.isolation.enabled": "false",  # It is for servers, and slows every class lookup.
    # The work outweighs the reading. And in local mode, a task that waits for a node of HDFS waits forever.
    "spark.locality.wait": "0",
    # A batch of whole documents must fit beside the shuffle in a small heap.
    "spark.sql.parquet.columnarReaderBatchSize": "512",
    "spark.sql.orc.columnarReaderBatchSize": "512",
}


@contextmanager
def spark_session(name: str, master: str | None = None) -> Iterator[SparkSession]:
    """A session for one command. Spark's errors leave it as one line, and the JVM ends with it."""
    with ExitStack() as cleanup:
        cleanup.enter_context(_plain_errors())
        if running := SparkSession.getActiveSession():
            yield running
            return
        if "SPARK_REMOTE" in os.environ:
            raise DensumError("densum needs RDDs, which Spark Connect lacks; unset SPARK_REMOTE")
        logging.getLogger().addHandler(logging.NullHandler())  # Or py4j prints a trace when interrupted.
        for kind in ("SQL", "DataFrame"):  # Spark prints each error of a query as a page of JSON.
            logging.getLogger(f"{kind}QueryContextLogger").disabled = True
        submitted = "PYSPARK_GATEWAY_PORT" in os.environ
        if not submitted:
            with _signals_deferred():
                cleanup.enter_context(_own_jvm())
        SparkContext._ensure_initialized()  # Only then does SparkConf see what was submitted.
        conf = SparkConf()
        own = {} if submitted else {"spark.ui.enabled": "false"}
        if _resource("hive-site.xml"):  # As in Spark's own shells.
            own["spark.sql.catalogImplementation"] = "hive"
        for key, value in {"spark.app.name": name, **_PROPERTIES, **own}.items():
            conf.setIfMissing(key, value)
        if master:
            conf.setMaster(master)
        if conf.get("spark.app.name") == "pyspark-shell":
            conf.setAppName(name)
        _quieten_default_logging()
        # This also drops pyspark's handler for Ctrl-C, which calls the JVM in the middle of another call.
        with _signals_deferred():
            spark = SparkSession.builder.config(conf=conf).getOrCreate()
            cleanup.callback(_stop, spark)
            _quieten_lost_jvm(spark)
        with _plain_errors():  # Again, since an error's text can be had only while the JVM lives.
            yield spark


def _stop(spark: SparkSession) -> None:
    with suppress(Py4JError, OSError):  # A signal to the process group has ended the JVM already.
        spark.stop()


@contextmanager
def _signals_deferred() -> Iterator[None]:
    """Spark cannot be stopped while it is half started, so a signal waits for the end of this block."""
    caught: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, _: caught.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if caught:
            signal.raise_signal(caught[0])


@contextmanager
def _own_jvm() -> Iterator[None]:
    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=f"{home}/bin" if home else None):
        where = f"JAVA_HOME ({home})" if home else "the PATH"
        raise DensumError(f"Spark needs Java, and there is no java in {where}; install Java 25")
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
            raise DensumError(f"Java did not start Spark (densum is tested on Java 25): {said}") from None
    try:
        yield
    finally:
        _end_jvm()


def _master_is_set() -> bool:
    home = os.environ.get("SPARK_HOME", "")
    defaults = Path(os.environ.get("SPARK_CONF_DIR", f"{home}/conf"), "spark-defaults.conf")
    said = os.environ.get("PYSPARK_SUBMIT_ARGS", "") + "\n"
    said += defaults.read_text(errors="replace") if defaults.is_file() else ""
    return "MASTER" in os.environ or bool(re.search(r"(?m)^[^#\n]*(--|spark\.)master[\s=]+(?!local)\w", said))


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
        gateway.proc.wait()
    SparkContext._gateway = SparkContext._jvm = None


def _resource(name: str) -> bool:
    """Whether a file is on the class path, as those in Spark's and Hadoop's conf folders are."""
    jvm: Any = SparkContext._jvm
    return jvm.Thread.currentThread().getContextClassLoader().getResource(name) is not None


def _quieten_default_logging() -> None:
    """Spark logs every step unless it has a log4j2 file. If it has one, that file rules."""
    jvm = SparkContext._jvm
    assert jvm is not None
    chosen = [jvm.System.getProperty(f"{prefix}.configurationFile") for prefix in ("log4j", "log4j2")]
    if not any(chosen) and not _resource("log4j2.properties"):
        log4j = jvm.org.apache.logging.log4j
        log4j.core.config.Configurator.setRootLevel(log4j.Level.ERROR)


def _quieten_lost_jvm(spark: SparkSession) -> None:
    """If the JVM ends first, the thread that takes its counts prints a trace. The main thread says why."""
    server = spark.sparkContext._accumulatorServer
    report = server.handle_error

    def handle_error(request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), EOFError | ConnectionError):
            report(request, client_address)

    server.handle_error = handle_error  # type: ignore[method-assign]


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (Py4JError, PySparkException) as error:
        raise DensumError(f"Spark failed: {root_cause(error)}") from error
    except ConnectionRefusedError as error:  # Python connects to nothing but the JVM.
        raise DensumError("Spark's JVM has ended; it may have been killed for lack of memory") from error
