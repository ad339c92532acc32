"""What a method returns."""

from dataclasses import dataclass

import numpy as np

from densum.arrays import Bools, Floats, Ints
from densum.text.batch import Batch


@dataclass(frozen=True)
class Convergence:
    """How the walk went, for each set."""

    iterations: Ints
    converged: Bools
    residual: Floats
    graph: str


class Ranking:
    """A score for each sentence of a batch, and the sentences by set, best first."""

    def __init__(
        self,
        set_of_sentence: Ints,
        scores: Floats,
        *,
        tie_break: Floats | None = None,
        convergence: Convergence | None = None,
    ) -> None:
        self.scores = without_noise(scores)
        self.convergence = convergence
        # The sort is stable, so what is still tied goes to the earlier sentence.
        second = () if tie_break is None else (-without_noise(tie_break),)
        self.order: Ints = np.lexsort((*second, -self.scores, set_of_sentence))

    def with_suspects_last(self, batch: Batch, factor: Floats | float = 1) -> Ranking:
        """With each score times a factor. Suspected noise scores 0 and comes last, in its own order."""
        if not batch.is_suspect.any() and np.all(factor == 1):
            return self
        place = np.empty(len(batch))
        place[self.order] = np.arange(len(batch))
        later = place + len(batch) * batch.is_suspect
        scores = self.scores * factor * ~batch.is_suspect
        return Ranking(batch.set_of_sentence, scores, tie_break=-later, convergence=self.convergence)


def without_noise(values: Floats) -> Floats:
    """Keep about ten significant digits, so that the order of a sum cannot decide a tie."""
    mantissa, exponent = np.frexp(values)
    rounded: Floats = np.ldexp(np.round(np.ldexp(mantissa, 33)), exponent - 33)
    return rounded
