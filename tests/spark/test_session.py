import os
import signal
import subprocess
import sys

import pytest

from densum.spark.failures import root_cause
from tests.cluster.processes import PATIENCE, children, started, status, wait_until
from tests.cluster.standalone import SAMPLE, bare_environment

SUMMARIZE = [sys.executable, "-m", "densum", "summarize", SAMPLE, "--output", "run"]


def complaint(folder, environment):
    failed = subprocess.run(SUMMARIZE, cwd=folder, env=environment, capture_output=True, text=True)
    assert (failed.returncode, failed.stdout) == (1, "")
    assert not (folder / "run").exists()
    [line] = failed.stderr.splitlines()
    return line


def test_missing_java_is_one_line(tmp_path):
    assert "no java in the PATH" in complaint(tmp_path, {"PATH": str(tmp_path)})


def test_a_wrong_java_home_is_named(tmp_path):
    assert f"JAVA_HOME ({tmp_path})" in complaint(tmp_path, bare_environment() | {"JAVA_HOME": str(tmp_path)})


def test_a_java_that_cannot_start_spark_is_quoted(tmp_path):
    (tmp_path / "java").write_text("#!/bin/sh\necho UnsupportedClassVersionError >&2\nexit 1\n")
    (tmp_path / "java").chmod(0o755)
    assert "Java 25): UnsupportedClassVersionError" in complaint(tmp_path, bare_environment(tmp_path))


def test_spark_connect_is_refused(tmp_path):
    assert "unset SPARK_REMOTE" in complaint(tmp_path, bare_environment() | {"SPARK_REMOTE": "local"})


def test_the_root_cause_is_the_last_in_a_trace():
    trace = (
        "An error occurred.\n: org.apache.spark.SparkException: Job aborted\n\tat a.B.c\n"
        "Caused by: java.io.IOException: No space left on device\n\tat d.E.f"
    )
    assert root_cause(Exception(trace)) == "IOException: No space left on device"


@pytest.mark.cluster
@pytest.mark.parametrize(
    ("send", "number", "moment"),
    [
        (os.kill, signal.SIGTERM, "starting"),
        (os.kill, signal.SIGTERM, "writing"),
        (os.killpg, signal.SIGINT, "writing"),  # Ctrl-C
        (os.killpg, signal.SIGTERM, "writing"),  # timeout, systemd
    ],
)
def test_a_signal_stops_the_job_and_its_jvm(tmp_path, send, number, moment):
    log, command = tmp_path / "log", [*SUMMARIZE, "--partitions", 500]
    # A shell has its background jobs ignore Ctrl-C, and these tests may be one.
    heed_ctrl_c = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with started(command, log, cwd=tmp_path, env=bare_environment(), **heed_ctrl_c) as job:
        [jvm] = wait_until(lambda: children(job.pid, "java"), job)
        if moment == "writing":
            wait_until(lambda: any(tmp_path.glob(".run.densum-*/scratch/_temporary/0/task_*")), job)
        send(job.pid, number)
        assert job.wait(PATIENCE) == 128 + number, log.read_text()
        assert not status(jvm)
    assert log.read_text().endswith("densum: stopped\n")
    assert "Traceback" not in log.read_text()
    assert not (tmp_path / "run").exists()
    if (send, number) != (os.killpg, signal.SIGTERM):  # That ends the JVM at once, so the next run clears up.
        assert list(tmp_path.iterdir()) == [log]


@pytest.mark.cluster
def test_a_jvm_that_dies_is_reported_with_no_trace(tmp_path):
    log = tmp_path / "log"
    with started([*SUMMARIZE, "--partitions", 500], log, cwd=tmp_path, env=bare_environment()) as job:
        [jvm] = wait_until(lambda: children(job.pid, "java"), job)
        wait_until(lambda: len(list(tmp_path.glob(".run.densum-*/scratch/_temporary/0/task_*"))) > 3, job)
        os.kill(jvm, signal.SIGKILL)
        assert job.wait(PATIENCE) == 1
    assert log.read_text().splitlines()[-1].startswith("densum: Spark's JVM has ended")
    assert "Traceback" not in log.read_text()
    assert not (tmp_path / "run").exists()
