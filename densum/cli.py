"""The command line. Each command imports what it needs when it runs, so that the light ones start quickly."""

import argparse
import io
import os
import signal
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from densum.errors import DensumError, UsageError
from densum.plan import Plan
from densum.settings import BUDGETS, Settings, names_in, option, value_type
from densum.terminal import say
from densum.version import __version__

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_ALL = names_in("summary", "input", "job", "ranking", "limits")
_GROUPING = {"queries", "set_column", "per_document", "one_set", "where", "sets_where"}
_PREVIEW = _ALL - names_in("job") - _GROUPING
_TRAIN = (
    names_in("input")
    | names_in("limits")
    | {*BUDGETS, "query", "language", "date_order", "keep_noise", "overwrite"}
)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status: 0 done, 1 failed, 2 wrong usage, 128 + N on signal N."""
    signal.signal(signal.SIGTERM, _interrupt)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Under cron the locale may be ASCII.
    try:
        options = _parser().parse_args(arguments)
        options.run(options)
        sys.stdout.flush()
    except DensumError as error:
        say(f"densum: {error}")
        return error.exit_status
    except KeyboardInterrupt as stop:
        say("densum: stopped")
        return 128 + int(stop.args[0] if stop.args else signal.SIGINT)
    except BrokenPipeError:  # As under `| head`. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        say(f"densum: {error}")
        return 1
    return 0


def _summarize(options: argparse.Namespace) -> None:
    plan = _plan(options)
    with _spark("densum summarize") as spark:
        from densum.spark import job

        job.run(spark, options.inputs, options.output, plan)


def _show(options: argparse.Namespace) -> None:
    from densum.display import show

    show(options.folder, options.set)


def _preview(options: argparse.Namespace) -> None:
    from densum.display import preview

    preview(options.files, _plan(options))


def _evaluate(options: argparse.Namespace) -> None:
    from densum.evaluation.means import as_json, as_table, notes

    settings = Settings.of(set_column=options.set_column, encoding=options.encoding)
    with _spark("densum evaluate") as spark:
        from densum.spark import evaluate

        means = evaluate.run(spark, options.folder, options.references, settings)
    for note in notes(means):
        say(note)
    print(as_json(means) if options.json else as_table(means))


def _report(options: argparse.Namespace) -> None:
    try:
        from densum.report.page import write_report
    except ModuleNotFoundError as error:
        raise DensumError(
            f"{error}; the report needs the extra densum[report] (jinja2 and matplotlib)"
        ) from None
    say(f"Wrote {write_report(options.folder, options.set)}.")


def _train(options: argparse.Namespace) -> None:
    plan, output = _plan(options), Path(options.output)
    if output.is_dir() or not output.parent.is_dir():
        raise UsageError(f"--output {output}: name a file in a folder that exists")
    if output.exists() and not options.overwrite:
        raise DensumError(f"{output} exists; give --overwrite to replace it")
    with _spark("densum train") as spark:
        from densum.spark import train

        print(train.run(spark, options.inputs, options.references, output, plan))


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="densum", description="Extractive summaries of document sets.")
    parser.add_argument("--version", action="version", version=f"densum {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Callable[[argparse.Namespace], None], about: str) -> argparse.ArgumentParser:
        added: argparse.ArgumentParser = commands.add_parser(name, help=about, description=about)
        added.set_defaults(run=run)
        return added

    summarize = command("summarize", _summarize, "run the Spark job; in local mode unless a master is set")
    summarize.add_argument("inputs", nargs="+", metavar="INPUT", help="files, folders, globs or a table")
    summarize.add_argument("--output", required=True, metavar="DIR", help="the run's folder")
    _add_settings(summarize, _ALL)

    show = command("show", _show, "print a run's summaries")
    show.add_argument("folder", metavar="DIR")
    show.add_argument(
        "--set", action="append", default=[], metavar="ID", help="only this set; may be repeated"
    )

    preview = command("preview", _preview, "summarize a few files as one set, without Spark")
    preview.add_argument("files", nargs="+", metavar="FILE")
    _add_settings(preview, _PREVIEW)

    evaluate = command("evaluate", _evaluate, "score a run with ROUGE and compare its methods")
    evaluate.add_argument("folder", metavar="DIR")
    evaluate.add_argument("--references", required=True, metavar="PATH", help="a table of set_id and text")
    evaluate.add_argument("--json", action="store_true", help="print the means as JSON")
    evaluate.add_argument("--set-column", metavar="NAME", help="names a reference's set (default: set_id)")
    evaluate.add_argument("--encoding", metavar="NAME", help="if not UTF-8, UTF-16 or cp1252")

    report = command("report", _report, "write DIR/report.html")
    report.add_argument("folder", metavar="DIR")
    report.add_argument(
        "--set", action="append", default=[], metavar="ID", help="show this set; may be repeated"
    )

    train = command("train", _train, "fit the weights of coverage to your documents and references")
    train.add_argument("inputs", nargs="+", metavar="INPUT", help="files, folders, globs or a table")
    train.add_argument(
        "--references",
        required=True,
        nargs="+",
        action="extend",
        metavar="PATH",
        help="tables of set_id and text",
    )
    train.add_argument("--output", required=True, metavar="FILE", help="where to write the weights")
    _add_settings(train, _TRAIN)
    return parser


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation in a script would break as soon as another option shared it.
        super().__init__(**options, allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")

    def format_help(self) -> str:
        if "--method" in self._option_string_actions:
            from densum.methods.registry import METHODS

            self.epilog = "methods:" + "".join(f"\n  {name:<11}{one.about}" for name, one in METHODS.items())
        return super().format_help()


def _add_settings(parser: argparse.ArgumentParser, names: set[str]) -> None:
    parser.add_argument("--config", metavar="FILE", help="TOML with the options' names; options win over it")
    groups: dict[str, Any] = {}
    for setting in (setting for setting in fields(Settings) if setting.name in names):
        about, kind = setting.metadata, value_type(setting)
        if about["group"] not in groups:
            groups[about["group"]] = parser.add_argument_group(about["group"])
        how: dict[str, Any] = {"action": "store_true", "default": None, "help": about["help"]}
        if kind is not bool:
            metavar = (
                about.get("metavar")
                or "|".join(about.get("choices", ()))
                or {int: "N", float: "X", str: "TEXT"}[kind]
            )
            default = "" if setting.default is None else f" (default: {setting.default})"
            how = {"type": kind, "metavar": metavar, "help": about["help"] + default}
        groups[about["group"]].add_argument(option(setting.name), **how)


def _plan(options: argparse.Namespace) -> Plan:
    from densum.methods.registry import chosen_methods

    settings = Settings.of(
        options.config, **{name: value for name, value in vars(options).items() if name in _ALL}
    )
    chosen_methods(settings)
    return Plan.of(settings)


@contextmanager
def _spark(name: str) -> Iterator["SparkSession"]:
    warnings.filterwarnings("ignore", module="pyspark")  # Its notes on pandas, which densum does not use.
    try:
        from densum.spark.session import spark_session
    except ModuleNotFoundError as error:
        raise DensumError(f"{error}; install pyspark, or run the job with spark-submit") from None
    with spark_session(name) as spark:
        yield spark


def _interrupt(number: int, frame: object) -> NoReturn:
    raise KeyboardInterrupt(number)
