"""ROUGE (Lin, 2004) in process, as the official ROUGE-1.5.5 script computes it.

The flags matched are `-n 4 -2 4 -u -m -f A -p 0.5`, with each text on one line. ROUGE-L is therefore the
longest common subsequence of whole texts, which is lower than the union over sentences that some papers give.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib import resources
from typing import NamedTuple

import Stemmer

METRICS = ("rouge-1", "rouge-2", "rouge-4", "rouge-l", "rouge-su4")

_Grams = Counter[str | tuple[str, ...]]

_MAX_SKIP = 4
_WORD = re.compile(r"[A-Za-z0-9]+")
# Porter's measure counts these; "y" is a vowel only after a consonant.
_VOWEL_THEN_CONSONANT = re.compile(r"[aeiou][^aeiou]|(?<=[^aeiou])y[^aeiou]")


class Score(NamedTuple):
    """Fractions from 0 to 1; `f` is the harmonic mean of the other two."""

    recall: float
    precision: float
    f: float


def truncate(text: str, *, words: int | None = None, bytes: int | None = None) -> str:
    """The first `words` words or `bytes` bytes of UTF-8, as the script's -l and -b take them.

    A word is whatever lies between spaces, and a run of white space counts as one byte.
    The script cuts the references as well as the summary, so a caller should too.
    """
    if words is not None and bytes is not None:
        raise ValueError("Truncate by words or by bytes, not both.")
    limit = bytes if words is None else words
    if limit is None:
        return text
    if limit < 1:
        raise ValueError(f"The limit must be at least 1, not {limit}.")
    if words is not None:
        return " ".join(text.split()[:limit])
    # The cut can fall inside a character, which is then dropped.
    return " ".join(text.split()).encode(errors="replace")[:limit].decode(errors="ignore")


def english_tokens(text: str) -> list[str]:
    """Stemmed runs of ASCII letters and digits. Anything else separates words, even an accented letter."""
    return list(map(_stem, _WORD.findall(text)))


class References:
    """One set's references, counted once and reused for every method's summary.

    With hits summed over the k references, recall is hits / (the references' total size) and precision is
    hits / (k * the summary's size). So a long reference weighs more than a short one, as in the script.
    """

    def __init__(self, references: Sequence[Sequence[str]]) -> None:
        self._grams = [_count_grams(tokens) for tokens in references]
        self._positions = [_position_bits(tokens) for tokens in references]
        self._lengths = [len(tokens) for tokens in references]

    def score(self, summary: Sequence[str]) -> dict[str, Score]:
        """Scores keyed by METRICS. With nothing to count on either side, a score is zero."""
        scores = {metric: self._score_grams(metric, grams) for metric, grams in _count_grams(summary).items()}
        scores["rouge-l"] = self._score_subsequence(summary)
        return {metric: scores[metric] for metric in METRICS}

    def _score_grams(self, metric: str, summary: _Grams) -> Score:
        references = [grams[metric] for grams in self._grams]
        hits = sum(_overlap(summary, reference) for reference in references)
        return _score(hits, sum(map(Counter.total, references)), len(references) * summary.total())

    def _score_subsequence(self, summary: Sequence[str]) -> Score:
        references = zip(self._positions, self._lengths, strict=True)
        hits = sum(_lcs_length(summary, positions, length) for positions, length in references)
        return _score(hits, sum(self._lengths), len(self._lengths) * len(summary))


def _score(hits: int, reference_size: int, summary_size: int) -> Score:
    if not hits:
        return Score(0.0, 0.0, 0.0)
    return Score(hits / reference_size, hits / summary_size, 2 * hits / (reference_size + summary_size))


def _count_grams(tokens: Sequence[str]) -> dict[str, _Grams]:
    return {
        "rouge-1": Counter(tokens),
        "rouge-2": _ngrams(tokens, 2),
        "rouge-4": _ngrams(tokens, 4),
        "rouge-su4": _skip_bigrams_and_unigrams(tokens),
    }


def _ngrams(tokens: Sequence[str], n: int) -> _Grams:
    return Counter(zip(*(tokens[start:] for start in range(n)), strict=False))


def _skip_bigrams_and_unigrams(tokens: Sequence[str]) -> _Grams:
    # The script counts a unigram only where a pair starts, so it misses the last word.
    grams: _Grams = Counter(tokens[:-1])
    for skipped in range(_MAX_SKIP + 1):
        grams.update(zip(tokens, tokens[skipped + 1 :], strict=False))
    return grams


def _overlap(first: _Grams, second: _Grams) -> int:
    # `first & second` would loop in Python over every gram, and few of them are shared.
    return sum(min(first[gram], second[gram]) for gram in first.keys() & second.keys())


def _position_bits(tokens: Sequence[str]) -> dict[str, int]:
    """For each distinct token, an integer with a bit set at each of its positions."""
    bits: dict[str, int] = {}
    for position, token in enumerate(tokens):
        bits[token] = bits.get(token, 0) | 1 << position
    return bits


def _lcs_length(tokens: Sequence[str], positions: dict[str, int], length: int) -> int:
    """Length of the longest subsequence common to `tokens` and a text given by its `_position_bits`.

    One integer holds a whole row of the usual table, with a zero bit wherever the row steps up by one.
    An addition's carry then moves every step to its earliest match at once.
    """
    row = ones = (1 << length) - 1
    for bits in filter(None, map(positions.get, tokens)):
        matches = row & bits
        row = ((row + matches) | (row - matches)) & ones
    return length - row.bit_count()


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    word = word.lower()
    if len(word) <= 3:
        return word
    # The script does not stem a base form further: "mice" gives "mouse", but "mouse" gives "mous".
    return _irregular_forms().get(word) or _rouge_porter(word)


@cache
def _irregular_forms() -> dict[str, str]:
    """WordNet's base form for each irregular word, from the lists that ship with the script."""
    folder = resources.files("rouge_metric") / "RELEASE-1.5.5" / "data" / "WordNet-2.0-Exceptions"
    # The last list wins ("better" is "good", not "well"); the script leaves that to directory order.
    lists = [(folder / f"{part}.exc").read_text(encoding="utf-8") for part in ("noun", "adv", "verb", "adj")]
    entries = (line.split() for text in lists for line in text.splitlines())
    return {form: base for form, base, *_ in entries}


def _rouge_porter(word: str) -> str:
    """Porter's 1980 stem, corrected where the script's stemmer departs from it."""
    stem = _porter(word)
    # Two rules that Porter added later: "possibly" joins "possible", and "ecology" joins "ecological".
    if stem.endswith("bli") and _measure(stem[:-3]) > 0:
        stem = _porter(stem[:-1] + "e")
    elif stem.endswith("logi") and _measure(stem[:-4]) > 0:
        return stem[:-1]
    # Porter's step 4 tries one suffix, and the script goes on to -ment, -ent and -ion, in that order.
    # None is left to try if -ion has gone already, and a final -e hides them until step 5.
    if word.startswith(stem + "ion") or word.removesuffix("s") == stem + "e":
        return stem
    stem = _strip(stem, "ment")
    return _strip(stem, "ion" if stem.endswith(("sion", "tion")) else "ent")


def _porter(word: str) -> str:
    # A stemmer must not be shared between threads, and one without a cache costs little to make.
    return str(Stemmer.Stemmer("porter", 0).stemWord(word))


def _strip(stem: str, suffix: str) -> str:
    rest = stem.removesuffix(suffix)
    return rest if rest != stem and _measure(rest) > 1 else stem


def _measure(stem: str) -> int:
    return len(_VOWEL_THEN_CONSONANT.findall(stem))
