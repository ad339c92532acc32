"""What support and `documents/` cost: `python -m benchmarks.support FOLDER... [--megabytes 500]`."""

import argparse
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks import corpora
from benchmarks.markdown import print_table
from densum import stages
from densum.documents import Document, DocumentSet
from densum.output import tables
from densum.plan import Plan

HEADER = ["Work", "CPU seconds", "Share of the stages"]


def costs(sets: dict[str, list[Document]], megabytes: float) -> Iterator[Sequence[object]]:
    """The job adds its reading and its shuffle to the stages, so its shares are smaller than these."""
    spent = {"_support": 0.0, "documents": 0.0}

    def timed(name: str, work: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any) -> Any:
            started = time.process_time()
            result = work(*arguments)
            if name == "documents":
                pq.write_table(result, pa.BufferOutputStream())
            spent[name] += time.process_time() - started
            return result

        return run

    size = sum(len(one.text.encode()) for own in sets.values() for one in own) / 1e6
    copies = range(max(1, round(megabytes / size)))
    given = (DocumentSet(f"{name}-{copy}", own) for copy in copies for name, own in sets.items())
    with patch.multiple(tables, **{name: timed(name, getattr(tables, name)) for name in spent}):
        started = time.process_time()
        for _ in stages.run(given, Plan.of()):
            pass
        whole = time.process_time() - started
    yield f"The stages, on {size * len(copies):.0f} MB", whole, "100%"
    for title, own in zip(("Support", "documents/"), spent.values(), strict=True):
        yield title, own, f"{own / whole:.1%}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--megabytes", type=float, default=500)
    options = parser.parse_args()
    print_table(
        "Support and documents/", HEADER, costs(corpora.read_sets(*options.folders), options.megabytes)
    )
