"""The languages that densum knows, and their stop words and stemmers."""

from collections.abc import Callable

import Stemmer

from densum.errors import UsageError
from densum.text import english

UNKNOWN = "und"

# The commoner languages come first, because that order settles ties in detection.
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

_NEGATIONS = """
    es no nunca sin, fr ne n pas jamais sans, de nicht kein keine keinen keiner nie ohne, pt não nunca sem,
    it non mai senza, ru не нет никогда без, zh 不 没 没有 未 无 不是 不会 不能, ja ない なかっ ません ん ず,
    ar لا لم لن ليس, hi नहीं न मत, nl niet geen nooit zonder, pl nie nigdy bez, tr değil yok, id tidak bukan,
    ko 안 못, vi không chưa, fa نه نیست نمی, sv inte ingen aldrig, cs ne není nikdy, el δεν μην όχι, ro nu,
    hu nem sem, da ikke ingen, fi ei en eivät, no ikke ingen, th ไม่ ไม่ได้, uk не ні, he לא אין, bg не, ca no,
    sk nie, hr ne nije, sl ne ni, lt ne nėra, lv ne nav, et ei, bn না, ur نہیں, sr не није ne nije
"""
_LEANING = """
    es él ella ellos ellas esto eso pero y también además entonces, pt ele ela eles elas isso mas e
    também, fr il elle ils elles cela ceci mais et cependant toutefois pourtant donc ainsi puis celui
    celle, de er sie dies aber doch und denn auch außerdem dennoch deshalb dabei, it lui lei loro ciò ma
    e però inoltre, nl hij zij ze maar en ook toch, ru он она они его её их это но и а однако также, pl
    on ona oni ale jednak, sv han hon men och dessutom, da han hun men og, no han hun men og, el αλλά
    όμως ωστόσο επίσης αυτός αυτή αυτό, ar لكن ولكن كما هو هي, hi लेकिन और उन्होंने उसने वह वे, tr ama
    ancak fakat, zh 他 她 他们 但 但是 而 然而 此外, ja しかし また そして 彼 彼女
"""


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
    import stopwordsiso  # Reads every list as it is imported.

    return frozenset(stopwordsiso.stopwords(language))


def negations(language: str) -> frozenset[str]:
    """The words that keep a sentence from being a repeat of its opposite."""
    return _own(_NEGATIONS, language) or english.NEGATIONS


def leaning_words(language: str) -> frozenset[str]:
    """The pronouns and connectives with which a sentence cannot open a summary."""
    return english.LEANING if language == "en" else _own(_LEANING, language)


def _own(listed: str, language: str) -> frozenset[str]:
    return frozenset(
        word for code, *words in map(str.split, listed.split(",")) if code == language for word in words
    )


def stemmer(language: str, algorithm: str = "snowball") -> Callable[[str], str]:
    """A function from a word to its stem, which leaves it alone in a language that Snowball lacks."""
    name = {"hr": "serbian"}.get(language) or NAMES.get(language, "").lower()
    if language == "en" and algorithm == "porter":
        name = "porter"
    if name not in Stemmer.algorithms():
        return str
    stem: Callable[[str], str] = Stemmer.Stemmer(name, maxCacheSize=0).stemWord
    return stem
