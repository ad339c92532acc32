"""Why a sentence is in a summary: what it adds that the other chosen sentences lack."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from densum.arrays import number_pairs, place_in_group, size
from densum.text.lexicon import Kind, Tokens
from densum.text.words import Words

_SHOWN_WORDS = 6
_LONGEST_WORD = 40


def added_words(chosen: Sequence[str], others: Sequence[str], language: str, stemmer: str) -> list[list[str]]:
    """For each chosen sentence, the terms that no other has, those in most of the set's sentences first."""
    if not chosen:
        return []
    words = Words.of(pa.array([*chosen, *others], pa.string()))
    tokens = Tokens.of(words, [language], np.zeros(len(words.lengths), np.int64), stemmer)
    first = number_pairs(tokens.owner, tokens.stem)[1]
    in_set = size(tokens.stem[first], len(tokens.checksums))
    # Figures are left out, since "48,000" is two words here.
    own = first[(tokens.owner[first] < len(chosen)) & ~tokens.are(Kind.STOP | Kind.NUMBER)[first]]
    own = own[size(tokens.stem[own], len(tokens.checksums))[tokens.stem[own]] == 1]
    own = own[np.lexsort((-in_set[tokens.stem[own]], tokens.owner[own]))]
    added: list[list[str]] = [[] for _ in chosen]
    for word in own[place_in_group(tokens.owner[own]) < _SHOWN_WORDS]:
        added[tokens.owner[word]].append(words.forms[words.form_of_word[word]][:_LONGEST_WORD])
    return added
