"""Comparing a batch's sentences by meaning, at a cost that is bounded for each set."""

import numpy as np
import pyarrow as pa

from densum.arrays import Floats, Ints, place_in_group
from densum.text.batch import Batch
from densum.text.embeddings import embed

# The most sentences of a set that are embedded: for its query, and in all.
MOST_FOR_A_QUERY, MOST_IN_A_SET = 1000, 1500
_UNRELATED = 0.15  # The cosine that sentences on different subjects reach.
_SAME = 0.75


class Meaning:
    """Sentences are embedded when first compared, a set at a time, so that its neighbours change nothing."""

    def __init__(self, batch: Batch) -> None:
        assert batch.settings.embeddings
        self._batch, self._model = batch, batch.settings.embeddings
        self._rows: dict[int, Floats] = {}
        self._compared: list[set[int]] = [set() for _ in batch.sets]

    def nearness_to_queries(self, order: Ints) -> Floats:
        """For the first sentences of each set in that order, the cosine above that of unrelated text."""
        batch, nearness = self._batch, np.zeros(len(self._batch))
        tried = order[place_in_group(batch.set_of_sentence[order]) < MOST_FOR_A_QUERY]
        for number, one in enumerate(batch.sets):
            if one.query:
                places, rows = self._of_set(tried, number)
                nearness[tried[places]] = rows @ embed(self._model, pa.array([one.query]))[0] - _UNRELATED
        return nearness.clip(min=0).round(5)

    def alike(self, these: Ints, those: Ints) -> tuple[Ints, Ints]:
        """The places of the pairs that mean the same."""
        owner, pairs = self._batch.set_of_sentence, [np.zeros((2, 0), np.int64)]
        for number in np.intersect1d(owner[these], owner[those]).tolist():
            (this, left), (that, right) = self._of_set(these, number), self._of_set(those, number)
            if len(this) and len(that):
                row, column = np.nonzero(left @ right.T >= _SAME)
                pairs.append(np.array([this[row], that[column]]))
        this, that = np.hstack(pairs)
        return this, that

    def rows(self, sentences: Ints) -> Floats:
        """The vectors of some sentences of one set."""
        if new := sorted(set(sentences.tolist()) - self._rows.keys()):
            self._rows.update(zip(new, embed(self._model, self._batch.clean_text.take(new)), strict=True))
        return np.array([self._rows[one] for one in sentences.tolist()])

    def _of_set(self, sentences: Ints, number: int) -> tuple[Ints, Floats]:
        """The places of those of the sentences that are the set's and within its bound, and their vectors."""
        places, compared = (
            np.flatnonzero(self._batch.set_of_sentence[sentences] == number),
            self._compared[number],
        )
        own = sentences[places].tolist()
        compared.update([one for one in own if one not in compared][: MOST_IN_A_SET - len(compared)])
        places = places[[one in compared for one in own]]
        return places, self.rows(sentences[places])
