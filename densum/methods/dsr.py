"""Document-sensitive ranking: equations 6 and 9 of the density-based graph paper.

W[i, j] = M[i, j] * K[a, b], for i in document a and j in document b. K[a, a] = 1. Otherwise K[a, b] is the
cosine of the documents, divided by the largest that b has with any other.
"""

import numpy as np
from scipy.sparse import csr_array

from densum.arrays import Floats, Ints, bounds, divide, largest, row_blocks, row_of_entry, total, with_values
from densum.methods.walk import Edges, Graph, Product, all_pairs
from densum.text.vectors import Vectors, unit_rows


def document_centroid_value(vectors: Vectors) -> Floats:
    """The prior of dsr-g: the mean centroid value of the sentences in a sentence's document."""
    batch = vectors.batch
    return divide(batch.sum_by_document(vectors.centroid_value), batch.document_size)[
        batch.document_of_sentence
    ]


def by_document_similarity(vectors: Vectors, graph: Graph) -> Edges:
    batch = vectors.batch
    documents = unit_rows(_summing_documents(vectors, np.ones(len(batch))) @ vectors.weights)
    inside, across = (_exact if graph.kind == "exact" else _in_blocks)(vectors, documents)
    scale = divide(1.0, _closest_other(vectors, documents))[batch.document_of_sentence]
    ones = np.ones(len(batch))
    return Edges(lambda values: inside(values) + across(scale * values), inside(ones) + scale * across(ones))


def _exact(vectors: Vectors, documents: csr_array) -> tuple[Product, Product]:
    """The products with the links inside documents, and with those across them times the cosine."""
    links, document = vectors.links, vectors.batch.document_of_sentence.astype(np.int32)
    a, b = np.repeat(document, np.diff(links.indptr)), document[links.indices]
    cosines = documents @ documents.T
    cosines.sort_indices()
    cosine = cosines[a, b] if links.nnz else links.data
    return with_values(links, links.data * (a == b)).dot, with_values(
        links, links.data * cosine * (a != b)
    ).dot


def _in_blocks(vectors: Vectors, documents: csr_array) -> tuple[Product, Product]:
    """The same two products with no threshold, from a block of sentences against documents at a time."""
    document, transposed = vectors.batch.document_of_sentence, documents.T.tocsr()

    def across(values: Floats) -> Floats:
        carried = (_summing_documents(vectors, values) @ vectors.unit).T.tocsr()
        result = np.empty(len(values))
        for rows in row_blocks(len(values), documents.shape[0]):
            cosines = (documents[document[rows]] @ transposed).toarray()
            pairs = vectors.unit[rows] @ carried
            row = row_of_entry(pairs)
            weight = cosines[row, pairs.indices] * (pairs.indices != document[rows][row])
            result[rows] = total(row, pairs.data * weight, pairs.shape[0])
        return result

    return all_pairs(vectors.within_documents), across


def _closest_other(vectors: Vectors, documents: csr_array) -> Floats:
    closest, transposed = np.empty(documents.shape[0]), documents.T.tocsr()
    for rows in row_blocks(len(closest), int(np.bincount(vectors.batch.set_of_document).max())):
        cosines = documents[rows] @ transposed
        row: Ints = row_of_entry(cosines)
        closest[rows] = largest(row, cosines.data * (cosines.indices != row + rows.start), cosines.shape[0])
    return closest


def _summing_documents(vectors: Vectors, weight_of_sentence: Floats) -> csr_array:
    """The matrix that adds up each document's weighted sentences."""
    sizes = vectors.batch.document_size
    sentences = len(weight_of_sentence)
    return csr_array((weight_of_sentence, np.arange(sentences), bounds(sizes)), (len(sizes), sentences))
