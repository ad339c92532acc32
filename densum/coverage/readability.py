"""How well a sentence reads out of its document. These are preferences: a set of fragments keeps its best."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from densum.arrays import Bools, Floats, Ints, bounds, matches, opens_group, size
from densum.coverage import furniture
from densum.methods.selection import is_slight
from densum.text.batch import Batch
from densum.text.lexicon import Kind

# A sentence's value is multiplied by one of these for each flaw.
_RUINED, _POOR, _AWKWARD = 0.05, 0.4, 0.75

_ENDS = r"""[.!?。！？।؟;։።][ "'”’»«」』)\]]*$"""
_STARTS_MIDWAY = r"^(?:[a-zà-ÿа-яα-ω]+(?:[ ,.']|$)|[,;:.)])"
_TRAILS_OFF = r"(?:\.\.\.|…)\W*$"
_UNNAMED_SPEAKER = (
    r""" (?:s?he|they) (?:said|says|added|told|wrote)\W*$|['"”] +(?:s?he|they) (?:said|says|added)"""
)
_EARLY_PRONOUN = (
    r"^(?:[A-Z]\S*(?: +[^A-Z ]\S*| +[A-Z][a-z]+day,?){0,4}) +(?:s?he|they|his|her|their|him|them)\b"
)
_LEANING_PHRASE = (
    r"^(?:What.s more|In (?:addition|fact|contrast|turn|response|other words|all|any case|the meantime)"
    r"|As a result|For (?:example|instance)|On the other hand|Even so|At the same time|After all|By contrast"
    r"|A (?:pity|shame)|Too bad),"
)
_CONNECTIVE_INSIDE = r", (?:however|meanwhile|though|too|for example)[,.]"
_ONLY_A_QUOTATION = r"""^(?:["“«]|``|'').*[.!?](?:["”»]|'')$"""
_ASIDE_OR_QUESTION = r"(?:\.\)|\?\W*)$"

# Text with no quotation mark or bracket. An inch mark, a smiley and the likes of "1)" are neither.
_PLAIN = r"""(?:[^"“”„«»「」`'()\[\]]|['`][^"'`“”„«»「」()\[\]]|\d"|[:;=]-?[()]+|(?:^| )\w\))"""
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
    texts, follows = batch.text, batch.position > 0
    opens_document = opens_group(batch.document_of_sentence)
    is_terse, is_repeated = batch.in_short_document, batch.uses_of_wording > 2
    is_fragment = ~matches(texts, _ENDS) | matches(texts, _STARTS_MIDWAY) | matches(texts, _TRAILS_OFF)
    # In chat and in many reviews, fragments are the norm; and many people leave off the last full stop.
    is_informal = batch.mean_in_set(batch.length * is_fragment) > 0.4 * batch.mean_in_set(batch.length)
    is_informal |= is_terse & (is_repeated | np.roll(opens_document, -1))
    is_slighted = is_slight(batch) & ~(is_repeated & is_terse)

    form, found = np.ones(len(batch)), furniture.find(texts, ~opens_document)
    for flawed, factor in (
        (_is_unbalanced(texts), np.where(is_terse & is_repeated, _AWKWARD, _RUINED)),
        (found.surely, _RUINED),
        (found.in_an_article & ~is_terse & ~is_informal, _RUINED),
        (found.has_link, np.where(is_terse, _AWKWARD, _POOR)),
        (is_fragment, np.where(is_informal, _AWKWARD, _RUINED)),
        (is_slighted, np.where(is_terse, _POOR, _RUINED)),
        (matches(texts, _ASIDE_OR_QUESTION), _POOR),
    ):
        form *= np.where(flawed, factor, 1)

    opener = _kind_of_first_word(batch)
    context = np.ones(len(batch))
    for flawed, factor in (
        (
            (opener & int(Kind.LEANING) != 0) | matches(texts, _LEANING_PHRASE),
            np.where(is_terse & ~follows, _POOR**2, _RUINED),
        ),
        # In a review "it" is the product, and needs no introduction.
        (
            opener & int(Kind.THING) != 0,
            np.where(is_terse, np.where(follows & ~is_repeated, _POOR, 1), _RUINED),
        ),
        (
            matches(
                texts, "|".join([_UNNAMED_SPEAKER, _ONLY_A_QUOTATION, _EARLY_PRONOUN, _CONNECTIVE_INSIDE])
            )
            & follows,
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
