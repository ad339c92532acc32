"""How well a sentence reads out of its document. References cannot teach this, as ROUGE is blind to it.

Each flaw only lowers a sentence, so a set of fragments keeps its best.
"""

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from densum.arrays import Bools, Floats, Ints, from_arrow, matches, opens_group, size
from densum.methods.coverage.concepts import SomeWords
from densum.methods.coverage.features import Features
from densum.methods.selection import is_slight
from densum.text.lexicon import Kind

# A sentence's value is multiplied by one of these for each flaw.
RUINED, POOR, AWKWARD = 0.05, 0.4, 0.8

_QUOTATION_MARK = r"""(?:^|\D)"|``|''|[“”„«»「」]"""  # After a digit it means inches.
_STARTS_MIDWAY = r"^[,;:.)a-zà-ÿа-яα-ω]"
# Captions, credits and invitations, in English.
_NOT_THE_ARTICLE = (
    r"^(?:\W*(?:Photo|Image|Video|Related|Read [Mm]ore)s?:|(?:Click here|Sign up for|Subscribe to) )"
    r"|AP Photo|Getty Images|REUTERS/|[Ff]ile photo|©|contributed to this|, (?:left|right|center),"
)
_LINKING_PHRASE = r"^(?:What.s more|In (?:addition|fact|contrast|turn|response)|As a result|For example),"


class Readability(NamedTuple):
    """Factors from 0 to 1 for some sentences, and the words that they take for granted."""

    alone: Floats
    after_its_predecessor: Floats
    # For each such word: its sentence, its concept, and its factor until it is introduced.
    needy: Ints
    needed: Ints
    factor: Floats


def readability(features: Features, sentences: Ints) -> Readability:
    batch, texts, words = (
        features.batch,
        features.batch.text.take(sentences),
        SomeWords(features.batch, sentences),
    )
    concept, is_first = features.vocabulary.words.feature_of_use[words.index], opens_group(words.owner)
    is_name = (features.of_word["capitalized"][concept] > 0.9) & ~words.are(Kind.STOP | Kind.DAY)
    follows, is_informal = batch.position[sentences] > 0, _is_informal(features)[sentences]

    def any_word(flags: Bools) -> Bools:
        return size(words.owner[flags], len(sentences)) > 0

    is_fragment = (
        features.is_unfinished[sentences] | (is_slight(batch) & (batch.uses_of_wording < 3))[sentences]
    )
    is_fragment |= matches(texts, _STARTS_MIDWAY) & any_word(is_first & words.are(Kind.STOP))
    # A credit that stands alone belongs to the caption before it.
    is_aside = matches(texts, _NOT_THE_ARTICLE)
    following = np.minimum(sentences + 1, len(batch) - 1)
    is_aside |= matches(batch.text.take(following), _NOT_THE_ARTICLE, batch.length[following] < 5) & (
        batch.position[following] > 0
    )
    has_query = np.array([one.query is not None for one in batch.sets])[batch.set_of_sentence[sentences]]
    asks_back = features.is_question[sentences] & has_query
    is_half_quoted = from_arrow(pc.count_substring_regex(texts, _QUOTATION_MARK)) % 2 == 1
    form = np.where(is_informal, AWKWARD, RUINED) ** is_fragment * RUINED ** (
        is_aside | is_half_quoted | asks_back
    )

    names_so_far = np.cumsum(is_name, dtype=np.int64)
    names_so_far -= np.maximum.accumulate((names_so_far - is_name) * is_first)
    leans = any_word(is_first & words.are(Kind.LEANING)) | matches(texts, _LINKING_PHRASE)
    leans |= any_word(is_first & words.are(Kind.THING)) & (follows | ~is_informal)
    refers_back = any_word(words.are(Kind.CONNECTIVE) | (words.are(Kind.PRONOUN) & (names_so_far == 0)))
    refers_back |= features.of_sentences["opens_with_quotation"][sentences] & ~any_word(
        words.are(Kind.REPORTING)
    )
    context = np.where(
        leans,
        np.where(is_informal, AWKWARD**3, RUINED),
        np.where(is_informal, AWKWARD, POOR) ** (refers_back & follows),
    )

    factor = _taken_for_granted(features, sentences, words, is_name)
    needy = np.flatnonzero((factor < 1) & (follows & ~is_informal)[words.owner])
    return Readability(form * context, form, words.owner[needy], concept[needy], factor[needy])


def _is_informal(features: Features) -> Bools:
    """In reviews and chat, fragments are the norm, and "it" is what everyone is talking about."""
    batch = features.batch
    unfinished = batch.mean_in_set(features.is_unfinished * batch.length) / batch.mean_in_set(batch.length)
    is_informal: Bools = batch.in_short_document | (unfinished > POOR)
    return is_informal


def _taken_for_granted(features: Features, sentences: Ints, words: SomeWords, is_name: Bools) -> Floats:
    """A factor for each word: under 1 for "the draft" or a bare surname that its document had before."""
    vocabulary = features.vocabulary
    concept, is_explained = vocabulary.words.feature_of_use[words.index], words.are(Kind.OF) | is_name
    is_definite = words.before(words.are(Kind.DEFINITE)) & ~words.are(Kind.STOP | Kind.NUMBER | Kind.YEAR)
    is_definite &= ~words.capitalized & ~words.before(is_explained, -1) & ~words.before(is_explained, -2)

    names = (features.of_word["capitalized"] > 0.9) & (
        vocabulary.kind_of_word & int(Kind.STOP | Kind.DAY) == 0
    )
    ends_a_name = size(vocabulary.right[names[vocabulary.left]], len(names)) > 0
    is_surname = is_name & ends_a_name[concept] & ~words.before(is_name) & ~words.before(is_name, -1)

    is_known = is_definite | is_surname
    is_known[is_known] = vocabulary.words.came_earlier(concept[is_known], sentences[words.owner[is_known]])
    is_subject = (is_definite | is_known) & ~words.before(np.ones(len(concept), bool), 2)
    return np.where(is_subject, POOR, np.where(is_known, AWKWARD, 1))
