"""Finding each set's language, by a vote of its stop words among the languages of its script."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import repeat

import numpy as np

from densum.arrays import Floats, Ints, size
from densum.text.incidence import Incidence
from densum.text.languages import NAMES, UNKNOWN, stop_words
from densum.text.sentences import plain_spaces
from densum.text.words import Words

_CODES = list(NAMES)
_SAMPLE_CHARACTERS = 1200
_SAMPLE_DOCUMENTS = 12
# What to assume of a script when no stop word decides. Japanese holds Han too, so it comes before Chinese.
_BY_SCRIPT = {
    "HIRAGANA": "ja", "CJK": "zh", "HANGUL": "ko", "THAI": "th", "LATIN": "en", "CYRILLIC": "ru",
    "ARABIC": "ar", "DEVANAGARI": "hi", "GREEK": "el", "HEBREW": "he", "BENGALI": "bn", "GUJARATI": "gu",
    "ARMENIAN": "hy", "TAMIL": "ta",
}  # fmt: skip
_SCRIPTS = [*_BY_SCRIPT, "another script", "no letter"]


def sample(texts: Sequence[str]) -> str:
    """The openings of a few documents from across the set."""
    spread = texts[:: -(-len(texts) // _SAMPLE_DOCUMENTS)]
    each = _SAMPLE_CHARACTERS // len(spread)
    return " ".join([text.lstrip()[:each] for text in spread])


def detect(samples: Sequence[str]) -> list[str]:
    """A language code for each sample; `UNKNOWN` for a language that densum lacks."""
    words = Words.of(plain_spaces(samples))
    entry_of_form, vote_of_entry = _ballot()
    entry = np.fromiter(map(entry_of_form.get, words.forms, repeat(-1)), np.int64)[words.form_of_word]
    voters = np.flatnonzero(entry >= 0)
    found = Incidence(words.text_of_word[voters], entry[voters], len(samples))
    # Many different stop words say more than one repeated.
    votes = (found.counts.sqrt().T @ vote_of_entry[found.keys]).round(6)

    assumed = _by_script(words, len(samples))
    length = size(words.text_of_word, len(samples))
    own = votes[np.arange(len(samples)), assumed] * (assumed >= 0)
    # A few stray matches, such as names, must not overturn the script's usual language.
    decided = (votes.max(axis=1) > 1.25 * own + 0.6) & (votes.max(axis=1) > 0.04 * length)
    lacking = (length >= 60) & (own < 0.02 * length) & (assumed == _CODES.index("en"))
    chosen = np.where(decided, votes.argmax(axis=1), np.where(lacking, -1, assumed))
    return [_CODES[number] if number >= 0 else UNKNOWN for number in chosen.tolist()]


def _by_script(words: Words, texts: int) -> Ints:
    """The number of the language to assume for each text's commonest script, or -1."""
    script = np.array([_script(form[0]) for form in words.forms], np.int64)[words.form_of_word]
    counts = size(words.text_of_word * len(_SCRIPTS) + script, texts * len(_SCRIPTS)).reshape(texts, -1)[
        :, :-1
    ]
    counts[:, 0] += counts[:, 1] * (10 * counts[:, 0] > counts[:, 1])
    numbers = np.array([*map(_CODES.index, _BY_SCRIPT.values()), -1])
    return np.where(counts.any(axis=1), numbers[counts.argmax(axis=1)], _CODES.index("en"))


@cache
def _script(character: str) -> int:
    script = unicodedata.name(character, "").replace("KATAKANA", "HIRAGANA").partition(" ")[0]
    if not character.isalpha():
        return _SCRIPTS.index("no letter")
    return _SCRIPTS.index(script if script in _BY_SCRIPT else "another script")


@cache
def _ballot() -> tuple[dict[str, int], Floats]:
    """A number for every stop word, and its vote for each language."""
    from stopwordsiso import stopwords

    lists = [{word.casefold() for word in stop_words(code) if _tells(word)} for code in _CODES]
    # The published English list is as wide as the others, but its shortest words are country codes.
    lists[_CODES.index("en")] |= {word for word in stopwords("en") if len(word) > 3}
    entry_of_form = {form: entry for entry, form in enumerate(sorted(set().union(*lists)))}
    votes = np.zeros((len(entry_of_form), len(_CODES)))
    for language, listed in enumerate(lists):
        votes[[entry_of_form[form] for form in listed], language] = 1
    # A word that many languages share says little about any of them.
    return entry_of_form, votes / votes.sum(axis=1, keepdims=True) ** 0.25


def _tells(word: str) -> bool:
    """Some lists hold digits and the whole Latin alphabet, which would win them any table or log."""
    return not (word.isascii() and (len(word) == 1 or not word.isalpha()))
