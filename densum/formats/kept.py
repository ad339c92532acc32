"""The values of the columns that are carried into a run's tables, on their way between type systems."""

import json
import re
from datetime import UTC
from typing import Any

import pyarrow as pa

MISSING = ("", "n/a", "#n/a", "na", "nan", "null", "none", "-", "\\n")
# Not 007, and no more digits than the type holds: those are codes.
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,17})|-?(0|[1-9]\d{0,14})(\.\d+)?([eE][-+]?\d\d?)?", re.ASCII)
_DEEPEST = 8
_TEXT = "text"  # Spark takes an empty string for a null of any type.


class Number(str):
    """A JSON number, as it was written."""

    __slots__ = ()


def as_json(fields: dict[str, Any], is_json: bool) -> str:
    """A parsed row's values as written, beside an example of each one's type.

    A column's type is known only when every row has been read, and if it is text, 1.10 must still be "1.10".
    """

    def example(value: Any, levels: int = _DEEPEST) -> Any:
        if isinstance(value, dict | list) and not (value and levels):
            return _TEXT if value else None
        if isinstance(value, dict):
            return {name: example(held, levels - 1) for name, held in value.items()}
        if isinstance(value, list):
            return [example(held, levels - 1) for held in value]
        if isinstance(value, str) and (isinstance(value, Number) or not is_json):
            return _example_of_cell(value)
        return value if isinstance(value, bool | None) else _TEXT

    values = {name: None if value == "" and not is_json else value for name, value in fields.items()}
    examples = json.dumps({name: example(value) for name, value in fields.items()})
    return json.dumps({"examples": examples, "values": values}, default=str)


def _example_of_cell(cell: str) -> Any:
    if _NUMBER.fullmatch(cell):
        return 0 if cell.lstrip("-").isdigit() else 0.5
    return None if cell.lower() in MISSING else cell.lower() in ("true", "false") or _TEXT


def portable(values: list[Any], kind: pa.DataType) -> list[Any]:
    """Values that pyspark and pyarrow read alike: instants with their zone, and maps as dicts."""
    if not re.search("tz=|map<", str(kind)):
        return values
    return [_portable(value, kind) for value in values]


def _portable(value: Any, kind: pa.DataType) -> Any:
    if value is None:
        return None
    if pa.types.is_timestamp(kind) and kind.tz:
        return value.astimezone(UTC)  # pyspark gives the worker's local time, with no zone.
    if pa.types.is_map(kind):
        pairs = dict(value).items()
        return {_portable(key, kind.key_type): _portable(held, kind.item_type) for key, held in pairs}
    if pa.types.is_struct(kind):
        members = value.values() if isinstance(value, dict) else value
        return tuple(_portable(held, field.type) for held, field in zip(members, kind, strict=True))
    return [_portable(held, kind.value_type) for held in value] if isinstance(value, list) else value
