"""The figures of an evaluation, its misses, and what training changed."""

from typing import TYPE_CHECKING

from entails_cli.views.proofs import show_justification
from entails_cli.views.terminal import Terminal, format_count, to_text

if TYPE_CHECKING:
    from entails.tasks.evaluate import Evaluation, Prediction, Rate
    from entails.training import Training
    from entails.training.grammar import GrammarReport

TAG_FIGURES = ("accuracy", "precision", "recall")
PREMISES_SHOWN = 5


def show_evaluation(terminal: Terminal, evaluation: Evaluation, misses: int) -> None:
    terminal.print_line(
        to_text(evaluation.name, "bold"),
        f": {len(evaluation.predictions):,} {evaluation.kind} in {evaluation.seconds:.1f} s",
        f", {evaluation.skipped:,} without a label left out" if evaluation.skipped else "",
    )
    terminal.print_line()
    _show_rates(terminal, "", evaluation.figures)
    terminal.print_line(f"calibration error {evaluation.calibration_error:.3f}")
    if evaluation.baselines:
        terminal.print_line()
        measure = "accuracy" if evaluation.kind == "questions" else "true against the rest"
        _show_rates(terminal, f"baselines, {measure}", evaluation.baselines)
    if confusion := evaluation.confusion:
        terminal.print_line()
        verdicts = next(iter(confusion.values()))
        terminal.print_table(
            ("label \\ verdict", *verdicts), ((label, *row.values()) for label, row in confusion.items())
        )
    if len(by_tag := evaluation.by_tag) > 1:
        terminal.print_line()
        names = [name for name in TAG_FIGURES if name in evaluation.figures]
        terminal.print_table(
            ("tag", "cases", *(f">{name}" for name in names)),
            (
                (tag, of["accuracy"].total, *(_format_percent(of[name].value) for name in names))
                for tag, of in by_tag.items()
            ),
        )
    # A wrong verdict is worse than a missing one, so those come first.
    wrong = sorted(evaluation.misses, key=lambda miss: miss.predicted == "unknown")
    for miss in wrong[:misses]:
        terminal.print_line()
        _show_miss(terminal, miss)
    if len(wrong) > misses:
        terminal.print_line()
        terminal.print_line(to_text(f"{len(wrong) - misses:,} more missed; --misses N shows them.", "note"))
    terminal.print_line()


def show_training(terminal: Terminal, training: Training) -> None:
    for before, after in zip(training.before, training.after, strict=True):
        terminal.print_line(
            to_text(after.name, "bold"), f": {len(after.predictions):,} {after.kind} held back"
        )
        old, new = before.figures, after.figures
        rows = [(name, _format_percent(old[name].value), _format_percent(new[name].value)) for name in new]
        rows.append(
            ("calibration error", f"{before.calibration_error:.3f}", f"{after.calibration_error:.3f}")
        )
        terminal.print_table(("", ">before", ">after"), rows)
        terminal.print_line()
    for note in training.notes:
        terminal.print_line(note)


def show_grammar_report(terminal: Terminal, report: GrammarReport) -> None:
    terminal.print_line(
        f"{format_count(report.rule_count, 'rule')} from {format_count(report.sentence_count, 'sentence')}; ",
        f"{report.pruned_rule_count:,} pruned.",
    )
    if report.compared_sentence_count:
        terminal.print_line(
            f"{format_count(len(report.missing_rules), 'missing rule')} ",
            f"in {format_count(report.compared_sentence_count, 'compared sentence')}.",
        )
    if report.missing_rules:
        rows = ((rule.rule, rule.count, rule.example) for rule in report.missing_rules)
        terminal.print_table(("rule", "sentences", "example"), rows)


def _show_rates(terminal: Terminal, title: str, rates: dict[str, Rate]) -> None:
    terminal.print_table(
        (title, ">%", ">95% interval", "of"),
        (
            (
                name,
                _format_percent(rate.value),
                f"{_format_percent(rate.low)}–{_format_percent(rate.high)}" if rate.total else "",
                rate.total,
            )
            for name, rate in rates.items()
        ),
    )


def _show_miss(terminal: Terminal, miss: Prediction) -> None:
    terminal.print_line(to_text(miss.text, "bold"), margin=to_text(f"line {miss.line}  ", "location"))
    terminal.print_line(
        "expected ", to_text(miss.expected, "true"), ", got ", to_text(miss.predicted, "false"), margin="  "
    )
    for premise in miss.premises[:PREMISES_SHOWN]:
        terminal.print_line(premise, margin=to_text("  given  ", "note"))
    if (more := len(miss.premises) - PREMISES_SHOWN) > 0:
        terminal.print_line(to_text(f"and {format_count(more, 'more premise')}", "note"), margin="  ")
    if miss.answer.proofs or not miss.premises:
        show_justification(terminal, miss.answer)


def _format_percent(value: float | None) -> str:
    return "-" if value is None else f"{100 * value:.1f}"
