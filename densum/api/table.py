"""`densum.summarize_table`: the job, on a pandas, Polars or Arrow table in this process."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from zlib import crc32

import pyarrow as pa

from densum import stages
from densum.documents import id_of_text
from densum.formats import frames
from densum.formats.names import carried_names, joined_key
from densum.formats.records import ONE_SET, Columns, Content, Record, as_text, check_columns, record
from densum.output.previous import COLUMNS, given_tables, memories, open_previous, tables_needed
from densum.output.schemas import schemas_of
from densum.plan import Plan
from densum.settings import Settings, names_in, refuse_keywords
from densum.stories.feeds import continued
from densum.stories.memory import Memory
from densum.text.learning import learned
from densum.text.sets import sets

_FOR_THE_JOB = names_in("job") - {"no_scores"} | {"where", "sets_where", "format", "encoding"}


@dataclass(frozen=True, repr=False)
class Tables:
    """The tables of a run, each of the kind that came in, and converted when it is first used."""

    _tables: dict[str, pa.Table]
    _convert: Callable[[pa.Table], Any]

    @cached_property
    def summaries(self) -> Any:
        return self._convert(self._tables["summaries"])

    @cached_property
    def scores(self) -> Any:
        return self._convert(self._tables["scores"])

    @cached_property
    def iterations(self) -> Any:
        return self._convert(self._tables["iterations"])

    @cached_property
    def rejects(self) -> Any:
        return self._convert(self._tables["rejects"])

    @cached_property
    def documents(self) -> Any:
        return self._convert(self._tables["documents"])

    @cached_property
    def memory(self) -> Any:
        """For the next call's `previous`. None without `stories` or `previous`."""
        return self._convert(self._tables["memory"]) if "memory" in self._tables else None

    def __repr__(self) -> str:
        return f"Tables({', '.join(f'{name}: {len(rows):,} rows' for name, rows in self._tables.items())})"


def summarize_table(table: Any, *, queries: Any = None, previous: Any = None, **settings: Any) -> Tables:
    """Summarize each set of a pandas, Polars or Arrow table. The keywords are the job's options.

    `queries` is a table of the key and `query`, or a dict from a set's id or key to its query.
    `previous` is what an earlier call returned, its `memory` table, or a run's folder.
    """
    refuse_keywords(settings, _FOR_THE_JOB)
    named = previous if isinstance(previous, str | os.PathLike | None) else "earlier tables"
    plan = Plan.of(**settings, queries=None if queries is None else "a table", previous=named)
    given = frames.Frame(table)
    check_columns(given.names, Content.DOCUMENTS, plan.settings)
    records, carried = _documents(given, plan.settings)
    boilerplate, date_order = learned(records, plan.settings)
    with_order = replace(plan.settings, date_order=date_order)
    plan = replace(plan, settings=with_order, boilerplate=boilerplate or plan.boilerplate, carried=carried)

    lookups = list(_queries(queries, plan.settings))
    if plan.settings.remembers:
        records, remembered, night = continued(records, _memories(previous, plan.settings), plan.settings)
        plan, lookups = replace(plan, night=night), lookups + remembered

    rows = [(*one, False, len(one.text or b"")) for one in records]
    rows += [(*one, True, 0) for one in lookups]
    rows.sort(key=lambda row: row[0] or "")
    found = {name: [schema.empty_table()] for name, schema in schemas_of(plan.settings, carried).items()}
    for output in stages.run(sets(rows, plan.settings), plan):
        for name, part in output.tables.items():
            found[name].append(part)
    return Tables({name: pa.concat_tables(parts) for name, parts in found.items()}, given.like)


def _documents(table: frames.Frame, settings: Settings) -> tuple[Sequence[Record], pa.Schema | None]:
    key, kept = carried_names(settings, table.names)
    columns = {name: table.column(name) for name in key + kept}
    records = list(_records(table, Columns.of(Content.DOCUMENTS, settings), "row"))
    if settings.one_set or settings.per_document:
        records = [one._replace(set_id=ONE_SET if settings.one_set else _own_id(one)) for one in records]
    if settings.stories:  # Until the stories are found, boilerplate is what recurs in different texts.
        records = [one._replace(set_id=str(crc32(one.text or b""))) for one in records]
    if not columns:
        return records, None
    values = zip(*(column.to_pylist() for column in columns.values()), strict=True)
    records = [one._replace(kept=own) for one, own in zip(records, values, strict=True)]
    return records, pa.schema([(name, column.type) for name, column in columns.items()])


def _queries(queries: Any, settings: Settings) -> Iterator[Record]:
    if queries is None:
        return iter(())
    if isinstance(queries, Mapping):
        ids = [
            joined_key([as_text(part, "set") for part in key])
            if isinstance(key, tuple)
            else as_text(key, "set")
            for key in queries
        ]
        queries = pa.table({"set_id": ids, "query": list(queries.values())})
    table = frames.Frame(queries)
    check_columns(
        table.names, Content.QUERIES, replace(settings, one_set=False, per_document=False, stories=False)
    )
    return _records(table, Columns.of(Content.QUERIES, settings), "query")


def _memories(given: Any, settings: Settings) -> Iterator[Memory]:
    if settings.previous is None:
        return iter(())
    if isinstance(given, Tables):
        return memories(given._tables)
    if not isinstance(given, str | os.PathLike | None):
        table = frames.Frame(given_tables(given)["memory"])
        return memories({"memory": pa.table({name: table.column(name) for name in COLUMNS["memory"]})})
    with open_previous(settings.previous) as run:
        return memories({name: run.table(name).to_table(COLUMNS[name]) for name in tables_needed(run)})


def _records(table: frames.Frame, columns: Columns, unit: str) -> Iterator[Record]:
    """A record's source is its row's number, from 0."""
    columns = columns._replace(carried=())
    names = columns.wanted(table.names)
    for number, values in enumerate(zip(*map(table.values, names), strict=True)):
        one = record(dict(zip(names, values, strict=True)), columns, f"{unit} {number}")
        yield one if one.set_id and one.set_id.strip(" ") else one._replace(set_id=None)


def _own_id(one: Record) -> str | None:
    if one.doc_id and one.doc_id.strip():
        return one.doc_id
    return None if one.text is None else id_of_text(one.text)
