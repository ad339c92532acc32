"""How well a sentence reads out of its document. These are preferences: a set of fragments keeps its best."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from densum.arrays import Bools, Floats, Ints, bounds, matches, size
from densum.methods.selection import is_slight
from densum.text.batch import Batch
from densum.text.lexicon import Kind

# A sentence's value is multiplied by one of these for each flaw.
_RUINED, _POOR, _AWKWARD = 0.05, 0.4, 0.75

_ENDS = r"""[.!?。！？।؟;։።][ "'”’»«」』)\]]*$"""
_STARTS_MIDWAY = r"^(?:[a-zà-ÿа-яα-ω]+(?:[ ,.']|$)|[,;:.)])"
_TRAILS_OFF = r"(?:\.\.\.|…)\W*$"
_FURNITURE_OPENING = "^(?:" + "|".join([
    r"(?:By|BY) (?:[A-Z][\w.'’-]*,? ?)+(?:$|and |\||/|Associated|Staff)",
    r"\W*(?i:photo|image|video|file|caption|credit|source|related|read more|read|watch|see also|correction"
    r"|editor.s note)s? ?(?:[:|—–]|- |by |caption|copyright|credit|courtesy)",
    r"(?:Click|Subscribe|Sign up|Follow (?:us|him|her)|Share this|Enlarge this|Skip (?:to|in))\b",
    r"(?:Image|Photo|Picture) (?:taken|shows|released|provided)|(?:A )?[Gg]eneral view|\[",
]) + ")"  # fmt: skip
_FURNITURE = "|".join([
    r"\((?:AP|AFP|Reuters|Getty|Photo|Image|Credit)[^)]*[:/]|Getty Images|AP Photo",
    r"(?:[Ff]ile|\d,) photo|toggle caption",
    r"[,(] ?(?:(?:second |third )?(?:from )?(?:left|right)|cent(?:er|re)|pictured[a-z ]*|[LR])[,)]",
    r" (?:speaks|poses|stands|walks|attends|arrives|holds|waves|sits|looks|talks|gestures|listens"
    r'|is seen|is shown) [^"“]* [A-Z][a-z]+\.? \d\d?, \d\d\d\d',
    r"day, [A-Z][a-z]+\.? \d\d?, \d\d\d\d| [A-Z][a-z]+,? [A-Z][a-z]+ \d\d?, \d\d\d\d\.$",
    r"contributed (?:to this|reporting)|All rights reserved|©|Copyright \d|https?://|www\.|pic\.twitter| \| ",
])  # fmt: skip
_UNNAMED_SPEAKER = (
    r""" (?:s?he|they) (?:said|says|added|told|wrote)\W*$|['"”] +(?:s?he|they) (?:said|says|added)"""
)
_EARLY_PRONOUN = (
    r"^(?:[A-Z]\S*(?: +[^A-Z ]\S*| +[A-Z][a-z]+day,?){0,4}) +(?:s?he|they|his|her|their|him|them)\b"
)
_ONLY_A_QUOTATION = r"""^(?:["“«]|``|'').*[.!?](?:["”»]|'')$"""
_ASIDE_OR_QUESTION = r"(?:\.\)|\?\W*)$"

# Text with no quotation mark or bracket. An inch mark, as in 15", is neither.
_PLAIN = r"""(?:[^"“”„«»「」`'()\[\]]|['`][^"'`“”„«»「」()\[\]]|\d")"""
_BRACKETED = rf"(?:{_PLAIN}|[(\[](?:{_PLAIN}|[\"“”'`]|\({_PLAIN}*\))*[)\]])"
_QUOTED = rf"""(?:``|''|["“„«»「])(?:{_BRACKETED}|[„“”'`])*(?:''|["”“»«」])"""
_BALANCED = rf"""^(?:{_BRACKETED}|'?{_QUOTED})*'?$"""
_HALF_IN_SINGLE_QUOTES = (
    r"""^['‘](?:[^'’]|['’]\w)*$|^(?:[^'‘`]|\w')*[.!?]['’]$|^[^"“„«»`']*[.,!?](?:"|”|'') """
)


class Readability(NamedTuple):
    """Factors from 0 to 1 for each sentence."""

    alone: Floats
    after_its_predecessor: Floats


def readability(batch: Batch) -> Readability:
    """Judge each sentence. One that several documents hold word for word is a statement, however short."""
    texts = batch.text
    is_terse, is_repeated = batch.in_short_document, batch.uses_of_wording > 2
    is_fragment = ~matches(texts, _ENDS) | matches(texts, _STARTS_MIDWAY) | matches(texts, _TRAILS_OFF)
    # In chat and in many reviews, fragments are the norm.
    is_informal = batch.mean_in_set(batch.length * is_fragment) > 0.4 * batch.mean_in_set(batch.length)
    is_slighted = is_slight(batch) & ~(is_repeated & is_terse)

    form = np.ones(len(batch))
    for flawed, factor in (
        (_is_unbalanced(texts) | matches(texts, _FURNITURE_OPENING) | matches(texts, _FURNITURE), _RUINED),
        (is_fragment, np.where(is_informal | (is_terse & is_repeated), _AWKWARD, _RUINED)),
        (is_slighted, np.where(is_terse, _POOR, _RUINED)),
        (matches(texts, _ASIDE_OR_QUESTION), _POOR),
    ):
        form *= np.where(flawed, factor, 1)

    opener = _kind_of_first_word(batch)
    follows = batch.position > 0
    context = np.ones(len(batch))
    for flawed, factor in (
        (opener & int(Kind.LEANING) != 0, np.where(is_terse & ~follows, _POOR**2, _RUINED)),
        # In a review "it" is the product, and needs no introduction.
        (
            opener & int(Kind.THING) != 0,
            np.where(is_terse, np.where(follows & ~is_repeated, _POOR, 1), _RUINED),
        ),
        (
            matches(texts, f"{_UNNAMED_SPEAKER}|{_ONLY_A_QUOTATION}|{_EARLY_PRONOUN}") & follows,
            _POOR,
        ),
    ):
        context *= np.where(flawed, factor, 1)
    return Readability(form * context, form)


def _is_unbalanced(texts: pa.Array) -> Bools:
    """Whether a quotation or a bracket is left open, or closed without being opened."""
    return ~matches(texts, _BALANCED) | matches(texts, _HALF_IN_SINGLE_QUOTES)


def _kind_of_first_word(batch: Batch) -> Ints:
    words = size(batch.words.owner, len(batch))
    kinds: Ints = np.append(batch.words.kind, 0)[bounds(words)[:-1]] * (words > 0)
    return kinds
