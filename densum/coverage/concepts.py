"""Concepts: a set's stems and pairs of neighbouring stems, stop words included."""

import numpy as np

from densum.arrays import Array, Floats, Ints, find, number_pairs, opens_group, size, with_values
from densum.text.batch import Batch
from densum.text.incidence import Incidence
from densum.text.lexicon import Tokens


class Concepts(Incidence):
    """The concepts of one length in a batch. Each set has its own."""

    def __init__(self, batch: Batch, word_of_use: Ints, key_of_use: Ints) -> None:
        super().__init__(batch.words.owner[word_of_use], key_of_use, len(batch))
        self.first_word: Ints = word_of_use[self.first_use]  # Where in the batch's words it first starts.
        self.owner: Ints = batch.set_of_sentence[batch.words.owner[self.first_word]]
        self.holders = with_values(self.counts, np.ones(self.counts.nnz))
        is_first = opens_group(batch.document_of_sentence[self.holders.indices])
        is_first[self.holders.indptr[:-1]] = True
        # Of each document, only the first sentence that holds the concept.
        self.first_holders = with_values(self.holders, is_first.astype(np.float64))

    def mean(self, value_of_sentence: Array) -> Floats:
        """The mean over the sentences that hold each concept."""
        mean: Floats = self.holders @ value_of_sentence / np.diff(self.holders.indptr)
        return mean


class Vocabulary:
    """A batch's words and pairs, and a way to find them in other text about the same sets."""

    def __init__(self, batch: Batch) -> None:
        self.batch, tokens = batch, batch.words
        keys = batch.stem_key(batch.set_of_sentence[tokens.owner], tokens.stem)
        self.words = Concepts(batch, np.arange(len(keys)), keys)
        word, starts = self.words.feature_of_use, _pair_starts(tokens)
        self.pairs = Concepts(batch, starts, batch.stem_key(word[starts], tokens.stem[starts + 1]))
        self.left: Ints = word[self.pairs.first_word]
        self.right: Ints = word[self.pairs.first_word + 1]

    def texts_holding(self, tokens: Tokens, set_of_text: Ints) -> tuple[Ints, Ints]:
        """How many of some other texts, from `Batch.tokens_of`, hold each word and each pair."""
        word = find(self.batch.stem_key(set_of_text[tokens.owner], tokens.stem), self.words.keys)
        starts = _pair_starts(tokens)
        pair = find(self.batch.stem_key(word[starts], tokens.stem[starts + 1]), self.pairs.keys)
        return _texts(tokens.owner, word, len(self.words)), _texts(
            tokens.owner[starts], pair, len(self.pairs)
        )


def _pair_starts(tokens: Tokens) -> Ints:
    return np.flatnonzero(tokens.owner[1:] == tokens.owner[:-1])


def _texts(text_of_use: Ints, concept_of_use: Ints, concepts: int) -> Ints:
    found = concept_of_use >= 0
    first = number_pairs(text_of_use[found], concept_of_use[found])[1]
    return size(concept_of_use[found][first], concepts)
