"""What each sentence costs, what each set may spend, and how to cut a sentence to fit."""

import re
from bisect import bisect_right

import numpy as np
import pyarrow.compute as pc

from densum.arrays import Floats, Ints, from_arrow
from densum.text.batch import Batch
from densum.text.words import word_ends


class Budget:
    """The budget of each set of a batch, in its own unit."""

    def __init__(self, batch: Batch) -> None:
        self.unit, amount = batch.settings.budget
        self.cost: Ints = np.ones(len(batch), np.int64)
        self.limit: Ints = np.full(len(batch.sets), min(int(amount), 2**40))
        if self.unit == "words":
            self.cost = batch.length
        elif self.unit == "bytes":
            # Each sentence pays for the space after it, and the last one's is given back.
            self.cost = from_arrow(pc.binary_length(batch.clean_text)).astype(np.int64) + 1
            self.limit = self.limit + 1
        elif self.unit == "ratio":
            self.limit = np.maximum(np.floor(amount * batch.set_size + 1e-9), 1).astype(np.int64)
        # About how many sentences each summary will hold.
        self.expected: Floats = np.minimum(self.limit / batch.sum_by_set(self.cost), 1) * batch.set_size

    @property
    def counts_sentences(self) -> bool:
        return self.unit in ("sentences", "ratio")

    def cut(self, text: str, room: int, alone: bool) -> str:
        """The whole words of a sentence that fit. If it is `alone` in its summary, at least a character."""
        ends = [word.start() + end for word in re.finditer("[^ ]+", text) for end in word_ends(word.group())]
        if self.unit == "words":
            return text[: ends[room - 1]]

        def cost(end: int) -> int:
            return len(" ".join(text[:end].split()).encode()) + 1

        if alone and cost(ends[0]) > room:
            ends = list(range(1, ends[0]))
        fitting = bisect_right(ends, room, key=cost)
        return text[: ends[fitting - 1]] if fitting else ""
