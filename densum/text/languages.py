"""The languages that densum knows, and their lists of words."""

lazy import stopwordsiso  # Reads every list as it is imported.

from densum.errors import UsageError
from densum.text import english, wordlists

UNKNOWN = "und"

_LISTED = """
    en English, es Spanish, fr French, de German, pt Portuguese, it Italian, ru Russian, zh Chinese,
    ja Japanese, ar Arabic, hi Hindi, nl Dutch, pl Polish, tr Turkish, id Indonesian, ko Korean,
    vi Vietnamese, fa Persian, sv Swedish, cs Czech, el Greek, ro Romanian, hu Hungarian, da Danish,
    fi Finnish, no Norwegian, th Thai, uk Ukrainian, he Hebrew, bg Bulgarian, ca Catalan, sk Slovak,
    hr Croatian, sl Slovenian, lt Lithuanian, lv Latvian, et Estonian, bn Bengali, ur Urdu, mr Marathi,
    gu Gujarati, tl Tagalog, sw Swahili, af Afrikaans, eu Basque, ga Irish, hy Armenian, eo Esperanto,
    sr Serbian, ta Tamil, ne Nepali, yi Yiddish
"""
NAMES = dict(entry.split() for entry in _LISTED.split(","))


def language_code(language: str) -> str:
    """'fr' for 'French', 'FR' or 'fr-CA'."""
    wanted = language.strip().lower().replace("_", "-").partition("-")[0]
    if wanted in ("auto", UNKNOWN):
        return wanted
    for code, name in NAMES.items():
        if wanted in (code, name.lower()):
            return code
    choices = ", ".join(f"{code} ({name})" for code, name in sorted(NAMES.items()))
    raise UsageError(f"unknown language {language!r}; choose auto, {UNKNOWN} (any other), {choices}")


def stop_words(language: str) -> frozenset[str]:
    """The language's stop words as their list spells them; none for a language without a list."""
    if language == "en":
        return english.STOP_WORDS
    return frozenset(stopwordsiso.stopwords(language)) - wordlists.MEANINGFUL.get(language, frozenset())


def negations(language: str) -> frozenset[str]:
    """The words that keep a sentence from being a repeat of its opposite."""
    return wordlists.NEGATIONS.get(language, english.NEGATIONS)


def leaning_words(language: str) -> frozenset[str]:
    """The pronouns and connectives with which a sentence cannot open a summary."""
    return english.LEANING if language == "en" else wordlists.LEANING.get(language, frozenset())
