"""Estimates the probability that a parse has the correct root, subject and object, by logistic regression."""

from functools import cache
from math import log, log1p, tanh
from pathlib import Path

from msgspec import json

from entails.syntax.reranking import Candidate

CONFIDENCE_PATH = Path(__file__).parent / "data" / "confidence.json"

_MIN_COST = 1e-3
"""Added to the network's costs before taking their logarithm."""


def extract_confidence_features(candidate: Candidate) -> dict[str, float]:
    """Return the features of a non-empty parse. Each one is evidence against the parse."""
    (parse, tag_costs, transition_costs), scores = candidate.prediction, candidate.fragment_scores
    fragment_costs = [score.cost for score in scores] or [0.0]
    return {
        "mean fragment cost": sum(fragment_costs) / len(fragment_costs),
        "max fragment cost": log1p(max(fragment_costs)),
        "unseen rules": log1p(sum(bool(score.unseen_rule) for score in scores)),
        "max transition cost": log(float(transition_costs.max()) + _MIN_COST),
        "mean transition cost": log(float(transition_costs.sum()) / len(parse.words) + _MIN_COST),
        "root tag cost": log(float(tag_costs[parse.root].min()) + _MIN_COST),
        "max tag cost": log(float(tag_costs.min(axis=1).max()) + _MIN_COST),
        "root is not a verb": float(not parse.tags[parse.root].startswith("VB")),
        "is reranked": float(parse.repaired),
    }


def estimate_confidence(candidate: Candidate) -> float:
    coefficients, features = _load_coefficients(), extract_confidence_features(candidate)
    log_odds = coefficients["bias"] + sum(coefficients[name] * value for name, value in features.items())
    return round((1 + tanh(log_odds / 2)) / 2, 2)


@cache
def _load_coefficients() -> dict[str, float]:
    return json.decode(CONFIDENCE_PATH.read_bytes(), type=dict[str, float])
