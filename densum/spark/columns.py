"""A DataFrame's own columns into records: choosing, converting, grouping and filtering, all in the JVM."""

from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T

from densum.documents import Reason
from densum.errors import DensumError, UsageError
from densum.formats.records import Columns, Record, listed, matching
from densum.settings import Settings, option

SCHEMA = ", ".join(f"{name} {'binary' if name == 'text' else 'string'}" for name in Record._fields)
ONE_SET = "all"


class Part(NamedTuple):
    """Rows with the input's own columns, which filters see, and the record that each row makes."""

    frame: DataFrame
    record: Sequence[Column]
    found: Collection[str]


def table_part(frame: DataFrame, columns: Columns, source: Column) -> Part:
    fields = {name: (column, kind) for name, column, kind in _fields(frame.schema)}

    def value(names: Sequence[str], binary: bool = False) -> Column:
        choices = [_converted(name, *fields[name], binary) for name in matching(names, fields)]
        return F.coalesce(*choices) if choices else F.lit(None).cast("binary" if binary else "string")

    fault: tuple[str | None, ...] = (None, None)
    if not matching(columns.text, fields):
        fault = Reason.BROKEN_RECORD.value, f"no column {columns.text[0]!r}"
    record = [value(names, role == "text") for role, names in columns._asdict().items()]
    return Part(frame, [*record, source, *(F.lit(word).cast("string") for word in fault)], fields.keys())


def combined(parts: Sequence[Part], settings: Settings) -> DataFrame:
    """The records of all parts, grouped and filtered as the settings say."""
    records = reduce(DataFrame.union, (_filtered(part, settings) for part in parts))
    if settings.one_set or settings.per_document:
        own_id = F.when(F.col("doc_id").rlike(r"(?U)\S"), F.col("doc_id"))
        own_id = F.coalesce(own_id, F.sha2("text", 256).substr(1, 16))
        records = records.withColumn("set_id", F.lit(ONE_SET) if settings.one_set else own_id)
    if not settings.sets_where:
        return records
    # A semi join, but one that keeps the rejects and so needs no third scan to find them.
    chosen = records.where("matches").select("set_id", F.lit(True).alias("chosen")).distinct()
    joined = records.join(chosen, "set_id", "left")
    return joined.where("chosen OR matches OR reason IS NOT NULL").select(*Record._fields)


def _filtered(part: Part, settings: Settings) -> DataFrame:
    frame = part.frame
    record = [column.alias(name) for name, column in zip(Record._fields, part.record, strict=True)]
    unreadable = part.record[Record._fields.index("reason")].isNotNull()
    if settings.where:
        frame = frame.where(unreadable | _condition(part, "where", settings.where))
    if settings.sets_where:
        record.append((~unreadable & _condition(part, "sets_where", settings.sets_where)).alias("matches"))
    return frame.select(*record)


def _condition(part: Part, setting: str, sql: str) -> Column:
    if not part.found:  # Rejects alone have no columns to test.
        return F.lit(False)
    try:
        part.frame.where(sql)
    except AnalysisException as error:
        said = str(error).strip().partition("\n")[0].partition(" Did you mean")[0].partition(" SQLSTATE")[0]
        raise UsageError(f"{option(setting)} {sql!r}: {said} (columns {listed(part.found)})") from None
    return F.expr(sql)


def _fields(schema: T.StructType, *above: str) -> Iterator[tuple[str, Column, T.DataType]]:
    """Every column, and those nested in it under names such as "product.id"."""
    for field in schema.fields:
        path = (*above, field.name)
        quoted = ".".join("`{}`".format(name.replace("`", "``")) for name in path)
        yield ".".join(path), F.col(quoted), field.dataType
        if isinstance(field.dataType, T.StructType):
            yield from _fields(field.dataType, *path)


def _converted(name: str, column: Column, kind: T.DataType, binary: bool) -> Column:
    if binary:
        is_bytes = isinstance(kind, T.BinaryType)
        return column if is_bytes else _converted(name, column, kind, False).cast("binary")
    match kind:
        case T.ArrayType(elementType=T.StringType()):
            return F.array_join(column, "\n\n")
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
