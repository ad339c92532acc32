"""What the report shows of each set: its summaries, and its sentences with every method's scores."""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.dataset import Dataset

from densum.arrays import Array, Floats, Ints, opens_group
from densum.documents import ENDS_A_SET
from densum.errors import DensumError
from densum.output.manifest import ROUGE
from densum.output.runs import Run
from densum.report.reasons import added_words
from densum.report.scanning import rows_where

_MOST_SENTENCES = 600
_SUMMARY = [
    "summary",
    "words",
    "language",
    "query",
    "query_status",
    "n_documents",
    "n_sentences",
    "sentences",
]


class Sentence(NamedTuple):
    doc_id: str
    text: str
    document: int  # Numbered, since two documents may share an id.
    after_gap: bool  # Whether the sentence before it is not shown.
    shades: dict[str, float]  # By method, from 0 for the set's lowest score to 1 for its highest.
    chosen: dict[str, int]  # Its rank under each method that chose it.


class ShownSet(NamedTuple):
    """A set's rows in each table, by method. A reject of the whole set is under None."""

    id: str
    summaries: dict[str, Any]
    iterations: dict[str, Any]
    rouge: dict[str, Any]
    rejects: dict[str | None, Any]
    sentences: list[Sentence]
    added: dict[str, list[list[str]]]  # By method and chosen sentence, the words that it alone brings.


def read_sets(run: Run, set_ids: Sequence[str]) -> Iterator[ShownSet]:
    """Raises `DensumError` for a set that is not in the run."""
    # Unlike `isin`, comparisons let every version of pyarrow skip row groups by their statistics.
    wanted = reduce(or_, (pc.field("set_id") == set_id for set_id in set_ids), pc.scalar(False))

    def by_set(table: str, columns: list[str], where: pc.Expression = wanted) -> dict[str, Any]:
        found: dict[str, Any] = {set_id: {} for set_id in set_ids}
        if run.has(table):
            for row in rows_where(run.table(table), ["set_id", "method", *columns], where).to_pylist():
                found[row["set_id"]][row["method"]] = row
        return found

    summaries = by_set("summaries", _SUMMARY + ["headline"] * bool(run.manifest["settings"].get("stories")))
    iterations = by_set("iterations", ["iterations"])
    rouge = by_set(ROUGE, ["rouge_2_recall", "rouge_2_f"])
    rejects = by_set("rejects", ["reason", "detail"], wanted & pc.field("reason").isin(ENDS_A_SET))
    scores = run.table("scores")
    for one in set_ids:
        if not summaries[one] and not rejects[one]:
            raise DensumError(f"set {one!r} is not in the run")
        sentences = _sentences(scores, one)
        texts, stemmer = [sentence.text for sentence in sentences], run.manifest["settings"]["stemmer"]
        added = {
            method: added_words(
                [chosen["text"] for chosen in row["sentences"]], texts, row["language"], stemmer
            )
            for method, row in summaries[one].items()
        }
        yield ShownSet(one, summaries[one], iterations[one], rouge[one], rejects[one], sentences, added)


def _sentences(scores: Dataset, set_id: str) -> list[Sentence]:
    """In reading order. Every method wrote its rows in that order, so a row's number is its sentence's."""
    in_set = pc.field("set_id") == set_id
    numbers = rows_where(scores, ["method", "score", "rank", "selected"], in_set)
    methods = sorted(numbers["method"].unique().to_pylist())
    if not methods:
        return []
    score, rank, selected = (_by_method(numbers, name, methods) for name in ("score", "rank", "selected"))
    shown, shade = _most_telling(rank, selected), _shades(score)
    texts = rows_where(scores, ["doc_id", "position", "text"], in_set & (pc.field("method") == methods[0]))
    document, after_gap = _document_numbers(texts), np.diff(shown, prepend=-1) > 1
    return [
        Sentence(
            row["doc_id"],
            row["text"],
            int(document[at]),
            bool(gap),
            dict(zip(methods, shade[:, at].tolist(), strict=True)),
            {methods[method]: int(rank[method, at]) for method in np.flatnonzero(selected[:, at])},
        )
        for at, gap, row in zip(shown, after_gap, texts.take(shown).to_pylist(), strict=True)
    ]


def _by_method(rows: pa.Table, column: str, methods: list[str]) -> Array:
    """A column as a matrix, with a row for each method."""
    return np.array([rows[column].filter(pc.equal(rows["method"], one)).to_numpy() for one in methods])


def _most_telling(rank: Ints, selected: Array) -> Ints:
    """The sentences that some method chose, then those that some method ranked highest, in reading order."""
    return np.sort(np.lexsort([rank.min(axis=0), ~selected.any(axis=0)])[:_MOST_SENTENCES])


def _shades(score: Floats) -> Floats:
    above_lowest = score - score.min(axis=1, keepdims=True)
    highest = above_lowest.max(axis=1, keepdims=True)
    shades: Floats = above_lowest / np.where(highest > 0, highest, 1)
    return shades


def _document_numbers(sentences: pa.Table) -> Ints:
    starts_again = np.diff(sentences["position"].to_numpy(), prepend=0) <= 0
    return np.cumsum(opens_group(sentences["doc_id"].to_numpy()) | starts_again)
