"""Folders in which a log, and not the listing, says which files count."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Mapping

from densum.errors import DensumError

# The folder that marks each kind of table. Iceberg's name is an ordinary word, so its files must agree.
MARKERS = {"_delta_log": "delta", ".hoodie": "hudi", "metadata": "iceberg"}
STREAM_LOG = "_spark_metadata"
_ICEBERG_VERSION = re.compile(r"(?:v(\d+)|(\d+)-[\da-f-]{36})(?:\.gz)?\.metadata\.json(?:\.gz)?")
_TRANSACTION = re.compile(r"-tid-(\d+)-")


def table_kind(names: Collection[str], names_in: Callable[[str], Iterable[str]]) -> str | None:
    """The kind of table whose root holds these names. A table that poses as two is the first."""
    for marker, kind in MARKERS.items():
        if marker in names and (kind != "iceberg" or iceberg_versions(names_in(marker))):
            return kind
    return None


def iceberg_versions(names: Iterable[str]) -> list[tuple[int, str]]:
    """The numbers and names of a table's metadata files, the newest first."""
    found = filter(None, map(_ICEBERG_VERSION.fullmatch, names))
    return sorted(((int(one[1] or one[2]), one[0]) for one in found), reverse=True)


def stream_batches(names: Iterable[str]) -> list[str]:
    """The files of a streaming sink's log that count: its last compaction and the batches since."""
    batches = sorted(
        (int(name.split(".")[0]), name) for name in names if re.fullmatch(r"\d+(\.compact)?", name)
    )
    start = max((number for number, name in batches if name.endswith(".compact")), default=0)
    return [name for number, name in batches if number >= start]


def streamed_files(batch: bytes, source: str) -> list[str]:
    """The URIs that a batch committed."""
    try:
        entries = [json.loads(line) for line in batch.splitlines()[1:] if line.strip()]
        return [entry["path"] for entry in entries if entry.get("action", "add") == "add"]
    except ValueError, KeyError, AttributeError:
        raise DensumError(f"{source} is damaged, so it is unknown which files are committed") from None


def has_transaction(name: str) -> bool:
    return bool(_TRANSACTION.search(name))


def uncommitted(names: Collection[str], commits: Mapping[str, bytes]) -> set[str]:
    """The files of a folder that Databricks' `_started_ID` and `_committed_ID` files rule out."""
    logs = {}
    for source, data in commits.items():
        try:
            logs[source.rpartition("_")[2]] = dict(json.loads(data))
        except ValueError, TypeError:
            raise DensumError(f"{source} is damaged, so it is unknown which files are committed") from None
    removed = {name for log in logs.values() for name in log.get("removed", ())}
    added = {name for log in logs.values() for name in log.get("added", ())}
    known = {*logs, *(name.removeprefix("_started_") for name in names if name.startswith("_started_"))}
    begun = {name for name in names if (found := _TRANSACTION.search(name)) and found[1] in known}
    return (begun - added) | (removed & set(names))
