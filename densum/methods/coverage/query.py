"""Following a query.

A question gets its best matches first. So does a theme, which is a query whose words are mostly minor in the
set, and its other matches fill the rest. Any other query names the topic, and is left to the model.
"""

import re
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from densum.arrays import Bools, Floats, Ints, bounds, divide, largest, place_in_group, size, total
from densum.methods.ranking import without_noise
from densum.text.vectors import Vectors

ANSWERS = 4
# What counts in a match beside the sentence's own words, and what breaks a near tie.
_DOCUMENT, _PHRASES, _MEANING, _GENERAL_VALUE = 0.6, 0.4, 3.0, 0.1
_LEAST_MATCH = 0.4  # Of an answer, against the best.
_MINOR = 1 / 3  # Of the sentences that hold the set's commonest term.
_THEME_FACTOR = 30
_NEARBY_SENTENCES = 5
_ONE_QUESTION = re.compile(r"(?s)(?!.*\w\w[.?] +[A-Z].* .* ).*[?？؟]\W*")


class Answers(NamedTuple):
    factor: Floats  # On each sentence's value.
    priority: Ints  # ANSWERS for the best answer, down to 1; 0 for a sentence that is none.
    is_sure: Bools  # An answer that is more than a weak match.


class Match:
    """How well each sentence matches its set's query, from 0 to 1 for the set's best."""

    def __init__(self, vectors: Vectors) -> None:
        self._vectors, self._batch = vectors, vectors.batch
        batch = vectors.batch
        self._holds = vectors.boolean[:, np.flatnonzero(vectors.is_asked)]
        self._owner = vectors.set_of_term[vectors.is_asked]
        # BM25 with each term counted once, k1 = 1.2 and b = 0.4.
        holders = size(self._holds.indices, len(self._owner))
        self._rarity = np.log((batch.set_size[self._owner] + 1) / (holders + 0.5))
        relative_length = batch.length / batch.mean_in_set(batch.length)
        self.own = self._against_best(self._holds @ self._rarity / (1 + 0.22 * (relative_length - 1)))
        self.nearby = self._against_best(self._around(self.own))

    def answers(self, phrases: Floats, general_value: Floats, may_answer: Bools) -> Answers:
        batch, vectors, owner = self._batch, self._vectors, self._batch.set_of_sentence
        by_document = csr_array((np.ones(len(batch)), np.arange(len(batch)), bounds(batch.document_size)))
        in_document = (by_document @ self._holds).sign()
        of_document = self._against_best((in_document @ self._rarity)[batch.document_of_sentence])
        match = (self.own + _DOCUMENT * of_document + _PHRASES * self._against_best(phrases)) * (self.own > 0)
        if vectors.meaning:
            found = divide(size(self._owner, len(batch.sets)), vectors.query_length)
            match = match * found[owner] + _MEANING * vectors.query_meaning
        match = self._against_best(match * may_answer)

        is_theme = self._is_theme(in_document)
        is_question = np.array([bool(_ONE_QUESTION.fullmatch(one.query or "")) for one in batch.sets])
        # One word of several may match by accident.
        is_weak = (np.array(vectors.query_status) == "weak") & (vectors.asked_together < 2)
        count = np.where(is_weak, 1, ANSWERS) * (is_theme | is_question)
        merit = without_noise(match + _GENERAL_VALUE * self._against_best(general_value))
        rank = np.empty(len(batch), np.int64)
        rank[np.lexsort((-merit, owner))] = place_in_group(owner)
        priority = (ANSWERS - rank) * ((rank < count[owner]) & (match >= _LEAST_MATCH))
        return Answers(
            1 + _THEME_FACTOR * (is_theme & ~is_weak)[owner] * match**4,
            priority,
            (priority > 0) & ~is_weak[owner],
        )

    def _is_theme(self, in_document: csr_array) -> Bools:
        """Whether one sentence holds over half of the query's words, counting only the minor ones."""
        batch, vectors, sets = self._batch, self._vectors, len(self._batch.sets)
        # One sentence is not counted, or no word of a small set could be minor.
        others = np.diff(vectors.by_term.indptr) - 1
        is_rare = others[vectors.is_asked] <= _MINOR * largest(vectors.set_of_term, others, sets)[self._owner]
        documents = total(batch.set_of_document, batch.document_size > 0, sets)[self._owner]
        is_minor = is_rare | (2 * size(in_document.indices, len(is_rare)) < documents)
        together = largest(batch.set_of_sentence, self._holds @ (1.0 * is_minor), sets)
        if vectors.meaning:  # A word that the set lacks can be matched too.
            together += vectors.query_length - size(self._owner, sets)
        is_theme: Bools = 2 * together > vectors.query_length
        return is_theme

    def _around(self, values: Floats) -> Floats:
        """The sum over a few sentences on each side, within the document."""
        document, around = self._batch.document_of_sentence, np.zeros(len(values))
        for step in range(1, _NEARBY_SENTENCES + 1):
            weight = (document[step:] == document[:-step]) / step**0.5
            around[step:] += weight * values[:-step]
            around[:-step] += weight * values[step:]
        return around

    def _against_best(self, values: Floats) -> Floats:
        owner = self._batch.set_of_sentence
        return divide(values, largest(owner, values, len(self._batch.sets))[owner])
