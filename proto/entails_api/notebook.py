"""An answer as HTML, which notebooks show in place of its repr. All text from users is escaped."""

from html import escape

from entails_api.results import Answer, Premise, Proof, Step, Verdict

_COLOURS = {
    Verdict.TRUE: "#1a7f37",
    Verdict.FALSE: "#cf222e",
    Verdict.UNKNOWN: "#656d76",
    Verdict.CONFLICT: "#9a6700",
}


def render_answer(answer: Answer) -> str:
    parts = [
        f"<p>{_render_badge(answer.verdict)} <strong>{escape(answer.claim)}</strong> "
        f"{_render_note(f'confidence {answer.confidence:.0%}, {answer.stop_reason}')}</p>",
        *map(_render_proof, answer.proofs),
    ]
    if answer.error:
        parts.append(f"<p>Error: {escape(answer.error)}</p>")
    if answer.unsupported:
        parts.append(f"<p>Unsupported: {escape(', '.join(answer.unsupported))}</p>")
    if answer.candidates:
        parts += ["<p>These sentences disagree:</p>", *map(_render_premise, answer.candidates)]
    elif answer.evidence and not answer.proofs:
        parts.append("<p>The nearest sentences, which prove nothing:</p>")
        parts += [_render_premise(evidence.premise) for evidence in answer.evidence]
    # The classes keep MathJax, new and old, from reading "$5 or $6" as a formula.
    return f'<div class="mathjax_ignore tex2jax_ignore">{"".join(parts)}</div>'


def _render_proof(proof: Proof) -> str:
    steps = "".join(map(_render_step, proof.steps))
    cited = "".join(map(_render_premise, proof.premises)) or f"<p>{_render_note('By WordNet alone.')}</p>"
    return (
        f'<div style="border-left:3px solid {_COLOURS[proof.verdict]};padding-left:1em;margin:.5em 0">'
        f"<p>{escape(proof.claim)} {_render_note(f'is {proof.verdict}, by {proof.basis}')}</p>"
        f"<ol>{steps}</ol>{cited}</div>"
    )


def _render_step(step: Step) -> str:
    head, changed, tail = step.sentence.partition(step.after) if step.after else (step.sentence, "", "")
    marked = f"<mark>{escape(changed)}</mark>" if changed else ""
    change = f": {step.before or '∅'} → {step.after or '∅'}" if step.before or step.after else ""
    return (
        f"<li>{escape(step.relation)} {escape(head)}{marked}{escape(tail)} "
        f"{_render_note(step.mutation + change)}"
        f"{''.join(map(_render_proof, step.proofs))}</li>"
    )


def _render_premise(premise: Premise) -> str:
    location = " › ".join((f"{premise.source}, {premise.unit} {premise.line}", *premise.headings))
    sentence = f"{premise.prefix} {premise.text}".lstrip()
    return f"<blockquote>{escape(sentence)}<br>{_render_note(location)}</blockquote>"


def _render_badge(verdict: Verdict) -> str:
    style = f"background:{_COLOURS[verdict]};color:#fff;border-radius:4px;padding:1px 6px"
    return f'<span style="{style}">{escape(verdict)}</span>'


def _render_note(words: str) -> str:
    return f'<small style="opacity:.7">{escape(words)}</small>'
