"""Concepts: a set's stems and pairs of neighbouring stems, stop words included."""

import numpy as np

from densum.arrays import (
    Array,
    Bools,
    Floats,
    Ints,
    find,
    number_pairs,
    opens_group,
    owners,
    ranges,
    size,
    to_arrow,
    with_values,
)
from densum.text.batch import Batch
from densum.text.incidence import Incidence
from densum.text.lexicon import Kind, Tokens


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

    def first_uses(self) -> tuple[Bools, Bools]:
        """For each use, whether it is its concept's first in its sentence, and in its document."""
        in_sentence, in_document = np.zeros((2, len(self.feature_of_use)), bool)
        use = self.first_use_of_entry
        in_sentence[use], in_document[use] = True, self.first_holders.data > 0
        return in_sentence, in_document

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
        word, starts = self.words.feature_of_use, np.flatnonzero(_starts_pair(tokens))
        keys = batch.stem_key(word[:-1], tokens.stem[1:])
        self.pairs = Concepts(batch, tokens.owner.take(starts), keys.take(starts))
        first = starts.take(self.pairs.first_use)
        self.left: Ints = word.take(first)
        self.right: Ints = word[1:].take(first)

    def texts_holding(self, tokens: Tokens, set_of_text: Ints) -> tuple[Ints, Ints]:
        """How many of some other texts, from `Batch.tokens_of`, hold each word and each pair."""
        word = find(self.batch.stem_key(set_of_text[tokens.owner], tokens.stem), self.words.keys)
        starts = np.flatnonzero(_starts_pair(tokens))
        pair = find(self.batch.stem_key(word[starts], tokens.stem[starts + 1]), self.pairs.keys)
        return _texts(tokens.owner, word, len(self.words)), _texts(
            tokens.owner[starts], pair, len(self.pairs)
        )


def _starts_pair(tokens: Tokens) -> Bools:
    """For each word but the last, whether the next is in the same text. A speaker's label is in no pair."""
    starts: Bools = (tokens.owner[1:] == tokens.owner[:-1]) & ~tokens.are(Kind.LABEL)[:-1]
    return starts


def _texts(text_of_use: Ints, concept_of_use: Ints, concepts: int) -> Ints:
    found = concept_of_use >= 0
    first = number_pairs(text_of_use[found], concept_of_use[found])[1]
    return size(concept_of_use[found][first], concepts)


class SomeWords:
    """The words of a list of sentences, each owned by its sentence's place in the list."""

    def __init__(self, batch: Batch, sentences: Ints) -> None:
        words = batch.words
        first, end = batch.word_edges[sentences], batch.word_edges[sentences + 1]
        self.index, self.owner = ranges(first, end - first), owners(end - first)
        self.place = self.index - first[self.owner]
        self.stem, self.kind = words.stem[self.index], words.kind[self.index]
        self.text = batch.text.take(to_arrow(sentences))
        self.capitalized, self._sentences = words.capitalized[self.index], len(sentences)

    def are(self, kind: Kind) -> Bools:
        flagged: Bools = self.kind & int(kind) != 0
        return flagged

    def any(self, flags: Bools) -> Bools:
        """Whether each sentence has a flagged word."""
        return size(self.owner[flags], self._sentences) > 0

    def count_so_far(self, flags: Bools) -> Ints:
        """How many words of its sentence are flagged, up to and with each word."""
        count: Ints = np.cumsum(flags, dtype=np.int64)
        return count - np.maximum.accumulate((count - flags) * opens_group(self.owner))

    def open_with(self, kind: Kind) -> Bools:
        return self.any((self.place == 0) & self.are(kind))

    def before(self, flags: Bools, steps: int = 1) -> Bools:
        """The flag of the word so many steps earlier in the sentence, or later if they are negative."""
        found = np.zeros(len(flags), bool)
        here, there = (
            (slice(steps, None), slice(-steps)) if steps > 0 else (slice(steps), slice(-steps, None))
        )
        found[here] = flags[there] & (self.owner[here] == self.owner[there])
        return found
