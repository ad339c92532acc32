"""What the footer of a Parquet or ORC file says. Hadoop brings the bytes and pyarrow parses them, which tells
a store that fails from a file that is damaged."""

from collections.abc import Callable
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
lazy import pyarrow.orc

from densum.formats.folders import File
from densum.spark.input.loading import Hadoop

_CODECS_THAT_SPARK_LACKS = {"BROTLI", "LZO"}


class Footer(NamedTuple):
    rows: int
    schema: pa.Schema
    layout: tuple[str, ...]  # Of the needed columns. Files that agree in it can be read together.


def read_footer(disk: Hadoop, is_needed: Callable[[str], bool], file: File) -> Footer | str:
    """The footer, or why the file cannot be read."""
    with disk.open(file.path, file.size) as stream:
        try:
            rows, schema, stored = (_orc if file.format == "orc" else _parquet)(stream, is_needed)
        except (pa.ArrowException, OSError, ValueError) as error:
            if stream.failure:
                raise stream.failure from None
            return f"unreadable as {file.format}: {str(error).strip()[:200]}"
    fields = sorted(f"{field} {field.metadata}" for field in schema if is_needed(field.name))
    return Footer(rows, schema, (*fields, *sorted(stored)))


def _orc(stream: Any, is_needed: Callable[[str], bool]) -> tuple[int, pa.Schema, list[str]]:
    file = pyarrow.orc.ORCFile(stream)
    return file.nrows, file.schema, []


def _parquet(stream: Any, is_needed: Callable[[str], bool]) -> tuple[int, pa.Schema, list[str]]:
    metadata = pq.read_metadata(stream)
    needed = {n: column for n, column in enumerate(metadata.schema) if is_needed(column.path.split(".")[0])}
    codecs = {metadata.row_group(0).column(n).compression for n in needed if metadata.num_row_groups}
    for codec in codecs & _CODECS_THAT_SPARK_LACKS:
        raise ValueError(f"Spark has no {codec.title()} codec; write the file with Snappy or zstd")
    # One type of Arrow's may be stored in several ways, as a timestamp is.
    stored = [f"{column.path} {column.physical_type} {column.logical_type}" for column in needed.values()]
    return metadata.num_rows, metadata.schema.to_arrow_schema(), stored
