"""What a parser yields, and how the user's columns become a record."""

import json
import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from enum import Enum
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple, Self

from densum.documents import Document, Reason, Reject
from densum.errors import DensumError
from densum.formats.kept import MISSING, as_json
from densum.formats.kept import Number as Number
from densum.formats.names import carried_lists, joined_key, key_names, split_names
from densum.formats.names import matching as matching
from densum.formats.names import plain_name as plain_name
from densum.settings import Settings, option

# Nested values here, such as MongoDB's dates, are kept as JSON and do not cost the record.
OPTIONAL_ROLES = ("id", "date", "title")
ROLES = ("set", "id", "text", "date", "title", "weight")
ONE_SET = "all"
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


class Row(NamedTuple):
    """A table's row or a file's document, under the input's own column names."""

    fields: Mapping[str, Any]
    line: int | None = None


class Fault(NamedTuple):
    """A line or a file that gave no row."""

    reason: Reason
    detail: str
    line: int | None = None
    found: Collection[str] = ()  # The columns of a table that lacks the wanted ones.


class Record(NamedTuple):
    """A document, or with a reason, a reject."""

    set_id: str | None = None
    doc_id: str | None = None
    text: bytes | None = None
    date: str | None = None
    title: str | None = None
    source: str | None = None
    reason: str | None = None
    detail: str | None = None
    weight: str | None = None
    kept: Any = None  # The carried columns: JSON from a parser, and values once their types are known.


class Content(Enum):
    """What an input holds."""

    DOCUMENTS = "documents"
    QUERIES = "queries"
    REFERENCES = "references"


class Columns(NamedTuple):
    """The names that each of a record's values may go by, the preferred one first."""

    set: tuple[str, ...]
    id: tuple[str, ...]
    text: tuple[str, ...]
    date: tuple[str, ...] = ()
    title: tuple[str, ...] = ()
    weight: tuple[str, ...] = ()
    carried: tuple[str, ...] = ()  # Lists of columns, each as an option gives it.

    @classmethod
    def of(cls, content: Content, settings: Settings) -> Self:
        sets = (settings.set_column, "set_id")
        if content is Content.QUERIES:
            return cls(sets, (), ("query",))
        if content is Content.REFERENCES:
            return cls(sets, ("ref_id",), ("reference", "summary", "text"))
        names = (getattr(settings, f"{role}_column") for role in ROLES)
        columns = cls(*((name,) if name else () for name in names))
        return columns._replace(set=() if settings.stories else columns.set, carried=carried_lists(settings))

    def wanted(self, found: Collection[str]) -> list[str]:
        """The found columns that are read or carried."""
        listed = [name for names in self.set + self.carried for name in split_names(names, found)]
        return list(dict.fromkeys(matching([*chain(*self), *listed], found)))


def check_columns(found: Collection[str], content: Content, settings: Settings) -> None:
    """Raise if a column is absent that is needed, or that the user named."""
    is_documents = content is Content.DOCUMENTS

    def require(name: str, setting: str) -> None:
        if not matching([name], found):
            fix = f"; name it with {option(setting)}" if is_documents else ""
            fix += (
                ", or give --stories, --one-set or --per-document" if fix and setting == "set_column" else ""
            )
            raise DensumError(f"the {content.value} have no column {name!r} ({listed(found)}){fix}")

    for role, names in zip(ROLES, Columns.of(content, settings), strict=False):
        setting = f"{role}_column"
        named = is_documents and getattr(settings, setting) != getattr(Settings, setting)
        needed = role == "text" or (role == "set" and settings.reads_sets)
        if (named or needed) and names and not matching(names, found):
            for name in split_names(names[0], found) if role == "set" else names[:1]:
                require(name, setting)
    for name in split_names(settings.keep_columns, found) if is_documents else ():
        require(name, "keep_columns")


def listed(found: Collection[str]) -> str:
    names = [repr(name[:40]) for name in sorted(found)]
    return "found " + (", ".join(names[:30] + ["..."] * (len(names) > 30)) or "none")


def flattened(fields: Mapping[str, Any], levels: int = 4) -> dict[str, Any]:
    """The fields, and those nested in them under names such as "product.id"."""
    flat = dict(fields)
    for name, value in fields.items():
        if type(value) is dict and levels:
            flat |= {f"{name}.{inner}": held for inner, held in flattened(value, levels - 1).items()}
    return flat


def record(fields: Mapping[str, Any], columns: Columns, source: str | None, is_json: bool = False) -> Record:
    """The record in a row's flattened fields."""
    roles, key, carried = _chosen(columns, tuple(fields))
    try:
        set_id, doc_id, text, date, title, weight = _values(fields, ROLES, roles)
        if key:
            set_id = joined_key(list(_values(fields, ["set"] * len(key), key))) or set_id
    except TypeError as error:
        return Record(source=source, reason=Reason.BROKEN_RECORD.value, detail=str(error))
    # A lone surrogate becomes invalid UTF-8, to be rejected with all other invalid UTF-8.
    encoded = None if text is None else text.encode(errors="surrogatepass")
    kept = as_json({plain_name(name): fields[name] for name in carried}, is_json) if carried else None
    return Record(set_id, doc_id, encoded, date, title, source, None, None, weight, kept)


def _values(fields: Mapping[str, Any], roles: Sequence[str], chosen: list[list[str]]) -> Iterator[str | None]:
    for role, names in zip(roles, chosen, strict=True):
        value = None
        for name in names:
            value = value or as_text(fields[name], role)
        yield value or None


@lru_cache(maxsize=256)
def _chosen(columns: Columns, found: tuple[str, ...]) -> tuple[list[list[str]], list[list[str]], list[str]]:
    """The found columns for each role and for each part of a key, and those that are carried."""
    carried = [name for names in columns.carried for name in split_names(names, found)]
    return (
        [matching(names, found) for names in columns[: len(ROLES)]],
        [matching([name], found) for name in key_names(columns.set[0], found)] if columns.set else [],
        [column for name in carried for column in matching([name], found)[:1]],
    )


def as_text(value: Any, role: str) -> str | None:
    """A value of any type, from any source, as text. Raises `TypeError` if it is nested and may not be."""
    match value:
        case Number():
            return str(value)
        case None | str():
            return value
        case bool():
            return str(value).lower()
        case float() if not math.isfinite(value):
            return None if math.isnan(value) else str(value)
        case float() | Decimal() if value == int(value) and abs(int(value)) < 1e38:
            return str(int(value))  # pandas turns whole numbers into doubles as soon as one is missing.
        case bytes() | bytearray():
            text = value.decode(errors="surrogateescape")
            # Two binary ids must not become the same row of replacement characters.
            return text if role == "text" or text == value.decode(errors="ignore") else value.hex().upper()
        case list() if all(isinstance(part, str | None) for part in value):
            return "\n\n".join(filter(None, value))
        case list() | dict() if role in OPTIONAL_ROLES:
            return json.dumps(value, separators=(",", ":"), default=str, ensure_ascii=False)
        case list() | dict():
            raise TypeError(f"the {role} column holds a nested value, not text")
    return str(value)


def document(record: Sequence[Any]) -> Document | Reject:
    """The document in a `Record` or a row that starts as one, or why there is none."""
    set_id, doc_id, text, date, title, source, reason, detail, weight, kept = record[: len(Record._fields)]
    if reason is None:
        try:
            text = text.decode() if text else ""
            return Document(text, doc_id, date, title, source, weight=_weight(weight), kept=kept or ())
        except UnicodeDecodeError as error:
            reason, detail = Reason.UNDECODABLE, str(error)
        except ValueError:
            reason, detail = Reason.BROKEN_RECORD, f"the weight {weight[:40]!r} is not a number"
    return Reject(Reason(reason), detail or "", set_id, doc_id, source=source)


def _weight(written: str | None) -> float | None:
    if written is None or (written := written.strip().lower()) in MISSING:
        return None
    if written in ("true", "false"):
        return float(written == "true")
    return float(written.replace(",", "") if _THOUSANDS.fullmatch(written) else written)
