"""Estimate a model's weights from search and retrieval results on labelled examples.

Edge costs follow Angeli and Manning (2014): the log odds that a proof is right fall with its cost, and the
costs are fitted by logistic regression, never below zero and regularized towards their initial values.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from entails.evidence.evaluation import NEGATIVE_FEATURES, PremiseFeatures, summarize_evidence
from entails.evidence.examples import NOT_TRUE, Case
from entails.evidence.linear import BIAS, Features, compute_score
from entails.evidence.model import Calibration, Model
from entails.inference.costs import INITIAL_WEIGHTS
from entails.training import fitting
from entails.training.fitting import Example, Vector
from entails_api.results import Verdict

TARGET_PRECISION = 0.95
"""The precision that the default threshold is fitted to reach."""
_COST_STRENGTH, _CALIBRATION_STRENGTH, _STRENGTH = 2.0, 2.0, 0.1
"""The regularization strengths of the edge costs, the calibration and all other weights."""
_MIN_SLOPE = 0.1
"""Confidence must decrease with a proof's cost."""
_EVIDENCE_ROUNDS = 3
_MIN_COST_RATIO = 0.5
"""The lower bound of a cost, relative to its initial value. The threshold cannot prune zero-cost edges."""
_FIXED_COST_LIMIT = 0.1
"""A cost up to this value never increases, since a long chain of rules adds it many times."""
_MARGIN, _PENALTY = 0.1, 2000.0
"""The margin between a kept case's proof and the threshold, and the weight of its hinge loss."""


class Attempt(NamedTuple):
    """The best proof of one truth state that a search past the threshold found."""

    verdict: Verdict
    features: Features
    """Their dot product with the edge costs is the proof's cost."""


class SearchResult(NamedTuple):
    case: Case
    verdict: Verdict
    """At the model's threshold."""
    cost: float
    attempts: tuple[Attempt, ...]
    signals: Sequence[PremiseFeatures]
    progress: Features


class QuestionFeatures(NamedTuple):
    options: list[Features]
    answer: int
    inverted: bool


def fit_costs(
    model: Model, start: Model, searched: Sequence[SearchResult], kept: Sequence[SearchResult]
) -> Model:
    """Fit the edge costs to `searched`. No proof of a correct case in `kept` crosses the threshold."""
    examples = [
        Example(a.features, s.case.accepts_verdict(a.verdict))
        for s in searched
        for a in s.attempts
        if _is_informative(s, a)
    ]
    constrained_proofs = [
        attempt.features
        for s in kept
        if s.case.accepts_verdict(s.verdict)
        for attempt in s.attempts
        if _is_within_threshold(attempt.features, model) == s.case.accepts_verdict(attempt.verdict)
    ]
    likelihood = fitting.make_logistic_loss(examples, model.calibration.intercept, -model.calibration.slope)
    crossing = _make_threshold_loss(constrained_proofs, model)

    def compute_loss(costs: Vector) -> tuple[float, Vector]:
        (fit, fit_gradient), (excess, gradient) = (
            likelihood(costs[: len(examples)]),
            crossing(costs[len(examples) :]),
        )
        return fit + excess, np.append(fit_gradient, gradient)

    prior = start.costs.weights
    rows = [example.features for example in examples] + constrained_proofs
    bounds = {
        name: (_MIN_COST_RATIO * cost, cost if cost <= _FIXED_COST_LIMIT else None)
        for name, cost in prior.items()
    }
    return replace_costs(model, fitting.fit_weights(rows, compute_loss, prior, _COST_STRENGTH, bounds))


def _is_within_threshold(proof: Features, model: Model) -> bool:
    return compute_score(model.costs.weights, proof) <= model.default_threshold


def _make_threshold_loss(proofs: Sequence[Features], model: Model) -> fitting.Loss:
    """Return a squared hinge loss that keeps each of `proofs` on its current side of the threshold."""
    threshold = model.default_threshold
    directions = np.array([1.0 if _is_within_threshold(proof, model) else -1.0 for proof in proofs])
    # A proof that is already within the margin need only come no nearer.
    margins = np.array(
        [min(_MARGIN, abs(threshold - compute_score(model.costs.weights, proof))) for proof in proofs]
    )

    def compute_loss(costs: Vector) -> tuple[float, Vector]:
        excess = np.maximum(0, directions * (costs - threshold) + margins)
        return _PENALTY * float(excess @ excess) / 2, _PENALTY * excess * directions

    return compute_loss


def replace_costs(model: Model, weights: dict[str, float]) -> Model:
    """Return `model` with `weights` as its edge costs, storing only those that differ from the
    initial costs.
    """
    return replace(
        model, edge_costs={name: cost for name, cost in weights.items() if cost != INITIAL_WEIGHTS.get(name)}
    )


def _is_informative(searched: SearchResult, attempt: Attempt) -> bool:
    """Return False for a refutation of a case with a two-way label, which cannot confirm it."""
    return searched.case.label != NOT_TRUE or attempt.verdict is Verdict.TRUE


def calibrate_confidence(model: Model, searched: Sequence[SearchResult]) -> Model:
    """Fit the confidence of a verdict to the cost of its proof (Platt, 1999)."""
    examples = [
        Example({"cost": s.cost}, s.case.accepts_verdict(s.verdict)) for s in searched if _is_decided(s)
    ]
    prior = {BIAS: model.calibration.intercept, "cost": -model.calibration.slope}
    weights = fitting.fit_logistic(examples, prior, _CALIBRATION_STRENGTH, {"cost": (None, -_MIN_SLOPE)})
    return replace(model, calibration=Calibration(weights[BIAS], -weights["cost"]))


def _is_decided(searched: SearchResult) -> bool:
    return searched.verdict in (Verdict.TRUE, Verdict.FALSE)


def set_threshold(model: Model, searched: Sequence[SearchResult], floor: float) -> Model:
    """Lower the threshold until verdicts reach `PRECISION`, if some threshold above `floor` does that."""
    for threshold in np.arange(model.default_threshold, floor, -0.05).round(2).tolist():
        correctness = _list_correctness(searched, threshold)
        if correctness and sum(correctness) >= TARGET_PRECISION * len(correctness):
            return replace(model, default_threshold=threshold)
    return model


def describe_threshold(model: Model, searched: Sequence[SearchResult]) -> str:
    correctness = _list_correctness(searched, model.default_threshold)
    return (
        f"At the threshold of {model.default_threshold:g}, "
        f"{sum(correctness):,} of {len(correctness):,} verdicts on "
        f"the training claims are right; the aim is {TARGET_PRECISION:.0%}."
    )


def _list_correctness(searched: Sequence[SearchResult], threshold: float) -> list[bool]:
    return [s.case.accepts_verdict(s.verdict) for s in searched if _is_decided(s) and s.cost <= threshold]


def fit_evidence(model: Model, weighted: Sequence[tuple[SearchResult, float]]) -> Model:
    """No label says which premise supports a claim, so choosing it alternates with fitting."""
    prior = model.evidence
    for _ in range(_EVIDENCE_ROUNDS):
        examples = [
            Example(best, searched.case.label == Verdict.TRUE, weight)
            for searched, weight in weighted
            if (aligned := [premise.alignment for premise in searched.signals if premise.alignment])
            for best in [max(aligned, key=partial(compute_score, model.evidence))]
        ]
        model = replace(model, evidence=_fit_signed(examples, prior))
    return model


def fit_probability(model: Model, weighted: Sequence[tuple[SearchResult, float]]) -> Model:
    examples = [
        Example(summarize_evidence(s.signals, model) | s.progress, s.case.label == Verdict.TRUE, weight)
        for s, weight in weighted
        if s.verdict is Verdict.UNKNOWN or s.cost > model.default_threshold
    ]
    return replace(model, probability=_fit_signed(examples, model.probability))


def _fit_signed(examples: Sequence[Example], prior: dict[str, float]) -> dict[str, float]:
    names = {name for example in examples for name in example.features}
    return fitting.fit_logistic(
        examples, prior, _STRENGTH, fitting.make_sign_bounds(names, NEGATIVE_FEATURES)
    )


def fit_choice(model: Model, weighted: Sequence[tuple[QuestionFeatures, float]]) -> Model:
    """Fit the ranking of options. Evidence weights are non-negative, to exclude annotation artifacts."""
    groups = [(_get_signed_features(examined), examined.answer, weight) for examined, weight in weighted]
    names = {name for options, _, _ in groups for option in options for name in option}
    return replace(
        model,
        choice=fitting.fit_softmax(
            groups, model.choice, _STRENGTH, fitting.make_sign_bounds(names, NEGATIVE_FEATURES)
        ),
    )


def _get_signed_features(examined: QuestionFeatures) -> list[Features]:
    """Where a question asks for the exception, evidence counts against an option."""
    sign = -1 if examined.inverted else 1
    return [{name: sign * value for name, value in option.items()} for option in examined.options]
