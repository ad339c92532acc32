"""Obeying a query.

The training queries only name their set's topic, so the model all but ignores them, and for such a query
that is right: insisting on its words makes a worse summary. So a query counts only if it asks for something
else: it does not name the topic, or beside the topic it names a minor theme.
"""

from typing import NamedTuple

import numpy as np

from densum.arrays import Floats, divide, largest, total
from densum.methods.coverage.concepts import Vocabulary
from densum.text.lexicon import Kind
from densum.text.vectors import Vectors

# The ranges over which a judgement turns: in a word's prominence, a theme's share, sentences and words.
_MINOR, _TOPIC = (0.06, 0.12), (0.4, 0.7)
_SHARE_OF_MINOR_WORDS, _SHARE_OF_QUERY = (0.55, 0.65), (0.24, 0.32)
_SMALL_SET, _LONG_QUERY = (60, 90), (5, 7)

_TOPIC_AGAINST_THEME = 0.05
_STRENGTH_OF_ONE_WORD = 0.85
_EXPANSION = 0.3
# About the weight of one good sentence, shared among the query's words; and again among a theme's.
_BONUS = 3.0


class Focus(NamedTuple):
    factor_of_sentence: Floats  # From 0 to 1; 1 throughout a set in which nothing matches a query.
    bonus_of_word: (
        Floats  # So that a summary touches on each word of a query even when it counts for nothing else.
    )


def focus(vectors: Vectors, vocabulary: Vocabulary, general_value: Floats) -> Focus:
    batch, words = vectors.batch, vocabulary.words
    owner, sets = batch.set_of_sentence, len(batch.sets)
    asked, prominence = _asked(vocabulary), _prominence(vocabulary, general_value)
    # In a small set even a passing theme takes a good share of the sentences.
    smallness = np.interp(batch.set_size, _SMALL_SET, (4, 1))[words.owner]
    minor = asked * np.interp(prominence / smallness, _MINOR, (1, 0))
    asked_in_set, minor_in_set = total(words.owner, asked, sets), total(words.owner, minor, sets)

    # Minor words that meet in a sentence are a theme. Those that never do list aspects of the whole set.
    meeting = largest(owner, words.holders.T @ minor, sets)
    has_theme = np.interp(divide(meeting, minor_in_set), _SHARE_OF_MINOR_WORDS, (0, 1))
    has_theme *= np.interp(asked_in_set, _LONG_QUERY, (1, 0))
    asks_for_theme = has_theme * np.interp(divide(meeting, asked_in_set), _SHARE_OF_QUERY, (0, 1))
    # One word may be an accident of wording, so the topic still fills what it leaves of the budget.
    asks_for_theme *= np.interp(meeting, (1, 1.5), (_STRENGTH_OF_ONE_WORD, 1))
    names_topic = np.interp(largest(words.owner, asked * prominence, sets), _TOPIC, (0, 1))
    strength = (np.maximum(asks_for_theme, 1 - names_topic) * (asked_in_set > 0))[owner]

    to_match = minor + asked * np.interp(names_topic, (0, 1), (1, _TOPIC_AGAINST_THEME))[words.owner]
    on_query = np.minimum(2 * _relevance(vectors, vocabulary, to_match) + 1e-3, 1) ** 3
    bonus = divide(asked, asked_in_set[words.owner]) + minor * (has_theme / minor_in_set.clip(1))[words.owner]
    return Focus(1 - strength + strength * on_query, _BONUS * bonus)


def _asked(vocabulary: Vocabulary) -> Floats:
    """1 for each word of its set's query. The likes of "describe" count only if there is nothing else."""
    batch, owner, sets = vocabulary.batch, vocabulary.words.owner, len(vocabulary.batch.sets)
    telling, any_word = (
        vocabulary.texts_holding(batch.query_words.without(kind), np.arange(sets))[0]
        for kind in (Kind.STOP | Kind.REQUEST, Kind.STOP)
    )
    return np.where(total(owner, telling, sets)[owner] > 0, telling, any_word).astype(np.float64)


def _prominence(vocabulary: Vocabulary, value_of_sentence: Floats) -> Floats:
    """How many good sentences and documents hold each word; 1 for its set's foremost."""
    batch, words = vocabulary.batch, vocabulary.words
    is_term = vocabulary.kind_of_word & int(Kind.STOP) == 0
    # One sentence is not counted, or no word of a small set could be minor.
    sentences, documents = np.diff(words.holders.indptr) - 1, words.first_holders.sum(axis=1)
    worth = is_term * words.mean(value_of_sentence) * sentences * np.sqrt(documents)
    return divide(worth, largest(words.owner, worth, len(batch.sets))[words.owner])


def _relevance(vectors: Vectors, vocabulary: Vocabulary, weight_of_word: Floats) -> Floats:
    """From 0 to 1: whether a sentence holds the words, and whether it is like the sentences that do."""
    batch, words, unit = vectors.batch, vocabulary.words, vectors.unit

    def against_best(values: Floats) -> Floats:
        return divide(values, largest(batch.set_of_sentence, values, len(batch.sets))[batch.set_of_sentence])

    rarity = np.log1p(batch.set_size[words.owner] / np.diff(words.holders.indptr))
    match = against_best(words.holders.T @ (weight_of_word * rarity))
    like_the_matches = against_best(unit @ (vectors.rarity * (unit.T @ match**2)))
    return (1 - _EXPANSION) * match + _EXPANSION * like_the_matches
