"""LexRank and the density-based methods. Equation numbers are those of the density-based graph paper.

Each function gives a method's edges. With a uniform prior they make the generic method, and with the
query's prior its query-focused twin.
"""

import numpy as np

from densum.arrays import Floats, divide, largest
from densum.methods.walk import Edges, Graph
from densum.text.vectors import Vectors


def plain(vectors: Vectors, graph: Graph) -> Edges:
    """Equations 1 and 2: W[i, j] = M[i, j]."""
    return Edges(graph.times, graph.degree)


def by_sentence_density(vectors: Vectors, graph: Graph) -> Edges:
    """Equations 7 and 10: W[i, j] = M[i, j] / (1 + r_i)."""
    relative, _ = radii(vectors)
    return _scaled(graph, into=1 / (1 + relative), out_of=np.ones(len(relative)))


def by_sentence_and_document_density(vectors: Vectors, graph: Graph) -> Edges:
    """Equations 8 and 11: W[i, j] = M[i, j] / (1 + r_i) / (1 + radius of j's document).

    The paper prints the last factor as an exponent, but its section 4.4 says that it multiplies.
    """
    relative, document_radius = radii(vectors)
    return _scaled(graph, into=1 / (1 + relative), out_of=1 / (1 + document_radius))


def radii(vectors: Vectors) -> tuple[Floats, Floats]:
    """For each sentence, r_i and its document's radius (equations 3 to 5).

    r_i is the distance from the document's centroid, divided by the largest in the document.
    """
    batch, unit = vectors.batch, vectors.within_documents
    document = batch.document_of_sentence
    sentences = batch.document_size[document]
    dot_centroid = unit @ (unit.T @ (1 / sentences))
    centroid_squared = batch.sum_by_document(dot_centroid / sentences)[document]
    squared = np.maximum((vectors.terms_in_sentence > 0) - 2 * dot_centroid + centroid_squared, 0)
    squared *= squared > 1e-13  # The square root would turn rounding noise into a distance.
    distance = np.sqrt(squared)
    farthest = largest(document, distance, len(batch.document_size))[document]
    radius = np.sqrt(batch.sum_by_document(squared)[document] / sentences)
    return divide(distance, farthest * (farthest >= 1e-6)), radius


def _scaled(graph: Graph, *, into: Floats, out_of: Floats) -> Edges:
    return Edges(lambda values: into * graph.times(out_of * values), out_of * graph.times(into))
