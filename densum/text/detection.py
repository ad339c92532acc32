"""Finding each set's language, by a vote of its stop words among the languages of its script."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from densum.arrays import Floats, Ints, count_matrix, from_arrow, matches, owners, size, total
from densum.text.languages import NAMES, UNKNOWN, stop_words
from densum.text.sentences import plain_spaces
from densum.text.words import Words

_CODES = list(NAMES)
_SAMPLE_CHARACTERS = 1200
_SAMPLE_DOCUMENTS = 12
# What to assume of a script when no stop word decides. Japanese holds Han too, so it comes before Chinese.
_BY_SCRIPT = {
    r"\p{Hiragana}\p{Katakana}": "ja", r"\p{Han}": "zh", r"\p{Hangul}": "ko", r"\p{Thai}": "th",
    r"\p{Latin}": "en", r"\p{Cyrillic}": "ru", r"\p{Arabic}": "ar", r"\p{Devanagari}": "hi",
    r"\p{Greek}": "el", r"\p{Hebrew}": "he", r"\p{Bengali}": "bn", r"\p{Gujarati}": "gu",
    r"\p{Armenian}": "hy", r"\p{Tamil}": "ta",
}  # fmt: skip


def sample(texts: Sequence[str]) -> str:
    """The openings of a few documents from across the set."""
    spread = texts[:: -(-len(texts) // _SAMPLE_DOCUMENTS)]
    each = _SAMPLE_CHARACTERS // len(spread)
    return " ".join([text.lstrip()[:each] for text in spread])


def detect(samples: Sequence[str]) -> list[str]:
    """A language code for each sample; `UNKNOWN` for a language that densum lacks."""
    words = Words.of(plain_spaces(samples))
    listed, vote_of_entry = _ballot()
    entry_of_word = from_arrow(pc.index_in(words.forms, listed).fill_null(len(listed)))[words.form_of_word]
    counts = count_matrix(words.text_of_word, entry_of_word, (len(samples), len(listed) + 1))
    counts.data = np.sqrt(counts.data)  # Many different stop words say more than one repeated.
    votes = (counts @ vote_of_entry).toarray().round(6)

    assumed = _by_script(words, len(samples))
    length = size(words.text_of_word, len(samples))
    own = votes[np.arange(len(samples)), assumed] * (assumed >= 0)
    # A few stray matches, such as names, must not overturn the script's usual language.
    decided = (votes.max(axis=1) > 1.25 * own + 0.6) & (votes.max(axis=1) > 0.04 * length)
    lacking = (length >= 60) & (own < 0.02 * length) & (assumed == _CODES.index("en"))
    found = np.where(decided, votes.argmax(axis=1), np.where(lacking, -1, assumed))
    return [_CODES[number] if number >= 0 else UNKNOWN for number in found.tolist()]


def _by_script(words: Words, texts: int) -> Ints:
    """The number of the language to assume for each text's commonest script, or -1."""

    def words_in(script: str) -> Floats:
        return total(words.text_of_word, matches(words.forms, f"^[{script}]")[words.form_of_word], texts)

    if pc.all(pc.string_is_ascii(words.forms), min_count=0).as_py():
        return np.full(texts, _CODES.index("en"))
    counts = np.array([words_in(script) for script in _BY_SCRIPT])
    counts[0] += counts[1] * (10 * counts[0] > counts[1])
    numbers = np.array([_CODES.index(code) for code in _BY_SCRIPT.values()])
    letters = words_in(r"\pL")
    usual = np.where(letters > 0, numbers[counts.argmax(axis=0)], _CODES.index("en"))
    return np.where(3 * counts.max(axis=0) >= letters, usual, -1)


@cache
def _ballot() -> tuple[pa.Array, csr_array]:
    """Every stop word, and its vote for each language. A last row, with no votes, is for all other words."""
    lists = [sorted({word.casefold() for word in stop_words(code) if _tells(word)}) for code in _CODES]
    encoded = pc.dictionary_encode(pa.array([word for listed in lists for word in listed]))
    entry, language = from_arrow(encoded.indices), owners(np.array([len(listed) for listed in lists]))
    entries = len(encoded.dictionary)
    # A word that many languages share says little about any of them.
    vote = size(entry, entries)[entry] ** -0.25
    return encoded.dictionary, csr_array((vote, (entry, language)), (entries + 1, len(_CODES)))


def _tells(word: str) -> bool:
    """Some lists hold digits and the whole Latin alphabet, which would win them any table or log."""
    return not (word.isascii() and (len(word) == 1 or not word.isalpha()))
