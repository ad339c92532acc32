import numpy as np
import pytest

from densum.arrays import sort_stably


@pytest.mark.parametrize("bits", [0, 1, 16, 17, 33, 62])
@pytest.mark.parametrize("count", [0, 1, 500])
def test_sorting_by_digits_agrees_with_pythons_stable_sort(bits, count):
    rng = np.random.default_rng(bits)
    keys = rng.choice(rng.integers(2**bits, size=40), count)
    in_order, places = sort_stably(keys)
    assert places.tolist() == sorted(range(count), key=keys.__getitem__)
    assert in_order.tolist() == sorted(keys)
