"""The fields of text formats, which are all strings, as typed columns for `--where` and `--sets-where`."""

import json
import re
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T

from densum.formats.dates import timestamps
from densum.formats.records import Columns, Record, matching
from densum.settings import Settings
from densum.spark.input.columns import quoted
from densum.spark.input.filters import filter_sql

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,17})(\.\d+)?([eE][-+]?\d\d?)?", re.ASCII)
_MISSING = ("n/a", "#n/a", "na", "nan", "null", "none", "-", "\\n")
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_DEEPEST = 8


class FilterFields:
    def __init__(self, columns: Columns, settings: Settings) -> None:
        self.sql = filter_sql(settings)
        self._columns, self._date_order = columns, settings.date_order
        self._compares_days = bool(_ISO_DAY.search(self.sql)) or "current_" in self.sql

    def as_json(self, fields: dict[str, Any]) -> str:
        """The fields that the filters may name. Raises `ValueError` for a date with two readings."""
        named = {
            name.strip().lower(): value for name, value in fields.items() if name.strip().lower() in self.sql
        }
        for name in matching(self._columns.date, named) if self._compares_days else ():
            named[name] = self._in_iso_form(named[name])
        return json.dumps(_mapped(named, lambda value: value or None))

    def as_columns(self, frame: DataFrame) -> DataFrame:
        """The record as one struct, beside those fields. One is a number if all its values are, and no id."""
        ids = self._columns.set + self._columns.id

        def typed(row: Any) -> str:
            fields = json.loads(row[0])
            return json.dumps(
                _mapped(fields, _number) | {name: fields[name] for name in matching(ids, fields)}
            )

        schema = frame.sparkSession.read.json(frame.select("fields").rdd.map(typed)).schema
        # Read as written and then cast, or a column of strings would hold "1.1" for "1.10".
        fields = F.from_json("fields", _as_strings(schema))
        both = frame.select(F.struct(*Record._fields).alias("__record"), fields.alias("fields"))
        typed_fields = F.expr(f"try_cast(fields AS {_in_sql(schema)})").alias("fields")
        return both.select("__record", typed_fields).select("__record", "fields.*")

    def _in_iso_form(self, value: Any) -> Any:
        if not isinstance(value, str) or _ISO_DAY.match(value):
            return value
        orders = [self._date_order] if self._date_order else ["dmy", "mdy"]
        times = {time for order in orders for time in timestamps([value], order) if time is not None}
        if len(times) > 1:
            raise ValueError(f"the filter cannot tell the day of {value!r} from its month; give --date-order")
        if not times:
            return None
        return (
            datetime.fromtimestamp(times.pop(), UTC).strftime("%Y-%m-%d %H:%M:%S").removesuffix(" 00:00:00")
        )


def _mapped(value: Any, change: Callable[[str], Any], levels: int = _DEEPEST) -> Any:
    """With each string changed. An empty list or object says nothing of its column's type."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict | list) and not (levels and (value or levels == _DEEPEST)):
        return None
    if isinstance(value, dict):
        return {name: _mapped(held, change, levels - 1) for name, held in value.items()}
    return [_mapped(held, change, levels - 1) for held in value] if isinstance(value, list) else value


def _number(value: str) -> Any:
    if _NUMBER.fullmatch(value):
        return json.loads(value)
    return None if value.lower() in _MISSING else value


def _as_strings(kind: Any) -> Any:
    if isinstance(kind, T.StructType):
        return T.StructType([T.StructField(field.name, _as_strings(field.dataType)) for field in kind])
    return T.ArrayType(_as_strings(kind.elementType)) if isinstance(kind, T.ArrayType) else T.StringType()


def _in_sql(kind: Any) -> str:
    if isinstance(kind, T.StructType):
        return f"struct<{', '.join(f'{quoted(field.name)}: {_in_sql(field.dataType)}' for field in kind)}>"
    return (
        f"array<{_in_sql(kind.elementType)}>" if isinstance(kind, T.ArrayType) else str(kind.simpleString())
    )
