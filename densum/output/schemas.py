"""The tables of a run's folder. docs/output.md says what each column means."""

import pyarrow as pa

_TEXT, _COUNT, _NUMBER, _FLAG = pa.string(), pa.int32(), pa.float64(), pa.bool_()


def _columns(**types: pa.DataType) -> pa.Schema:
    return pa.schema(types.items())


SENTENCE = pa.struct(_columns(doc_id=_TEXT, start_char=_COUNT, end_char=_COUNT, text=_TEXT, score=_NUMBER))

SCHEMAS = {
    "summaries": _columns(
        set_id=_TEXT, method=_TEXT, summary=_TEXT, words=_COUNT, cut=_FLAG, language=_TEXT, query=_TEXT,
        query_status=_TEXT, n_documents=_COUNT, n_sentences=_COUNT, n_noise_sentences=_COUNT,
        sentences=pa.list_(SENTENCE),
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
}  # fmt: skip
