"""`--previous`: which of an earlier run's tables the next one continues from."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa

from densum.errors import DensumError, UsageError
from densum.output.runs import Run
from densum.stories.memory import SCHEMA, Memory

# A run that keeps no memory serves by what it said and what it read.
COLUMNS = {
    "memory": SCHEMA.names,
    "summaries": ["set_id", "method", "sentences"],
    "scores": ["set_id", "text"],
}
_WITHOUT_MEMORY = ["summaries", "scores"]


def open_previous(folder: str) -> Run:
    try:
        return Run(folder)
    except DensumError as error:
        if isinstance(error, OSError):  # The store failed, and the run may well be there.
            raise
        raise DensumError(
            f"--previous: {error}. Name the latest finished run or, to begin a chain, leave --previous out"
        ) from None


def tables_needed(run: Run) -> list[str]:
    settings = run.manifest.get("settings", {})
    names = ["memory"] if settings.get("stories") or settings.get("previous") else _WITHOUT_MEMORY
    for name in names:
        if not run.has(name):
            raise DensumError(f"--previous: the run at {run.name} has lost its {name}/")
    return names


def fingerprint(run: Run) -> str:
    """Equal for two runs only if their results are."""
    return run.manifest.get("fingerprint") or hashlib.sha256(json.dumps(run.manifest).encode()).hexdigest()


def given_tables(previous: Any) -> dict[str, Any]:
    """From what an earlier call returned, or from its `memory` table alone."""
    if hasattr(previous, "iterations") and not hasattr(type(previous), "columns"):
        names = _WITHOUT_MEMORY if previous.memory is None else ["memory"]
        return {name: getattr(previous, name) for name in names}
    columns = getattr(previous, "column_names", getattr(previous, "columns", ()))
    if not set(SCHEMA.names) <= set(columns):
        raise UsageError("previous is a run's folder, the tables of an earlier call, or their memory table")
    return {"memory": previous}


def memories(tables: Mapping[str, pa.Table]) -> Iterator[Memory]:
    """What the tables remember, in this process."""
    if "memory" in tables:
        for row in tables["memory"].select(SCHEMA.names).cast(SCHEMA).to_pylist():
            yield Memory(**row)
        return
    read = tables["scores"].group_by("set_id").aggregate([("text", "list")]).to_pydict()
    texts = dict(zip(read["set_id"], read["text_list"], strict=True))
    told: dict[str, list[str]] = {}
    for row in tables["summaries"].select(COLUMNS["summaries"]).sort_by("method").to_pylist():
        told.setdefault(row["set_id"], []).extend(one["text"] for one in row["sentences"])
    yield from (Memory.of_summaries(name, own, texts.get(name, ())) for name, own in told.items())
