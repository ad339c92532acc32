"""Every setting, once. The options, the TOML keys and the Python keywords all follow from `Settings`."""

import codecs
import difflib
import math
from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields
from pathlib import Path
from typing import Any, Self, get_args

from densum.errors import UsageError

BUDGETS = ("words", "bytes", "sentences", "ratio")
DEFAULT_WORDS = 100
FORMATS = ("parquet", "orc", "jsonl", "json", "csv", "tsv", "table", "text", "markdown", "html", "sgml")
# Of each group only one may be set, so one given on the command line replaces the file's.
RIVALS = (BUDGETS, ("query", "queries"), ("per_document", "one_set", "stories"))
_LISTS = ("method", "set_column", "keep_columns")


def _setting(group: str, default: Any, help: str, **rules: Any) -> Any:
    """A field with its help text and its rules: `choices`, `least`, `above`, `most`, `metavar`."""
    return field(default=default, metadata={"group": group, "help": help, **rules})


# fmt: off
@dataclass(frozen=True, kw_only=True)
class Settings:
    """What to read, how to summarize it and what to write. Invalid values raise `UsageError`."""

    method: str = _setting("summary", "coverage", "one or more methods, or 'all'", metavar="A,B")
    words: int | None = _setting("summary", None, f"budget in words (default: {DEFAULT_WORDS})", least=1)
    bytes: int | None = _setting("summary", None, "budget in UTF-8 bytes", least=4)
    sentences: int | None = _setting("summary", None, "budget in sentences", least=1)
    ratio: float | None = _setting("summary", None, "budget as a share of the sentences", above=0, most=1)
    cut: bool = _setting("summary", False, "fill the budget in rank order and cut the last sentence")
    query: str | None = _setting("summary", None, "what every summary should be about")
    language: str = _setting("summary", "auto", "a language's code or name", metavar="CODE")
    weights: str | None = _setting("summary", None, "weights from 'densum train'", metavar="FILE")
    embeddings: str | None = _setting("summary", None, "match by meaning, with this model", metavar="MODEL")
    boilerplate: str = _setting("summary", "auto", "sentences to keep out", metavar="auto|off|FILE")
    keep_noise: bool = _setting("summary", False, "trust copies, boilerplate, signatures and quotations")
    date_order: str | None = _setting("summary", None, "how to read 01/02/2024", choices=("dmy", "mdy"))

    queries: str | None = _setting("input", None, "a table of set_id and query", metavar="PATH")
    set_column: str = _setting("input", "set_id", "one or more that name its set", metavar="A,B")
    id_column: str = _setting("input", "doc_id", "names a document", metavar="NAME")
    text_column: str = _setting("input", "text", "holds its text", metavar="NAME")
    date_column: str = _setting("input", "date", "holds its date", metavar="NAME")
    title_column: str = _setting("input", "title", "holds its title", metavar="NAME")
    weight_column: str | None = _setting("input", None, "how much it counts, such as votes", metavar="NAME")
    keep_columns: str | None = _setting("input", None, "columns to carry into documents/", metavar="A,B")
    per_document: bool = _setting("input", False, "summarize each document alone")
    one_set: bool = _setting("input", False, "summarize all documents together")
    where: str | None = _setting("input", None, "keep only these rows", metavar="SQL")
    sets_where: str | None = _setting("input", None, "keep each set that has such a row", metavar="SQL")
    format: str | None = _setting("input", None, "overrides the files' extensions", choices=FORMATS)
    encoding: str | None = _setting("input", None, "the files' encoding (default: detected)", metavar="NAME")

    stories: bool = _setting("stories", False, "find the sets: group documents by the event that they report")
    previous: str | None = _setting("stories", None, "continue this run; say only what is new", metavar="RUN")
    remember_days: int = _setting("stories", 14, "how long a set outlasts its last document", least=0)

    partitions: int | None = _setting("job", None, "default: by the input's size and the cores", least=1)
    no_scores: bool = _setting("job", False, "leave the scores table empty")
    overwrite: bool = _setting("job", False, "replace a finished run")
    allow_empty: bool = _setting("job", False, "publish an empty run when there is no input")
    max_failure_rate: float = _setting("job", 0.1, "share of records or sets that may fail", least=0, most=1)

    stemmer: str = _setting("ranking", "snowball", "porter is for English", choices=("snowball", "porter"))
    renormalize: bool = _setting("ranking", False, "scale each column of the walk to sum to 1")
    damping: float = _setting("ranking", 0.85, "the chance that the walk follows a link", least=0, most=0.99)
    link_threshold: float = _setting("ranking", 0.05, "the least similarity of a link", least=0, most=1)
    tolerance: float = _setting("ranking", 1e-6, "the L1 change that ends the walk", above=0)
    max_iterations: int = _setting("ranking", 200, "the most rounds of the walk", least=1)
    dpsc_threshold: float = _setting("ranking", 0.22, "dpsc's neighbours are more alike", least=0, most=1)
    redundancy: float = _setting("ranking", 0.7, "the similarity that makes a repeat", above=0, most=1)

    max_set_bytes: int = _setting("limits", 25_000_000, "the most text in a set", least=1)
    max_set_sentences: int = _setting("limits", 1_000_000, "the most sentences in a set", least=1)
    max_exact_sentences: int = _setting("limits", 5_000, "larger sets get the implicit graph", least=0)
    max_dpsc_sentences: int = _setting("limits", 120_000, "the largest set for dpsc", least=1)
    max_dsr_sentences: int = _setting("limits", 20_000, "the largest set for dsr-g and dsr-q", least=1)
    # fmt: on

    def __post_init__(self) -> None:
        for setting in fields(self):
            _check(setting, getattr(self, setting.name))
        for rivals in RIVALS:
            given = [option(name) for name in rivals if getattr(self, name) not in (None, False)]
            if len(given) > 1:
                raise UsageError(f"give only one of {' and '.join(given)}")
        if self.stories and self.sets_where:
            raise UsageError("--sets-where needs the sets before --stories has found them; give --where")
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError:
            raise UsageError(f"--encoding: unknown encoding {self.encoding!r}") from None

    @classmethod
    def of(cls, stored: Mapping[str, Any] | None = None, /, **given: Any) -> Self:
        """Settings from a config file's values, if any, and from keywords, which win over it."""
        kept, given = _tidy(stored or {}), _tidy(given)
        for rivals in RIVALS:
            if any(name in given for name in rivals):
                kept = {name: value for name, value in kept.items() if name not in rivals}
        return cls(**kept | given)

    @property
    def budget(self) -> tuple[str, float]:
        """The budget's unit and size."""
        given = ((unit, getattr(self, unit)) for unit in BUDGETS if getattr(self, unit))
        return next(given, ("words", DEFAULT_WORDS))

    @property
    def reads_sets(self) -> bool:
        """Whether the input names each document's set."""
        return not (self.per_document or self.one_set or self.stories)

    @property
    def remembers(self) -> bool:
        """Whether the run has a `memory/`."""
        return self.stories or self.previous is not None

    @property
    def has_query(self) -> bool:
        return self.query is not None or self.queries is not None


def option(name: str) -> str:
    """A setting's name as the command line spells it."""
    return "--" + name.replace("_", "-")


def names_in(*groups: str) -> set[str]:
    return {setting.name for setting in fields(Settings) if setting.metadata["group"] in groups}


def refuse_keywords(given: Mapping[str, Any], unused: set[str]) -> None:
    """A keyword that would do nothing is a mistake. A config file, which the job shares, may hold it."""
    if wrong := sorted(unused & {name for name, value in given.items() if value is not None}):
        raise UsageError(f"{', '.join(wrong)}: only for `densum summarize`")


def value_type(setting: Field[Any]) -> Any:
    """`int` for a setting declared as `int` or as `int | None`."""
    return (get_args(setting.type) or (setting.type,))[0]


def _check(setting: Field[Any], value: Any) -> None:
    if value is setting.default:
        return
    kind, rules = value_type(setting), setting.metadata
    wanted = {int: "a whole number", float: "a number", str: "text", bool: "true or false"}[kind]
    if type(value) is not kind and (kind, type(value)) != (float, int):
        problem = f"must be {wanted}"
    elif kind is str and not value.strip():
        problem = "must hold some text"
    elif kind is float and not math.isfinite(value):
        problem = "must be finite"
    elif "choices" in rules and value not in rules["choices"]:
        problem = f"must be one of {', '.join(rules['choices'])}"
    elif "least" in rules and value < rules["least"]:
        problem = f"must be at least {rules['least']}"
    elif "above" in rules and value <= rules["above"]:
        problem = f"must be above {rules['above']}"
    elif "most" in rules and value > rules["most"]:
        problem = f"must be at most {rules['most']}"
    else:
        return
    raise UsageError(f"{option(setting.name)} {problem}, not {value!r}")


def _tidy(values: Mapping[str, Any]) -> dict[str, Any]:
    """Refuse unknown names, and take the other natural spellings of a name or a value."""
    known = [setting.name for setting in fields(Settings)]
    tidy = {}
    for key, value in values.items():
        name = key.replace("-", "_")
        if name not in known:
            close = difflib.get_close_matches(name, known, n=1)
            raise UsageError(f"unknown setting {key!r}" + (f"; did you mean {close[0]!r}?" if close else ""))
        if name in _LISTS and isinstance(value, list | tuple):
            value = ",".join(map(str, value)) if value or name != "keep_columns" else None
        if type(value).__module__ == "numpy" and not value.ndim:
            value = value.item()
        if value is not None:
            tidy[name] = str(value) if isinstance(value, Path) else value
    return tidy
