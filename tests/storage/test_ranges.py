import random

import numpy as np
import pytest

from entails.storage import ranges
from entails.storage.postings import filter_rows


def make_bounds(ids):
    return ranges.from_ranges((number, number + 1) for number in sorted(ids))


@pytest.mark.parametrize("seed", range(20))
def test_bounds_behave_as_sets(seed):
    generator = random.Random(seed)
    left, right = (set(generator.sample(range(40), generator.choice([0, 1, 2, 20, 40]))) for _ in range(2))
    for operation, expected in (
        (ranges.intersect_bounds, left & right),
        (ranges.merge_bounds, left | right),
        (ranges.subtract_bounds, left - right),
    ):
        bounds = operation(make_bounds(left), make_bounds(right))
        assert bounds.tolist() == make_bounds(expected).tolist()
        assert ranges.list_ids(bounds).tolist() == sorted(expected)
    assert filter_rows(np.arange(200), make_bounds(left)).tolist() == sorted(left)
