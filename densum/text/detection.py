"""Each document's language, by CLD2."""

import re
from collections.abc import Sequence

import pycld2

from densum.text.languages import NAMES, UNKNOWN

_OPENING, _LONG_OPENING, _VOTERS = 100, 1000, 12
_CODES = {code: code for code in NAMES} | {"zh-Hant": "zh", "iw": "he", "nn": "no", "bs": "hr", "ms": "id"}
_HINTS = {code for _, code in pycld2.LANGUAGES}
# This settles most English in a tenth of CLD2's time. No other language has these words.
_ENGLISH = re.compile(r" (?:the|and|with|that|this|from|you|were|said|been|would) [a-z]").search
_LATIN = re.compile(r"[\W\d_A-Za-zÀ-ɏ]+")
_ONLY_UKRAINIAN = re.compile("[іїєґ]")


def detect(texts: Sequence[str]) -> list[str]:
    """A language code for each text, from its opening; `UNKNOWN` for a language that densum lacks."""
    # Documents vouch for each other, so the more there are, the less is read of each.
    length = max(_LONG_OPENING // 4 // len(texts), _OPENING) if texts else 0
    openings = [text.lstrip()[:length] for text in texts]
    return ["en" if text.isascii() and _ENGLISH(text) else _language(text, "en") for text in openings]


def of_set(texts: Sequence[str]) -> tuple[str, list[str]]:
    """A set's main language, and each document's. One with little to go on follows the set."""
    found = detect(texts)
    if found.count(found[0]) == len(found):
        return found[0], found
    main = _language(" ".join(text[:_LONG_OPENING] for text in texts[:: -(-len(texts) // _VOTERS)]), "en")
    pairs = zip(texts, found, strict=True)
    return main, [own if own == main else _language(text[:_LONG_OPENING], main) for text, own in pairs]


def _language(text: str, likely: str) -> str:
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
    return likely if code == "un" else _CODES.get(code, UNKNOWN)
