"""Finding each set's language, by a vote of its stop words and letters among the languages of its script."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import repeat

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from densum.arrays import Bools, Floats, Ints, from_arrow, matches, size, to_arrow, total
from densum.text.incidence import Incidence
from densum.text.languages import NAMES, UNKNOWN, stop_words
from densum.text.sentences import plain_spaces
from densum.text.wordlists import OWN_LETTERS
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
_LATIN = _SCRIPTS.index("LATIN")


def sample(texts: Sequence[str]) -> str:
    """The openings of a few documents from across the set."""
    spread = texts[:: -(-len(texts) // _SAMPLE_DOCUMENTS)]
    each = _SAMPLE_CHARACTERS // len(spread)
    return " ".join([text.lstrip()[:each] for text in spread])


def detect(samples: Sequence[str]) -> list[str]:
    """A language code for each sample; `UNKNOWN` for a language that densum lacks."""
    words = Words.of(plain_spaces(samples))
    script = np.array([_script(form[0]) for form in words.forms], np.int64)[words.form_of_word]
    assumed = _by_script(words.text_of_word, script, len(samples))
    # Brand names and technical terms in Latin letters have no say in a text of another script.
    may_vote = (script == _LATIN) == (assumed == _CODES.index("en"))[words.text_of_word]

    entry_of_form, vote_of_entry = _stop_word_votes()
    entry = np.fromiter(map(entry_of_form.get, words.forms, repeat(-1)), np.int64)[words.form_of_word]
    voters = np.flatnonzero((entry >= 0) & may_vote)
    found = Incidence(words.text_of_word[voters], entry[voters], len(samples))
    # Many different stop words say more than one repeated.
    votes = found.counts.sqrt().T @ vote_of_entry[found.keys]
    votes = (votes + _votes_of_letters(words, may_vote & ~words.capitalized, len(samples))).round(6)

    length = size(words.text_of_word, len(samples))
    own = votes[np.arange(len(samples)), assumed] * (assumed >= 0)
    # A few stray matches, such as names, must not overturn the script's usual language.
    decided = (votes.max(axis=1) > 1.25 * own + 0.6) & (votes.max(axis=1) > 0.04 * length)
    lacking = (length >= 60) & (own < 0.02 * length) & (assumed == _CODES.index("en"))
    chosen = np.where(decided, votes.argmax(axis=1), np.where(lacking, -1, assumed))
    return [_CODES[number] if number >= 0 else UNKNOWN for number in chosen.tolist()]


def _by_script(text_of_word: Ints, script: Ints, texts: int) -> Ints:
    """The number of the language to assume for each text's commonest script, or -1."""
    counts = size(text_of_word * len(_SCRIPTS) + script, texts * len(_SCRIPTS)).reshape(texts, -1)[:, :-1]
    counts[:, 0] += counts[:, 1] * (10 * counts[:, 0] > counts[:, 1])
    # Other scripts borrow Latin words far more than the reverse.
    weighted = counts * np.where(np.arange(counts.shape[1]) == _LATIN, 0.4, 1)
    numbers = np.array([*map(_CODES.index, _BY_SCRIPT.values()), -1])
    return np.where(counts.any(axis=1), numbers[weighted.argmax(axis=1)], _CODES.index("en"))


def _votes_of_letters(words: Words, may_vote: Bools, texts: int) -> Floats:
    votes, forms = np.zeros((texts, len(_CODES))), pa.array(words.forms, pa.string())
    is_marked = ~from_arrow(pc.string_is_ascii(forms))
    voters = np.flatnonzero(may_vote & is_marked[words.form_of_word])
    marked, number = forms.filter(to_arrow(is_marked)), (np.cumsum(is_marked) - 1)[words.form_of_word[voters]]
    for code, letters in OWN_LETTERS.items() if len(voters) else ():
        holds = matches(marked, "|".join(letters))[number]
        votes[:, _CODES.index(code)] = np.sqrt(total(words.text_of_word[voters], holds, texts))
    return votes


@cache
def _script(character: str) -> int:
    script = unicodedata.name(character, "").replace("KATAKANA", "HIRAGANA").partition(" ")[0]
    if not character.isalpha():
        return _SCRIPTS.index("no letter")
    return _SCRIPTS.index(script if script in _BY_SCRIPT else "another script")


@cache
def _stop_word_votes() -> tuple[dict[str, int], Floats]:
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
