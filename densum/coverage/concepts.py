"""Concepts: a set's stems and pairs of neighbouring stems, stop words included."""

from functools import cached_property

import numpy as np
import pyarrow.compute as pc
from scipy.sparse import csr_array

from densum.arrays import Array, Floats, Ints, bounds, from_arrow, number_pairs, opens_group, size, to_arrow, with_values
from densum.text.batch import Batch
from densum.text.lexicon import Tokens


class Concepts:
    """The concepts of one length in a batch. Each set has its own."""

    def __init__(self, batch: Batch, word_of_use: Ints, concept_of_use: Ints, first_use: Ints) -> None:
        self.batch = batch
        self.first_word: Ints = word_of_use[first_use]  # Where in the batch's words it first starts.
        self.owner: Ints = batch.set_of_sentence[batch.words.owner[self.first_word]]
        self.concept_of_use = concept_of_use
        rows = bounds(size(batch.words.owner[word_of_use], len(batch))).astype(np.int32)
        shape = (len(batch), len(first_use))
        uses = csr_array((np.ones(len(word_of_use)), concept_of_use.astype(np.int32), rows), shape).T.tocsr()
        self.uses: Ints = np.diff(uses.indptr)
        uses.sum_duplicates()
        uses.data[:] = 1
        self.holders: csr_array = uses  # A row for each concept, with a 1 for each sentence that holds it.

    def __len__(self) -> int:
        return len(self.owner)

    def sum(self, value_of_sentence: Array) -> Floats:
        """The sum over the sentences that hold each concept."""
        summed: Floats = self.holders @ value_of_sentence.astype(np.float64, copy=False)
        return summed

    def mean(self, value_of_sentence: Array) -> Floats:
        return self.sum(value_of_sentence) / np.diff(self.holders.indptr)

    def sum_by_document(self, value_of_sentence: Array) -> Floats:
        """The sum over the first sentence in each document that holds the concept."""
        summed: Floats = self._first_holders @ value_of_sentence.astype(np.float64, copy=False)
        return summed

    @cached_property
    def _first_holders(self) -> csr_array:
        is_first = opens_group(self.batch.document_of_sentence[self.holders.indices])
        is_first[self.holders.indptr[:-1]] = True
        return with_values(self.holders, is_first.astype(np.float64))


class Vocabulary:
    """A batch's words and pairs, and a way to find them in other text about the same sets."""

    def __init__(self, batch: Batch) -> None:
        tokens = batch.words
        word, first = number_pairs(batch.set_of_sentence[tokens.owner], tokens.stem)
        self.words = Concepts(batch, np.arange(len(word)), word, first)
        starts = _pair_starts(tokens)
        self.pairs = Concepts(batch, starts, *number_pairs(word[starts], word[starts + 1]))
        self.left: Ints = word[self.pairs.first_word]
        self.right: Ints = word[self.pairs.first_word + 1]
        self._stem_of_word, self._stems = tokens.stem[first], len(tokens.stems)

    def texts_holding(self, tokens: Tokens, set_of_text: Ints) -> tuple[Ints, Ints]:
        """How many of some other texts hold each word, and each pair. Their stems are numbered as the batch's."""
        known = self.words.owner * self._stems + self._stem_of_word
        word = _find(np.where(tokens.stem < 0, -1, set_of_text[tokens.owner] * self._stems + tokens.stem), known)
        starts = _pair_starts(tokens)
        starts = starts[(word[starts] >= 0) & (word[starts + 1] >= 0)]
        words = len(self.words)
        pair = _find(word[starts] * words + word[starts + 1], self.left * words + self.right)
        return _texts(tokens.owner, word, words), _texts(tokens.owner[starts], pair, len(self.pairs))


def _pair_starts(tokens: Tokens) -> Ints:
    return np.flatnonzero(tokens.owner[1:] == tokens.owner[:-1])


def _find(keys: Ints, known: Ints) -> Ints:
    """The place of each key among the known ones, or -1. It hashes the keys, which are the fewer."""
    if not len(keys):
        return keys
    encoded = pc.dictionary_encode(to_arrow(keys))
    hit = pc.index_in(to_arrow(known), encoded.dictionary)
    places = np.full(len(encoded.dictionary), -1)
    places[from_arrow(hit.drop_null())] = np.flatnonzero(from_arrow(hit.is_valid()))
    return places[from_arrow(encoded.indices)]


def _texts(text_of_use: Ints, concept_of_use: Ints, concepts: int) -> Ints:
    found = concept_of_use >= 0
    first = number_pairs(text_of_use[found], concept_of_use[found])[1]
    return size(concept_of_use[found][first], concepts)
