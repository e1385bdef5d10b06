"""Stochastic gradient boosting (Friedman, 2002) with second-order splits over histograms."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax

from entails.evidence.forest import CLASS_COUNT, Forest, Tree

type Floats = NDArray[np.float64]

TREE_COUNT = 200
_DEPTH = 5
_LEARNING_RATE = 0.08
_LEAF_PRIOR_STRENGTH = 5.0
_ROW_SHARE, _COLUMN_SHARE = 0.6, 0.4
"""The shares of the rows that each tree sees, and of the features that each node may split on."""
_THRESHOLD_COUNT = 16
_DIGITS = 3


def fit_forest(
    names: Sequence[str],
    matrix: Floats,
    weights: Floats,
    compute_gradients: Callable[[Floats], Floats],
    scale: float,
) -> Forest:
    """Fit trees to the rows of `matrix`, whose columns are `names`, and multiply their leaves by `scale`.

    `compute_gradients` maps the rows' class probabilities to the loss's gradients by their scores.
    """
    thresholds = np.array([_choose_thresholds(column) for column in matrix.T])
    bins = (matrix[:, :, None] > thresholds).sum(axis=2)
    rows, columns = np.nonzero(bins)
    indicators = csr_array(
        (np.ones(len(rows)), (rows, columns * _THRESHOLD_COUNT + bins[rows, columns] - 1)),
        (len(matrix), thresholds.size),
    )
    generator, scores, trees = np.random.default_rng(0), np.zeros((len(matrix), CLASS_COUNT)), []
    for _ in range(TREE_COUNT):
        probabilities = softmax(scores, axis=1)
        curvatures = weights[:, None] * probabilities * (1 - probabilities)
        derivatives = np.hstack([compute_gradients(probabilities), curvatures])
        is_sampled = generator.random(len(matrix)) < _ROW_SHARE
        groups, splits, leaves = [np.arange(len(matrix))], [], []
        for node in range(2 ** (_DEPTH + 1) - 1):
            group = groups[node]
            sample = group[is_sampled[group]]
            if node < 2**_DEPTH - 1:
                column, rank = _find_split(indicators[sample], derivatives[sample], generator)
                splits.append((column, float(thresholds[column, rank])))
                is_right = bins[group, column] > rank
                groups += [group[~is_right], group[is_right]]
            else:
                step = _LEARNING_RATE * _compute_newton_step(derivatives[sample].sum(axis=0))
                scores[group] += step
                leaves += (scale * step).round(_DIGITS).tolist()
        trees.append(Tree([column for column, _ in splits], [value for _, value in splits], leaves))
    return Forest(list(names), trees)


def _choose_thresholds(column: Floats) -> Floats:
    """Return ascending thresholds: 0, and quantiles of the values other than 0."""
    values = column[column != 0] if column.any() else column
    quantiles = np.quantile(values, np.arange(1, _THRESHOLD_COUNT) / _THRESHOLD_COUNT)
    return np.sort(np.append(quantiles.round(_DIGITS), 0.0))


def _compute_newton_step(sums: Floats) -> Floats:
    """The last axis of `sums` holds each class's gradient and then each class's curvature."""
    return -sums[..., :CLASS_COUNT] / (sums[..., CLASS_COUNT:] + _LEAF_PRIOR_STRENGTH)


def _find_split(
    indicators: csr_array, derivatives: Floats, generator: np.random.Generator
) -> tuple[int, int]:
    """Return the column and the rank of the threshold that lower the loss most."""
    histogram = (indicators.T @ derivatives).reshape(-1, _THRESHOLD_COUNT, 2 * CLASS_COUNT)
    columns = generator.permutation(len(histogram))[: max(int(_COLUMN_SHARE * len(histogram)), 1)]
    right = histogram[columns, ::-1].cumsum(axis=1)[:, ::-1]
    gains = sum(
        -(_compute_newton_step(sums) * sums[..., :CLASS_COUNT]).sum(axis=2)
        for sums in (right, derivatives.sum(axis=0) - right)
    )
    position, rank = divmod(int(np.argmax(gains)), _THRESHOLD_COUNT)
    return int(columns[position]), rank
