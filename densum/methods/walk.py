"""The random walk that the eight graph methods share."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array, csr_array

from densum.arrays import Floats, divide
from densum.methods.ranking import Convergence, Ranking
from densum.settings import Settings
from densum.text.batch import Batch
from densum.text.vectors import Vectors

type Product = Callable[[Floats], Floats]

# In the implicit graph an isolated sentence's column sums to rounding noise, not to 0.
_NO_LINKS = 1e-9


class Graph(NamedTuple):
    """A, the matrix of similarities, as the product with it."""

    times: Product
    degree: Floats  # The sums of its columns.
    kind: str


class Edges(NamedTuple):
    """A with a method's factors in it, as the product with it and the sums of its columns."""

    times: Product
    outflow: Floats


def graph_of(vectors: Vectors) -> Graph:
    """The exact graph or, for large sets, the implicit one. A batch holds sets of one kind."""
    if vectors.batch.set_size.max() > vectors.settings.max_exact_sentences:
        return implicit_graph(vectors)
    return Graph(vectors.links.dot, vectors.links @ np.ones(len(vectors.batch)), "exact")


def implicit_graph(vectors: Vectors) -> Graph:
    times = all_pairs(vectors.unit)
    degree = times(np.ones(len(vectors.batch)))
    return Graph(times, degree * (degree > _NO_LINKS), "implicit")


def all_pairs(unit: csr_array | csc_array) -> Product:
    """With no threshold, A v = X (X' v) - v, which takes time linear in the text."""
    transposed, has_terms = unit.T, unit @ np.ones(unit.shape[1]) > 0
    return lambda values: np.maximum(unit @ (transposed @ values) - has_terms * values, 0)


def random_walk(batch: Batch, graph: Graph, edges: Edges, preference: Floats, settings: Settings) -> Ranking:
    """Iterate R <- (1 - d) p + d W R from R = 1/N, for each set until its L1 change is within tolerance.

    W is the edges with each column divided by its degree, or under `renormalize` by its own sum.
    A column with no links is replaced by p, which is the preference scaled to sum to 1, or uniform.
    """
    owner, sets, d = batch.set_of_sentence, len(batch.sets), settings.damping
    uniform = (1 / batch.set_size)[owner]
    preferred = batch.sum_by_set(preference)[owner]
    prior = np.where(preferred > 0, divide(preference, preferred), uniform)
    dangling = graph.degree == 0
    share = divide(~dangling, edges.outflow if settings.renormalize else graph.degree)

    rank = uniform
    iterations, residual = np.zeros(sets, np.int64), np.full(sets, np.inf)
    for _ in range(settings.max_iterations):
        walking = residual >= settings.tolerance
        if not walking.any():
            break
        restart = 1 - d + d * batch.sum_by_set(rank * dangling)
        stepped = restart[owner] * prior + d * edges.times(rank * share)
        residual = np.where(walking, batch.sum_by_set(np.abs(stepped - rank)), residual)
        rank = np.where(walking[owner], stepped, rank)
        iterations += walking
    convergence = Convergence(iterations, residual < settings.tolerance, residual, graph.kind)
    return Ranking(owner, rank / batch.sum_by_set(rank)[owner], convergence=convergence)
