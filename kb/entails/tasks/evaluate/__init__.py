"""Score a reasoner on a labelled suite: read it, run it, measure it, report it."""

from entails.evidence.examples import Case, Question, Suite
from entails.tasks.evaluate.metrics import Evaluation, Prediction, Rate
from entails.tasks.evaluate.report import write_predictions, write_report
from entails.tasks.evaluate.running import evaluate
from entails.tasks.evaluate.suites import read_suite

__all__ = [
    "Case",
    "Evaluation",
    "Prediction",
    "Question",
    "Rate",
    "Suite",
    "evaluate",
    "read_suite",
    "write_predictions",
    "write_report",
]
