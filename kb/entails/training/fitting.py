"""Fit the linear models: regularised maximum likelihood within bounds, by L-BFGS-B."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, log_softmax

from entails.evidence.linear import BIAS, Features

type Vector = NDArray[np.float64]
type Loss = Callable[[Vector], tuple[float, Vector]]
"""From the rows' scores to the loss and its gradient."""
type Bounds = Mapping[str, tuple[float | None, float | None]]

WEIGHT_DIGITS = 3


class Example(NamedTuple):
    features: Features
    positive: bool
    weight: float = 1.0


def fit_weights(
    rows: Sequence[Features], loss: Loss, prior: Mapping[str, float], strength: float, bounds: Bounds
) -> dict[str, float]:
    """The weights that minimise the loss plus `strength / 2` times their squared distance from the prior."""
    names = sorted({name for row in rows for name in row})
    if not names:
        return dict(prior)
    matrix = np.array([[row.get(name, 0.0) for name in names] for row in rows])
    start = np.array([prior.get(name, 0.0) for name in names])

    # Where a feature's values are large, a small change of its weight is a large one of the score.
    typical = np.abs(matrix).sum(axis=0) / np.maximum(np.count_nonzero(matrix, axis=0), 1)
    penalty_scale = strength * np.maximum(typical, 1) ** 2

    def compute_objective(weights: Vector) -> tuple[float, Vector]:
        value, gradient = loss(matrix @ weights)
        moved = weights - start
        return value + float(penalty_scale @ moved**2) / 2, gradient @ matrix + penalty_scale * moved

    limits = [bounds.get(name, (None, None)) for name in names]
    solution = minimize(compute_objective, start, jac=True, method="L-BFGS-B", bounds=limits).x
    return dict(prior) | {
        name: round(float(weight), WEIGHT_DIGITS) for name, weight in zip(names, solution, strict=True)
    }


def make_logistic_loss(examples: Sequence[Example], offset: float = 0.0, scale: float = 1.0) -> Loss:
    """For examples whose log odds are `offset + scale * score`."""
    signs = np.array([1.0 if example.positive else -1.0 for example in examples])
    weights = np.array([example.weight for example in examples])

    def compute_loss(scores: Vector) -> tuple[float, Vector]:
        margins = signs * (offset + scale * scores)
        return float(weights @ np.logaddexp(0, -margins)), -scale * weights * signs * expit(-margins)

    return compute_loss


def make_sign_bounds(names: Collection[str], against: Collection[str]) -> Bounds:
    """Return bounds that keep the weights of the features in `against` non-positive, and all others
    non-negative.
    """
    return {name: (None, 0.0) if name in against else (0.0, None) for name in names if name != BIAS}


def fit_logistic(
    examples: Sequence[Example], prior: Mapping[str, float], strength: float, bounds: Bounds
) -> dict[str, float]:
    rows = [example.features | {BIAS: 1.0} for example in examples]
    return fit_weights(rows, make_logistic_loss(examples), prior, strength, bounds)


def fit_softmax(
    groups: Sequence[tuple[Sequence[Features], int, float]],
    prior: Mapping[str, float],
    strength: float,
    bounds: Bounds,
) -> dict[str, float]:
    """Each group is the features of its options, the index of the right one, and its weight."""
    sizes = np.array([len(options) for options, _, _ in groups], int)
    present = np.arange(sizes.max(initial=1)) < sizes[:, None]
    is_correct = np.array([index for _, index, _ in groups], int)[:, None] == np.arange(present.shape[1])
    weights = np.array([weight for _, _, weight in groups])

    def compute_loss(scores: Vector) -> tuple[float, Vector]:
        padded = np.full(present.shape, -np.inf)
        padded[present] = scores
        logs = log_softmax(padded, axis=1)
        return -float(weights @ logs[is_correct]), (weights[:, None] * (np.exp(logs) - is_correct))[present]

    return fit_weights(
        [row for options, _, _ in groups for row in options], compute_loss, prior, strength, bounds
    )
