"""`densum show` and `densum preview`: summaries on a terminal."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

lazy import pyarrow.compute as pc

from densum.documents import Document, Reject
from densum.errors import DensumError
from densum.output.terminal import count, printable, say
lazy from densum import api
lazy from densum.formats.files import read_local
lazy from densum.output.runs import Run
lazy from densum.plan import Plan

_SHOWN = ["set_id", "method", "summary", "words", "n_documents", "query", "query_status", "sentences"]
# Up to this many rows are sorted, which puts a set's methods together; a larger run is streamed.
_SORTED_ROWS = 100_000
_CLIPPED = 60


def show(folder: str, set_ids: Sequence[str]) -> None:
    with Run(folder) as run:
        _show(run, set_ids)


def _show(run: Run, set_ids: Sequence[str]) -> None:
    wanted = pc.field("set_id").isin(set_ids) if set_ids else None
    summaries = run.table("summaries")
    # The id of a story says nothing, so it gets its headline too.
    shown = _SHOWN + ["headline"] * bool(run.manifest["settings"].get("stories"))
    shown += ["novelty"] * ("novelty" in summaries.schema.names)
    scanner = summaries.scanner(shown, wanted, batch_readahead=1, fragment_readahead=1)
    if not set_ids and run.manifest["counts"]["summaries"] > _SORTED_ROWS:
        _print(row for batch in scanner.to_batches() for row in batch.to_pylist())
        return
    rows = scanner.to_table().sort_by([("set_id", "ascending"), ("method", "ascending")]).to_pylist()
    _print(rows)
    for set_id in sorted(set(set_ids) - {row["set_id"] for row in rows}):
        rejects = run.table("rejects").head(1, filter=pc.field("set_id") == set_id).to_pylist()
        why = (
            f"was rejected ({rejects[0]['reason']}: {rejects[0]['detail']})"
            if rejects
            else "is not in the run"
        )
        raise DensumError(f"set {set_id!r} {why}")


def preview(paths: Sequence[str], plan: Plan) -> None:
    read = list(read_local(paths, plan.settings))
    rejects = [item._asdict() for item in read if isinstance(item, Reject)]
    rows = []
    for output in api.run([[item for item in read if isinstance(item, Document)]], plan):
        rows += output.rows("summaries")
        rejects += output.rows("rejects")
    for reject in rejects:
        left_out = reject["source"] or reject["doc_id"] or reject["method"] or "the set"
        say(f"Left out {left_out}: {reject['detail']}")
    if not rows:
        raise DensumError("nothing could be summarized")
    if len(rows) > 1:
        _print(row | {"set_id": ""} for row in rows)
        return
    print(_wrapped(rows[0]["summary"]), flush=True)
    if support := _support(rows[0]):  # A pipe gets the summary alone.
        say(support)
    if rows[0]["query_status"] == "unmatched":
        say("The query matched no sentence, so this is a general summary.")
    elif rows[0]["query_status"] == "weak":
        say("The query matched only weakly, so this is mostly a general summary.")


def _print(rows: Iterable[dict[str, Any]]) -> None:
    for row in rows:
        about = f"{row['method']}, {count(row['words'], 'word')} from {count(row['n_documents'], 'document')}"
        about += f", {row['novelty'].replace('_', ' ')}" if row.get("novelty") else ""
        heading = printable(" ".join(f"{row['set_id']} ({about})".split()))
        print(f"\x1b[1m{heading}\x1b[0m" if sys.stdout.isatty() else heading)
        if row.get("headline") and row["set_id"]:
            print(_wrapped(row["headline"]))
        if row["query"]:
            status = "" if row["query_status"] == "matched" else f" ({row['query_status']})"
            print(_wrapped(f"Query: {' '.join(row['query'].split())}{status}"))
        print(*filter(None, [_wrapped(row["summary"]), _support(row)]), sep="\n", end="\n\n")


def _support(row: dict[str, Any]) -> str:
    """A line for each sentence: how many documents say it, and how it begins. Format 1 has no counts."""
    total = f"{row['n_documents']:,}"
    lines = (
        f"  {one['support']:>{len(total)},} of {total}  {_clipped(one['text'])}"
        for one in row["sentences"]
        if "support" in one and row["n_documents"] > 1
    )
    return printable("\n".join(lines))


def _clipped(text: str) -> str:
    return text if len(text) <= _CLIPPED else text[: _CLIPPED - 3].rstrip() + "..."


def _wrapped(text: str) -> str:
    """Wrapped for a person; one line for a pipe."""
    text = printable(text)
    return textwrap.fill(text, min(shutil.get_terminal_size().columns, 100)) if sys.stdout.isatty() else text
