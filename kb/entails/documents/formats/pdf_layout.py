"""The lines of a PDF page in reading order, from the positions of its characters."""

import ctypes
import math
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from entails.documents.formats.pdf_strokes import (
    Box,
    CharacterExtent,
    Stroke,
    find_struck_characters,
    read_strokes,
)
from entails.documents.inline import format_superscript

LINE_END_HYPHEN = "\ufffe"
"""PDFium's mark for a hyphen at the end of a line."""
# Distances are multiples of the font size.
_SPAN_GAP = 1.2
_WORD_GAP = 0.2
_BASELINE_TOLERANCE = 0.6
_SCRIPT_SHIFT = 0.15
_SCRIPT_SIZE = 0.9
_MIN_COLUMN_WORDS = 4
"""The mean number of words in a line of a column of prose. A table's columns have fewer."""
_MAX_MARKER_CHARACTERS = 3
_MAX_GUTTER_CANDIDATES = 8


class Span(NamedTuple):
    """Characters on one baseline without a wide gap, in coordinates in which they are upright."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool = False
    has_footnote_mark: bool = False
    """True if it started with a superscript, which `text` omits."""


class Line(NamedTuple):
    spans: list[Span]
    page: int
    right_margin: float
    """The right edge of the longest line in its column."""
    height_fraction: float
    """The position of its baseline, from 0 at the bottom of the page to 1 at the top."""

    @property
    def text(self) -> str:
        return " ".join(span.text for span in self.spans)

    @property
    def baseline(self) -> float:
        return self.spans[-1].baseline

    @property
    def size(self) -> float:
        return self.spans[-1].size


class _Character(NamedTuple):
    span: Span
    quarter_turns: int
    follows_space: bool
    is_struck: bool = False


def read_page_lines(pdfium: Any, page: Any, number: int) -> tuple[list[Line], list[str]]:
    """Return the lines of `page`, and its struck-out texts, which the lines omit.

    Text in another direction than the commonest comes last.
    """
    characters = list(_read_characters(pdfium.raw, page.get_textpage()))
    strokes = list(read_strokes(pdfium.raw, page))
    lines: list[Line] = []
    struck_texts: list[str] = []
    for turns, _ in Counter(character.quarter_turns for character in characters).most_common():
        upright = _mark_struck_characters([c for c in characters if c.quarter_turns == turns], strokes)
        struck_texts += (
            " ".join(span.text for span in _join_characters([c._replace(is_struck=False) for c in run]))
            for is_struck, run in groupby(upright, attrgetter("is_struck"))
            if is_struck
        )
        spans = list(_join_characters(upright))
        _, bottom, _, top = _rotate_box(page.get_bbox(), turns)
        for column in _split_columns(spans):
            margin = max(span.right for span in column)
            for row in _group_by_baseline(column):
                lines.append(Line(row, number, margin, (row[-1].baseline - bottom) / (top - bottom or 1)))
    return lines, struck_texts


def _mark_struck_characters(characters: list[_Character], strokes: list[Stroke]) -> list[_Character]:
    """Set `is_struck` in `characters`, which have one direction."""
    struck = find_struck_characters(
        [CharacterExtent(c.span.left, c.span.right, c.span.baseline, c.span.size) for c in characters],
        (stroke._replace(box=_rotate_box(stroke.box, characters[0].quarter_turns)) for stroke in strokes),
    )
    return [c._replace(is_struck=True) if index in struck else c for index, c in enumerate(characters)]


def _rotate_box(box: Box, turns: int) -> Box:
    """Return `box` after `turns` counter-clockwise quarter turns."""
    left, bottom, right, top = box
    for _ in range(turns):
        left, bottom, right, top = -top, left, -bottom, right
    return left, bottom, right, top


def _read_characters(raw: Any, text_page: Any) -> Iterator[_Character]:
    handle, box, matrix = text_page.raw, raw.FS_RECTF(), raw.FS_MATRIX()
    x, y = ctypes.c_double(), ctypes.c_double()
    font_name = ctypes.create_string_buffer(128)
    follows_space = False
    for index in range(text_page.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        text = LINE_END_HYPHEN if code == 2 else chr(code) if 0 < code <= 0x10FFFF else "\ufffd"
        if text.isspace():
            follows_space = follows_space or text not in "\r\n"
            continue
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        raw.FPDFText_GetMatrix(handle, index, matrix)
        raw.FPDFText_GetFontInfo(handle, index, font_name, len(font_name), None)
        turns = round(-math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4
        left, _, right, _ = _rotate_box((box.left, box.bottom, box.right, box.top), turns)
        baseline = _rotate_box((x.value, y.value, x.value, y.value), turns)[1]
        size = abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d) or 1.0
        is_bold = b"bold" in font_name.value.lower()
        yield _Character(Span(text, left, right, baseline, size, is_bold), turns, follows_space)
        follows_space = False


def _join_characters(characters: list[_Character]) -> Iterator[Span]:
    start = 0
    for index in range(1, len(characters) + 1):
        if index == len(characters) or not _is_adjacent(characters[index - 1].span, characters[index].span):
            if (span := _create_span(characters[start:index])).text:
                yield span
            start = index


def _is_adjacent(before: Span, after: Span) -> bool:
    size = max(before.size, after.size)
    is_level = abs(after.baseline - before.baseline) < _BASELINE_TOLERANCE * size
    return is_level and before.left - size / 2 < after.left < before.right + _SPAN_GAP * size


def _create_span(characters: list[_Character]) -> Span:
    sizes = Counter(round(character.span.size, 1) for character in characters)
    size = max(size for size, count in sizes.items() if 4 * count >= max(sizes.values()))
    baseline = next(c.span.baseline for c in characters if round(c.span.size, 1) == size)

    def is_superscript(character: _Character) -> bool:
        return (
            character.span.size < _SCRIPT_SIZE * size
            and character.span.baseline > baseline + _SCRIPT_SHIFT * size
        )

    text, right = "", characters[0].span.left
    for is_raised, group in groupby(characters, is_superscript):
        piece = ""
        for character in group:
            has_gap = character.span.left > right + _WORD_GAP * size
            piece += " " * (has_gap or (character.follows_space and not is_raised))
            piece += "" if character.is_struck else character.span.text
            right = character.span.right
        text += format_superscript(text, piece) if is_raised else piece
    # PDFium gives a character outside the Basic Multilingual Plane as a surrogate pair.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()
    is_bold = all(character.span.is_bold for character in characters)
    return Span(text, characters[0].span.left, right, baseline, size, is_bold, is_superscript(characters[0]))


def _group_by_baseline(spans: list[Span]) -> list[list[Span]]:
    """Return the rows of `spans` from the top down, each from left to right."""
    rows: list[list[Span]] = []
    for span in sorted(spans, key=lambda span: -span.baseline):
        if rows and rows[-1][0].baseline - span.baseline < _BASELINE_TOLERANCE * min(
            span.size, rows[-1][0].size
        ):
            rows[-1].append(span)
        else:
            rows.append([span])
    return [sorted(row, key=lambda span: span.left) for row in rows]


def _split_columns(spans: list[Span]) -> Iterator[list[Span]]:
    """Yield the regions of a page in reading order. A row that crosses the gutter separates regions."""
    gutter = _find_gutter(spans)
    if gutter is None:
        yield from [spans] if spans else ()
        return
    for is_crossing, rows in groupby(_group_by_baseline(spans), partial(_crosses_gutter, gutter=gutter)):
        region = [span for row in rows for span in row]
        if is_crossing or not _has_prose_columns(region, gutter):
            yield region
        else:
            yield from _split_columns([span for span in region if span.left < gutter])
            yield from _split_columns([span for span in region if span.left >= gutter])


def _crosses_gutter(row: list[Span], gutter: float) -> bool:
    return any(span.left < gutter < span.right for span in row)


def _find_gutter(spans: list[Span]) -> float | None:
    """Return the position just left of a column of prose that has another one to its left, if any."""
    rows = _group_by_baseline(spans)
    edges = Counter(math.floor(span.left) for span in spans)
    for edge, count in sorted(edges.most_common(_MAX_GUTTER_CANDIDATES)):
        gutter = edge - 2.0
        for is_crossing, group in groupby(rows, partial(_crosses_gutter, gutter=gutter)):
            if (
                count > 1
                and not is_crossing
                and _has_prose_columns([s for row in group for s in row], gutter)
            ):
                return gutter
    return None


def _has_prose_columns(spans: list[Span], gutter: float) -> bool:
    """Return True if sentences run from line to line on both sides of `gutter`, as they do not in a table."""
    left, right = [s for s in spans if s.left < gutter], [s for s in spans if s.left >= gutter]
    sides = [[span for span in side if len(span.text) > _MAX_MARKER_CHARACTERS] for side in (left, right)]
    return all(
        len(side) > 1 and sum(len(span.text.split()) for span in side) >= _MIN_COLUMN_WORDS * len(side)
        for side in sides
    ) and any(span.text[0].islower() or span.text.endswith(".") for span in sides[0])
