"""How well a sentence reads out of its document. References cannot teach this, as ROUGE is blind to it.

Each flaw only lowers a sentence, so a set of fragments keeps its best.
"""

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from densum.arrays import Bools, Floats, Ints, from_arrow, matches, total
from densum.methods.coverage import flaws
from densum.methods.coverage.concepts import SomeWords
from densum.methods.coverage.features import Features
from densum.methods.selection import is_slight
from densum.text.lexicon import Kind

# A sentence's value is multiplied by one of these for each flaw.
RUINED, AWKWARD = 0.05, 0.8
_WORTH_TRACKING = 0.02  # A word that costs less is not followed through the search.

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
    # For each such word: its sentence, its concept, and its cost in log factor until another introduces it.
    needy: Ints
    needed: Ints
    cost: Floats


def readability(features: Features, sentences: Ints, is_news: Bools) -> Readability:
    batch, words = features.batch, SomeWords(features.batch, sentences)
    is_informal, follows = features.is_informal[sentences], batch.position[sentences] > 0
    form = np.where(is_informal, AWKWARD, RUINED) ** _is_fragment(features, sentences, words)
    form *= RUINED ** _is_out_of_place(features, sentences, words)
    if is_news.any():
        form[is_news] *= np.exp(-flaws.cost("stray", flaws.of_sentences(features, sentences[is_news])))
    leans = words.open_with(Kind.LEANING) | (words.open_with(Kind.THING) & (follows | ~is_informal))
    leans |= matches(words.text, _LINKING_PHRASE)
    context = np.where(is_informal, AWKWARD**2, RUINED) ** leans

    cost: Floats = np.zeros(len(words.owner))
    if not is_informal.all():
        cost = flaws.cost("hanging", flaws.of_words(features, sentences, words)) * ~is_informal[words.owner]
    is_needed = (cost > _WORTH_TRACKING) & ~words.are(Kind.STOP)
    rest = total(words.owner, cost * ~is_needed, len(sentences))
    relief = np.exp(flaws.coefficients()["hanging"]["after_predecessor"])
    concept = features.vocabulary.words.feature_of_use[words.index[is_needed]]
    alone, in_context = form * context * np.exp(-rest), form * np.exp(-relief * rest)
    return Readability(alone, in_context, words.owner[is_needed], concept, cost[is_needed])


def _is_fragment(features: Features, sentences: Ints, words: SomeWords) -> Bools:
    """A sentence that several documents hold word for word is a statement, however short."""
    batch = features.batch
    is_cut_off = batch.is_unfinished | (is_slight(batch) & (batch.uses_of_wording < 3))
    starts_midway = matches(words.text, _STARTS_MIDWAY, words.open_with(Kind.STOP))
    is_fragment: Bools = is_cut_off[sentences] | starts_midway
    return is_fragment


def _is_out_of_place(features: Features, sentences: Ints, words: SomeWords) -> Bools:
    """Half a quotation, a caption or the like, or a question where the user wants an answer."""
    batch, texts = features.batch, words.text
    is_half_quoted = from_arrow(pc.count_substring_regex(texts, _QUOTATION_MARK)) % 2 == 1
    # A credit that stands alone belongs to the caption before it.
    after = np.minimum(sentences + 1, len(batch) - 1)
    may_be_credit = (batch.length[after] < 5) & (batch.position[after] > 0)
    is_caption = matches(texts, _NOT_THE_ARTICLE)
    is_caption |= matches(batch.text.take(after), _NOT_THE_ARTICLE, may_be_credit)
    has_query = np.array([one.query is not None for one in batch.sets])[batch.set_of_sentence[sentences]]
    is_out: Bools = is_half_quoted | is_caption | (batch.is_question[sentences] & has_query)
    return is_out
