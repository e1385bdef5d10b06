"""Sets of ids as sorted arrays of range boundaries.

`[first, end, first, end, ...]` holds an id if an odd number of its boundaries are at or below that id.
"""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from entails.storage.ids import Range

type Ids = NDArray[np.int64]
type Bounds = NDArray[np.int64]
type Mask = NDArray[np.bool_]


def from_ranges(ranges: Iterable[Range]) -> Bounds:
    """Return the boundaries of sorted, disjoint `ranges`, merging those that are adjacent."""
    boundaries: list[int] = []
    for first, end in ranges:
        if first >= end:
            continue
        if boundaries and boundaries[-1] == first:
            boundaries[-1] = end
        else:
            boundaries += first, end
    return np.array(boundaries, np.int64)


def to_ranges(bounds: Bounds) -> list[Range]:
    return list(zip(bounds[::2].tolist(), bounds[1::2].tolist(), strict=True))


def pack_bounds(bounds: Bounds) -> bytes:
    return bounds.astype("<i8").tobytes()


def unpack_bounds(packed: bytes) -> Bounds:
    return np.frombuffer(packed, "<i8")


def list_ids(bounds: Bounds) -> Ids:
    """Return every id within `bounds`, in ascending order."""
    firsts, lengths = bounds[::2], bounds[1::2] - bounds[::2]
    ids: Ids = np.arange(lengths.sum()) + np.repeat(firsts - (lengths.cumsum() - lengths), lengths)
    return ids


def contains_ids(bounds: Bounds, ids: Ids) -> Mask:
    return (bounds.searchsorted(ids, "right") & 1).astype(np.bool_)


def intersect_bounds(left: Bounds, right: Bounds) -> Bounds:
    return _combine_bounds(left, right, np.logical_and)


def merge_bounds(left: Bounds, right: Bounds) -> Bounds:
    return _combine_bounds(left, right, np.logical_or)


def subtract_bounds(left: Bounds, right: Bounds) -> Bounds:
    return _combine_bounds(left, right, np.greater) if len(right) else left


def _combine_bounds(left: Bounds, right: Bounds, operator: Callable[[Mask, Mask], Mask]) -> Bounds:
    points = np.union1d(left, right)
    is_inside = operator(contains_ids(left, points), contains_ids(right, points))
    return points[np.diff(is_inside, prepend=False)]
