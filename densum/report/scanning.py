"""Reading a little from a run of any size, with one row group in memory at a time."""

import heapq
import zlib
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.dataset import Dataset


def sample_ids(table: Dataset, size: int) -> list[str]:
    """The set ids with the smallest hashes: a fair sample that does not depend on the order of the rows."""
    kept: list[str] = []
    for rows in _row_groups(table, ["set_id"]):
        candidates = {*kept, *rows["set_id"].unique().to_pylist()}
        kept = heapq.nsmallest(size, candidates, key=lambda set_id: (zlib.crc32(set_id.encode()), set_id))
    return sorted(kept)


def work_by_method(iterations: Dataset) -> dict[str, dict[str, float]]:
    """Over the whole run: the sets ranked, their total and most iterations, those converged, the seconds."""
    work: dict[str, dict[str, float]] = {}
    summed = ["iterations", "converged", "seconds"]
    wanted = [("method", "count"), ("iterations", "max"), *((name, "sum") for name in summed)]
    for rows in _row_groups(iterations, ["method", *summed]):
        for found in rows.group_by("method").aggregate(wanted).to_pylist():
            own = work.setdefault(found.pop("method"), dict.fromkeys(found, 0))
            for name, value in found.items():
                own[name] = max(own[name], value) if name.endswith("_max") else own[name] + value
    return work


def rows_where(table: Dataset, columns: list[str], wanted: pc.Expression) -> pa.Table:
    """The wanted rows, in the order in which they were written."""
    nothing = table.schema.empty_table().select(columns)
    return pa.concat_tables([nothing, *_row_groups(table, columns, wanted)])


def _row_groups(
    table: Dataset, columns: list[str], wanted: pc.Expression | None = None
) -> Iterator[pa.Table]:
    for file in table.get_fragments():
        for group in file.split_by_row_group(wanted):
            # Counting reads only the filter's columns, which spares the text of most groups.
            if wanted is None or group.count_rows(filter=wanted):
                yield group.to_table(columns=columns, filter=wanted, use_threads=False)
