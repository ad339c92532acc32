"""Summaries in this process, by the job's own stages and with no JVM."""

import html
import numbers
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import pyarrow as pa

from densum import stages
from densum.documents import ENDS_A_SET, UNREADABLE, Document, DocumentSet, Reason, Reject
from densum.errors import DensumError, UsageError
from densum.methods.registry import chosen_methods
from densum.plan import Plan
from densum.settings import names_in, refuse_keywords

_SHOWN_REJECTS = 5
_CELL = '<{0} dir="auto" style="text-align: start">{1}</{0}>'


class Sentence(NamedTuple):
    """A sentence of a summary: `" ".join(plain_text(document)[start_char:end_char].split()) == text`."""

    doc_id: str
    start_char: int
    end_char: int
    text: str
    score: float
    support: int = 1  # How many of the set's documents say this.
    supporting_doc_ids: tuple[str, ...] = ()


class RankedSentence(NamedTuple):
    """A sentence of the set, chosen or not."""

    doc_id: str
    position: int
    start_char: int
    end_char: int
    text: str
    score: float
    rank: int
    selected: bool


@dataclass(frozen=True)
class Summary:
    """One set's summary. A set that could not be summarized has no text, and its rejects say why."""

    text: str = ""
    sentences: tuple[Sentence, ...] = ()
    iterations: int = 0
    converged: bool = True
    words: int = 0
    cut: bool = False
    language: str | None = None
    query_status: str | None = None
    rejects: tuple[Reject, ...] = ()
    n_documents: int = 0
    _scores: pa.Table | None = field(default=None, repr=False, compare=False)

    @cached_property
    def ranking(self) -> tuple[RankedSentence, ...]:
        """Every sentence of the set in reading order, with its score and rank."""
        rows = [] if self._scores is None else self._scores.select(RankedSentence._fields).to_pylist()
        return tuple(RankedSentence(**row) for row in rows)

    @property
    def scores(self) -> tuple[float, ...]:
        """The score of every sentence of the set, in reading order."""
        return () if self._scores is None else tuple(self._scores["score"].to_pylist())

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        """For a notebook: the sentences, each with its source and its support."""
        rows = [(one.text, one.doc_id, f"{one.support:,} of {self.n_documents:,}") for one in self.sentences]
        rows += [(f"Left out: {one.detail}", one.doc_id or "", "") for one in self.rejects[:_SHOWN_REJECTS]]
        lines = ["".join(_CELL.format("th", name) for name in ("Sentence", "Document", "Said by"))]
        lines += ["".join(_CELL.format("td", html.escape(cell)) for cell in row) for row in rows]
        # The classes keep MathJax from reading two prices as a formula.
        return f'<table class="tex2jax_ignore mathjax_ignore"><tr>{"</tr><tr>".join(lines)}</tr></table>'


def summarize(documents: Iterable[str | Document] | str | Document, **settings: Any) -> Summary:
    """Summarize one set of documents. The keywords are the options' names, as in `words=100`.

    Raises `DensumError` if the set has no text or is past a limit.
    """
    (summary,) = summarize_many([documents], **settings)
    if not summary.text:
        unread = [reject.detail for reject in summary.rejects if reject.reason in UNREADABLE]
        raise DensumError("; ".join([summary.rejects[-1].detail, *unread[:1]]))
    return summary


def summarize_many(
    sets: Iterable[Iterable[str | Document] | str | Document], **settings: Any
) -> Iterator[Summary]:
    """Summarize each set, lazily and in order. Much faster than one call of `summarize` a set."""
    refuse_keywords(settings, names_in("input", "stories", "job") - {"no_scores"})
    plan = Plan.of(**settings)
    if len(chosen_methods(plan.settings)) > 1:
        raise UsageError("give one method at a time")
    if plan.settings.queries:
        raise UsageError("queries is for tables; give query")
    _refuse_table(sets)
    if isinstance(sets, str):
        raise TypeError("summarize_many takes a list of sets; for one text, call summarize")
    if isinstance(sets, Mapping):
        raise TypeError("summarize_many takes a list of sets, not a dict; give its .values()")
    return _in_order(run(sets, plan))


def run(sets: Iterable[Iterable[str | Document] | str | Document], plan: Plan) -> Iterator[stages.Output]:
    """The stages' output for sets that are named by their numbers."""
    query = plan.settings.query
    return stages.run((_set(str(number), given, query) for number, given in enumerate(sets)), plan)


def _set(set_id: str, given: Iterable[str | Document] | str | Document, query: str | None) -> DocumentSet:
    _refuse_table(given)
    if isinstance(given, Mapping):
        raise TypeError("a set is a list of documents, not a dict; give its .values()")
    listed = [given] if isinstance(given, str | Document) else list(given)
    documents = [Document(item) if isinstance(item, str) else _document(item) for item in listed]
    return DocumentSet(set_id, documents, query, is_ordered=all(isinstance(item, str) for item in listed))


def _refuse_table(given: object) -> None:
    if hasattr(type(given), "columns"):
        raise TypeError(
            "a table is no list of documents; call densum.summarize_table(table), or pass one of its columns"
        )


def _document(given: object) -> Document:
    if not isinstance(given, Document) or not isinstance(given.text, str):
        found = type(given.text if isinstance(given, Document) else given).__name__
        raise TypeError(f"a document is a string or a densum.Document that holds one, not {found}")
    if not isinstance(given.id, str | numbers.Integral | None) or not isinstance(given.title, str | None):
        raise TypeError("a document's id is a string or an integer, and its title a string")
    if not isinstance(given.weight, numbers.Real | None):
        raise TypeError(f"a document's weight is a number, not {type(given.weight).__name__}")
    if isinstance(given.id, numbers.Integral):
        return replace(given, id=str(given.id))
    return given


def _in_order(outputs: Iterable[stages.Output]) -> Iterator[Summary]:
    """A refused set overtakes the batch that it interrupts, so results wait here for their turn."""
    rejects: dict[str, list[Reject]] = defaultdict(list)
    ready: dict[str, Summary] = {}
    turn = 0
    for output in outputs:
        for row in output.rows("rejects"):
            reject = Reject(**row | {"reason": Reason(row["reason"])})
            rejects[row["set_id"]].append(reject)
            if reject.reason in ENDS_A_SET:
                ready[row["set_id"]] = Summary(rejects=tuple(rejects.pop(row["set_id"])))
        if "summaries" in output.tables:
            ready.update(_summaries(output.tables, rejects))
        while str(turn) in ready:
            yield ready.pop(str(turn))
            turn += 1


def _sentence(row: dict[str, Any]) -> Sentence:
    row["supporting_doc_ids"] = tuple(row["supporting_doc_ids"])
    return Sentence(**row)


def _summaries(
    tables: dict[str, pa.Table], rejects: dict[str, list[Reject]]
) -> Iterator[tuple[str, Summary]]:
    walks = tables["iterations"].select(["iterations", "converged"]).to_pylist()
    done = 0
    for row, walk in zip(tables["summaries"].to_pylist(), walks, strict=True):
        summary = Summary(
            text=row["summary"],
            sentences=tuple(map(_sentence, row["sentences"])),
            words=row["words"],
            cut=row["cut"],
            language=row["language"],
            query_status=row["query_status"],
            rejects=tuple(rejects.pop(row["set_id"], ())),
            n_documents=row["n_documents"],
            _scores=tables["scores"].slice(done, row["n_sentences"]) if "scores" in tables else None,
            **walk,
        )
        done += row["n_sentences"]
        yield row["set_id"], summary
