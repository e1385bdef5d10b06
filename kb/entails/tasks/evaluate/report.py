"""Write an evaluation out: each prediction as JSON Lines, or one HTML page that needs no other file."""

import json
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby
from os import PathLike
from pathlib import Path

from entails.evidence.calibration import compute_reliability_bins
from entails.tasks.evaluate.metrics import Evaluation, Prediction
from entails_api.errors import InvalidInput
from entails_api.results import Proof

_HEAD = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>entails evaluation</title>
<style>
:root { color-scheme: light dark; --accent: #2f7de1; --rule: #8885 }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; margin: 1rem 0; font-variant-numeric: tabular-nums }
caption, figcaption { text-align: left; font-weight: 600 }
th, td { padding: .2rem 1rem .2rem 0; text-align: left; border-bottom: 1px solid var(--rule) }
td { white-space: nowrap }
figure { display: inline-block; margin: 0 2rem 1rem 0 }
text { fill: currentColor; font-size: 12px; text-anchor: middle }
line { stroke: var(--rule) } circle { fill: var(--accent) }
polyline { fill: none; stroke: var(--accent); stroke-width: 2 }
details { border-bottom: 1px solid var(--rule); padding: .3rem 0; overflow-wrap: anywhere }
</style>
"""
_SIDE, _MARGIN = 260, 45


def write_predictions(evaluation: Evaluation, path: str | PathLike[str]) -> None:
    _write_file(path, (json.dumps(prediction.to_dict()) + "\n" for prediction in evaluation.predictions))


def write_report(evaluations: Evaluation | Sequence[Evaluation], path: str | PathLike[str]) -> None:
    listed = [evaluations] if isinstance(evaluations, Evaluation) else evaluations
    _write_file(
        path, [_HEAD, *(part + "\n" for evaluation in listed for part in _render_section(evaluation))]
    )


def _write_file(path: str | PathLike[str], parts: Iterable[str]) -> None:
    try:
        with Path(path).open("w", encoding="utf-8", errors="replace") as file:
            file.writelines(parts)
    except OSError as error:
        raise InvalidInput(f"cannot write {path}: {error.strerror}") from None


def _render_section(evaluation: Evaluation) -> Iterator[str]:
    figures, predictions = evaluation.figures, evaluation.predictions
    yield f"<h1>{escape(evaluation.name)}</h1>"
    yield f"<p>{len(predictions):,} {evaluation.kind} in {evaluation.seconds:.1f} s. "
    yield "Figures are percentages, with their 95% confidence intervals.</p>"
    yield _render_table("Figures", ["", "value"], figures.items())
    measure = "accuracy" if evaluation.kind == "questions" else "accuracy, true against the rest"
    yield _render_table("Baselines", ["", measure], evaluation.baselines.items())
    if confusion := evaluation.confusion:
        verdicts = next(iter(confusion.values()))
        yield _render_table(
            "Verdicts by label", ["", *verdicts], ([k, *row.values()] for k, row in confusion.items())
        )
    if tags := evaluation.by_tag:
        yield _render_table(
            "Figures by tag", ["", *figures], ([tag, *row.values()] for tag, row in tags.items())
        )
    yield _render_plot(
        "Precision and recall, as the threshold on probability falls",
        "recall",
        "precision",
        _render_polyline(compute_precision_recall(predictions)),
    )
    bins = compute_reliability_bins([p.probability for p in predictions], [p.truth for p in predictions])
    points = [(b.probability, b.frequency) for b in bins]
    dots = "".join(f'<circle cx="{_scale_x(x)}" cy="{_scale_y(y)}" r="4"/>' for x, y in points)
    marks = _render_segment(0, 0, 1, 1) + _render_polyline(points) + dots
    yield _render_plot(
        f"Calibration: expected error {evaluation.calibration_error:.3f}", "probability", "frequency", marks
    )
    yield f"<h2>Misses: {len(evaluation.misses):,}</h2>"
    # Wrong verdicts matter more than missing ones, so they come first.
    yield from map(_render_miss, sorted(evaluation.misses, key=lambda miss: miss.predicted == "unknown"))


def compute_precision_recall(predictions: Sequence[Prediction]) -> list[tuple[float, float]]:
    """Return (recall, precision) at each threshold on the probability."""
    positives = sum(p.truth for p in predictions)
    points, hits, taken = [], 0, 0
    for _, tied in groupby(sorted(predictions, key=lambda p: -p.probability), key=lambda p: p.probability):
        truths = [p.truth for p in tied]
        hits, taken = hits + sum(truths), taken + len(truths)
        points.append((hits / max(1, positives), hits / taken))
    return points


def _render_table(caption: str, header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    def render_row(tag: str, cells: Iterable[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(render_row("td", row) for row in rows)
    return f"<table><caption>{caption}</caption>{render_row('th', header)}{body}</table>"


def _scale_x(value: float) -> float:
    return round(_MARGIN + _SIDE * value, 1)


def _scale_y(value: float) -> float:
    return round(10 + _SIDE * (1 - value), 1)


def _render_segment(x1: float, y1: float, x2: float, y2: float) -> str:
    return f'<line x1="{_scale_x(x1)}" y1="{_scale_y(y1)}" x2="{_scale_x(x2)}" y2="{_scale_y(y2)}"/>'


def _render_polyline(points: Iterable[tuple[float, float]]) -> str:
    return (
        '<polyline points="'
        + " ".join(dict.fromkeys(f"{_scale_x(x)},{_scale_y(y)}" for x, y in points))
        + '"/>'
    )


def _render_plot(title: str, x_label: str, y_label: str, marks: str) -> str:
    """Return an SVG chart of the unit square, with a grid and labelled axes."""
    grid = "".join(
        _render_segment(tick, 0, tick, 1)
        + _render_segment(0, tick, 1, tick)
        + f'<text x="{_scale_x(tick)}" y="{_scale_y(0) + 16}">{tick:g}</text>'
        + f'<text x="{_scale_x(0) - 14}" y="{_scale_y(tick) + 4}">{tick:g}</text>'
        for tick in (0, 0.2, 0.4, 0.6, 0.8, 1)
    )
    return (
        f"<figure><figcaption>{title}</figcaption>"
        f'<svg role="img" aria-label="{title}" width="{_scale_x(1) + 15}" height="{_scale_y(0) + 40}">'
        f"{grid}{marks}"
        f'<text x="{_scale_x(0.5)}" y="{_scale_y(0) + 34}">{x_label}</text>'
        f'<text transform="translate(12 {_scale_y(0.5)}) rotate(-90)">{y_label}</text></svg></figure>'
    )


def _render_miss(miss: Prediction) -> str:
    items = [f"Premise: {escape(premise)}" for premise in miss.premises]
    items += map(_render_proof, miss.answer.proofs)
    items += [f"Evidence ({e.score:.2f}): {escape(e.premise.text)}" for e in miss.answer.evidence]
    return (
        f"<details><summary>Line {miss.line}: {escape(miss.text)} Expected <b>{escape(miss.expected)}</b>, "
        f"got <b>{escape(miss.predicted)}</b>.</summary>{_render_list(items)}</details>"
    )


def _render_proof(proof: Proof) -> str:
    steps = [
        escape(f"{step.relation} {step.sentence} ({step.mutation})")
        + _render_list(map(_render_proof, step.proofs))
        for step in proof.steps
    ]
    cited = [escape(f"{p.text} ({p.source}, {p.unit} {p.line})") for p in proof.premises]
    return escape(f"Proof ({proof.basis}) that this is {proof.verdict}: {proof.claim}") + _render_list(
        steps + cited
    )


def _render_list(items: Iterable[str]) -> str:
    listed = "".join(f"<li>{item}</li>" for item in items)
    return f"<ul>{listed}</ul>" if listed else ""
