"""A sum of complete regression trees over named features."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from entails.evidence.linear import BIAS, Features

CLASS_COUNT = 3
"""True, unknown and false."""


class Tree(Struct, frozen=True, forbid_unknown_fields=True):
    """A complete binary tree in heap order. A value above the threshold leads to the right child."""

    columns: list[int]
    """For each inner node, the index of its feature in `Forest.features`."""
    thresholds: list[float]
    leaves: list[float]
    """The `CLASS_COUNT` scores of each leaf in turn."""


class _Arrays(NamedTuple):
    columns: NDArray[np.intp]
    thresholds: NDArray[np.float64]
    leaves: NDArray[np.float64]


class Forest(Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    features: list[str]
    trees: list[Tree]

    def __post_init__(self) -> None:
        leaf_count = len(self.trees[0].columns) + 1 if self.trees else 0
        if (
            leaf_count < 2
            or leaf_count.bit_count() != 1
            or not all(
                len(tree.columns) + 1
                == len(tree.thresholds) + 1
                == len(tree.leaves) / CLASS_COUNT
                == leaf_count
                and all(0 <= column < len(self.features) for column in tree.columns)
                for tree in self.trees
            )
        ):
            raise ValueError("a forest needs complete trees of one depth, whose columns index its features")

    @cached_property
    def _arrays(self) -> _Arrays:
        return _Arrays(*(np.array([getattr(tree, name) for tree in self.trees]) for name in _Arrays._fields))

    def compute_scores(self, features: Features) -> NDArray[np.float64]:
        """Return the sum of the leaves that `features` reach. An absent feature is 0, and `BIAS` is 1."""
        columns, thresholds, leaves = self._arrays
        values = np.array([features.get(name, float(name == BIAS)) for name in self.features])
        trees, nodes = np.arange(len(self.trees)), np.zeros(len(self.trees), np.intp)
        inner_count = columns.shape[1]
        for _ in range(inner_count.bit_length()):
            nodes = 2 * nodes + 1 + (values[columns[trees, nodes]] > thresholds[trees, nodes])
        scores: NDArray[np.float64] = leaves.reshape(len(trees), -1, CLASS_COUNT)[
            trees, nodes - inner_count
        ].sum(axis=0)
        return scores
