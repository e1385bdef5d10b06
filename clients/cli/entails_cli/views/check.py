"""The result of `check`: the document coloured by verdict, each part of it, and a summary."""

from dataclasses import replace
from itertools import pairwise

from rich.text import Text

from entails_api.results import CheckedClaim, CheckResult, ClaimStatus, NonClaim, Verdict
from entails_cli.output import escape_controls
from entails_cli.views.proofs import format_badge, is_wordnet_only, show_phrases, show_support
from entails_cli.views.terminal import Terminal, format_count, to_text

# Where claims have the same span, the verdict that is later here determines the colour.
SEVERITY_ORDER = (Verdict.TRUE, Verdict.UNKNOWN, Verdict.CONFLICT, Verdict.FALSE)
_MARGIN = " " * 10


def show_check(terminal: Terminal, text: str, result: CheckResult, proofs: bool) -> None:
    if result and terminal.console.is_terminal:
        terminal.console.print(highlight_claims(text.rstrip(), result), end="\n\n")
    parts: list[CheckedClaim | NonClaim] = [*result, *result.non_claims]
    for part in sorted(parts, key=lambda part: part.start):
        if isinstance(part, NonClaim):
            terminal.print_line(
                to_text(f"{part.text}  ({part.reason})", "note"), margin=Text("no claim  ", "note")
            )
            continue
        terminal.print_line(to_text(part.text, "bold"), margin=format_badge(part.answer.verdict))
        label = "contradicted" if part.status is ClaimStatus.REFUTED else "unsupported"
        show_phrases(terminal, label, [span.text for span in part.unsupported_spans], _MARGIN)
        show_support(terminal, replace(part.answer, unsupported=()), proofs, _MARGIN)
    if parts:
        terminal.print_line()
    terminal.print_line(_format_summary(result))


def highlight_claims(text: str, claims: list[CheckedClaim]) -> Text:
    """Return `text` with each word in the colour of its narrowest claim, and unsupported words underlined."""
    styles = [""] * len(text)
    for claim in sorted(claims, key=lambda c: (c.start - c.end, SEVERITY_ORDER.index(c.answer.verdict))):
        styles[claim.start : claim.end] = [claim.answer.verdict] * (claim.end - claim.start)
    for span in (span for claim in claims for span in claim.unsupported_spans):
        styles[span.start : span.end] = [
            f"{style}.span" if style in Verdict else style for style in styles[span.start : span.end]
        ]
    boundaries = [
        0,
        *(index for index in range(1, len(text)) if styles[index] != styles[index - 1]),
        len(text),
    ]
    return Text.assemble(
        *((escape_controls(text[start:end]), styles[start]) for start, end in pairwise(boundaries))
    )


def _format_summary(result: CheckResult) -> Text:
    if not result:
        return Text("0 claims")
    counts = (
        (result.verified_count, "verified", "true"),
        (result.refuted_count, "refuted", "false"),
        (result.unsupported_count, "unsupported", "unknown"),
    )
    wordnet_count = sum(is_wordnet_only(claim.answer) for claim in result)
    return Text.assemble(
        f"{format_count(len(result), 'claim')}: ",
        Text(", ").join(Text(f"{count:,} {label}", style) for count, label, style in counts if count),
        f" ({wordnet_count:,} by WordNet alone)" if wordnet_count else "",
        # Rounded down, so that 100% means every claim.
        f"; {100 * result.verified_count // len(result)}% supported",
    )
