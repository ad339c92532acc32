"""The input's columns that go on into the tables, as one struct with the same types in every part."""

from collections.abc import Collection, Sequence
from typing import Any

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T
from pyspark.sql.pandas.types import to_arrow_type

from densum.formats.names import carried_names, matching, plain_name
from densum.formats.records import Record
from densum.settings import Settings
from densum.spark.input.columns import Part, fields_of

_KEPT = Record._fields.index("kept")
_WHOLE = {"tinyint", "smallint", "int", "bigint"}
_NUMBERS = _WHOLE | {"float", "double"}
_NESTED = T.ArrayType | T.MapType | T.StructType
_PLAIN = T.NumericType | T.BooleanType | T.BinaryType | T.DateType | T.TimestampType | T.TimestampNTZType

# A column's values and its type. Those of a text format are still strings.
Found = tuple[Column, T.DataType]


def with_carried(parts: Sequence[Part], settings: Settings) -> Sequence[Part]:
    key, kept = carried_names(settings, sorted({name for part in parts for name in part.found}))
    if not (names := list(dict.fromkeys(key + kept))):
        return [_with_kept(part, F.lit(None).cast("string")) for part in parts]
    found = [_in_table(part, names) if part.is_table else _in_text(part, names) for part in parts]
    kinds = {name: _common_type([own[name][1] for own in found if name in own]) for name in names}
    return [
        _with_kept(part, F.struct(*(_as(own.get(name), kinds[name]).alias(name) for name in names)))
        for part, own in zip(parts, found, strict=True)
    ]


def carried_schema(records: DataFrame) -> pa.Schema | None:
    kind = records.schema["kept"].dataType
    return pa.schema(list(_in_arrow(kind))) if isinstance(kind, T.StructType) else None


def _in_arrow(kind: T.DataType) -> pa.DataType:
    """pyspark's own conversion wants a zone for instants in some versions, and takes none in others."""
    if isinstance(kind, T.StructType):
        return pa.struct([(field.name, _in_arrow(field.dataType)) for field in kind])
    if isinstance(kind, T.ArrayType):
        return pa.list_(_in_arrow(kind.elementType))
    if isinstance(kind, T.MapType):
        return pa.map_(_in_arrow(kind.keyType), _in_arrow(kind.valueType))
    return pa.timestamp("us", "UTC") if isinstance(kind, T.TimestampType) else to_arrow_type(kind)


def _with_kept(part: Part, kept: Column) -> Part:
    return part._replace(record=[*part.record[:_KEPT], kept, *part.record[_KEPT + 1 :]])


def _in_table(part: Part, names: Collection[str]) -> dict[str, Found]:
    fields = {name: (column, kind) for name, column, kind in fields_of(part.frame.schema)}
    return {name: fields[own] for name in names for own in matching([name], fields)[:1]}


def _in_text(part: Part, names: Collection[str]) -> dict[str, Found]:
    """A pass over the parsed records, which are on the executors' disks, finds the types."""
    if not (names := [name for name in names if matching([name], part.found)]):
        return {}
    written = part.record[_KEPT]
    examples = part.frame.select(F.get_json_object(written, "$.examples").alias("one")).dropna().distinct()
    inferred = part.frame.sparkSession.read.json(examples.rdd.map(lambda row: row[0])).schema
    kinds = {field.name: field.dataType for field in inferred}
    schema = T.StructType().add("values", _as_strings(inferred))
    values = F.from_json(written, schema)["values"]
    plain = {name: plain_name(name) for name in names if plain_name(name) in kinds}
    return {name: (_read(values[own], kinds[own]), kinds[own]) for name, own in plain.items()}


def _as_strings(kind: Any) -> Any:
    if isinstance(kind, T.StructType):
        return T.StructType([T.StructField(field.name, _as_strings(field.dataType)) for field in kind])
    return T.ArrayType(_as_strings(kind.elementType)) if isinstance(kind, T.ArrayType) else T.StringType()


def _read(written: Column, kind: T.DataType) -> Column:
    """Among numbers or flags, the likes of "n/a" are null."""
    if isinstance(kind, T.NumericType | T.BooleanType):
        written = F.when(written.rlike(r"(?i)\d|true|false"), written)
    return written.cast(kind)


def _common_type(kinds: Sequence[T.DataType]) -> T.DataType:
    """Where the parts disagree, the type that loses nothing."""
    named = {kind.simpleString(): kind for kind in kinds if not isinstance(kind, T.NullType)}
    if len(named) == 1:
        return _storable(*named.values())
    if named and named.keys() <= _NUMBERS:
        return T.LongType() if named.keys() <= _WHOLE else T.DoubleType()
    return T.StringType()


def _storable(kind: T.DataType) -> T.DataType:
    """With nulls allowed everywhere, and text for what Parquet's readers lack, such as an interval."""
    if isinstance(kind, T.StructType):
        return T.StructType([T.StructField(field.name, _storable(field.dataType)) for field in kind])
    if isinstance(kind, T.ArrayType):
        return T.ArrayType(_storable(kind.elementType))
    if isinstance(kind, T.MapType):
        return T.MapType(_storable(kind.keyType), _storable(kind.valueType))
    return kind if isinstance(kind, _PLAIN) else T.StringType()


def _as(found: Found | None, wanted: T.DataType) -> Column:
    column, kind = found or (F.lit(None), T.NullType())
    is_flattened = isinstance(kind, _NESTED) and not isinstance(wanted, _NESTED)
    return F.to_json(column) if is_flattened else column.cast(wanted)
