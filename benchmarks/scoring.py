"""The figures of a list of verdicts, as rows of a Markdown table."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from entails.evidence.calibration import compute_calibration_error
from entails.evidence.examples import Case
from entails_api.results import Answer, Verdict
from peer import CAUTIOUS_THRESHOLD, Prediction
from tables import print_header, print_row


class Result(NamedTuple):
    case: Case
    verdict: Verdict
    probability: float
    basis: str = ""

    @classmethod
    def from_answer(cls, case: Case, answer: Answer) -> Result:
        return cls(case, answer.verdict, answer.probability, answer.proofs[0].basis if answer.proofs else "")


def format_rate(outcomes: Iterable[bool]) -> str:
    outcomes = list(outcomes)
    return f"{100 * sum(outcomes) / len(outcomes):.1f}" if outcomes else "-"


def print_figure_header() -> None:
    figures = ("accuracy", "precision", "true-precision", "true-recall", "accuracy by probability")
    print_header("set", "system", "cases", *figures, "calibration error")


def print_figures(name: str, system: str, results: Sequence[Result]) -> None:
    truths = [result.case.label == Verdict.TRUE for result in results]
    probabilities = [result.probability for result in results]
    print_row(
        name,
        system,
        len(results),
        format_rate(r.case.accepts_verdict(r.verdict) for r in results),
        format_rate(r.case.accepts_verdict(r.verdict) for r in results if r.verdict != Verdict.UNKNOWN),
        format_rate(r.case.label == Verdict.TRUE for r in results if r.verdict == Verdict.TRUE),
        format_rate(r.verdict == Verdict.TRUE for r in results if r.case.label == Verdict.TRUE),
        format_rate(
            (probability > 0.5) == truth for probability, truth in zip(probabilities, truths, strict=True)
        ),
        f"{compute_calibration_error(probabilities, truths):.3f}",
    )


def print_peer_figures(name: str, predictions: Sequence[tuple[Case, Prediction]]) -> None:
    for system, threshold in (("peer", 0.0), (f"peer above {CAUTIOUS_THRESHOLD}", CAUTIOUS_THRESHOLD)):
        if predictions:
            print_figures(
                name, system, [Result(c, p.get_verdict(threshold), p.probability) for c, p in predictions]
            )


def print_precision_by_basis(name: str, results: Sequence[Result]) -> None:
    print_header(f"{name}: basis", "verdicts", "precision")
    for basis in sorted({result.basis for result in results} - {""}):
        outcomes = [r.case.accepts_verdict(r.verdict) for r in results if r.basis == basis]
        print_row(basis, len(outcomes), format_rate(outcomes))
