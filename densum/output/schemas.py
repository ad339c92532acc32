"""The tables of a run's folder. docs/output.md says what each column means."""

import pyarrow as pa

from densum.formats.names import carried_names
from densum.settings import Settings
from densum.stories import memory

_TEXT, _COUNT, _NUMBER, _FLAG = pa.string(), pa.int32(), pa.float64(), pa.bool_()


def _columns(**types: pa.DataType) -> pa.Schema:
    return pa.schema(types.items())


SENTENCE = pa.struct(_columns(
    doc_id=_TEXT, start_char=_COUNT, end_char=_COUNT, text=_TEXT, score=_NUMBER, support=_COUNT,
    supporting_doc_ids=pa.list_(_TEXT),
))  # fmt: skip

SCHEMAS = {
    "summaries": _columns(
        set_id=_TEXT, method=_TEXT, summary=_TEXT, words=_COUNT, cut=_FLAG, language=_TEXT, query=_TEXT,
        query_status=_TEXT, n_documents=_COUNT, n_sentences=_COUNT, n_noise_sentences=_COUNT,
        sentences=pa.list_(SENTENCE), headline=_TEXT, novelty=_TEXT,
    ),
    "scores": _columns(
        set_id=_TEXT, method=_TEXT, doc_id=_TEXT, position=_COUNT, start_char=_COUNT, end_char=_COUNT,
        text=_TEXT, score=_NUMBER, rank=_COUNT, selected=_FLAG,
    ),
    "iterations": _columns(
        set_id=_TEXT, method=_TEXT, iterations=_COUNT, converged=_FLAG, residual=_NUMBER, graph=_TEXT,
        n_sentences=_COUNT, seconds=_NUMBER,
    ),
    "rejects": _columns(set_id=_TEXT, doc_id=_TEXT, method=_TEXT, source=_TEXT, reason=_TEXT, detail=_TEXT),
    "documents": _columns(set_id=_TEXT, doc_id=_TEXT, title=_TEXT, date=pa.timestamp("us", "UTC")),
}  # fmt: skip


def schemas_of(settings: Settings, carried: pa.Schema | None) -> dict[str, pa.Schema]:
    """The tables of one run, with the input's own columns after densum's."""
    own = {table: own_columns(table, settings, carried).values() for table in SCHEMAS}
    schemas = {table: pa.schema([*schema, *own[table]]) for table, schema in SCHEMAS.items()}
    return schemas | {"memory": memory.SCHEMA} if settings.remembers else schemas


def own_columns(table: str, settings: Settings, carried: pa.Schema | None) -> dict[int, pa.Field]:
    """The input's columns that a table has, by their places among the carried ones."""
    if not carried or table not in ("summaries", "documents"):
        return {}
    key, kept = carried_names(settings, carried.names)
    has_title = settings.title_column == "title"
    wanted = (
        key if table == "summaries" else [one for one in key + kept if not (has_title and one == "title")]
    )
    # Spark and DuckDB take two names that differ only in case for one.
    taken, fields = set(SCHEMAS[table].names), {}
    for name in dict.fromkeys(wanted):
        place, free = carried.names.index(name), name
        while free.lower() in taken:
            free = f"input_{free}"
        taken.add(free.lower())
        fields[place] = pa.field(free, carried.types[place])
    return fields
