"""Tables in memory. pandas and Polars are used only through a table that the caller made with them."""

import sys
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc


class Frame:
    """A pandas, Polars or Arrow table, read a column at a time, so that one that is unused costs nothing."""

    def __init__(self, table: Any) -> None:
        self._library = _library(table)
        if self._library == "pandas":
            named = [name for name in table.index.names if name is not None and name not in table.columns]
            table = table.reset_index(named) if named else table
            self._columns = {str(name): column for name, column in table.items()}
        elif self._library == "polars":
            table = table.lazy().collect()
            self._columns = {column.name: column for column in table.get_columns()}
        else:
            table = pa.table(table)
            self._columns = dict(zip(table.column_names, table.columns, strict=True))
        for name in [name for name in self._columns if self._may_nest(name)]:
            self._columns = dict(_nested(name, self.column(name))) | self._columns

    @property
    def names(self) -> list[str]:
        """The columns, and those nested in them under names such as "product.id"."""
        return list(self._columns)

    def column(self, name: str) -> pa.ChunkedArray:
        """With its type. A pandas column of mixed types is text."""
        column = self._columns[name]
        if self._is_pandas(column):
            try:
                column = pa.array(column, from_pandas=True)
            except pa.ArrowException, OverflowError, UnicodeError:
                texts = (None if value is None else str(value) for value in self.values(name))
                column = pa.array([text and text.encode(errors="replace") for text in texts], pa.string())
        elif hasattr(column, "to_arrow"):
            column = column.to_arrow()
        return column.cast(column.type.value_type) if pa.types.is_dictionary(column.type) else column

    def values(self, name: str) -> list[Any]:
        """As Python's values, with None for each that is missing."""
        column = self._columns[name]
        if self._is_pandas(column) and column.dtype == object:
            pairs = zip(column.tolist(), column.isna().tolist(), strict=True)
            return [None if is_missing else _plain(value) for value, is_missing in pairs]
        column = self.column(name)
        if pa.types.is_float32(column.type):  # Widened as it stands, 4.3 would gain ten digits.
            column = column.cast(pa.string()).cast(pa.float64())
        if pa.types.is_timestamp(column.type):
            column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
        return list(column.to_pylist())

    def like(self, table: pa.Table) -> Any:
        """An Arrow table as one of this kind."""
        if self._library == "polars":
            return sys.modules["polars"].from_arrow(table)
        return table.to_pandas(types_mapper=_nullable_integers(table)) if self._library == "pandas" else table

    def _is_pandas(self, column: Any) -> bool:
        return hasattr(column, "iloc")

    def _may_nest(self, name: str) -> bool:
        column = self._columns[name]
        if self._is_pandas(column) and column.dtype == object:
            return any(isinstance(value, dict) for value in column.dropna().head(1))
        return str(column.dtype if hasattr(column, "dtype") else column.type).lower().startswith("struct")


def _library(table: Any) -> str:
    libraries = {kind.__module__.partition(".")[0] for kind in type(table).__mro__}
    if "pyspark" in libraries:
        raise TypeError("for a Spark DataFrame, call densum.spark.summarize")
    if type(table).__name__ != "Series":
        if known := libraries & {"pandas", "polars"}:
            return known.pop()
        if hasattr(table, "__arrow_c_stream__"):
            return "pyarrow"
    raise TypeError(f"a table is from pandas, Polars or Arrow, not a {type(table).__name__}")


def _nested(name: str, column: pa.ChunkedArray) -> Iterator[tuple[str, pa.ChunkedArray]]:
    for field in column.type if pa.types.is_struct(column.type) else ():
        inner = f"{name}.{field.name}", pc.struct_field(column, [field.name])
        yield inner
        yield from _nested(*inner)


def _plain(value: Any) -> Any:
    """NumPy's scalars and arrays, which pandas leaves in a column of objects, as Python's."""
    return value.tolist() if type(value).__module__ == "numpy" else value


def _nullable_integers(table: pa.Table) -> Any:
    """pandas would make doubles of whole numbers with gaps, and so round the long ones."""
    gapped = {column.type for column in table.columns if column.null_count}
    return {pa.int64(): sys.modules["pandas"].Int64Dtype()}.get if pa.int64() in gapped else None
