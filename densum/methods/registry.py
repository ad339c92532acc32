"""The registry of methods. To add one, write a function from `Vectors` to a `Ranking` and list it here."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

import numpy as np

from densum.arrays import Floats
from densum.errors import SetTooLarge, UsageError
from densum.methods import baselines, density, dpsc, dsr
from densum.methods.coverage.method import coverage
from densum.methods.coverage.model import Weights
from densum.methods.ranking import Ranking
from densum.methods.selection import Selection, relative_weight, select
from densum.methods.walk import Edges, Graph, graph_of, random_walk
from densum.settings import Settings
from densum.text.vectors import Vectors


class Query(Enum):
    """What a method does with a query, which also settles when `all` includes it."""

    BASELINE = "ignores it, but is compared with the query methods"
    GENERIC = "ignores it"
    NEEDED = "needs one"
    OPTIONAL = "follows one if there is one"


@dataclass(frozen=True)
class Method:
    about: str
    query: Query
    summarize: Callable[[Vectors, Weights | None], tuple[Ranking, Selection]]
    limit: str | None = None  # The setting that bounds a set's sentences, if it needs all pairs.

    @property
    def reads_query(self) -> bool:
        return self.query in (Query.NEEDED, Query.OPTIONAL)

    def run(self, vectors: Vectors, weights: Weights | None = None) -> tuple[Ranking, Selection]:
        sentences = vectors.batch.set_size.max()
        if self.limit and sentences > (limit := getattr(vectors.settings, self.limit)):
            raise SetTooLarge(int(sentences), self.limit, limit)
        return self.summarize(vectors, weights)


def ranked(about: str, query: Query, rank: Callable[[Vectors], Ranking], limit: str | None = None) -> Method:
    """A method that scores sentences, and leaves the choice to the common selection."""

    def summarize(vectors: Vectors, _: Weights | None) -> tuple[Ranking, Selection]:
        ranking = rank(vectors).with_suspects_last(vectors.batch, relative_weight(vectors.batch))
        return ranking, select(vectors, ranking)

    return Method(about, query, summarize, limit)


def _uniform(vectors: Vectors) -> Floats:
    return np.ones(len(vectors.batch))


def _query(vectors: Vectors) -> Floats:
    return vectors.query_similarity


def _walk(
    about: str,
    edges: Callable[[Vectors, Graph], Edges],
    prior: Callable[[Vectors], Floats],
    limit: str | None = None,
) -> Method:
    def rank(vectors: Vectors) -> Ranking:
        graph = graph_of(vectors)
        return random_walk(vectors.batch, graph, edges(vectors, graph), prior(vectors), vectors.settings)

    return ranked(about, Query.NEEDED if prior is _query else Query.GENERIC, rank, limit=limit)


_DSR_LIMIT = "max_dsr_sentences"

METHODS = {
    "coverage": Method("covers what a person's summary would say", Query.OPTIONAL, coverage),
    "lexrank": _walk("PageRank over similar sentences", density.plain, _uniform),
    "t-lexrank": _walk("lexrank for a query", density.plain, _query),
    "dsr-g": _walk(
        "links weighted by document", dsr.by_document_similarity, dsr.document_centroid_value, _DSR_LIMIT
    ),
    "dsr-q": _walk("dsr-g for a query", dsr.by_document_similarity, _query, _DSR_LIMIT),
    "densgs": _walk("favours sentences central to their document", density.by_sentence_density, _uniform),
    "densqs": _walk("densgs for a query", density.by_sentence_density, _query),
    "densgsd": _walk("densgs, favouring dense documents", density.by_sentence_and_document_density, _uniform),
    "densqsd": _walk("densgsd for a query", density.by_sentence_and_document_density, _query),
    "dpsc": ranked("density peaks", Query.GENERIC, dpsc.dpsc, limit="max_dpsc_sentences"),
    "lead": ranked("each document's opening sentences", Query.BASELINE, baselines.lead),
    "centroid": ranked("the sentences with the set's heaviest terms", Query.BASELINE, baselines.centroid),
}


def chosen_methods(settings: Settings) -> list[str]:
    """The names that `--method` stands for, checked against the query."""
    names: list[str] = []
    for name in filter(None, (part.strip().lower() for part in settings.method.split(","))):
        if name == "all":
            unfit = Query.GENERIC if settings.has_query else Query.NEEDED
            names += [name for name, method in METHODS.items() if method.query is not unfit]
        elif name in METHODS:
            names.append(name)
        else:
            raise UsageError(f"unknown method {name!r}; choose from {', '.join(METHODS)} or all")
    if not names:
        raise UsageError("--method names no method")
    for name in names:
        if METHODS[name].query is Query.NEEDED and not settings.has_query:
            raise UsageError(f"{name} needs a query; give --query or --queries")
    if settings.has_query and not any(METHODS[name].reads_query for name in names):
        readers = ", ".join(name for name, method in METHODS.items() if method.reads_query)
        raise UsageError(f"no chosen method uses the query; those that do are {readers}")
    if settings.weights and "coverage" not in names:
        raise UsageError("--weights is for coverage, which is not among the chosen methods")
    return list(dict.fromkeys(names))
