"""The gate: a small network and boosted trees that turn a pair's features into calibrated probabilities."""

from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from entails.evidence.forest import CLASS_COUNT, Forest
from entails.evidence.linear import BIAS, Features, softmax


class Stage(StrEnum):
    """The stages of the cascade, in order. Each has its own gate."""

    SCREEN = "screen"
    """No classifier has run."""
    SMALL = "small"
    LARGE = "large"


class Distribution(NamedTuple):
    true: float
    unknown: float
    false: float


class Gate(Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    inputs: dict[str, list[float]]
    """For each feature, its weights to the `CLASS_COUNT` outputs and then to the hidden units."""
    outputs: list[list[float]]
    """For each hidden unit, its weights to the outputs."""
    forest: Forest | None = None
    """Its scores are added to the network's."""

    def __post_init__(self) -> None:
        width = CLASS_COUNT + len(self.outputs)
        if BIAS not in self.inputs or any(len(row) != width for row in self.inputs.values()):
            raise ValueError(f"a gate needs the input {BIAS!r}, and {width} weights for each input")
        if not self.outputs or any(len(row) != CLASS_COUNT for row in self.outputs):
            raise ValueError(f"a gate needs {CLASS_COUNT} output weights for each hidden unit")

    @cached_property
    def _rows(self) -> dict[str, NDArray[np.float64]]:
        return {name: np.array(row) for name, row in self.inputs.items()}

    def predict_distribution(self, features: Features) -> Distribution:
        rows = self._rows
        sums = sum((rows[name] * value for name, value in features.items() if name in rows), rows[BIAS])
        scores = sums[:CLASS_COUNT] + np.tanh(sums[CLASS_COUNT:]) @ np.array(self.outputs)
        if self.forest:
            scores += self.forest.compute_scores(features)
        return Distribution(*softmax(scores.tolist()))
