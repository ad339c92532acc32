"""Sentences as vectors of terms.

A term is a stem that is not a stop word. Its weight in a sentence is its count times
ln(1 + N / sentences holding it). Each set has its own terms, so the matrices are block-diagonal and one
product serves every set of the batch.
"""

from functools import cached_property

import numpy as np
from scipy.sparse import csc_array, csr_array

from densum.arrays import (
    Bools,
    Floats,
    Ints,
    divide,
    find,
    opens_group,
    size,
    total,
    with_values,
)
from densum.text.asked import Asked
from densum.text.batch import Batch
from densum.text.incidence import Incidence
from densum.text.lexicon import Kind, Tokens
from densum.text.meaning import Meaning
from densum.text.told import told_before

# As a share of --redundancy. Readers notice a repeat sooner than the papers' threshold does.
NEAR_REPEAT = 0.6


class Vectors:
    """The vectors of a batch, and what several methods derive from them, each computed once."""

    def __init__(self, batch: Batch) -> None:
        self.batch, self.settings, words = batch, batch.settings, batch.words
        used = np.flatnonzero(~words.are(Kind.STOP) | _is_literal_query(batch))
        sentence = words.owner[used]
        terms = Incidence(
            sentence, batch.stem_key(batch.set_of_sentence[sentence], words.stem[used]), len(batch)
        )
        self.keys, self.kind_of_term = terms.keys, words.kind[used[terms.first_use]]
        self.set_of_term: Ints = batch.set_of_sentence[sentence[terms.first_use]]
        self.rarity: Floats = np.log1p(batch.set_size[self.set_of_term] / np.diff(terms.holders.indptr))

        counts = terms.counts.T.tocsr()
        self.weights = with_values(counts, counts.data * self.rarity[counts.indices])
        self.unit = unit_rows(self.weights)
        self.terms_in_sentence: Ints = np.diff(counts.indptr)
        self.meaning = Meaning(batch) if batch.settings.embeddings else None

    @cached_property
    def query_weights(self) -> Floats:
        """Each term's weight in its set's query."""
        if not self.settings.has_query:
            return np.zeros(len(self.keys))
        term = self.asked.term_of_word
        weights: Floats = size(term[term >= 0], len(self.keys)) * self.rarity
        return weights

    @cached_property
    def asked(self) -> Asked:
        return Asked(self)

    @cached_property
    def query_status(self) -> list[str]:
        return self.asked.status(self)

    def terms_of(self, words: Tokens, set_of_text: Ints) -> Ints:
        """The term of each word of some other texts; -1 for a stop word or one that its set lacks."""
        term = find(self.batch.stem_key(set_of_text[words.owner], words.stem), self.keys)
        return np.where(words.are(Kind.STOP), -1, term)

    @cached_property
    def is_told(self) -> Bools:
        return told_before(self, NEAR_REPEAT)

    @cached_property
    def query_similarity(self) -> Floats:
        """sim(i, query), by terms and with a model also by meaning."""
        if not self.settings.has_query:
            return np.zeros(len(self.batch))
        length = np.sqrt(total(self.set_of_term, self.query_weights**2, len(self.batch.sets)))
        by_terms = divide(self.unit @ self.query_weights, length[self.batch.set_of_sentence])
        return by_terms + self.query_meaning if self.meaning else by_terms

    @cached_property
    def query_meaning(self) -> Floats:
        """How near each sentence is to the query in meaning. A large set's likeliest sentences are tried."""
        assert self.meaning
        owner = self.batch.set_of_sentence
        order = np.lexsort((-self.centroid_value.round(6), -(self.unit @ self.query_weights).round(6), owner))
        return self.meaning.nearness_to_queries(order)

    @cached_property
    def centroid_value(self) -> Floats:
        """The sum, over a sentence's distinct terms, of the term's total weight in the set."""
        value: Floats = self.boolean @ self.weights.sum(axis=0)
        return value

    @cached_property
    def boolean(self) -> csr_array:
        return with_values(self.unit, np.ones(self.unit.nnz))

    @cached_property
    def by_term(self) -> csr_array:
        """The unit vectors, transposed."""
        return self.unit.T.tocsr()

    @cached_property
    def within_documents(self) -> csc_array:
        """The unit vectors with each document's terms kept apart, so that products stay inside documents."""
        by_term = self.by_term
        opens = opens_group(self.batch.document_of_sentence[by_term.indices])
        opens[by_term.indptr[:-1]] = True
        edges = np.append(np.flatnonzero(opens), len(opens)).astype(np.int32)
        return csc_array((by_term.data, by_term.indices, edges), (len(self.batch), len(edges) - 1))

    @cached_property
    def links(self) -> csr_array:
        """A: sim(i, j) where i is not j and the value reaches the threshold."""
        links = self.unit @ self.by_term
        row = np.repeat(np.arange(len(self.batch), dtype=np.int32), np.diff(links.indptr))
        links.data *= (links.data >= self.settings.link_threshold) & (links.indices != row)
        links.eliminate_zeros()
        return links

    def terms_are(self, kind: Kind) -> Bools:
        flagged: Bools = self.kind_of_term & int(kind) != 0
        return flagged


def _is_literal_query(batch: Batch) -> Bools | bool:
    """The stop words that their set's query makes terms."""
    if not batch.settings.has_query or not (literal := batch.query_words.are(Kind.LITERAL)).any():
        return False
    words, query = batch.words, batch.query_words
    stem_of_set = np.full(len(batch.sets), -1)
    stem_of_set[query.owner[literal]] = query.stem[literal]
    is_asked: Bools = words.stem == stem_of_set[batch.set_of_sentence[words.owner]]
    return is_asked


def unit_rows(matrix: csr_array) -> csr_array:
    """Each row scaled to length 1. An empty row stays empty."""
    lengths = np.sqrt(with_values(matrix, matrix.data**2) @ np.ones(matrix.shape[1]))
    return with_values(matrix, matrix.data * np.repeat(divide(1.0, lengths), np.diff(matrix.indptr)))
