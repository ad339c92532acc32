"""A method's result on a batch, as rows of the output tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from densum.arrays import Ints, bounds, place_in_group, size, to_arrow, total
from densum.documents import Reject
from densum.formats.kept import portable
from densum.formats.locations import without_secrets
from densum.methods.ranking import Ranking
from densum.methods.registry import METHODS
from densum.methods.selection import Selection
from densum.methods.support import LISTED, support
from densum.output.schemas import SCHEMAS, SENTENCE, own_columns
from densum.stories.headline import headlines
from densum.stories.novelty import novelties
from densum.text.batch import Batch, single_spaced
from densum.text.vectors import Vectors
from densum.text.words import Words


def summaries(vectors: Vectors, method: str, ranking: Ranking, selection: Selection) -> pa.Table:
    batch, chosen, sets = vectors.batch, selection.sentences, len(vectors.batch.sets)
    owner = batch.set_of_sentence[chosen]
    texts = single_spaced(batch.text.take(to_arrow(chosen)))
    end, length, is_cut = batch.end[chosen], batch.length[chosen], np.zeros(sets, bool)
    if selection.overshoot.any():
        last = (bounds(size(owner, sets))[1:] - 1)[selection.overshoot > 0]
        cut_texts, end[last] = _cut(batch, selection, chosen[last])
        texts = pc.replace_with_mask(texts, to_arrow(np.isin(np.arange(len(chosen)), last)), cut_texts)
        length[last] = Words.of(cut_texts).lengths
        is_cut[owner[last]] = length[last] > 0

    kept = length > 0  # A cut may leave no whole word.
    columns = [_doc_ids(batch, chosen), batch.start[chosen], end, texts, ranking.scores[chosen]]
    columns += _support(vectors, chosen)
    sentences = pa.StructArray.from_arrays(_typed(columns, SENTENCE), fields=list(SENTENCE)).filter(
        to_arrow(kept)
    )
    offsets = to_arrow(bounds(size(owner[kept], sets)).astype(np.int32))
    asked = METHODS[method].reads_query and batch.settings.has_query
    return _table(
        "summaries",
        set_id=batch.set_ids,
        method=pa.repeat(method, sets),
        summary=pc.binary_join(pa.ListArray.from_arrays(offsets, sentences.field("text")), " "),
        words=total(owner, length, sets),
        cut=is_cut,
        language=batch.languages,
        query=[one.query if asked else None for one in batch.sets],
        query_status=vectors.query_status if asked else [None] * sets,
        n_documents=size(batch.set_of_document, sets),
        n_sentences=batch.set_size,
        n_noise_sentences=batch.noise_in_set,
        sentences=pa.ListArray.from_arrays(offsets, sentences),
        headline=headlines(vectors),
        novelty=novelties(batch.sets, size(owner[kept], sets)) if batch.settings.previous else [None] * sets,
    )


def scores(
    batch: Batch, method: str, ranking: Ranking, selection: Selection, summarized: pa.Table
) -> pa.Table:
    rank = np.empty(len(batch), np.int64)
    rank[ranking.order] = place_in_group(batch.set_of_sentence) + 1
    printed = pc.list_value_length(summarized["sentences"]).to_numpy()
    owner = batch.set_of_sentence[selection.sentences]
    selected = np.zeros(len(batch), bool)
    selected[selection.sentences[place_in_group(owner) < printed[owner]]] = True
    return _table(
        "scores",
        set_id=batch.set_ids.take(to_arrow(batch.set_of_sentence)),
        method=pa.repeat(method, len(batch)),
        doc_id=_doc_ids(batch, np.arange(len(batch))),
        position=batch.position,
        start_char=batch.start,
        end_char=batch.end,
        text=batch.clean_text,
        score=ranking.scores,
        rank=rank,
        selected=selected,
    )


def iterations(batch: Batch, method: str, ranking: Ranking, seconds: float) -> pa.Table:
    sets, walked = len(batch.sets), ranking.convergence
    return _table(
        "iterations",
        set_id=batch.set_ids,
        method=pa.repeat(method, sets),
        iterations=walked.iterations if walked else np.zeros(sets),
        converged=walked.converged if walked else np.ones(sets, bool),
        residual=walked.residual if walked else np.zeros(sets),
        graph=[walked.graph if walked else None] * sets,
        n_sentences=batch.set_size,
        seconds=seconds * batch.set_size / len(batch),  # Small sets are ranked together and share the time.
    )


def documents(batch: Batch) -> pa.Table:
    times = np.array([time for one in batch.sets for time in one.times])
    microseconds = np.round(np.where(np.isfinite(times), times, 0) * 1e6).astype(np.int64)
    return _table(
        "documents",
        set_id=batch.set_ids.take(to_arrow(batch.set_of_document)),
        doc_id=batch.document_ids,
        title=[document.title for one in batch.sets for document in one.documents],
        date=pa.array(microseconds, SCHEMAS["documents"].field("date").type, mask=~np.isfinite(times)),
    )


def with_own_columns(table: str, rows: pa.Table, batch: Batch, carried: pa.Schema | None) -> pa.Table:
    """The rows with the input's columns that the table has. A set's key is that of its first document."""
    per_set = 1 if table == "summaries" else None
    for place, field in own_columns(table, batch.settings, carried).items():
        values = [document.kept[place] for one in batch.sets for document in one.documents[:per_set]]
        rows = rows.append_column(field, pa.array(portable(values, field.type), field.type))
    return rows


def rejects(rows: Sequence[Reject]) -> pa.Table:
    rows = [
        row._replace(source=row.source and without_secrets(row.source), detail=without_secrets(row.detail))
        for row in rows
    ]
    # What was rejected may hold a lone surrogate, which Arrow refuses.
    texts = ([value and value.encode(errors="backslashreplace") for value in row] for row in rows)
    return _table("rejects", **dict(zip(Reject._fields, zip(*texts, strict=True), strict=True)))


def _cut(batch: Batch, selection: Selection, sentences: Ints) -> tuple[pa.Array, Ints]:
    """The part of each sentence that fits, and where that ends in its document."""
    budget, owner = selection.budget, batch.set_of_sentence[sentences]
    alone = size(batch.set_of_sentence[selection.sentences], len(batch.sets))[owner] == 1
    rooms = budget.cost[sentences] - selection.overshoot[owner]
    sources = batch.text.take(to_arrow(sentences)).to_pylist()
    parts = [
        budget.cut(*arguments) for arguments in zip(sources, rooms.tolist(), alone.tolist(), strict=True)
    ]
    lengths = np.array([len(part) for part in parts], np.int64)
    return single_spaced(pa.array(parts, pa.string())), batch.start[sentences] + lengths


def _support(vectors: Vectors, chosen: Ints) -> list[Any]:
    found = support(vectors, chosen)
    offsets = to_arrow(bounds(np.minimum(found.counts, LISTED)).astype(np.int32))
    listed = vectors.batch.document_ids.take(to_arrow(found.documents))
    return [found.counts, pa.ListArray.from_arrays(offsets, listed)]


def _doc_ids(batch: Batch, sentences: Ints) -> pa.Array:
    return batch.document_ids.take(to_arrow(batch.document_of_sentence[sentences]))


def _table(name: str, **columns: Any) -> pa.Table:
    schema = SCHEMAS[name]
    return pa.Table.from_arrays(_typed([columns[column] for column in schema.names], schema), schema=schema)


def _typed(columns: list[Any], fields: pa.Schema | pa.StructType) -> list[pa.Array]:
    return [
        column if isinstance(column, pa.Array) else pa.array(column, field.type)
        for column, field in zip(columns, fields, strict=True)
    ]
