"""Fit the gates of the learned step by regularized maximum likelihood."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize
from scipy.special import softmax

from entails.evidence.examples import NOT_TRUE
from entails.evidence.forest import CLASS_COUNT
from entails.evidence.gate import Gate, Stage
from entails.evidence.linear import BIAS, Features
from entails.evidence.model import Model
from entails.training.boosting import Floats, fit_forest
from entails_api.results import Verdict

NOT_FALSE = "not-false"
HIDDEN_UNIT_COUNT = 16
_PRIOR_STRENGTH = 15.0
_FOREST_SHARE = 0.7
_MAX_ITERATIONS = 250
_WEIGHT_DIGITS = 3
_ALLOWED_CLASSES = {
    Verdict.TRUE: (1, 0, 0),
    Verdict.UNKNOWN: (0, 1, 0),
    Verdict.FALSE: (0, 0, 1),
    Verdict.CONFLICT: (1, 1, 1),
    NOT_TRUE: (0, 1, 0.5),
    NOT_FALSE: (0.5, 1, 0),
}
"""A label admits some of the classes true, unknown and false. The likelihood is their total probability."""
_PARTIAL_LABELS: dict[str, tuple[str, str]] = {
    Verdict.TRUE: ("entailment", NOT_FALSE),
    Verdict.FALSE: ("contradiction", NOT_TRUE),
}
_MIN_EVIDENCE_SCORE = 0.1


class PairExample(NamedTuple):
    features: Features
    """With the outputs of the classifiers that ran."""
    label: str
    weight: float = 1.0


def label_pairs(pairs: Sequence[Features], label: str) -> list[PairExample]:
    """Return the examples that one claim gives with the passages that were selected for it.

    A claim's `label` belongs to the passage that bears it out best. The others merely cannot bear out the
    opposite. If several passages compete and none bears it out, retrieval has missed the evidence.
    """
    if label not in _PARTIAL_LABELS:
        return [PairExample(features, label, len(pairs) ** -0.5) for features in pairs]
    name, partial_label = _PARTIAL_LABELS[label]
    scores = [features.get(f"large {name}", features[f"small {name}"] / 2) for features in pairs]
    is_found = len(pairs) == 1 or max(scores, default=0) >= _MIN_EVIDENCE_SCORE
    return [
        PairExample(features, label if is_found and index == scores.index(max(scores)) else partial_label)
        for index, features in enumerate(pairs)
    ]


def fit_gates(model: Model, examples: Sequence[PairExample]) -> Model:
    """Return `model` with a gate for each stage, drawn towards the gate that it has."""
    stages, gates = list(Stage), {}
    for position, stage in enumerate(stages):
        later_prefixes = tuple(f"{later} " for later in stages[position + 1 :])
        visible = [
            example._replace(
                features={k: v for k, v in example.features.items() if not k.startswith(later_prefixes)}
            )
            for example in examples
            if stage is Stage.SCREEN or f"{stage} entailment" in example.features
        ]
        gates[stage] = _fit_gate(visible, model.get_gate(stage)) if visible else model.get_gate(stage)
    return replace(model, gates=gates)


def _fit_gate(examples: Sequence[PairExample], prior: Gate) -> Gate:
    """An untrained `prior` gives the mean of a new network and a new forest. Any other keeps its forest."""
    names = sorted({*prior.inputs, *(name for example in examples for name in example.features)})
    matrix = np.array(
        [[(example.features | {BIAS: 1.0}).get(name, 0.0) for name in names] for example in examples]
    )
    allowed = np.array([_ALLOWED_CLASSES[example.label] for example in examples])
    weights = np.array([example.weight for example in examples])
    is_untrained = not np.any(prior.outputs)
    unit_count = HIDDEN_UNIT_COUNT if is_untrained else len(prior.outputs)
    width = CLASS_COUNT + unit_count
    center = np.zeros(len(names) * width + unit_count * CLASS_COUNT)
    if not is_untrained:
        center = np.append([prior.inputs.get(name, [0.0] * width) for name in names], prior.outputs)

    offsets = np.array([prior.forest.compute_scores(e.features) for e in examples]) if prior.forest else 0.0

    def compute_likelihoods(probabilities: Floats) -> Floats:
        likelihoods: Floats = (probabilities * allowed).sum(axis=1) + 1e-12
        return likelihoods

    def compute_errors(probabilities: Floats) -> Floats:
        """Return the gradient of the negative log likelihood by each example's class scores."""
        errors: Floats = probabilities * (1 - allowed / compute_likelihoods(probabilities)[:, None])
        return weights[:, None] * errors

    def unpack_parameters(parameters: Floats) -> tuple[Floats, Floats]:
        inputs, outputs = np.split(parameters, [len(names) * width])
        return inputs.reshape(-1, width), outputs.reshape(-1, CLASS_COUNT)

    def compute_objective(parameters: Floats) -> tuple[float, Floats]:
        inputs, outputs = unpack_parameters(parameters)
        sums = matrix @ inputs
        hidden = np.tanh(sums[:, CLASS_COUNT:])
        probabilities = softmax(sums[:, :CLASS_COUNT] + hidden @ outputs + offsets, axis=1)
        likelihoods, errors = compute_likelihoods(probabilities), compute_errors(probabilities)
        sum_errors = np.hstack([errors, errors @ outputs.T * (1 - hidden**2)])
        offset = parameters - center
        loss = -weights @ np.log(likelihoods) + _PRIOR_STRENGTH * (offset @ offset) / 2
        return loss, np.append(matrix.T @ sum_errors, hidden.T @ errors) + _PRIOR_STRENGTH * offset

    start = center + is_untrained * np.random.default_rng(0).normal(0, 0.2, len(center))
    solution = minimize(
        compute_objective, start, jac=True, method="L-BFGS-B", options={"maxiter": _MAX_ITERATIONS}
    )
    inputs, outputs = unpack_parameters(solution.x)
    forest = prior.forest
    if is_untrained:
        forest = fit_forest(names, matrix, weights, compute_errors, _FOREST_SHARE)
        inputs[:, :CLASS_COUNT] *= 1 - _FOREST_SHARE
        outputs *= 1 - _FOREST_SHARE
    rows = inputs.round(_WEIGHT_DIGITS).tolist()
    return Gate(dict(zip(names, rows, strict=True)), outputs.round(_WEIGHT_DIGITS).tolist(), forest)
