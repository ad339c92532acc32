"""Noise. What structure proves to be noise is deleted; what is only suspected stays, and ranks lower."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from densum.arrays import (
    Array,
    Bools,
    Ints,
    from_arrow,
    largest,
    matches,
    number_pairs,
    opens_group,
    size,
    total,
)
from densum.text import signatures
from densum.text.lexicon import Tokens
from densum.text.mail import Part
from densum.text.sentences import Sentences, plain_spaces
from densum.text.words import ACRONYMS, Words

# Shorter documents keep their votes even when identical: many people can have one complaint.
LONG_DOCUMENT_WORDS = 80
_COPIED_SHARE = 0.7


class Noise(NamedTuple):
    is_proved: Bools
    is_suspect: Bools
    is_barred: Bools


def find(sentences: Sentences, words: Tokens, keys: Array, length: Ints, set_of_document: Ints) -> Noise:
    document, part = sentences.document, sentences.part
    is_contact, signs = signatures.find(sentences, words, length)
    wording = number_pairs(set_of_document[document], keys)[0]
    is_copied, is_form = _copies(sentences, wording, length, set_of_document)
    is_proved = is_copied | (part == Part.TRACE)
    is_quoted = (part == Part.QUOTED) | from_arrow(pc.starts_with(sentences.text, ">"))
    if part.any() or is_quoted.any():
        # A quotation, or an older mail under its header, says nothing new if its source is in the set.
        last_header = np.maximum.accumulate(
            np.where((part == Part.HEADER) & ~_is_top(sentences), document, -1)
        )
        is_second_hand = is_quoted | (last_header == document)
        is_proved |= is_second_hand & (total(wording, ~is_second_hand & ~is_proved, len(part)) > 0)[wording]
    return Noise(is_proved, is_contact | signs | is_form | (part != Part.MESSAGE), is_contact)


def _is_top(sentences: Sentences) -> Bools:
    """Whether each sentence is in the first run of one part in its document."""
    first = opens_group(sentences.document)
    run = np.cumsum(first | opens_group(sentences.part))
    is_top: Bools = run == np.maximum.accumulate(run * first)
    return is_top


def sentence_keys(words: Words) -> Array:
    """A hash of each text's words, shared by texts that differ only in case and punctuation.

    It holds within one process only, so it must never be stored or sorted on.
    """
    hashes = np.fromiter(map(hash, words.forms), np.int64, len(words.forms))
    for name in ACRONYMS:
        hashes[hashes == hash(name)] = hash(name.lower())
    edges = np.searchsorted(words.text_of_word, np.arange(len(words.lengths) + 1))
    place = (np.arange(len(words.text_of_word)) - edges[words.text_of_word]).view(np.uint64)
    running = np.cumsum(hashes.view(np.uint64)[words.form_of_word] * (place + place + np.uint64(1)))
    return np.diff(np.concatenate([np.zeros(1, np.uint64), running])[edges])


def is_boilerplate(keys: Array, boilerplate: tuple[str, ...]) -> Bools:
    return np.isin(keys, _listed_keys(boilerplate) if boilerplate else [])


@lru_cache(maxsize=1)
def _listed_keys(boilerplate: tuple[str, ...]) -> Array:
    return sentence_keys(Words.of(plain_spaces(boilerplate)))


def _copies(sentences: Sentences, wording: Ints, length: Ints, set_of_document: Ints) -> tuple[Bools, Bools]:
    """What a long document takes from earlier ones, if that is most of it; and the lines of a form.

    What a copy adds stays. So does a short answer on a form that most documents share, however many give it.
    """
    document, documents, count = sentences.document, len(set_of_document), len(wording)
    owner, once = set_of_document[document], number_pairs(document, wording)[1]
    holders = size(wording[once], count)[wording]
    is_shared = (holders == largest(owner, holders, documents)[owner]) & (holders >= 3)
    is_shared &= 2 * holders > size(set_of_document, documents)[owner]

    def words(counted: Bools | bool) -> Array:
        return total(document, length * counted, documents)[document]

    is_long = words(True) >= LONG_DOCUMENT_WORDS
    earliest = -largest(wording[is_long], -document[is_long], count, -documents)
    seen = is_long & (earliest[wording] < document)
    is_answer = ~is_shared & (words(~is_shared) < np.minimum(words(is_shared), LONG_DOCUMENT_WORDS))
    is_copied = seen & (words(seen) >= _COPIED_SHARE * words(True)) & ~is_answer
    # Versions of one article share as much as forms do, but only a form asks for what differs.
    asks = matches(sentences.text, "[:?：？]$", is_shared & np.roll(~is_shared & ~opens_group(document), -1))
    return is_copied, is_shared & (total(owner, asks, documents)[owner] > holders / 2)
