"""Each document's language, by CLD2."""

import re
from collections.abc import Sequence
from functools import cache

import pycld2

from densum.text.languages import NAMES, UNKNOWN, stop_words

_OPENING, _LONG_OPENING, _VOTERS = 250, 1000, 12
_FEW_CHARACTERS = 24
_CODES = {code: code for code in NAMES} | {"zh-Hant": "zh", "iw": "he", "nn": "no", "bs": "hr", "ms": "id"}
_HINTS = {code for _, code in pycld2.LANGUAGES}
# No other language has these words, so most English needs no more.
_ENGLISH = re.compile(r" (?:the|and|with|that|this|from|you|were|said|been|would) [a-z]").search
_LATIN = re.compile(r"[\W\d_A-Za-zÀ-ɏ]+")
_ONLY_UKRAINIAN = re.compile("[іїєґ]")


def detect(texts: Sequence[str]) -> list[str]:
    """A language code for each text, from its opening; `UNKNOWN` for a language that densum lacks."""
    openings = [text.lstrip()[:_OPENING].encode()[:_OPENING].decode(errors="ignore") for text in texts]
    return ["en" if _ENGLISH(text) and text.isascii() else _language(text) for text in openings]


def of_set(texts: Sequence[str]) -> tuple[str, list[str]]:
    """A set's main language, and each document's. One with little to go on follows the set."""
    found = detect(texts[:1])
    telling = _own_words(found[0])
    for text in texts[1:]:  # Two of the first language's own words settle it, in a tenth of CLD2's time.
        found += found[:1] if len(telling.intersection(text[:_OPENING].split())) > 1 else detect([text])
    if found.count(found[0]) == len(found):
        return found[0], found
    main = _language(" ".join(text[:_LONG_OPENING] for text in texts[:: -(-len(texts) // _VOTERS)]))
    pairs = zip(texts, found, strict=True)
    return main, [own if own == main else _language(text[:_LONG_OPENING], main) for text, own in pairs]


@cache
def _own_words(language: str) -> frozenset[str]:
    others = (stop_words(code) for code in NAMES if code != language)
    return stop_words(language).difference(*others)


def _language(text: str, likely: str | None = None) -> str:
    likely = likely or ("en" if len(text) < _FEW_CHARACTERS else None)
    try:
        hint = likely if likely in _HINTS else None
        code = pycld2.detect(text, isPlainText=True, bestEffort=True, hintLanguage=hint)[2][0][1]
    except pycld2.error:  # It refuses control characters.
        return _language("".join(letter if letter.isprintable() else " " for letter in text), likely)
    # Other scripts borrow brand names and terms in Latin letters far more than the reverse.
    rest = _LATIN.sub(" ", text).strip() if code == "en" and not text.isascii() else text
    if rest != text and 2 * len(rest.encode()) > len(text):
        return _language(rest, likely)
    if code in ("bg", "ru") and _ONLY_UKRAINIAN.search(text):
        return "uk"
    return (likely or "en") if code == "un" else _CODES.get(code, UNKNOWN)
