"""A word's stem, so that its other forms and spellings match it."""

import re
import unicodedata
from collections.abc import Callable

import Stemmer

from densum.text.languages import NAMES

# What is written onto a word, and Snowball leaves: Arabic's article, and Korean's particles.
_ATTACHED = {
    "ar": re.compile(r"^[وف]?(?:[بك]?ال|لل)(?=\w{3})"),
    "ko": re.compile(
        r"(?<=\w\w)(?:에서|에게|으로|까지|부터|보다|[은는이가의에로와과도만]){1,2}$|(?<=\w)[을를은는이]$"
    ),
}
_ACCENTS = re.compile("[\u0300-\u036f]")


def snowball_name(language: str, algorithm: str = "snowball") -> str | None:
    name = {"hr": "serbian"}.get(language) or NAMES.get(language, "").lower()
    if language == "en" and algorithm == "porter":
        return "porter"
    return name if name in Stemmer.algorithms() else None


def stemmer(language: str, algorithm: str = "snowball") -> Callable[[list[str]], list[str]]:
    """Stems have no accents, which people leave out as they type; but Vietnamese needs them."""
    name, attached = snowball_name(language, algorithm), _ATTACHED.get(language)
    snowball: Callable[[list[str]], list[str]] = (
        Stemmer.Stemmer(name, maxCacheSize=0).stemWords if name else list
    )

    def stems(words: list[str]) -> list[str]:
        found = snowball([attached.sub("", word) for word in words] if attached else words)
        if language == "vi" or (joined := "\n".join(found)).isascii():
            return found
        return _ACCENTS.sub("", unicodedata.normalize("NFD", joined)).replace("ı", "i").split("\n")

    return stems
