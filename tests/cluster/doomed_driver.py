"""Usage: doomed_driver.py FOLDER GLOB ARGUMENT...

The job, but SIGKILL ends its Python and its JVM as soon as something in FOLDER matches GLOB.
"""

import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Thread

from densum.cli import main
from densum.spark.filesystem import HadoopPath


def die_if_due():
    with suppress(FileNotFoundError):
        if any(Path(sys.argv[1]).glob(sys.argv[2])):
            os.killpg(0, signal.SIGKILL)


def watch_the_executors():
    while True:
        die_if_due()
        time.sleep(0.02)


def watched(change):
    """The driver's own changes follow each other too quickly to be caught by polling."""
    return lambda *arguments: die_if_due() or change(*arguments)


if __name__ == "__main__":
    for name in ("write", "mkdir", "move", "delete"):
        setattr(HadoopPath, name, watched(getattr(HadoopPath, name)))
    Thread(target=watch_the_executors, daemon=True).start()
    sys.exit(main(["summarize", *sys.argv[3:]]))
