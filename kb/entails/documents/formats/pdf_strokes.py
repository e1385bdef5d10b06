"""Struck-out text in a PDF: the characters that a thin path or a strike-out annotation crosses."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

type Box = tuple[float, ...]
"""Left, bottom, right and top."""

# Distances are multiples of the font size.
_MIN_HEIGHT, _MAX_HEIGHT = 0.15, 0.55
"""The height of a stroke above the baseline. An underline is lower, and an overline is higher."""
_MAX_THICKNESS = 0.25
_MAX_OVERHANG = 1.5
"""A path that extends further past the text is a border or a part of a figure."""


class Stroke(NamedTuple):
    box: Box
    is_annotation: bool = False
    """True if `box` is the area that an annotation strikes out, and not the bounds of a path."""


class CharacterExtent(NamedTuple):
    left: float
    right: float
    baseline: float
    size: float


def read_strokes(raw: Any, page: Any) -> Iterator[Stroke]:
    """Yield the paths and the strike-out annotations of `page`, in page coordinates."""
    for path in page.get_objects([raw.FPDF_PAGEOBJ_PATH]):
        box, form = path.get_bounds(), path.container
        while form is not None:
            box, form = form.get_matrix().on_rect(*box), form.container
        yield Stroke(box)
    quad = raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        if raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_STRIKEOUT:
            for quad_index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
                raw.FPDFAnnot_GetAttachmentPoints(annotation, quad_index, quad)
                xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
                yield Stroke((min(xs), min(ys), max(xs), max(ys)), is_annotation=True)
        raw.FPDFPage_CloseAnnot(annotation)


def find_struck_characters(characters: Sequence[CharacterExtent], strokes: Iterable[Stroke]) -> set[int]:
    """Return the indices of the upright `characters` that one of `strokes` strikes out."""
    rows: dict[tuple[float, float], list[int]] = defaultdict(list)
    for index, character in enumerate(characters):
        rows[round(character.baseline, 1), round(character.size, 1)].append(index)
    struck: set[int] = set()
    for (left, bottom, right, top), is_annotation in strokes:
        crossed = [
            index
            for (baseline, size), row in rows.items()
            if _MIN_HEIGHT * size < (bottom + top) / 2 - baseline < _MAX_HEIGHT * size
            and (is_annotation or top - bottom < _MAX_THICKNESS * size)
            for index in row
            if left < (characters[index].left + characters[index].right) / 2 < right
        ]
        if crossed and (is_annotation or _fits_text(left, right, [characters[index] for index in crossed])):
            struck.update(crossed)
    return struck


def _fits_text(left: float, right: float, characters: list[CharacterExtent]) -> bool:
    """Return True if a path from `left` to `right` starts and ends where `characters` do."""
    tolerance = _MAX_OVERHANG * characters[0].size
    start, end = min(each.left for each in characters), max(each.right for each in characters)
    return start - left < tolerance and right - end < tolerance and right - left > (end - start) / 2
