"""A DataFrame's own columns into records: choosing and converting them."""

from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T

from densum.documents import Reason
from densum.errors import DensumError
from densum.formats.names import KEY_ESCAPED, KEY_SEPARATOR, key_names, matching
from densum.formats.records import OPTIONAL_ROLES, ROLES, Columns, Record, as_text

SCHEMA = ", ".join(f"{name} {'binary' if name == 'text' else 'string'}" for name in Record._fields)


class Part(NamedTuple):
    """Rows with the input's own columns, which filters see, and the record that each row makes."""

    frame: DataFrame
    record: Sequence[Column]
    found: Collection[str]
    is_table: bool = False  # Whether the frame's columns have types of their own.


def table_part(frame: DataFrame, columns: Columns, source: Column) -> Part:
    fields = {name: (column, kind) for name, column, kind in fields_of(frame.schema)}

    def value(role: str, names: Sequence[str]) -> Column:
        choices = [_converted(name, *fields[name], role) for name in matching(names, fields)] or [F.lit(None)]
        return F.coalesce(*(choice.cast("binary" if role == "text" else "string") for choice in choices))

    set_id, *values, weight = map(value, ROLES, columns[: len(ROLES)], strict=True)
    if key := key_names(columns.set[0], fields) if columns.set else []:
        set_id = F.coalesce(_joined_key([value("set", [name]) for name in key]), set_id)
    fault: tuple[str | None, ...] = (None, None)
    if not matching(columns.text, fields):
        fault = Reason.BROKEN_RECORD.value, f"no column {columns.text[0]!r}"
    reason, detail, kept = (F.lit(word).cast("string") for word in (*fault, None))
    return Part(frame, [set_id, *values, source, reason, detail, weight, kept], fields.keys(), is_table=True)


def _joined_key(parts: Sequence[Column]) -> Column:
    """`names.joined_key`, for the JVM."""
    escaped = (F.when(F.trim(part) != "", F.regexp_replace(part, KEY_ESCAPED, r"\\$0")) for part in parts)
    return reduce(lambda left, right: F.concat(left, F.lit(KEY_SEPARATOR), right), escaped)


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
    """Spark spells the usual types itself. The others go through the function that files' values do."""
    match kind:
        case T.BinaryType() if role == "text":
            return column
        case T.TimestampType():
            return F.date_format(column, "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX")
        case T.FloatType():  # Widened as it stands, 4.3 would gain ten digits.
            column = column.cast("string").cast("double")
        case T.DoubleType() | T.DecimalType() | T.BinaryType() | T.ArrayType(elementType=T.StringType()):
            pass
        case T.ArrayType() | T.MapType() | T.StructType() if role not in OPTIONAL_ROLES:
            raise DensumError(f"the column {name!r} holds {kind.simpleString()[:80]}, not text")
        case _ if isinstance(kind, T.AtomicType | T.NullType):
            return column.cast("string")
    return F.udf(lambda row: as_text(row.asDict(True)["value"], role), useArrow=False)(
        F.struct(column.alias("value"))
    )
