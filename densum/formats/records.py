"""What a parser yields, and how the user's columns become a record."""

import json
import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple, Self

from densum.documents import Document, Reason, Reject
from densum.errors import DensumError
from densum.settings import Settings, option

# Nested values here, such as MongoDB's dates, are kept as JSON and do not cost the record.
OPTIONAL_ROLES = ("id", "date", "title")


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

    @classmethod
    def of(cls, content: Content, settings: Settings) -> Self:
        sets = (settings.set_column, "set_id")
        if content is Content.QUERIES:
            return cls(sets, (), ("query",))
        if content is Content.REFERENCES:
            return cls(sets, ("ref_id",), ("reference", "summary", "text"))
        return cls(*((getattr(settings, f"{role}_column"),) for role in cls._fields))


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """One spelling for "set_id", "Set ID " and "setId"."""
    return re.sub(r"[\s_-]+", "", name).casefold()


def matching(wanted: Iterable[str], found: Collection[str]) -> list[str]:
    """The found columns that go by a wanted name, exact spellings first."""
    return [
        column
        for name in wanted
        for column in sorted(found, key=lambda column: column != name)
        if plain_name(column) == plain_name(name)
    ]


def check_columns(found: Collection[str], content: Content, settings: Settings) -> None:
    """Raise if a column is absent that is needed, or that the user named."""
    for role, names in Columns.of(content, settings)._asdict().items():
        setting = f"{role}_column"
        named = content is Content.DOCUMENTS and getattr(settings, setting) != getattr(Settings, setting)
        needed = role == "text" or (role == "set" and not (settings.one_set or settings.per_document))
        if (named or needed) and not matching(names, found):
            fix = f"; name it with {option(setting)}" if content is Content.DOCUMENTS else ""
            fix += ", or give --one-set or --per-document" if fix and role == "set" else ""
            raise DensumError(f"the {content.value} have no column {names[0]!r} ({listed(found)}){fix}")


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


def record(fields: Mapping[str, Any], columns: Columns, source: str) -> Record:
    """The record in a row's flattened fields."""
    try:
        set_id, doc_id, text, date, title = _values(fields, columns)
    except TypeError as error:
        return Record(source=source, reason=Reason.BROKEN_RECORD.value, detail=str(error))
    # A lone surrogate becomes invalid UTF-8, to be rejected with all other invalid UTF-8.
    encoded = None if text is None else text.encode(errors="surrogatepass")
    return Record(set_id, doc_id, encoded, date, title, source)


def _values(fields: Mapping[str, Any], columns: Columns) -> Iterator[str | None]:
    for role, names in zip(Columns._fields, _chosen(columns, tuple(fields)), strict=True):
        value = None
        for name in names:
            value = value or as_text(fields[name], role)
        yield value or None


@lru_cache(maxsize=256)
def _chosen(columns: Columns, found: tuple[str, ...]) -> list[list[str]]:
    return [matching(names, found) for names in columns]


def as_text(value: Any, role: str) -> str | None:
    """A value of any type, from any source, as text. Raises `TypeError` if it is nested and may not be."""
    match value:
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
    set_id, doc_id, text, date, title, source, reason, detail = record[: len(Record._fields)]
    if reason is None:
        try:
            return Document(text.decode() if text else "", doc_id, date, title, source)
        except UnicodeDecodeError as error:
            reason, detail = Reason.UNDECODABLE, str(error)
    return Reject(Reason(reason), detail or "", set_id, doc_id, source=source)
