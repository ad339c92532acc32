"""How well a sentence reads out of its document. These are preferences: a set of fragments keeps its best."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from densum.arrays import Bools, Floats, Ints, bounds, from_arrow, matches, size, to_arrow
from densum.methods.selection import is_slight
from densum.text.batch import Batch
from densum.text.lexicon import Kind

# A sentence's value is multiplied by one of these for each flaw.
_RUINED, _POOR, _AWKWARD = 0.05, 0.4, 0.75
_SHORT_DOCUMENT_WORDS = 80

_ENDS = r"""[.!?。！？।؟;։።][ "'”’»«」』)\]]*$"""
_TRAILS_OFF = r"(?:\.\.\.|…)\W*$"
_FURNITURE = "|".join([
    r"^(?:By|BY) (?:[A-Z][\w.'’-]*,? ?){2,4}(?:$|and |\||/|Associated|Staff)",
    r"^\W*(?:Photo|PHOTO|Image|Video|VIDEO|FILE|Caption|Credit|Source|Related|RELATED|READ|Read more|Watch|WATCH|See also|Correction|Editor.s [Nn]ote)s?\b ?(?:[:|—–-]|by |caption|copyright|credit|courtesy|MORE)",
    r"\((?:AP|AFP|Reuters|Getty|Photo|Image|Credit)\b[^)]*[:/]|Getty Images|AP Photo|\b(?:[Ff]ile|this[^.]{0,40}) photo\b",
    r"[,(] ?(?:(?:second |third )?(?:from )?(?:left|right)|cent(?:er|re)|pictured[a-z ]*|[LRC])[,)]",
    r"contributed (?:to this|reporting)|All rights reserved|©|Copyright \d|https?://|www\.|pic\.twitter|\S@\w+\.\w| \| ",
    r"^(?:Click|Subscribe|Sign up|Follow (?:us|him|her)|Share this|Enlarge this|Skip (?:to|in))\b|toggle caption",
])  # fmt: skip
_UNNAMED_SPEAKER = r"""[,'"”] +(?:s?he|they) (?:said|says|added|told|wrote)\b"""
_EARLY_PRONOUN = r"^(?:[A-Z]\S*(?: +[^A-Z ]\S*| +[A-Z][a-z]+day,?){0,4}) +(?:s?he|they|his|her|their|him|them)\b"
_ONLY_A_QUOTATION = r"""^(?:["“«]|``|'').*[.!?](?:["”»]|'')$"""
_IN_BRACKETS = r"^[(\[].*[)\]]\.?$"


class Readability(NamedTuple):
    """Factors from 0 to 1 for some sentences."""

    alone: Floats
    after_its_predecessor: Floats


def readability(batch: Batch, sentences: Ints, is_repeated: Bools) -> Readability:
    """Judge some sentences. One that several documents hold word for word is a statement, however short."""
    texts = batch.text.take(to_arrow(sentences))
    document = batch.document_of_sentence[sentences]
    is_terse = (batch.sum_by_document(batch.length) < _SHORT_DOCUMENT_WORDS)[document]
    is_informal = _is_informal(batch)[batch.set_of_sentence[sentences]]
    is_fragment = ~matches(texts, _ENDS) | matches(texts, rf"^(?:\p{{Ll}}+\b|[,;:.)])|{_TRAILS_OFF}")
    is_slighted = is_slight(batch)[sentences] & ~(is_repeated & is_terse)

    form = np.ones(len(sentences))
    for flawed, factor in (
        (_is_unbalanced(texts) | matches(texts, _FURNITURE), _RUINED),
        (is_fragment, np.where(is_informal | (is_terse & is_repeated), _AWKWARD, _RUINED)),
        (is_slighted, np.where(is_terse, _POOR, _RUINED)),
        (matches(texts, f"{_IN_BRACKETS}|\\?\\W*$"), _POOR),
    ):
        form *= np.where(flawed, factor, 1)

    opener = _kind_of_first_word(batch)[sentences]
    follows = batch.position[sentences] > 0
    context = np.ones(len(sentences))
    for flawed, factor in (
        (opener & int(Kind.LEANING) != 0, np.where(is_terse & ~follows, _POOR, _RUINED)),
        # In a review "it" is the product, and needs no introduction.
        (opener & int(Kind.THING) != 0, np.where(is_terse, np.where(follows & ~is_repeated, _POOR, 1), _RUINED)),
        (matches(texts, f"{_UNNAMED_SPEAKER}|{_ONLY_A_QUOTATION}|{_EARLY_PRONOUN}") & follows, _POOR),
    ):
        context *= np.where(flawed, factor, 1)
    return Readability(form * context, form)


def _is_informal(batch: Batch) -> Bools:
    """Whether a set mostly does without full stops, as chat does."""
    informal: Bools = batch.sum_by_set(batch.length * matches(batch.text, _ENDS)) < 0.6 * batch.sum_by_set(batch.length)
    return informal


def _is_unbalanced(texts: pa.Array) -> Bools:
    """Whether a quotation or a bracket is left open, or closed without being opened."""
    # An inch mark, as in 15", is no quotation mark.
    texts = pc.replace_substring_regex(texts, r'^([^"]*\d)"([^"]*)$', r"\1\2")

    def count(*marks: str) -> Ints:
        return sum((from_arrow(pc.count_substring(texts, mark)) for mark in marks), np.zeros(len(texts), int))

    half_single = matches(texts, r"^['‘](?:[^'’]|['’]\pL)*$|^(?:[^'‘`]|\pL')*[.!?]['’]$")
    odd = (count('"', "“", "”", "„", "«", "»", "「", "」", "``", "''") % 2 == 1) | (count("(", "[") != count(")", "]"))
    closes_first = matches(texts, r"""^[^"“„«`']*[.,!?](?:"|”|'') """)
    unbalanced: Bools = odd | half_single | closes_first
    return unbalanced


def _kind_of_first_word(batch: Batch) -> Ints:
    words = size(batch.words.owner, len(batch))
    kinds: Ints = np.append(batch.words.kind, 0)[bounds(words)[:-1]] * (words > 0)
    return kinds
