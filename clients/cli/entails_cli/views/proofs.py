"""An answer as a proof: from the claim, one mutation a line, down to the sentence that it cites."""

import re
from collections.abc import Sequence

from rich.text import Text

from entails_api.results import Answer, Basis, Evidence, Premise, Proof, Step, StopReason, Verdict
from entails_cli.output import to_single_line
from entails_cli.views.terminal import Terminal, shorten_source_name, to_text

MAX_EVIDENCE_COUNT = 3
MAX_ALIGNED_WIDTH = 48
"""The mutation names form a column if no sentence of the proof is longer than this."""
BASIS_LABELS = {
    Basis.LOGIC: "by logic",
    Basis.DEFAULT: "by default",
    Basis.WITNESS: "by a witness",
    Basis.LEARNED: "by a learned step",
}
MISMATCH_LABELS = {"unaligned": "not matched", "inexact": "only similar", "opposite": "opposite or negated"}
UNKNOWN_EXPLANATIONS = {
    StopReason.AMBIGUOUS: "The sources differ by what the claim refers to. Name it, or use --source.",
    StopReason.OUT_OF_BUDGET: "The search ran out of steps. A larger --budget may find a proof.",
}


def format_badge(verdict: Verdict) -> Text:
    """Return `verdict`, padded to the width of the longest verdict."""
    return Text.assemble(Text(verdict, style=verdict), " " * (10 - len(verdict)), style="bold")


def show_verdict(terminal: Terminal, answer: Answer) -> None:
    terminal.print_line(to_text(answer.claim, "bold"), margin=format_badge(answer.verdict))


def show_justification(terminal: Terminal, answer: Answer, margin: str = "  ") -> None:
    """Print the proofs of `answer` or, if it has none, its nearest evidence."""
    for proof in answer.proofs:
        goal = "Proof" if proof.verdict is Verdict.TRUE else "Disproof"
        heading = f"{goal} {BASIS_LABELS[proof.basis]}, confidence {answer.confidence:.2f}"
        terminal.print_line(to_text(heading, "note"), margin=margin)
        show_proof(terminal, proof, Text(margin))
    if answer.proofs:
        return
    explanation = UNKNOWN_EXPLANATIONS.get(answer.stop_reason, "No proof either way.")
    terminal.print_line(to_text(explanation, "note"), margin=margin)
    show_phrases(terminal, "unsupported", answer.unsupported, margin)
    for candidate in answer.candidates:
        show_premise(terminal, candidate, Text(margin + "  "))
    if answer.evidence and not answer.candidates:
        heading = f"Nearest evidence, probability {answer.probability:.2f}"
        terminal.print_line(to_text(heading, "note"), margin=margin)
        for evidence in answer.evidence[:MAX_EVIDENCE_COUNT]:
            show_evidence(terminal, evidence, Text(margin + "  "))


def show_phrases(terminal: Terminal, label: str, phrases: Sequence[str], margin: Text | str) -> None:
    if phrases:
        terminal.print_line(
            to_text(f"{label}: ", "note"), to_text(", ".join(phrases), "unknown"), margin=margin
        )


def show_proof(terminal: Terminal, proof: Proof, margin: Text) -> None:
    indent = margin + "  "
    terminal.print_line(proof.claim, margin=indent, under=indent)
    sentences = [highlight_words(step.sentence, step.after) for step in proof.steps]
    width = max((sentence.cell_len for sentence in sentences), default=0)
    for step, sentence in zip(proof.steps, sentences, strict=True):
        if width <= MAX_ALIGNED_WIDTH:
            sentence.pad_right(width - sentence.cell_len)
        relation = Text.assemble(margin, to_text(step.relation, "bold"), " ")
        change = to_text(_describe_change(step), "note")
        terminal.print_line(sentence, "   ", change, margin=relation, under=indent)
        for subproof in step.proofs:
            show_proof(terminal, subproof, indent + Text("│ ", style="note"))
    for premise in get_own_premises(proof):
        show_premise(terminal, premise, margin, "∎")
    if not proof.premises:
        terminal.print_line(to_text("WordNet alone; no sentence is cited", "location"), margin=margin + "∎ ")


def get_own_premises(proof: Proof) -> list[Premise]:
    """Return the premises of `proof` that none of its subproofs cites."""
    nested = {premise for step in proof.steps for subproof in step.proofs for premise in subproof.premises}
    return [premise for premise in proof.premises if premise not in nested]


def show_premise(terminal: Terminal, premise: Premise, margin: Text, sign: str = "") -> None:
    indent = margin + ("  " if sign else "")
    prefix = to_text(premise.prefix and f"{premise.prefix} ", "italic")
    terminal.print_line("“", prefix, premise.text, "”", margin=margin + (sign and f"{sign} "), under=indent)
    terminal.print_line(format_citation(premise), margin=indent, under=indent)


def show_evidence(terminal: Terminal, evidence: Evidence, margin: Text) -> None:
    show_premise(terminal, evidence.premise, margin)
    for match, label in MISMATCH_LABELS.items():
        phrases = [
            f"{pair.claim} / {pair.premise}" if pair.premise else pair.claim
            for pair in evidence.alignment
            if pair.claim and pair.match == match and pair.claim.casefold() != pair.premise.casefold()
        ]
        show_phrases(terminal, label, phrases, margin)


def format_citation(premise: Premise) -> Text:
    """Return `file:line`, which editors open, then the record id, the origin and the heading path."""
    name = shorten_source_name(premise.source)
    location = (
        f"{name}:{premise.line}" if premise.unit == "line" else f"{name}, {premise.unit} {premise.line}"
    )
    if premise.record:
        location += f", id {premise.record}"
    path = " › ".join(dict.fromkeys(filter(None, (premise.title, *premise.headings))))
    return to_text(location, "location") + to_text(f"{path and '  '}{path}  ({premise.origin})", "note")


def highlight_words(sentence: str, words: str) -> Text:
    text = to_text(sentence)
    match = re.search(rf"(?<!\w){re.escape(to_single_line(words))}(?!\w)", text.plain) if words else None
    if match:
        text.stylize("changed", *match.span())
    return text


def _describe_change(step: Step) -> str:
    label = f"learned, confidence {step.confidence:.2f}" if step.mutation == "learned" else step.mutation
    if step.mutation == "learned" and step.after == step.sentence:
        return label  # The two connected sentences are this line and the one above.
    if step.before and step.after:
        return f"{label}: {step.before} → {step.after}"
    if step.before or step.after:
        return f"{label}: {'−' if step.before else '+'} {step.before or step.after}"
    return label


def is_wordnet_only(answer: Answer) -> bool:
    return bool(answer.proofs) and not any(proof.premises for proof in answer.proofs)


def show_support(terminal: Terminal, answer: Answer, proofs: bool, margin: str) -> None:
    """Print the whole proofs of `answer` if `proofs` is true, and otherwise the sentences that they cite."""
    if proofs or answer.candidates:
        show_justification(terminal, answer, margin)
    elif is_wordnet_only(answer):
        terminal.print_line(to_text("WordNet alone; no sentence is cited", "location"), margin=margin)
    elif answer.proofs:
        for premise in dict.fromkeys(premise for proof in answer.proofs for premise in proof.premises):
            show_premise(terminal, premise, Text(margin))
        if any(proof.basis is Basis.LEARNED for proof in answer.proofs):
            note = f"{BASIS_LABELS[Basis.LEARNED]}, confidence {answer.confidence:.2f}"
            terminal.print_line(to_text(note, "note"), margin=margin)
    elif answer.evidence:
        terminal.print_line(to_text("No proof. Nearest:", "note"), margin=margin)
        show_premise(terminal, answer.evidence[0].premise, Text(margin))
