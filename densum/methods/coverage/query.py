"""Following a query.

A question gets its best matches first. So does a theme, which is a query whose words are mostly minor in the
set, and its other matches fill the rest. Any other query names the topic, and is left to the model.
"""

import re
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from densum.arrays import Bools, Floats, Ints, bounds, divide, largest, place_in_group, size, total
from densum.methods.coverage.match import Match
from densum.methods.ranking import without_noise
from densum.text.vectors import Vectors

ANSWERS = 4
# What counts in a match beside the sentence's own words, and what breaks a near tie.
_DOCUMENT, _PHRASES, _MEANING, _GENERAL_VALUE = 0.6, 0.4, 3.0, 0.1
_LEAST_MATCH = 0.4  # Of an answer, against the best.
_MINOR = 1 / 3  # Of the sentences that hold the set's commonest term.
_THEME_FACTOR = 30
_ONE_QUESTION = re.compile(r"(?s)(?!.*\w\w[.?] +[A-Z].* .* ).*[?？؟]\W*")


class Answers(NamedTuple):
    factor: Floats  # On each sentence's value.
    priority: Ints  # ANSWERS for the best answer, down to 1; 0 for a sentence that is none.
    is_sure: Bools  # An answer that is more than a weak match.


def answers(
    vectors: Vectors, words: Match, phrases: Floats, general_value: Floats, may_answer: Bools
) -> Answers:
    batch, owner = vectors.batch, vectors.batch.set_of_sentence
    by_document = csr_array((np.ones(len(batch)), np.arange(len(batch)), bounds(batch.document_size)))
    in_document = (by_document @ words.holds).sign()
    of_document = words.against_best((in_document @ words.rarity)[batch.document_of_sentence])
    match = (words.own + _DOCUMENT * of_document + _PHRASES * words.against_best(phrases)) * (words.own > 0)
    if vectors.meaning:
        found = divide(vectors.asked.found, vectors.asked.length)
        match = match * found[owner] + _MEANING * vectors.query_meaning
    match = words.against_best(match * may_answer)

    is_theme = _is_theme(vectors, words, in_document)
    is_question = np.array([bool(_ONE_QUESTION.fullmatch(one.query or "")) for one in batch.sets])
    # One word of several may match by accident.
    is_weak = (np.array(vectors.query_status) == "weak") & (vectors.asked.together < 2)
    count = np.where(is_weak, 1, ANSWERS) * (is_theme | is_question)
    merit = without_noise(match + _GENERAL_VALUE * words.against_best(general_value))
    rank = np.empty(len(batch), np.int64)
    rank[np.lexsort((-merit, owner))] = place_in_group(owner)
    priority = (ANSWERS - rank) * ((rank < count[owner]) & (match >= _LEAST_MATCH))
    factor = 1 + _THEME_FACTOR * (is_theme & ~is_weak)[owner] * match**4
    return Answers(factor, priority, (priority > 0) & ~is_weak[owner])


def _is_theme(vectors: Vectors, words: Match, in_document: csr_array) -> Bools:
    """Whether one sentence holds over half of the query's words, counting only the minor ones."""
    batch, sets = vectors.batch, len(vectors.batch.sets)
    # One sentence is not counted, or no word of a small set could be minor.
    others = np.diff(vectors.by_term.indptr) - 1
    is_rare = others[vectors.asked.terms] <= _MINOR * largest(vectors.set_of_term, others, sets)[words.owner]
    documents = total(batch.set_of_document, batch.document_size > 0, sets)[words.owner]
    is_minor = is_rare | (2 * size(in_document.indices, len(is_rare)) < documents)
    together = largest(batch.set_of_sentence, words.holds @ (1.0 * is_minor), sets)
    if vectors.meaning:  # A word that the set lacks can be matched too.
        together += vectors.asked.length - vectors.asked.found
    is_theme: Bools = 2 * together > vectors.asked.length
    return is_theme
