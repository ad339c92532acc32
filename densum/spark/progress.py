"""Named jobs, with a progress bar on a terminal and plain lines in a log."""

import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from threading import Thread

from py4j.protocol import Py4JError
from pyspark import SparkContext
from pyspark.sql import SparkSession

from densum.output.terminal import say

_LOG_SECONDS = 30
_CANCEL_SECONDS = 20
_BAR_WIDTH = 24


def step[T](
    spark: SparkSession,
    name: str,
    work: Callable[[], T],
    note: Callable[[], str] = str,
    *,
    announce: bool = True,
) -> T:
    """Do some Spark work under a name, showing its progress and a note. An interruption cancels it."""
    context, result = spark.sparkContext, Future[T]()

    def run() -> None:
        try:
            context.setJobGroup(name, f"densum: {name}", interruptOnCancel=True)
            result.set_result(work())
        except BaseException as error:
            result.set_exception(error)

    if announce and not _on_terminal():
        say(f"{name.capitalize()}...")
    # The work waits on the JVM in a thread, which leaves this one free for signals.
    Thread(target=run, daemon=True).start()
    try:
        _watch(context, name, result, note)
    except BaseException:
        with suppress(Py4JError, OSError):
            _cancel(context, name, result)
        raise
    return result.result()


def _on_terminal() -> bool:
    return sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


def _cancel[T](context: SparkContext, group: str, result: Future[T]) -> None:
    """Wait for the work to end, or its tasks would write into a folder that is being cleared."""
    for _ in range(_CANCEL_SECONDS):  # More than once, since its next job may not have started yet.
        context.cancelJobGroup(group)
        if wait([result], timeout=1).done:
            return


def _watch[T](context: SparkContext, name: str, result: Future[T], note: Callable[[], str]) -> None:
    started, title = time.monotonic(), name.capitalize()
    on_terminal = _on_terminal()
    try:
        while wait([result], timeout=0.5 if on_terminal else _LOG_SECONDS).not_done:
            done, tasks = _tasks(context, name)
            seconds = f"{time.monotonic() - started:.0f} s"
            status = ", ".join(filter(None, [f"{done:,}/{tasks:,} tasks" if tasks else "", note(), seconds]))
            if on_terminal:
                bar = ("#" * (_BAR_WIDTH * done // max(tasks, 1))).ljust(_BAR_WIDTH, ".")
                _redraw(f"{title} [{bar}] {status}")
            else:
                say(f"{title}: {status}")
    finally:
        if on_terminal:
            _redraw("")


def _redraw(line: str) -> None:
    width = os.get_terminal_size(sys.stderr.fileno()).columns or 80  # A line that wraps cannot be erased.
    print(f"\r\x1b[K{line[: width - 1]}", end="", file=sys.stderr, flush=True)


def _tasks(context: SparkContext, group: str) -> tuple[int, int]:
    """The finished tasks of the group's newest stage, and all its tasks."""
    tracker = context.statusTracker()
    jobs = tracker.getJobIdsForGroup(group)
    job = tracker.getJobInfo(max(jobs)) if jobs else None
    stage = tracker.getStageInfo(max(job.stageIds)) if job and len(job.stageIds) else None
    return (stage.numCompletedTasks, stage.numTasks) if stage else (0, 0)
