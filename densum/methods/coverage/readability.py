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
    # For each such word, its sentence and its concept. The sentence is POOR until another introduces it.
    needy: Ints
    needed: Ints


def readability(features: Features, sentences: Ints) -> Readability:
    batch, words = features.batch, SomeWords(features.batch, sentences)
    vocabulary, follows = features.vocabulary, batch.position[sentences] > 0
    concept = vocabulary.words.feature_of_use[words.index]
    names = (features.of_word["capitalized"] > 0.9) & (
        vocabulary.kind_of_word & int(Kind.STOP | Kind.DAY) == 0
    )
    is_informal = _is_informal(features)[sentences]

    form = np.where(is_informal, AWKWARD, RUINED) ** _is_fragment(features, sentences, words)
    form *= RUINED ** _is_out_of_place(features, sentences)
    leans = words.open_with(Kind.LEANING) | (words.open_with(Kind.THING) & (follows | ~is_informal))
    leans |= matches(batch.text.take(sentences), _LINKING_PHRASE)
    refers_back = follows & _refers_back(features, sentences, words, names[concept])
    context = np.where(is_informal, AWKWARD, POOR) ** refers_back
    context[leans] = np.where(is_informal, AWKWARD**2, RUINED)[leans]

    is_needed = _taken_for_granted(features, sentences, words, names)
    needy = np.flatnonzero(is_needed & (follows & ~is_informal)[words.owner])
    return Readability(form * context, form, words.owner[needy], concept[needy])


def _is_informal(features: Features) -> Bools:
    """In reviews and chat, fragments are the norm, and "it" is what everyone is talking about."""
    batch = features.batch
    unfinished = batch.mean_in_set(features.is_unfinished * batch.length) / batch.mean_in_set(batch.length)
    is_terse = batch.in_short_document & (batch.mean_in_set(batch.in_short_document) > 0.25)
    is_informal: Bools = is_terse | (unfinished > 0.4)
    return is_informal


def _is_fragment(features: Features, sentences: Ints, words: SomeWords) -> Bools:
    """A sentence that several documents hold word for word is a statement, however short."""
    batch = features.batch
    is_cut_off = features.is_unfinished | (is_slight(batch) & (batch.uses_of_wording < 3))
    starts_midway = matches(batch.text.take(sentences), _STARTS_MIDWAY) & words.open_with(Kind.STOP)
    is_fragment: Bools = is_cut_off[sentences] | starts_midway
    return is_fragment


def _is_out_of_place(features: Features, sentences: Ints) -> Bools:
    """Half a quotation, a caption or the like, or a question where the user wants an answer."""
    batch, texts = features.batch, features.batch.text.take(sentences)
    is_half_quoted = from_arrow(pc.count_substring_regex(texts, _QUOTATION_MARK)) % 2 == 1
    # A credit that stands alone belongs to the caption before it.
    after = np.minimum(sentences + 1, len(batch) - 1)
    may_be_credit = (batch.length[after] < 5) & (batch.position[after] > 0)
    is_caption = matches(texts, _NOT_THE_ARTICLE) | matches(
        batch.text.take(after), _NOT_THE_ARTICLE, may_be_credit
    )
    has_query = np.array([one.query is not None for one in batch.sets])[batch.set_of_sentence[sentences]]
    is_out: Bools = is_half_quoted | is_caption | (features.is_question[sentences] & has_query)
    return is_out


def _refers_back(features: Features, sentences: Ints, words: SomeWords, is_name: Bools) -> Bools:
    """An inner "however", a "he" with no name before it, or a quotation with no speaker named."""
    names_so_far = np.cumsum(is_name, dtype=np.int64)
    names_so_far -= np.maximum.accumulate((names_so_far - is_name) * opens_group(words.owner))
    every, is_reporting = np.ones(len(is_name), bool), words.are(Kind.REPORTING)
    is_unnamed = (names_so_far == 0) | (words.before(is_reporting, -1) & ~words.before(every, -2))
    is_bare_quotation = features.of_sentences["opens_with_quotation"][sentences] & ~words.any(is_reporting)
    refers: Bools = is_bare_quotation | words.any(
        words.are(Kind.CONNECTIVE) | (words.are(Kind.PRONOUN) & is_unnamed)
    )
    return refers


def _taken_for_granted(features: Features, sentences: Ints, words: SomeWords, names: Bools) -> Bools:
    """The noun of an opening such as "The draft", and a bare surname that its document had before."""
    vocabulary = features.vocabulary
    concept = vocabulary.words.feature_of_use[words.index]
    is_name, is_explained = names[concept], names[concept] | words.are(Kind.OF)
    is_definite = words.before(words.are(Kind.DEFINITE)) & ~words.are(Kind.STOP | Kind.YEAR)
    is_definite &= ~words.capitalized & ~words.before(is_explained, -1) & ~words.before(is_explained, -2)
    ends_a_name = size(vocabulary.right[names[vocabulary.left]], len(names)) > 0
    is_surname = is_name & ends_a_name[concept] & ~words.before(is_name) & ~words.before(is_name, -1)

    is_surname[is_surname] = vocabulary.words.came_earlier(
        concept[is_surname], sentences[words.owner[is_surname]]
    )
    is_subject = is_definite & ~words.before(np.ones(len(concept), bool), 2)
    is_needed: Bools = is_subject | is_surname
    return is_needed
