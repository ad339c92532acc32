"""Each command's arguments. Those that are settings follow from `Settings`."""

import argparse
from dataclasses import fields
from typing import Any, NoReturn

from densum.errors import UsageError
from densum.settings import BUDGETS, Settings, names_in, option, value_type
from densum.version import __version__
lazy from densum.methods.registry import METHODS

ALL = names_in("summary", "input", "stories", "job", "ranking", "limits")
_GROUPING = {"queries", "set_column", "per_document", "one_set", "where", "sets_where", "keep_columns"}
_PREVIEW = ALL - names_in("job", "stories") - _GROUPING
_TRAIN = (
    (names_in("input") - {"keep_columns"})
    | names_in("limits")
    | {*BUDGETS, "query", "language", "date_order", "keep_noise", "overwrite"}
)


def parser() -> argparse.ArgumentParser:
    top = _Parser(prog="densum", description="Extractive summaries of document sets.")
    top.add_argument("--version", action="version", version=f"densum {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, about: str) -> argparse.ArgumentParser:
        added: argparse.ArgumentParser = commands.add_parser(name, help=about, description=about)
        return added

    summarize = command("summarize", "run the Spark job; in local mode unless a master is set")
    summarize.add_argument("inputs", nargs="+", metavar="INPUT", help="files, folders, globs or a table")
    summarize.add_argument("--output", required=True, metavar="DIR", help="the run's folder")
    _add_settings(summarize, ALL)

    show = command("show", "print a run's summaries")
    show.add_argument("folder", metavar="DIR")
    show.add_argument(
        "--set", action="append", default=[], metavar="ID", help="only this set; may be repeated"
    )

    preview = command("preview", "summarize a few files as one set, without Spark")
    preview.add_argument("files", nargs="+", metavar="FILE")
    _add_settings(preview, _PREVIEW)

    evaluate = command("evaluate", "score a run with ROUGE and compare its methods")
    evaluate.add_argument("folder", metavar="DIR")
    evaluate.add_argument("--references", required=True, metavar="PATH", help="a table of set_id and text")
    evaluate.add_argument("--json", action="store_true", help="print the means as JSON")
    evaluate.add_argument("--set-column", metavar="A,B", help="names a reference's set (default: as the run)")
    evaluate.add_argument("--encoding", metavar="NAME", help="the files' encoding (default: detected)")

    report = command("report", "write DIR/report.html")
    report.add_argument("folder", metavar="DIR")
    report.add_argument(
        "--set", action="append", default=[], metavar="ID", help="show this set; may be repeated"
    )

    digest = command("digest", "write a page of a run's largest stories, for readers")
    digest.add_argument("folder", metavar="DIR")
    digest.add_argument("--top", type=int, default=20, metavar="N", help="how many to show (default: 20)")
    digest.add_argument("--format", choices=("html", "md"), help="default: by --output's name, or html")
    digest.add_argument("--link-column", metavar="NAME", help="a kept column of addresses (default: url)")
    digest.add_argument("--output", metavar="FILE", help="- prints it (default: DIR/digest.html or .md)")

    train = command("train", "fit the weights of coverage to your documents and references")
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
    return top


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation in a script would break as soon as another option shared it.
        super().__init__(**options, allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")

    def format_help(self, formatter: argparse.HelpFormatter | None = None) -> str:
        if "--method" in self._option_string_actions:
            self.epilog = "methods:" + "".join(f"\n  {name:<11}{one.about}" for name, one in METHODS.items())
        return super().format_help(formatter)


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
