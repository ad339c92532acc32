"""A DataFrame's own columns into records: choosing and converting them, all in the JVM."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T

from densum.documents import Reason
from densum.errors import DensumError
from densum.formats.records import OPTIONAL_ROLES, Columns, Record, matching

SCHEMA = ", ".join(f"{name} {'binary' if name == 'text' else 'string'}" for name in Record._fields)


class Part(NamedTuple):
    """Rows with the input's own columns, which filters see, and the record that each row makes."""

    frame: DataFrame
    record: Sequence[Column]
    found: Collection[str]


def table_part(frame: DataFrame, columns: Columns, source: Column) -> Part:
    fields = {name: (column, kind) for name, column, kind in fields_of(frame.schema)}

    def value(role: str, names: Sequence[str]) -> Column:
        choices = [_converted(name, *fields[name], role) for name in matching(names, fields)] or [F.lit(None)]
        return F.coalesce(*(choice.cast("binary" if role == "text" else "string") for choice in choices))

    fault: tuple[str | None, ...] = (None, None)
    if not matching(columns.text, fields):
        fault = Reason.BROKEN_RECORD.value, f"no column {columns.text[0]!r}"
    record = [value(role, names) for role, names in columns._asdict().items()]
    return Part(frame, [*record, source, *(F.lit(word).cast("string") for word in fault)], fields.keys())


def quoted(name: str) -> str:
    return "`{}`".format(name.replace("`", "``"))


def fields_of(schema: T.StructType, *above: str) -> Iterator[tuple[str, Column, T.DataType]]:
    """Every column, and those nested in it under names such as "product.id"."""
    for field in schema.fields:
        path = (*above, field.name)
        yield ".".join(path), F.col(".".join(map(quoted, path))), field.dataType
        if isinstance(field.dataType, T.StructType):
            yield from fields_of(field.dataType, *path)


def _converted(name: str, column: Column, kind: T.DataType, role: str) -> Column:
    if role == "text" and isinstance(kind, T.BinaryType):
        return column
    match kind:
        case T.ArrayType(elementType=T.StringType()):
            return F.array_join(column, "\n\n")
        case T.ArrayType() | T.MapType() | T.StructType() if role in OPTIONAL_ROLES:
            return F.to_json(column)
        case T.ArrayType() | T.MapType() | T.StructType():
            raise DensumError(f"the column {name!r} holds {kind.simpleString()[:80]}, not text")
        case T.DoubleType() | T.FloatType():
            # pandas turns a column of whole numbers into doubles as soon as one is missing.
            whole = (column % 1 == 0) & (F.abs(column) < 1e18)
            written = F.when(whole, column.cast("long").cast("string")).otherwise(column.cast("string"))
            return F.when(~F.isnan(column), written)
        case T.DecimalType():
            return F.regexp_replace(column.cast("string"), r"\.0+$", "")
        case T.TimestampType():
            return F.date_format(column, "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX")
        case T.BinaryType():
            # Two binary ids must not become the same row of replacement characters.
            return F.when(column.cast("string").rlike("\ufffd"), F.hex(column)).otherwise(
                column.cast("string")
            )
    return column.cast("string")
