"""`densum digest`: what a run's readers should see."""

import re
from collections import defaultdict
from datetime import date
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.dataset import Dataset

from densum.errors import DensumError
from densum.formats.names import matching
from densum.formats.records import listed
from densum.output.runs import Run
from densum.report.scanning import rows_where

_SUMMARY = ["set_id", "n_documents", "headline", "novelty", "sentences"]
_LARGEST_FIRST = [("n_documents", "descending"), ("set_id", "ascending")]


class Line(NamedTuple):
    text: str
    link: str | None
    support: int | None


class Item(NamedTuple):
    name: str | None  # A set's id, unless densum made it up.
    headline: str
    novelty: str | None
    sources: int
    lines: list[Line]

    @property
    def links(self) -> dict[str, tuple[int, str]]:
        """Each address that is cited, with its number and its site."""
        cited = dict.fromkeys(line.link for line in self.lines if line.link)
        return {
            link: (number, (urlsplit(link).hostname or "").removeprefix("www."))
            for number, link in enumerate(cited, 1)
        }


class Digest(NamedTuple):
    items: list[Item]
    is_news: bool
    day: date | None
    with_news: int  # Sets, shown or not.
    without_news: int


def read_digest(run: Run, top: int, link_column: str | None) -> Digest:
    """The largest sets that have something to tell, by the run's first method."""
    summaries, is_news = run.table("summaries"), bool(run.manifest["settings"].get("stories"))
    own = pc.field("method") == run.manifest["methods"][0]
    wanted = own & (pc.field("summary") != "")
    shown = pc.field("set_id").isin(_largest(summaries, wanted, top))
    columns = [name for name in _SUMMARY if name in summaries.schema.names]
    rows = rows_where(summaries, columns, own & shown).sort_by(_LARGEST_FIRST).to_pylist()

    documents = _documents(run, link_column, shown)
    links = _links(documents, ids_are_shared=bool(run.manifest["counts"].get("shared_ids")))
    days = sorted(filter(None, documents["date"].cast(pa.date32()).to_pylist()))
    with_news = summaries.count_rows(filter=wanted)
    return Digest(
        items=[_item(row, links, is_news) for row in rows],
        is_news=is_news,
        day=days[9 * len(days) // 10] if days and is_news else None,  # The very latest may be a mistake.
        with_news=with_news,
        without_news=summaries.count_rows(filter=own) - with_news,
    )


def web_link(value: object) -> str | None:
    """The value as an address that is safe in a page, if it is an http or https one."""
    if not isinstance(value, str) or not re.match(r"(?ai)https?://[^/\\?#@\s]+([/?#]|$)", value.strip()):
        return None
    try:
        if not urlsplit(value.strip()).hostname:
            return None
    except ValueError:
        return None
    # Letters beyond ASCII stay, because a host name may not be percent-encoded everywhere.
    return re.sub(r"[^\w!#$%&*+,./:;=?@~-]", lambda found: quote(found[0], safe=""), value.strip())


def _largest(summaries: Dataset, wanted: pc.Expression, top: int) -> pa.Array:
    scanner = summaries.scanner(["set_id", "n_documents"], wanted, batch_readahead=1, fragment_readahead=1)
    best = scanner.projected_schema.empty_table()
    for batch in scanner.to_batches():
        best = pa.concat_tables([best, pa.table(batch)]).sort_by(_LARGEST_FIRST)[:top]
    return best["set_id"].combine_chunks()


def _documents(run: Run, link_column: str | None, shown: pc.Expression) -> pa.Table:
    """The set, id, date and link of the shown sets' documents. A run of format 1 lists none."""
    names = run.table("documents").schema.names if run.manifest["format_version"] > 1 else []
    column = next(iter(matching([link_column or "url"], names)), None)
    if link_column and not column:
        raise DensumError(
            f"the run's documents have no column {link_column!r} ({listed(names)}); "
            f"summarize with --keep-columns {link_column}"
        )
    if not names:
        return pa.table({name: pa.nulls(0) for name in ("set_id", "doc_id", "date", "link")})
    wanted = ["set_id", "doc_id", "date"]
    rows = rows_where(run.table("documents"), list(dict.fromkeys([*wanted, column or "date"])), shown)
    return rows.select(wanted).append_column("link", rows[column] if column else pa.nulls(len(rows)))


def _links(documents: pa.Table, *, ids_are_shared: bool) -> dict[tuple[str, str], str]:
    """Where different texts go by one id, no link is better than the wrong one."""
    found = defaultdict(set)
    for row in documents.select(["set_id", "doc_id", "link"]).to_pylist():
        found[row["set_id"], row["doc_id"]].add(web_link(row["link"]))
    return {
        key: min(filter(None, own))
        for key, own in found.items()
        if any(own) and not (ids_are_shared and len(own) > 1)
    }


def _item(row: dict[str, Any], links: dict[tuple[str, str], str], is_news: bool) -> Item:
    lines = [
        Line(one["text"], links.get((row["set_id"], one["doc_id"])), one.get("support"))
        for one in row["sentences"]
    ]
    headline = row.get("headline")
    name = row["set_id"] if headline and not is_news else None
    return Item(name, headline or row["set_id"], row.get("novelty"), row["n_documents"], lines)
