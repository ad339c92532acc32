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
    largest,
    opens_group,
    row_blocks,
    size,
    total,
    with_values,
)
from densum.text.batch import Batch
from densum.text.incidence import Incidence
from densum.text.lexicon import Kind, Tokens
from densum.text.meaning import Meaning

# As a share of --redundancy. Readers notice a repeat sooner than the papers' threshold does.
NEAR_REPEAT = 0.6
_NEAR = 0.2  # In meaning, above what unrelated sentences have.
_TERMS_A_SYNONYM = 8  # A close repeat may put one term in so many in other words.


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
        return size(self._query_terms[self._query_terms >= 0], len(self.keys)) * self.rarity

    @cached_property
    def is_asked(self) -> Bools:
        """Whether each term is one that its set's query asks about."""
        asked = self._query_terms[self._is_telling]
        return size(asked[asked >= 0], len(self.keys)) > 0

    @cached_property
    def query_length(self) -> Floats:
        """How many words each set's query asks about, whether or not the set holds them."""
        absent = self.batch.query_words.owner[self._is_telling & (self._query_terms < 0)]
        return total(self.set_of_term, self.is_asked, len(self.batch.sets)) + size(
            absent, len(self.batch.sets)
        )

    @cached_property
    def asked_together(self) -> Floats:
        """The most words of each set's query that one sentence holds."""
        return largest(self.batch.set_of_sentence, self.boolean @ (1.0 * self.is_asked), len(self.batch.sets))

    @cached_property
    def query_status(self) -> list[str]:
        """A match is weak if the set lacks most of the query's words, or they only turn up one at a time."""
        found = total(self.set_of_term, self.is_asked, len(self.batch.sets))
        is_weak = (2 * found < self.query_length) | (
            (self.asked_together == 1) & (self.query_length > np.minimum(found, 2))
        )
        status = np.where(found == 0, "unmatched", np.where(is_weak, "weak", "matched"))
        if self.meaning:
            nearest = largest(self.batch.set_of_sentence, self.query_meaning, len(found))
            status = np.where(
                nearest > _NEAR, "matched", np.where((found == 0) & (nearest > 0), "weak", status)
            )
        return [
            "missing" if one.query is None else own
            for one, own in zip(self.batch.sets, status.tolist(), strict=True)
        ]

    @cached_property
    def _query_terms(self) -> Ints:
        return self._terms_of(self.batch.query_words, np.arange(len(self.batch.sets)))

    @cached_property
    def _is_telling(self) -> Bools:
        """The words of the queries. The likes of "describe" count only if there is nothing else."""
        query = self.batch.query_words
        telling = ~query.are(Kind.STOP | Kind.REQUEST)
        is_bare = total(query.owner, telling, len(self.batch.sets)) == 0
        return np.where(is_bare[query.owner], ~query.are(Kind.STOP), telling)

    def _terms_of(self, words: Tokens, set_of_text: Ints) -> Ints:
        """The term of each word of some other texts; -1 for a stop word or one that its set lacks."""
        term = find(self.batch.stem_key(set_of_text[words.owner], words.stem), self.keys)
        return np.where(words.are(Kind.STOP), -1, term)

    @cached_property
    def is_told(self) -> Bools:
        """Whether each sentence repeats one of an earlier summary, with no new figure, negation or fact."""
        batch, is_told = self.batch, np.zeros(len(self.batch), bool)
        if not len(batch.set_of_told):
            return is_told
        words, texts = batch.told_words, len(batch.set_of_told)
        term = self._terms_of(words, batch.set_of_told)
        found, lacking = term >= 0, (term < 0) & ~words.are(Kind.STOP)
        told = csr_array(
            (self.rarity[term[found]], (words.owner[found], term[found])), (texts, len(self.keys))
        )
        # A term that the set lacks counts as one of its rarest.
        rarest = np.log1p(batch.set_size)[batch.set_of_told]
        length = np.sqrt((told * told).sum(axis=1) + size(words.owner[lacking], texts) * rarest**2)
        figures = with_values(self.unit, 1.0 * self.terms_are(Kind.NUMBER | Kind.YEAR)[self.unit.indices])
        negations = size(words.owner[words.are(Kind.NEGATION)], texts) > 0
        for rows in row_blocks(len(batch), int(size(batch.set_of_told, 0).max())):
            pairs = (self.unit[rows] @ told.T).tocoo()
            is_close = pairs.data >= NEAR_REPEAT * self.settings.redundancy * length[pairs.col]
            this, that = pairs.row[is_close] + rows.start, pairs.col[is_close]
            own, holds = figures[this], told[that] > 0
            is_same = own.multiply(holds).sum(axis=1) == own.sum(axis=1)
            # "The sea wall was repaired" shares most terms with "A storm broke the sea wall", and is news.
            terms = self.terms_in_sentence[this]
            added = terms - self.boolean[this].multiply(holds).sum(axis=1)
            is_alike = pairs.data[is_close] >= self.settings.redundancy * length[that]
            is_same &= added <= is_alike * (terms // _TERMS_A_SYNONYM)
            is_told[this[is_same & ((batch.kinds[this] & int(Kind.NEGATION) != 0) == negations[that])]] = True
        said = {(number, text) for number, one in enumerate(batch.sets) for text in one.told}
        bare = np.flatnonzero(self.terms_in_sentence == 0)  # Only its wording can show it to be a repeat.
        wordings = zip(
            batch.set_of_sentence[bare].tolist(), batch.clean_text.take(bare).to_pylist(), strict=True
        )
        is_told[bare] = [wording in said for wording in wordings]
        return is_told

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
