"""How well a sentence reads out of its document. These are preferences: a set of fragments keeps its best."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from densum.arrays import Bools, Floats, Ints, bounds, matches, opens_group, size
from densum.methods.coverage import clutter
from densum.methods.selection import is_slight
from densum.text.batch import Batch
from densum.text.lexicon import Kind

# A sentence's value is multiplied by one of these for each flaw.
_RUINED, _POOR, _AWKWARD = 0.05, 0.4, 0.75

_ENDS = r"""[.!?。！？।؟;։።][ "'”’»«」』)\]]*$"""
_STARTS_SMALL = r"^[a-zà-ÿа-яα-ω]+(?:[ ,.']|$)"
_STARTS_MIDWAY = r"^[,;:.)]"
_TRAILS_OFF = r"(?:\.\.\.|…)\W*$"
_UNNAMED_SPEAKER = r""" (?:s?he|they) (?:said|says|added|told)\W*$|['"”] +(?:s?he|they) (?:said|says|added)"""
_EARLY_PRONOUN = (
    r"^(?:[A-Z]\S*(?: +[^A-Z ]\S*| +[A-Z][a-z]+day,?){0,4}) +(?:s?he|they|his|her|their|him|them)\b"
)
_LEANING_PHRASE = (
    r"^(?:What.s more|In (?:addition|fact|contrast|turn|response|other words|all|any case|the meantime)"
    r"|As a result|For (?:example|instance)|On the other hand|Even so|At the same time|After all|By contrast"
    r"|A (?:pity|shame)|Too bad),"
)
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
    opener, is_repeated = _kind_of_first_word(batch), batch.uses_of_wording > 2
    form = _form(batch, opener, is_repeated)
    return Readability(form * _context(batch, opener, is_repeated), form)


def _form(batch: Batch, opener: Ints, is_repeated: Bools) -> Floats:
    """Whether it is a whole sentence of the document's own prose."""
    texts, is_terse, document = batch.text, batch.in_short_document, batch.document_of_sentence
    is_cut = ~matches(texts, _ENDS) | matches(texts, _STARTS_MIDWAY) | matches(texts, _TRAILS_OFF)
    starts_small = matches(texts, _STARTS_SMALL)
    # In chat and in many reviews, fragments are the norm; and many people leave off the last full stop.
    is_informal = batch.mean_in_set(batch.length * (is_cut | starts_small)) > 0.4 * batch.mean_in_set(
        batch.length
    )
    is_informal |= is_terse & (is_repeated | np.roll(opens_group(document), -1))
    # Otherwise a small first letter is the writer's habit, a name such as "nginx", or a wrong split.
    is_habit = (
        is_terse | is_informal | (2 * batch.sum_by_document(starts_small) > batch.document_size)[document]
    )
    found = clutter.find(texts, ~opens_group(document))
    return _product(
        (_is_unbalanced(texts), np.where(is_terse & is_repeated, _AWKWARD, _RUINED)),
        (found.surely | (found.in_an_article & ~is_terse & ~is_informal), _RUINED),
        (found.has_link, np.where(is_terse, _AWKWARD, _POOR)),
        (is_cut, np.where(is_informal, _AWKWARD, _RUINED)),
        (
            starts_small & ~is_cut,
            np.where(is_habit, _AWKWARD, np.where(opener & int(Kind.STOP), _RUINED, _POOR)),
        ),
        (is_slight(batch) & ~(is_repeated & is_terse), np.where(is_terse, _POOR, _RUINED)),
        (matches(texts, _ASIDE_OR_QUESTION), _POOR),
    )


def _context(batch: Batch, opener: Ints, is_repeated: Bools) -> Floats:
    """Whether it makes sense without the sentence before it."""
    is_terse, follows = batch.in_short_document, batch.position > 0
    leans = (opener & int(Kind.LEANING) != 0) | matches(batch.text, _LEANING_PHRASE)
    refers_back = matches(batch.text, _UNNAMED_SPEAKER, among=batch.kinds & int(Kind.REPORTING) != 0)
    refers_back |= matches(batch.text, f"{_ONLY_A_QUOTATION}|{_EARLY_PRONOUN}")
    refers_back |= (batch.kinds & int(Kind.CONNECTIVE) != 0) & ~leans
    # In a review "it" is the product, and needs no introduction.
    for_a_thing = np.where(is_terse, np.where(follows & ~is_repeated, _POOR, 1), _RUINED)
    return _product(
        (leans, np.where(is_terse & ~follows, _POOR**2, _RUINED)),
        (opener & int(Kind.THING) != 0, for_a_thing),
        (refers_back & follows, _POOR),
    )


def _product(*flaws: tuple[Bools, Floats | float]) -> Floats:
    factors: Floats = np.prod([np.where(flawed, factor, 1) for flawed, factor in flaws], axis=0)
    return factors


def _is_unbalanced(texts: pa.Array) -> Bools:
    """Whether a quotation or a bracket is left open, or closed without being opened."""
    return ~matches(texts, _BALANCED) | matches(texts, _HALF_IN_SINGLE_QUOTES)


def _kind_of_first_word(batch: Batch) -> Ints:
    words = size(batch.words.owner, len(batch))
    kinds: Ints = np.append(batch.words.kind, 0)[bounds(words)[:-1]] * (words > 0)
    return kinds
