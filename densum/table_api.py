"""`densum.summarize_table`: the job, on a pandas, Polars or Arrow table in this process."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pyarrow as pa

from densum import stages
from densum.documents import id_of_text
from densum.formats import frames
from densum.formats.names import carried_names, joined_key
from densum.formats.records import ONE_SET, Columns, Content, Record, as_text, check_columns, record
from densum.output.schemas import schemas_of
from densum.plan import Plan
from densum.settings import Settings, names_in, refuse_keywords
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

    def __repr__(self) -> str:
        return f"Tables({', '.join(f'{name}: {len(rows):,} rows' for name, rows in self._tables.items())})"


def summarize_table(table: Any, *, queries: Any = None, **settings: Any) -> Tables:
    """Summarize each set of a pandas, Polars or Arrow table. The keywords are the job's options.

    `queries` is a table of the key and `query`, or a dict from a set's id or key to its query.
    """
    refuse_keywords(settings, _FOR_THE_JOB)
    plan = Plan.of(**settings, queries=None if queries is None else "a table")
    given = frames.Frame(table)
    check_columns(given.names, Content.DOCUMENTS, plan.settings)
    records, carried = _documents(given, plan.settings)
    boilerplate, date_order = learned(records, plan.settings)
    with_order = replace(plan.settings, date_order=date_order)
    plan = replace(plan, settings=with_order, boilerplate=boilerplate or plan.boilerplate, carried=carried)

    rows = [(*one, False, len(one.text or b"")) for one in records]
    rows += [(*one, True, 0) for one in _queries(queries, plan.settings)]
    rows.sort(key=lambda row: row[0] or "")
    found = {name: [schema.empty_table()] for name, schema in schemas_of(plan.settings, carried).items()}
    for output in stages.run(sets(rows, plan.settings), plan):
        for name, part in output.tables.items():
            found[name].append(part)
    return Tables({name: pa.concat_tables(parts) for name, parts in found.items()}, given.like)


def _documents(table: frames.Frame, settings: Settings) -> tuple[list[Record], pa.Schema | None]:
    key, kept = carried_names(settings, table.names)
    columns = {name: table.column(name) for name in key + kept}
    records = list(_records(table, Columns.of(Content.DOCUMENTS, settings), "row"))
    if settings.one_set or settings.per_document:
        records = [one._replace(set_id=ONE_SET if settings.one_set else _own_id(one)) for one in records]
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
    check_columns(table.names, Content.QUERIES, replace(settings, one_set=False, per_document=False))
    return _records(table, Columns.of(Content.QUERIES, settings), "query")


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
