"""Concepts: a set's stems and pairs of neighbouring stems, stop words included."""

import numpy as np

from densum.arrays import Array, Bools, Floats, Ints, find, number_pairs, opens_group, size, with_values
from densum.text.batch import Batch
from densum.text.incidence import Incidence
from densum.text.lexicon import Tokens


class Concepts(Incidence):
    """The concepts of one length in a batch. Each set has its own."""

    def __init__(self, batch: Batch, sentence_of_use: Ints, key_of_use: Ints) -> None:
        super().__init__(sentence_of_use, key_of_use, len(batch))
        first_holder = self.holders.indices.take(self.holders.indptr[:-1])
        self.owner: Ints = batch.set_of_sentence.take(first_holder)
        is_first = opens_group(batch.document_of_sentence.take(self.holders.indices))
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
        self.words = Concepts(batch, tokens.owner, keys)
        self.kind_of_word: Ints = tokens.kind[self.words.first_use]
        word, is_start = self.words.feature_of_use, _starts_pair(tokens)
        left, right = word[:-1][is_start], word[1:][is_start]
        self.pairs = Concepts(
            batch, tokens.owner[1:][is_start], batch.stem_key(left, tokens.stem[1:][is_start])
        )
        self.left: Ints = left[self.pairs.first_use]
        self.right: Ints = right[self.pairs.first_use]

    def texts_holding(self, tokens: Tokens, set_of_text: Ints) -> tuple[Ints, Ints]:
        """How many of some other texts, from `Batch.tokens_of`, hold each word and each pair."""
        word = find(self.batch.stem_key(set_of_text[tokens.owner], tokens.stem), self.words.keys)
        starts = np.flatnonzero(_starts_pair(tokens))
        pair = find(self.batch.stem_key(word[starts], tokens.stem[starts + 1]), self.pairs.keys)
        return _texts(tokens.owner, word, len(self.words)), _texts(
            tokens.owner[starts], pair, len(self.pairs)
        )


def _starts_pair(tokens: Tokens) -> Bools:
    """For each word but the last, whether the next is in the same text."""
    starts: Bools = tokens.owner[1:] == tokens.owner[:-1]
    return starts


def _texts(text_of_use: Ints, concept_of_use: Ints, concepts: int) -> Ints:
    found = concept_of_use >= 0
    first = number_pairs(text_of_use[found], concept_of_use[found])[1]
    return size(concept_of_use[found][first], concepts)
