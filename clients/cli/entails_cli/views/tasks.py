"""The results of `find`, `choose`, `conflicts`, `split` and `analyze`."""

from collections.abc import Sequence
from itertools import groupby

from rich.text import Text

from entails_api.results import Analysis, Choice, Clause, Conflict, FindResult
from entails_cli.views.proofs import (
    MAX_EVIDENCE_COUNT,
    show_justification,
    show_premise,
    show_proof,
    show_support,
)
from entails_cli.views.terminal import Terminal, format_count, to_text

ARROWS = {"up": "↑", "down": "↓", "flat": "="}


def show_matches(terminal: Terminal, result: FindResult, offset: int, proofs: bool) -> None:
    for rank, match in enumerate(result, offset + 1):
        claim = to_text(f"   {match.answer.claim}", "note")
        terminal.print_line(to_text(match.text, "bold"), claim, margin=f"{rank:>2}. ")
        show_support(terminal, match.answer, proofs, "    ")
    if not result:
        terminal.print_line("No more answers can be proved." if offset else "No answer can be proved.")
    if result.evidence:
        terminal.print_line(to_text("Nearest evidence", "note"), margin="  ")
    for evidence in result.evidence[:MAX_EVIDENCE_COUNT]:
        show_premise(terminal, evidence.premise, Text("    "))


def show_next_page(terminal: Terminal, shown: int, limit: int | None, offset: int) -> None:
    if shown == limit:
        terminal.print_line(to_text(f"There may be more: --offset {offset + shown}", "note"))


def show_choice(terminal: Terminal, choice: Choice) -> None:
    ranking = sorted(enumerate(choice.options), key=lambda pair: (pair[0] != choice.index, -pair[1].score))
    terminal.print_table(
        ("", "option", "score", "verdict"),
        (
            (
                f"{'→' if index == choice.index else ' '} {index + 1}",
                to_text(option.text, "bold" if index == choice.index else ""),
                option.score,
                to_text(option.answer.verdict, option.answer.verdict),
            )
            for index, option in ranking
        ),
    )
    best = choice.options[choice.index].answer
    terminal.print_line()
    terminal.print_line(to_text(best.claim, "bold"))
    show_justification(terminal, best)


def show_conflicts(terminal: Terminal, conflicts: Sequence[Conflict], proofs: bool) -> None:
    for conflict in conflicts:
        terminal.print_line(
            to_text(conflict.kind, "false" if conflict.kind == "contradiction" else "unknown")
        )
        for premise in (conflict.first, conflict.second):
            show_premise(terminal, premise, Text("  "))
        if proofs:
            terminal.print_line(to_text("Disproof", "note"), margin="  ")
            show_proof(terminal, conflict.proof, Text("  "))
        terminal.print_line()
    terminal.print_line(format_count(len(conflicts), "pair") if conflicts else "No conflicts.")


def show_clauses(terminal: Terminal, clauses: Sequence[Clause]) -> None:
    if not clauses:
        terminal.print_line("The text asserts nothing.")
    for number, (sentence, group) in enumerate(groupby(clauses, key=lambda clause: clause.sentence)):
        if number:
            terminal.print_line()
        terminal.print_line(to_text(sentence, "bold"))
        terminal.print_table(
            ("clause", "subject", "relation", "object", "confidence"),
            ((clause.text, *(clause.triple or ("", "", "")), clause.confidence) for clause in group),
        )


def show_analysis(terminal: Terminal, analysis: Analysis) -> None:
    terminal.print_table(
        ("word", "polarity", "lemma", "tag", "sense", "operators"),
        (
            (
                word.text,
                f"{ARROWS[word.polarity]} {word.polarity}",
                word.lemma,
                word.tag,
                word.sense or "",
                " > ".join(operator.text + ARROWS[operator.effect] for operator in word.operators),
            )
            for word in analysis.words
        ),
    )
    predicates = [
        f"{'not ' if predicate.negated else ''}{predicate.lemma}"
        f"({', '.join(f'{argument.role}: {argument.text}' for argument in predicate.arguments)})"
        for predicate in analysis.predicates
    ]
    terminal.print_line()
    terminal.print_line(to_text(f"Parse confidence {analysis.confidence:.2f}", "note"))
    _show_section(terminal, "Grammar rules not seen in training", analysis.unseen_rules)
    _show_section(terminal, "Predicates", predicates)
    _show_section(terminal, "Asserts", analysis.facts)
    if not analysis.facts:
        terminal.print_line(to_text("Asserts nothing.", "note"))


def _show_section(terminal: Terminal, heading: str, lines: Sequence[str]) -> None:
    if lines:
        terminal.print_line(to_text(heading, "note"))
    for line in lines:
        terminal.print_line(line, margin="  ")
