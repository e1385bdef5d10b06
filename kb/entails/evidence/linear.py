"""Linear models over named features, which is all that a model file holds."""

import math
from collections.abc import Mapping, Sequence

type Features = dict[str, float]
BIAS = "bias"


def compute_score(weights: Mapping[str, float], features: Mapping[str, float]) -> float:
    return weights.get(BIAS, 0.0) + sum(weights.get(name, 0.0) * value for name, value in features.items())


def sigmoid(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def logit(probability: float) -> float:
    bounded = min(max(probability, 1e-9), 1 - 1e-9)
    return math.log(bounded / (1 - bounded))


def softmax(scores: Sequence[float]) -> list[float]:
    exponentials = [math.exp(score - max(scores)) for score in scores]
    return [value / sum(exponentials) for value in exponentials]
