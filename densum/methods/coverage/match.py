"""How well each sentence matches its set's query, by BM25."""

import numpy as np

from densum.arrays import Floats, divide, largest, size
from densum.text.vectors import Vectors

_NEARBY_SENTENCES = 5


class Match:
    """`own` and `nearby` run from 0 to 1 for the set's best. `holds` has a column for each term asked."""

    def __init__(self, vectors: Vectors) -> None:
        self._batch = batch = vectors.batch
        self.holds = vectors.boolean[:, np.flatnonzero(vectors.asked.terms)]
        self.owner = vectors.set_of_term[vectors.asked.terms]
        # BM25 with each term counted once, k1 = 1.2 and b = 0.4.
        holders = size(self.holds.indices, len(self.owner))
        self.rarity = np.log((batch.set_size[self.owner] + 1) / (holders + 0.5))
        relative_length = batch.length / batch.mean_in_set(batch.length)
        self.own = self.against_best(self.holds @ self.rarity / (1 + 0.22 * (relative_length - 1)))
        self.nearby = self.against_best(self._around(self.own))

    def _around(self, values: Floats) -> Floats:
        """The sum over a few sentences on each side, within the document."""
        document, around = self._batch.document_of_sentence, np.zeros(len(values))
        for step in range(1, _NEARBY_SENTENCES + 1):
            weight = (document[step:] == document[:-step]) / step**0.5
            around[step:] += weight * values[:-step]
            around[:-step] += weight * values[step:]
        return around

    def against_best(self, values: Floats) -> Floats:
        owner = self._batch.set_of_sentence
        return divide(values, largest(owner, values, len(self._batch.sets))[owner])
