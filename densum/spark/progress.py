"""Named jobs, with a progress bar on a terminal and plain lines in a log."""

import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from threading import Thread
from typing import TypeVar

from py4j.protocol import Py4JError
from pyspark import SparkContext
from pyspark.sql import SparkSession

from densum.terminal import say

T = TypeVar("T")

_LOG_SECONDS = 30
_BAR_WIDTH = 24


def step(spark: SparkSession, name: str, work: Callable[[], T], note: Callable[[], str] = str) -> T:
    """Do some Spark work under a name, showing its progress and a note. An interruption cancels it."""
    context, result = spark.sparkContext, Future[T]()

    def run() -> None:
        try:
            context.setJobGroup(name, f"densum: {name}", interruptOnCancel=True)
            result.set_result(work())
        except BaseException as error:
            result.set_exception(error)

    # The work waits on the JVM in a thread, which leaves this one free for signals.
    Thread(target=run, daemon=True).start()
    try:
        _watch(context, name, result, note)
    except BaseException:
        with suppress(Py4JError, OSError):
            context.cancelJobGroup(name)
            wait([result], timeout=10)  # Or its tasks would write into a folder that is being cleared.
        raise
    return result.result()


def _watch(context: SparkContext, name: str, result: Future[T], note: Callable[[], str]) -> None:
    started, on_terminal = time.monotonic(), sys.stderr.isatty()
    if not on_terminal:
        say(f"{name.capitalize()}...")
    try:
        while wait([result], timeout=0.5 if on_terminal else _LOG_SECONDS).not_done:
            done, tasks = _tasks(context, name)
            parts = (f"{done:,}/{tasks:,} tasks" if tasks else "", note(), f"{time.monotonic() - started:.0f} s")
            status = ", ".join(filter(None, parts))
            if on_terminal:
                bar = ("#" * (_BAR_WIDTH * done // max(tasks, 1))).ljust(_BAR_WIDTH, ".")
                print(f"\r\x1b[K{name.capitalize()} [{bar}] {status}", end="", file=sys.stderr, flush=True)
            else:
                say(f"{name.capitalize()}: {status}")
    finally:
        if on_terminal:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def _tasks(context: SparkContext, group: str) -> tuple[int, int]:
    """The finished tasks of the group's newest stage, and all its tasks."""
    tracker = context.statusTracker()
    jobs = tracker.getJobIdsForGroup(group)
    job = tracker.getJobInfo(max(jobs)) if jobs else None
    stage = tracker.getStageInfo(max(job.stageIds)) if job and len(job.stageIds) else None
    return (stage.numCompletedTasks, stage.numTasks) if stage else (0, 0)
