"""How far a mean over sets can be trusted. The draws are seeded, so equal values give equal answers.

A value may stand for a group of sets: it is then the group's mean, and its weight is the group's size.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from densum.arrays import Floats, row_blocks

_RESAMPLES = 2_000
_SIGN_FLIPS = 10_000


class Interval(NamedTuple):
    """A mean and its 95% confidence interval."""

    mean: float
    low: float
    high: float


def interval(values: Floats, weights: Floats | None = None) -> Interval:
    """The mean of one or more values, with a percentile bootstrap interval."""
    return intervals(np.reshape(values, (-1, 1)), weights)[0]


def intervals(table: Floats, weights: Floats | None = None) -> list[Interval]:
    """`interval` for each column, at little more than the cost of one."""
    weights = np.ones(len(table)) if weights is None else weights
    drawn = (times * weights for times in _times_drawn(len(table)))
    resampled = np.concatenate([block @ table / block.sum(axis=1, keepdims=True) for block in drawn])
    low, high = np.percentile(resampled, [2.5, 97.5], axis=0)
    return [Interval(*row) for row in np.transpose([np.average(table, 0, weights), low, high]).tolist()]


def paired_p(differences: Floats, weights: Floats | None = None) -> float:
    """The two-sided p-value of "the methods are alike", from their difference on each set.

    If they are alike, each difference is as likely to have the other sign. Flipping signs at random stays
    valid on a handful of sets, where a bootstrap test finds differences that are not there.
    """
    weighted = differences if weights is None else differences * weights
    observed = abs(np.sum(weighted)) * (1 - 1e-9)  # Rounding must not break a tie.
    random, as_large = np.random.default_rng(0), 0
    for block in row_blocks(_SIGN_FLIPS, len(weighted)):
        signs = 2.0 * random.integers(2, size=(block.stop - block.start, len(weighted)), dtype=bool) - 1
        as_large += int((abs(signs @ weighted) >= observed).sum())
    return (as_large + 1) / (_SIGN_FLIPS + 1)


def _times_drawn(size: int) -> Iterator[Floats]:
    """Blocks with a row for each resample, which says how often it drew each value."""
    random = np.random.default_rng(0)
    for block in row_blocks(_RESAMPLES, size):
        draws = random.integers(size, size=(block.stop - block.start, size))
        yield np.array([np.bincount(row, minlength=size) for row in draws], float)
