"""What a language makes of each word: its stem, and the lists that it is on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntFlag
from functools import cache
from itertools import compress, repeat
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from densum.arrays import Bools, Ints, find, from_arrow, matches, opens_group, size, to_bytes
from densum.text import english, languages, wordlists
from densum.text.stemming import stemmer
from densum.text.words import MINUS, Words


class Kind(IntFlag):
    """The lists that a word may be on. Only English has them all."""

    STOP = 1
    NEGATION = 2
    NUMBER = 4
    REPORTING = 8
    PERSONAL = 16
    DAY = 32
    LEANING = 64  # As a sentence's first word it leans on the one before: "He", "But".
    THING = 128  # The same, but it may mean what the whole set is about: "It".
    REQUEST = 256
    YEAR = 512
    CONTRARY = 1024  # It can turn a short sentence into its opposite: "down", "fails".
    LITERAL = 2048  # A stop word that is the whole of a query.
    LABEL = 4096  # It names the speaker of a turn, and is no part of what was said.
    CONNECTIVE = 16384  # It leans on the sentence before from anywhere in its own: "however".
    PRONOUN = 32768
    DEFINITE = 65536
    OF = 131072


_CHECKSUM_BITS = 44  # Fixed, so that a new kind does not change the order of stems.
_KIND_BITS = 63 - _CHECKSUM_BITS
_MOST_REMEMBERED, _LONGEST_REMEMBERED = 400_000, 60
_YEAR = r"^(?:18|19|20)\d\d$"


@dataclass(frozen=True)
class Tokens:
    """Words in order, each with the text that owns it, its stem's number and its `Kind` flags.

    Stems are numbered in the order of their checksums. Any two keep their order in every batch and process,
    and so sums over them round alike.
    """

    checksums: Ints
    owner: Ints
    stem: Ints
    kind: Ints
    capitalized: Bools

    @classmethod
    def of(cls, words: Words, language_of_set: Sequence[str], set_of_text: Ints, algorithm: str) -> Self:
        number_of_language = {
            language: number for number, language in enumerate(dict.fromkeys(language_of_set))
        }
        forms = len(words.forms)
        # An entry is a form in a language: "die" is one thing in English and another in German.
        first_entry = forms * np.array([number_of_language[language] for language in language_of_set])
        entry_of_word = first_entry[set_of_text][words.text_of_word] + words.form_of_word
        used = size(entry_of_word, len(number_of_language) * forms) > 0
        codes = np.zeros(len(used), np.int64)
        for language, number in number_of_language.items():
            own = slice(number * forms, (number + 1) * forms)
            codes[own][used[own]] = _lexicon(language, algorithm).codes(
                list(compress(words.forms, used[own].tolist()))
            )
        checksums, stem = np.unique(codes >> _KIND_BITS, return_inverse=True)
        kind = (codes % 2**_KIND_BITS).astype(np.uint32)
        return cls(
            checksums,
            words.text_of_word,
            stem.take(entry_of_word),
            kind.take(entry_of_word),
            words.capitalized,
        )

    def are(self, kind: Kind) -> Bools:
        flagged: Bools = self.kind & int(kind) != 0
        return flagged

    def kinds_of_owner(self, owners: int) -> Ints:
        """The flags of each owner's words, together."""
        kinds, first = np.zeros(owners, self.kind.dtype), np.flatnonzero(opens_group(self.owner))
        kinds[self.owner[first]] = np.bitwise_or.reduceat(self.kind, first)
        return kinds

    def numbered_as(self, other: Self) -> Self:
        """With the other's numbers for stems, and -1 for a stem that it lacks."""
        return replace(self, checksums=other.checksums, stem=find(self.checksums, other.checksums)[self.stem])

    def within(self, kept: Bools) -> Self:
        """The words of the kept owners, which are numbered anew."""
        if kept.all():
            return self
        own = np.flatnonzero(kept[self.owner])
        owner = (np.cumsum(kept) - 1)[self.owner[own]]
        return type(self)(self.checksums, owner, self.stem[own], self.kind[own], self.capitalized[own])


class _Lexicon:
    """Each form's stem, as a checksum, and its flags, in one number. A form is stemmed when first seen."""

    def __init__(self, language: str, algorithm: str) -> None:
        self._stems, self._negated = stemmer(language, algorithm), wordlists.NEGATED_FORMS.get(language)
        self._known: dict[str, int] = {}
        self._kinds: dict[str, int] = {}
        for kind, listed in _lists(language).items():
            for form in _forms(listed):
                self._kinds[form] = self._kinds.get(form, 0) | int(kind)

    def codes(self, forms: list[str]) -> Ints:
        if len(self._known) > _MOST_REMEMBERED:
            self._known = {}
        codes = np.fromiter(map(self._known.get, forms, repeat(-1)), np.int64, len(forms))
        is_new = codes < 0
        if new := list(compress(forms, is_new.tolist())):
            texts = pa.array(new, pa.string())
            codes[is_new] = found = _checksums(self._stems(new)) << _KIND_BITS | self._flags(new, texts)
            is_short = from_arrow(pc.binary_length(texts)) < _LONGEST_REMEMBERED
            self._known.update(compress(zip(new, found.tolist(), strict=True), is_short.tolist()))
        return codes

    def _flags(self, forms: list[str], texts: pa.Array) -> Ints:
        flags = np.fromiter(map(self._kinds.get, forms, repeat(0)), np.int64, len(forms))
        is_figure = matches(texts, rf"^{MINUS}?\p{{Nd}}")
        flags[is_figure] |= np.where(matches(texts, _YEAR, is_figure), Kind.YEAR, Kind.NUMBER)[is_figure]
        if self._negated:
            flags[matches(texts, self._negated)] |= int(Kind.NEGATION)
        return flags


def _checksums(stems: list[str]) -> Ints:
    """A hash of each stem: the sum of its bytes, each scrambled together with its place."""
    data, edges = to_bytes(pa.array(stems, pa.string()))
    place = np.arange(len(data)) - edges[:-1].repeat(np.diff(edges))
    running = np.append(np.uint64(0), np.cumsum(_scrambled((place * 256 + data + 1).astype(np.uint64))))
    sums: Ints = (np.diff(running[edges]) >> np.uint64(64 - _CHECKSUM_BITS)).astype(np.int64)
    return sums


def _scrambled(numbers: Ints) -> Ints:
    """Odd multipliers spread a number's bits upward, and the shifts bring them down again."""
    for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        numbers = numbers * np.uint64(multiplier)
        numbers ^= numbers >> np.uint64(31)
    return numbers


_lexicon = cache(_Lexicon)


def _lists(language: str) -> dict[Kind, frozenset[str]]:
    lists = {
        Kind.STOP: languages.stop_words(language),
        Kind.NEGATION: languages.negations(language),
        Kind.LEANING: languages.leaning_words(language),
    }
    if language == "en":
        lists |= {
            Kind.REPORTING: english.REPORTING,
            Kind.PERSONAL: english.PERSONAL,
            Kind.DAY: english.DAYS,
            Kind.THING: english.THINGS,
            Kind.REQUEST: english.REQUESTS,
            Kind.NUMBER: english.NUMBERS,
            Kind.CONTRARY: english.CONTRARIES,
            Kind.CONNECTIVE: english.CONNECTIVES,
            Kind.PRONOUN: english.PRONOUNS,
            Kind.DEFINITE: english.DEFINITE,
            Kind.OF: english.OF,
        }
    return lists


def _forms(listed: Iterable[str]) -> list[str]:
    """The list's single words, folded as the text is."""
    words = Words.of(pa.array(listed, pa.string()))
    alone = size(words.text_of_word, len(words.lengths))[words.text_of_word] == 1
    return [words.forms[form] for form in words.form_of_word[alone]]
