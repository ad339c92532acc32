"""Usage: doomed_driver.py GLOB ARGUMENT...

The job, but SIGKILL ends its Python and its JVM as soon as something matches GLOB, on any file system.
"""

import os
import signal
import sys
import time
from contextlib import suppress
from threading import Thread

from densum.cli import main
from densum.spark.failures import StorageError
from densum.spark.filesystem import HadoopPath
from densum.spark.session import spark_session


def die_if_due():
    with suppress(StorageError):  # A folder went while it was being listed.
        if moment.matches():
            os.killpg(0, signal.SIGKILL)


def watch_the_executors():
    while True:
        die_if_due()
        time.sleep(0.02)


def watched(change):
    """The driver's own changes follow each other too quickly to be caught by polling."""
    return lambda *arguments: die_if_due() or change(*arguments)


if __name__ == "__main__":
    with spark_session("doomed") as spark:
        moment = HadoopPath.named(spark, sys.argv[1])
        for name in ("write", "mkdir", "move", "delete"):
            setattr(HadoopPath, name, watched(getattr(HadoopPath, name)))
        if moment.local:
            Thread(target=watch_the_executors, daemon=True).start()
        sys.exit(main(["summarize", *sys.argv[2:]]))
