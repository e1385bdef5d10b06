"""The figures of an evaluation, each with its 95% confidence interval."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from entails.evidence.calibration import compute_calibration_error
from entails.evidence.examples import NOT_TRUE
from entails_api.results import Answer, Verdict

_Z = 1.959964


@dataclass(frozen=True, slots=True)
class Rate:
    """A proportion, with Wilson's score interval. A tie among options counts as a fractional hit."""

    hits: float
    total: int

    @classmethod
    def from_outcomes(cls, outcomes: Iterable[float]) -> Rate:
        listed = list(outcomes)
        return cls(sum(listed), len(listed))

    @property
    def value(self) -> float | None:
        return self.hits / self.total if self.total else None

    @property
    def low(self) -> float:
        return max(0.0, self._compute_bound(-_Z))

    @property
    def high(self) -> float:
        return min(1.0, self._compute_bound(_Z))

    def _compute_bound(self, z: float) -> float:
        variance = self.hits * (self.total - self.hits) / self.total if self.total else 0.0
        return (self.hits + z * z / 2 + z * math.sqrt(variance + z * z / 4)) / (self.total + z * z)

    def to_dict(self) -> dict[str, float | None]:
        return {
            "value": self.value,
            "low": self.low,
            "high": self.high,
            "hits": self.hits,
            "total": self.total,
        }

    def __str__(self) -> str:
        return (
            "-"
            if self.value is None
            else f"{100 * self.value:.1f} ({100 * self.low:.1f}-{100 * self.high:.1f})"
        )


@dataclass(frozen=True, slots=True)
class Prediction:
    """The reasoner's result for one case or question."""

    text: str
    """The claim, or the question's stem."""
    premises: tuple[str, ...]
    expected: str
    """The label, or the right option."""
    predicted: str
    """The verdict, or the chosen option."""
    right: bool
    tag: str
    line: int
    answer: Answer
    """For the claim, or for the chosen option."""
    probability: float
    """That the claim is true, or that the chosen option is right."""
    truth: bool
    """The outcome that `probability` predicts."""
    signals: dict[str, float] = field(default_factory=dict)
    """For each baseline: its score for the claim, or its share of a hit on the question."""
    id: str = ""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, slots=True)
class Evaluation:
    name: str
    kind: str
    """Either "claims" or "questions"."""
    predictions: tuple[Prediction, ...]
    baselines: dict[str, Rate]
    """The accuracy of simpler methods. For claims it is two-way: true against the rest."""
    seconds: float
    skipped: int = 0

    @property
    def figures(self) -> dict[str, Rate]:
        return self.compute_figures(self.predictions)

    def compute_figures(self, predictions: Sequence[Prediction]) -> dict[str, Rate]:
        """Return the metrics of `predictions`, a subset of the evaluation."""
        figures = {"accuracy": Rate.from_outcomes(p.right for p in predictions)}
        if self.kind == "questions":
            return figures
        return figures | {
            "precision": Rate.from_outcomes(p.right for p in predictions if p.predicted != Verdict.UNKNOWN),
            "recall": Rate.from_outcomes(
                p.right for p in predictions if p.expected not in (Verdict.UNKNOWN, NOT_TRUE)
            ),
            "true-precision": Rate.from_outcomes(p.right for p in predictions if p.predicted == Verdict.TRUE),
            "true-recall": Rate.from_outcomes(p.right for p in predictions if p.expected == Verdict.TRUE),
            "accuracy by probability": Rate.from_outcomes(
                (p.probability > 0.5) == p.truth for p in predictions
            ),
        }

    @property
    def by_tag(self) -> dict[str, dict[str, Rate]]:
        tagged = defaultdict(list)
        for prediction in self.predictions:
            if prediction.tag:
                tagged[prediction.tag].append(prediction)
        return {tag: self.compute_figures(tagged[tag]) for tag in sorted(tagged)}

    @property
    def confusion(self) -> dict[str, dict[str, int]]:
        """How often each label got each verdict. Empty for questions."""
        if self.kind == "questions":
            return {}
        counts = Counter((p.expected, p.predicted) for p in self.predictions)
        return {
            label: {verdict.value: counts[label, verdict] for verdict in Verdict}
            for label in (*(verdict.value for verdict in Verdict), NOT_TRUE)
            if any(expected == label for expected, _ in counts)
        }

    @property
    def calibration_error(self) -> float:
        return compute_calibration_error(
            [p.probability for p in self.predictions], [p.truth for p in self.predictions]
        )

    @property
    def misses(self) -> list[Prediction]:
        return [prediction for prediction in self.predictions if not prediction.right]

    def summary(self) -> dict[str, Any]:
        """Return the metrics and the incorrect predictions as JSON values."""
        return {
            "name": self.name,
            "kind": self.kind,
            "total": len(self.predictions),
            "skipped": self.skipped,
            "seconds": self.seconds,
            "figures": _serialize_rates(self.figures),
            "calibration_error": self.calibration_error,
            "confusion": self.confusion,
            "by_tag": {tag: _serialize_rates(figures) for tag, figures in self.by_tag.items()},
            "baselines": _serialize_rates(self.baselines),
            "misses": [miss.to_dict() for miss in self.misses],
        }


def _serialize_rates(rates: dict[str, Rate]) -> dict[str, dict[str, float | None]]:
    return {name: rate.to_dict() for name, rate in rates.items()}
