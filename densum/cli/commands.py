"""A function for each command, under the command's name."""

import argparse
import os
import posixpath
import shutil
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from importlib.util import find_spec
from typing import Any

lazy from pyarrow.fs import FileType
lazy from pyspark.sql import SparkSession

from densum.cli import display
from densum.cli.options import ALL
from densum.errors import DensumError, UsageError
from densum.formats import locations
from densum.output.terminal import say
from densum.settings import Settings
lazy from densum.evaluation.means import as_json, as_table, notes
lazy from densum.plan import Plan
lazy from densum.report.digest_pages import write_digest
lazy from densum.spark import job, streams
lazy from densum.spark.evaluate import run as evaluate_run
lazy from densum.spark.train import run as train_run


def dispatch(options: argparse.Namespace) -> None:
    """Run the command. A file that is not on the local disk starts Spark, to be read as the job would."""
    with ExitStack() as cleanup:

        @cache
        def session() -> SparkSession:
            # A command that only reads a run should not wait in a cluster's queue.
            master = None if options.command in ("summarize", "evaluate", "train") else "local[1]"
            return cleanup.enter_context(_spark(f"densum {options.command}", master))

        def locate(name: str) -> Any:
            if not find_spec("pyspark") or not (shutil.which("java") or "JAVA_HOME" in os.environ):
                return None
            spark = session()  # First, so that the JVM starts before the slow imports.
            return streams.locate(spark, name)

        cleanup.enter_context(locations.located_by(locate))
        globals()[options.command](options)


def summarize(options: argparse.Namespace) -> None:
    plan = _plan(options)
    with _spark("densum summarize") as spark:
        job.run(spark, options.inputs, options.output, plan)


def show(options: argparse.Namespace) -> None:
    display.show(options.folder, options.set)


def preview(options: argparse.Namespace) -> None:
    display.preview(options.files, _plan(options))


def evaluate(options: argparse.Namespace) -> None:
    settings = Settings.of(set_column=options.set_column, encoding=options.encoding)
    with _spark("densum evaluate") as spark:
        means = evaluate_run(spark, options.folder, options.references, settings)
    for note in notes(means):
        say(note)
    print(as_json(means) if options.json else as_table(means))


def report(options: argparse.Namespace) -> None:
    try:
        from densum.report.page import write_report
    except ModuleNotFoundError as error:
        raise DensumError(
            f"{error}; the report needs the extra densum[report] (jinja2 and matplotlib)"
        ) from None
    say(f"Wrote {write_report(options.folder, options.set)}.")


def digest(options: argparse.Namespace) -> None:
    if path := write_digest(options.folder, options.top, options.format, options.link_column, options.output):
        say(f"Wrote {path}.")


def train(options: argparse.Namespace) -> None:
    plan, output = _plan(options), options.output
    system, path = locations.locate(output)
    file, folder = (info.type for info in system.get_file_info([path, posixpath.dirname(path)]))
    if file == FileType.Directory or (system.type_name == "local" and folder != FileType.Directory):
        raise UsageError(f"--output {output}: name a file in a folder that exists")
    if file == FileType.File and not options.overwrite:
        raise DensumError(f"{output} exists; give --overwrite to replace it")
    with _spark("densum train") as spark:
        print(train_run(spark, options.inputs, options.references, output, plan))


def _plan(options: argparse.Namespace) -> Plan:
    return Plan.of(options.config, **{name: value for name, value in vars(options).items() if name in ALL})


@contextmanager
def _spark(name: str, master: str | None = None) -> Iterator[SparkSession]:
    warnings.filterwarnings("ignore", module="pyspark")  # Its notes on pandas, which densum does not use.
    try:
        from densum.spark.session import spark_session
    except ModuleNotFoundError as error:
        raise DensumError(f"{error}; install pyspark, or run the job with spark-submit") from None
    with spark_session(name, master) as spark:
        yield spark
