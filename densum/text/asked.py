"""What each set's query asks about, and how much of that the set holds."""

from typing import TYPE_CHECKING

import numpy as np

from densum.arrays import Bools, Floats, Ints, largest, size, total
from densum.text.lexicon import Kind

if TYPE_CHECKING:
    from densum.text.vectors import Vectors

_NEAR = 0.2  # In meaning, above what unrelated sentences have.


class Asked:
    def __init__(self, vectors: Vectors) -> None:
        batch, words, sets = vectors.batch, vectors.batch.query_words, len(vectors.batch.sets)
        self.term_of_word: Ints = vectors.terms_of(words, np.arange(sets))
        # The likes of "describe" count only if there is nothing else.
        telling = ~words.are(Kind.STOP | Kind.REQUEST)
        telling |= ~words.are(Kind.STOP) & (total(words.owner, telling, sets) == 0)[words.owner]
        is_found = self.term_of_word >= 0
        self.terms: Bools = size(self.term_of_word[telling & is_found], len(vectors.keys)) > 0

        # For each set: how many of its query's words it holds, of how many, and the most in one sentence.
        self.found: Floats = total(vectors.set_of_term, self.terms, sets)
        self.length: Floats = self.found + size(words.owner[telling & ~is_found], sets)
        self.together: Floats = largest(batch.set_of_sentence, vectors.boolean @ (1.0 * self.terms), sets)

    def status(self, vectors: Vectors) -> list[str]:
        """A match is weak if the set lacks most of the query's words, or they only turn up one at a time."""
        batch, found = vectors.batch, self.found
        is_weak = (2 * found < self.length) | ((self.together == 1) & (self.length > np.minimum(found, 2)))
        status = np.where(found == 0, "unmatched", np.where(is_weak, "weak", "matched"))
        if vectors.meaning:
            nearest = largest(batch.set_of_sentence, vectors.query_meaning, len(found))
            status[(found == 0) & (nearest > 0)] = "weak"
            status[nearest > _NEAR] = "matched"
        status[[one.query is None for one in batch.sets]] = "missing"
        return list(status.tolist())
