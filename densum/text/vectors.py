"""Sentences as vectors of terms.

A term is a stem that is not a stop word. Its weight in a sentence is its count times
ln(1 + N / sentences holding it). Each set has its own terms, so the matrices are block-diagonal and one
product serves every set of the batch.
"""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from densum.arrays import Bools, Floats, Ints, count_matrix, divide, number_pairs, row_of_entry, size, total, with_values
from densum.text.batch import Batch
from densum.text.lexicon import Kind


class Vectors:
    """The vectors of a batch, and what several methods derive from them, each computed once."""

    def __init__(self, batch: Batch) -> None:
        self.batch, self.settings = batch, batch.settings
        words, query = batch.words, batch.query_words
        in_text, in_query = ~words.are(Kind.STOP), ~query.are(Kind.STOP)
        sentence_of_item, set_of_query_item = words.owner[in_text], query.owner[in_query]
        set_of_item = np.concatenate([batch.set_of_sentence[sentence_of_item], set_of_query_item])
        term_of_item, first = number_pairs(set_of_item, np.concatenate([words.stem[in_text], query.stem[in_query]]))
        term_in_text, term_in_query = np.split(term_of_item, [len(sentence_of_item)])

        self.set_of_term: Ints = set_of_item[first]
        figures = words.are(Kind.NUMBER | Kind.DAY)[in_text]
        self.is_figure: Bools = size(term_in_text[figures], len(first)) > 0
        counts = count_matrix(sentence_of_item, term_in_text, (len(batch), len(first)))
        self.rarity = np.log1p(divide(batch.set_size[self.set_of_term], size(counts.indices, len(first))))
        self.weights = with_values(counts, counts.data * self.rarity[counts.indices])
        self.unit = unit_rows(self.weights)
        self.query_weights: Floats = size(term_in_query, len(first)) * self.rarity

    @cached_property
    def terms_in_sentence(self) -> Ints:
        """The number of distinct terms."""
        return np.diff(self.unit.indptr)

    @cached_property
    def query_similarity(self) -> Floats:
        """sim(i, query)."""
        length = np.sqrt(total(self.set_of_term, self.query_weights**2, len(self.batch.sets)))
        return divide(self.unit @ self.query_weights, length[self.batch.set_of_sentence])

    @cached_property
    def centroid_value(self) -> Floats:
        """The sum, over a sentence's distinct terms, of the term's total weight in the set."""
        weight_in_set = total(self.weights.indices, self.weights.data, len(self.set_of_term))
        return total(row_of_entry(self.weights), weight_in_set[self.weights.indices], len(self.batch))

    @cached_property
    def within_documents(self) -> csr_array:
        """The unit vectors with each document's terms kept apart, so that products stay inside documents."""
        column, first = number_pairs(self.batch.document_of_sentence[row_of_entry(self.unit)], self.unit.indices)
        return csr_array((self.unit.data, column.astype(np.int32), self.unit.indptr), (len(self.batch), len(first)))

    @cached_property
    def links(self) -> csr_array:
        """A: sim(i, j) where i is not j and the value reaches the threshold."""
        links = self.unit @ self.unit.T
        links.data[links.indices == row_of_entry(links)] = 0
        links.data *= links.data >= self.settings.link_threshold
        links.eliminate_zeros()
        return links


def unit_rows(matrix: csr_array) -> csr_array:
    """Each row scaled to length 1. An empty row stays empty."""
    row = row_of_entry(matrix)
    lengths = np.sqrt(total(row, matrix.data**2, matrix.shape[0]))
    return with_values(matrix, matrix.data * divide(1.0, lengths)[row])
