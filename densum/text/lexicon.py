"""What a language makes of each word: its stem, and the lists that it is on."""

from collections.abc import Iterable, Sequence
from enum import IntFlag
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from densum.arrays import Ints, from_arrow, matches, size, to_arrow
from densum.text import english, languages
from densum.text.words import Words


class Kind(IntFlag):
    """The lists that a word may be on. The last four are known for English only."""

    STOP = 1
    NEGATION = 2
    NUMBER = 4
    REPORTING = 8
    PERSONAL = 16
    THIRD_PERSON = 32
    DAY = 64


def stems_and_kinds(
    words: Words, language_of_set: Sequence[str], set_of_text: Ints, algorithm: str
) -> tuple[Ints, Ints]:
    """For each word, a number that it shares with the other forms of its stem, and its `Kind` flags."""
    spoken, language_number = np.unique(language_of_set, return_inverse=True)
    forms = len(words.forms)
    # An entry is a form in a language: "die" is one thing in English and another in German.
    entry_of_word = language_number[set_of_text][words.text_of_word] * forms + words.form_of_word
    used = size(entry_of_word, len(spoken) * forms).reshape(len(spoken), forms) > 0
    stems, kinds = np.zeros(used.shape, np.int64), np.zeros(used.shape, np.uint8)
    for row, language in enumerate(spoken.tolist()):
        own = words.forms.filter(to_arrow(used[row]))
        stemmed = pa.array(languages.stemmer(language, algorithm)(own.to_pylist()), pa.string())
        stems[row, used[row]] = from_arrow(pc.dictionary_encode(stemmed).indices)
        flags = matches(own, r"^\pN") * int(Kind.NUMBER)
        for kind, listed in _lists(language).items():
            flags |= from_arrow(pc.is_in(own, listed)) * int(kind)
        kinds[row, used[row]] = flags
    return stems.ravel()[entry_of_word], kinds.ravel()[entry_of_word]


@cache
def _lists(language: str) -> dict[Kind, pa.Array]:
    lists = {Kind.STOP: languages.stop_words(language), Kind.NEGATION: languages.negations(language)}
    if language == "en":
        lists[Kind.REPORTING], lists[Kind.DAY] = english.REPORTING, english.DAYS
        lists[Kind.PERSONAL], lists[Kind.THIRD_PERSON] = english.PERSONAL, english.THIRD_PERSON
    return {kind: _forms(listed) for kind, listed in lists.items()}


def _forms(listed: Iterable[str]) -> pa.Array:
    """The list's single words, folded as the text is."""
    entries = pa.array(sorted(listed), pa.string())
    words = Words.of(entries)
    alone = size(words.text_of_word, len(entries))[words.text_of_word] == 1
    return words.forms.take(to_arrow(words.form_of_word[alone]))
