"""Sentences that would vote without saying anything new: copied articles and boilerplate."""

from functools import lru_cache

import numpy as np

from densum.arrays import Array, Bools, Ints, largest, number_pairs, total
from densum.text.sentences import plain_spaces
from densum.text.words import Words

# Shorter documents keep their votes even when identical: many people can have one complaint.
LONG_DOCUMENT_WORDS = 80
_COPIED_SHARE = 0.7


def sentence_keys(words: Words) -> Array:
    """A hash of each text's words, shared by texts that differ only in case and punctuation.

    It holds within one process only, so it must never be stored or sorted on.
    """
    hashes = np.fromiter(map(hash, map(str.lower, words.forms)), np.int64, len(words.forms)).view(np.uint64)
    edges = np.searchsorted(words.text_of_word, np.arange(len(words.lengths) + 1))
    place = (np.arange(len(words.text_of_word)) - edges[words.text_of_word]).view(np.uint64)
    running = np.cumsum(hashes[words.form_of_word] * (place + place + np.uint64(1)))
    return np.diff(np.concatenate([np.zeros(1, np.uint64), running])[edges])


def is_boilerplate(keys: Array, boilerplate: tuple[str, ...]) -> Bools:
    return np.isin(keys, _listed_keys(boilerplate) if boilerplate else [])


@lru_cache(maxsize=1)
def _listed_keys(boilerplate: tuple[str, ...]) -> Array:
    return sentence_keys(Words.of(plain_spaces(boilerplate)))


def is_copied(keys: Array, lengths: Ints, document_of_sentence: Ints, set_of_document: Ints) -> Bools:
    """The sentences that a long document takes from earlier ones, if they make up most of it.

    What the copy adds, such as an update, stays.
    """
    documents = len(set_of_document)
    words_in_document = total(document_of_sentence, lengths, documents)
    wording, first_use = number_pairs(set_of_document[document_of_sentence], keys)
    is_long = (words_in_document >= LONG_DOCUMENT_WORDS)[document_of_sentence]
    earliest = -largest(wording[is_long], -document_of_sentence[is_long], len(first_use), -documents)
    seen = is_long & (earliest[wording] < document_of_sentence)
    is_copy = total(document_of_sentence, lengths * seen, documents) >= _COPIED_SHARE * words_in_document
    copied: Bools = seen & is_copy[document_of_sentence]
    return copied
