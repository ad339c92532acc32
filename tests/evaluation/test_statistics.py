import numpy as np
import pytest

from densum.evaluation.statistics import interval, paired_p

VALUES = np.random.default_rng(1).normal(0.4, 0.1, 3000)


def test_the_interval_is_the_normal_one_on_many_values():
    mean, low, high = interval(VALUES)
    margin = 1.96 * VALUES.std() / len(VALUES) ** 0.5
    assert mean == pytest.approx(VALUES.mean())
    assert (mean - low, high - mean) == pytest.approx((margin, margin), rel=0.08)
    assert interval(VALUES) == (mean, low, high)


def test_groups_of_values_give_what_the_values_give():
    groups = np.split(VALUES, [*range(1, 1000), *range(1000, 3000, 10)])
    means, sizes = np.array([(group.mean(), len(group)) for group in groups]).T
    assert interval(means, sizes).mean == pytest.approx(VALUES.mean())
    assert interval(means, sizes) == pytest.approx(interval(VALUES), abs=0.0006)
    assert paired_p(means - 0.402, sizes) == pytest.approx(paired_p(VALUES - 0.402), abs=0.03)


def test_one_value_is_its_own_interval():
    assert interval(np.array([0.25])) == (0.25, 0.25, 0.25)


@pytest.mark.parametrize(
    ("differences", "exact"),
    [([0, 0, 0], 1), ([0.3], 1), ([0.1, 0.2, 0.3, 0.7, 0.1], 2 / 32), ([-0.1] * 40, 0), ([3, 2, -1], 4 / 8)],
)
def test_p_is_the_share_of_sign_patterns_that_are_as_extreme(differences, exact):
    assert paired_p(np.array(differences, float)) == pytest.approx(exact, abs=0.01)
