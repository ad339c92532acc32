"""Watching the processes that a test started, through Linux's /proc."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

PATIENCE = 1800  # Seconds. Only a hang should reach it.


def wait_until(happened, process=None):
    """What `happened` returns, once that is true. Fails if the process ends first."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(FileNotFoundError):  # A folder went while it was being listed.
            if result := happened():
                return result
        assert process is None or process.poll() is None, f"{process.args} ended too soon"
        time.sleep(0.05)
    raise TimeoutError


@contextmanager
def started(command, log, **options):
    """A process in a group of its own, which is killed afterwards."""
    with log.open("w") as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        process = subprocess.Popen(list(map(str, command)), start_new_session=True, **streams, **options)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def children(pid, name):
    """The children of a process whose program's name starts with `name`."""
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            found += map(int, listing.read_text().split())
    return [child for child in found if status(child).get("Name", "").startswith(name)]


def status(pid):
    """Empty once the process has gone."""
    with suppress(OSError):
        lines = Path(f"/proc/{pid}/status").read_text().splitlines()
        return {key: value.strip() for key, _, value in (line.partition(":") for line in lines)}
    return {}
