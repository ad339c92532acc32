import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from densum.cli import main
from tests.cluster.processes import PATIENCE, children, status, wait_until
from tests.cluster.standalone import SAMPLE

pytestmark = pytest.mark.cluster

STAGING = ".run.densum-*"
# Each moment, and what first exists at it.
MOMENTS = {
    "writing": f"{STAGING}/scratch/_temporary",
    "one-task-done": f"{STAGING}/scratch/_temporary/0/task_*",
    "between-renames": f"{STAGING}/old",
}


def test_a_killed_executor_changes_nothing(cluster, local_result, result_of, tmp_path):
    run, log = tmp_path / "run", tmp_path / "log"
    with cluster.submitted(SAMPLE, "--output", run, "--partitions", 16, log=log) as job:
        wait_until(lambda: any(tmp_path.glob(MOMENTS["one-task-done"])), job)
        executors = wait_until(lambda: children(cluster.workers[0].pid, "java"), job)
        os.kill(executors[0], signal.SIGKILL)
        assert job.wait(PATIENCE) == 0, log.read_text()
    assert "Lost executor" in log.read_text()
    assert result_of(run) == local_result


@pytest.mark.parametrize("moment", ["one-task-done", "between-renames"])
def test_a_killed_driver_loses_no_run(cluster, old_run, local_result, result_of, tmp_path, moment):
    run = shutil.copytree(old_run, tmp_path / "run")
    arguments = [str(SAMPLE), "--output", str(run), "--partitions", "4", "--overwrite"]
    doomed = Path(__file__).with_name("doomed_driver.py")
    killed = cluster.submit(tmp_path / MOMENTS[moment], *arguments, script=doomed)
    assert killed.returncode == -signal.SIGKILL, killed.stdout
    old = next(tmp_path.glob(MOMENTS[moment])) if moment == "between-renames" else run
    assert result_of(old) == result_of(old_run)
    assert run.exists() == (old == run)

    wait_until(lambda: not any(children(worker.pid, "java") for worker in cluster.workers))
    assert main(["summarize", *arguments]) == 0  # In this process, which spares starting another JVM.
    assert result_of(run) == local_result
    assert (run / "notes.txt").exists()
    assert list(tmp_path.iterdir()) == [run]


def test_sigterm_to_spark_submit_ends_the_drivers_python_too(cluster, tmp_path):
    run, log = tmp_path / "run", tmp_path / "log"
    with cluster.submitted(SAMPLE, "--output", run, "--partitions", 500, log=log) as job:
        wait_until(lambda: any(tmp_path.glob(MOMENTS["writing"])), job)
        [python] = children(job.pid, "python")
        job.terminate()
        assert job.wait(PATIENCE) == 128 + signal.SIGTERM
        wait_until(lambda: status(python).get("State", "Z").startswith("Z"))
    assert not run.exists()
    assert "Traceback" not in log.read_text()


@pytest.fixture
def small_disk(tmp_path):
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", tmp_path]).returncode:
        pytest.skip("mounting a small disk needs root")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def test_a_full_disk_fails_clearly_and_leaves_the_old_run(cluster, old_run, result_of, small_disk):
    run = shutil.copytree(old_run, small_disk / "run")
    (small_disk / "ballast").write_bytes(bytes(shutil.disk_usage(small_disk).free - 16_384))
    failed = cluster.submit(SAMPLE, "--output", run, "--overwrite")
    assert failed.returncode == 1
    [complaint] = [line for line in failed.stdout.splitlines() if line.startswith("densum: ")]
    assert "No space left on device" in complaint
    assert result_of(run) == result_of(old_run)
    assert sorted(path.name for path in small_disk.iterdir()) == ["ballast", "run"]
