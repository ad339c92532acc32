"""What a language makes of each word: its stem, and the lists that it is on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntFlag
from functools import cache
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from densum.arrays import Bools, Ints, from_arrow, matches, size, to_arrow
from densum.text import english, languages
from densum.text.words import Words


class Kind(IntFlag):
    """The lists that a word may be on. Only English has them all."""

    STOP = 1
    NEGATION = 2
    NUMBER = 4
    REPORTING = 8
    PERSONAL = 16
    DAY = 32
    LEANING = 64  # As a sentence's first word it leans on the one before: "He", "But".
    THING = 128  # The same, but may mean what the whole set is about: "It".


@dataclass(frozen=True)
class Tokens:
    """Words in order, each with the text that owns it, its number among the stems and its `Kind` flags."""

    stems: pa.Array
    owner: Ints
    stem: Ints
    kind: Ints
    capitalized: Bools

    @classmethod
    def of(cls, words: Words, language_of_set: Sequence[str], set_of_text: Ints, algorithm: str) -> Self:
        spoken, language_number = np.unique(language_of_set, return_inverse=True)
        forms = len(words.forms)
        # An entry is a form in a language: "die" is one thing in English and another in German.
        entry_of_word = (forms * language_number[set_of_text])[words.text_of_word] + words.form_of_word
        used = size(entry_of_word, len(spoken) * forms) > 0
        stemmed: list[str] = []
        flags = []
        for language, in_language in zip(spoken.tolist(), used.reshape(len(spoken), forms), strict=True):
            own = words.forms.filter(to_arrow(in_language))
            stemmed += languages.stemmer(language, algorithm)(own.to_pylist())
            flags.append(_kinds(own, language))
        encoded = pc.dictionary_encode(pa.array(stemmed, pa.string()))
        stem, kind = np.zeros(len(used), np.int64), np.zeros(len(used), np.uint8)
        stem[used], kind[used] = from_arrow(encoded.indices), np.concatenate(flags)
        return cls(encoded.dictionary, words.text_of_word, stem[entry_of_word], kind[entry_of_word], words.capitalized)

    def are(self, kind: Kind) -> Bools:
        flagged: Bools = self.kind & int(kind) != 0
        return flagged

    def within(self, kept: Bools) -> Self:
        """The words of the kept owners, which are numbered anew."""
        own = np.flatnonzero(kept[self.owner])
        owner = (np.cumsum(kept) - 1)[self.owner[own]]
        return type(self)(self.stems, owner, self.stem[own], self.kind[own], self.capitalized[own])


def _kinds(forms: pa.Array, language: str) -> Ints:
    flags: Ints = matches(forms, r"^\pN") * int(Kind.NUMBER)
    for kind, listed in _lists(language).items():
        flags |= from_arrow(pc.is_in(forms, listed)) * int(kind)
    return flags


@cache
def _lists(language: str) -> dict[Kind, pa.Array]:
    lists = {Kind.STOP: languages.stop_words(language), Kind.NEGATION: languages.negations(language)}
    lists[Kind.LEANING] = languages.leaning_words(language)
    if language == "en":
        lists[Kind.REPORTING], lists[Kind.DAY] = english.REPORTING, english.DAYS
        lists[Kind.PERSONAL], lists[Kind.THING] = english.PERSONAL, english.THINGS
    return {kind: _forms(listed) for kind, listed in lists.items()}


def _forms(listed: Iterable[str]) -> pa.Array:
    """The list's single words, folded as the text is."""
    entries = pa.array(sorted(listed), pa.string())
    words = Words.of(entries)
    alone = size(words.text_of_word, len(entries))[words.text_of_word] == 1
    return words.forms.take(to_arrow(words.form_of_word[alone]))
