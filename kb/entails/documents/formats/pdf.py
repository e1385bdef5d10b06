"""The text layer of a PDF, through PDFium. Paragraphs, headings and tables are inferred from positions."""

import re
import threading
from collections import Counter, deque
from collections.abc import Iterator
from itertools import pairwise
from typing import IO, NamedTuple

from entails.documents import reasons
from entails.documents.blocks import (
    Block,
    BlockType,
    create_error_block,
    create_skipped_block,
    ends_mid_clause,
    ends_sentence,
)
from entails.documents.builder import build_documents
from entails.documents.formats import ReadOptions, ReadResults
from entails.documents.formats.pdf_layout import LINE_END_HYPHEN, Line, Span, read_page_lines
from entails.documents.markers import MARKER
from entails.documents.streams import CountingStream, import_optional, open_seekable_copy
from entails.documents.tables import Cell, read_table
from entails.documents.words import join_hyphenated
from entails_api.errors import InvalidInput

_PDFIUM_LOCK = threading.Lock()
"""PDFium may be called by one thread at a time."""
_NEIGHBOR_PAGES = 2
"""The number of pages on each side in which a running header is looked for."""
_MARGIN_FRACTION = 0.12
_SIZE_TOLERANCE = 0.1
# Distances are multiples of the font size.
_SHORT_LINE_GAP = 8
"""A line that ends this far before the right margin was not wrapped."""
_PARAGRAPH_GAP = 1.3
_MARGIN_GAP = 1.7
_MAX_HEADING_LINES = 3
_INDENT_POINTS = 10
_SCANNED_PAGE = "the page is an image with no text layer; run OCR on it"
_PAGE_NUMBER = re.compile(r"(?:page )?[-– ]*#[-– ]*(?:(?:of|/) ?#)?")
_CONTENTS_ENTRY = re.compile(r"(?:\. ?){6} *\w{1,5}$")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(rf"(\w{{1,40}})(?:{LINE_END_HYPHEN}|(?<=\w)-(?=\0))(?:\0(\n*)|\s*)(\w{{1,40}})")
"""Its groups are the part before a hyphen at the end of a line, the page breaks, and the part after."""


class _Page(NamedTuple):
    lines: list[Line]
    skipped: list[Block]
    """The text that is not stored, and any error."""


def read_documents(content: CountingStream, options: ReadOptions) -> ReadResults:
    with open_seekable_copy(content) as file:
        yield from build_documents(_read_blocks(file), options.source, "page")


def _read_blocks(file: IO[bytes]) -> Iterator[Block]:
    sizes: Counter[int] = Counter()
    vocabulary: set[str] = set()
    paragraph: list[Line] = []
    deferred: list[Block] = []  # Margins and footnotes wait for the end of a paragraph that spans pages.
    body_size = 0
    for lines, skipped in _separate_margins(_read_pages(file)):
        for line in lines:
            sizes[round(line.size)] += len(line.text)
            vocabulary.update(_WORD.findall(line.text.lower().replace(LINE_END_HYPHEN, "x"))[1:])
        body_size = sizes.most_common(1)[0][0] if sizes else 0
        drops = [above.baseline - below.baseline for above, below in pairwise(lines)]
        leading = min((drop for drop in drops if drop > body_size), default=body_size)
        lines, footnotes = _separate_footnotes(lines, body_size)
        for is_table, group in _group_tables(lines):
            for line in group[:1] if is_table else group:
                if paragraph and (is_table or _starts_block(paragraph, line, leading)):
                    yield _create_block(paragraph, body_size, vocabulary)
                    yield from deferred
                    paragraph, deferred = [], []
                paragraph += [] if is_table else [line]
            if is_table:
                yield from read_table(_create_rows(group, vocabulary))
        deferred += (
            _create_block(note, body_size, vocabulary)._replace(type=BlockType.FOOTNOTE) for note in footnotes
        )
        deferred += skipped
    if not sizes and all(block.reason != reasons.STRUCK_OUT for block in deferred):
        raise InvalidInput("it has no text layer; run OCR on it first")
    if paragraph:
        yield _create_block(paragraph, body_size, vocabulary)
    yield from deferred


def _read_pages(file: IO[bytes]) -> Iterator[_Page]:
    pdfium = import_optional("pypdfium2")
    with _PDFIUM_LOCK:
        document = pdfium.PdfDocument(file)
        page_count = len(document)
    try:
        for index in range(page_count):
            with _PDFIUM_LOCK:
                page = document[index]
                lines, struck_texts = read_page_lines(pdfium, page, index + 1)
                skipped = [create_skipped_block(text, index + 1, reasons.STRUCK_OUT) for text in struck_texts]
                if not (lines or skipped) and any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
                    skipped.append(create_error_block(index + 1, _SCANNED_PAGE))
                page.close()
            yield _Page(lines, skipped)
    finally:
        with _PDFIUM_LOCK:
            document.close()


def _separate_margins(pages: Iterator[_Page]) -> Iterator[_Page]:
    """Yield `pages` with page numbers, running headers and footers, and contents entries in `skipped`."""
    previous: deque[_Page] = deque(maxlen=_NEIGHBOR_PAGES)
    upcoming: deque[_Page] = deque()

    def separate_page(page: _Page) -> _Page:
        repeated = {
            _get_margin_key(line)
            for other in (*previous, *upcoming)
            for line in _list_outer_lines(other.lines)
        }
        margin_ids = {id(line) for line in _list_outer_lines(page.lines) if _is_margin(line, repeated)}
        previous.append(page)
        body, skipped = [], list(page.skipped)
        for line in page.lines:
            if id(line) in margin_ids:
                skipped.append(create_skipped_block(line.text, line.page, reasons.PAGE_MARGIN))
            elif _CONTENTS_ENTRY.search(line.text):
                skipped.append(create_skipped_block(line.text, line.page, reasons.NAVIGATION))
            else:
                body.append(line)
        return _Page(body, skipped)

    for page in pages:
        upcoming.append(page)
        if len(upcoming) > _NEIGHBOR_PAGES:
            yield separate_page(upcoming.popleft())
    while upcoming:
        yield separate_page(upcoming.popleft())


def _list_outer_lines(lines: list[Line]) -> list[Line]:
    """Return the one or two lines at the top and at the bottom that a gap separates from the rest."""
    ordered = sorted(lines, key=lambda line: line.height_fraction)
    outer = []
    for side in (ordered, ordered[::-1]):
        pairs = enumerate(pairwise(side[:4]), 1)
        counts = [n for n, (a, b) in pairs if abs(a.baseline - b.baseline) > _MARGIN_GAP * a.size]
        outer += side[: max(counts, default=0)]
    return outer


def _get_margin_key(line: Line) -> tuple[str, int]:
    """Return what a running header shares between pages. A sentence must repeat with its numbers."""
    text = line.text.lower()
    has_page_number = not ends_sentence(text) or "page" in text
    return re.sub(r"\d+", "#", text) if has_page_number else text, round(100 * line.height_fraction)


def _is_margin(line: Line, repeated: set[tuple[str, int]]) -> bool:
    key = _get_margin_key(line)
    distance = min(line.height_fraction, 1 - line.height_fraction)
    if _PAGE_NUMBER.fullmatch(key[0]):
        return distance < 2 * _MARGIN_FRACTION
    return distance < _MARGIN_FRACTION and key in repeated and line.size <= 12


def _separate_footnotes(lines: list[Line], body_size: float) -> tuple[list[Line], list[list[Line]]]:
    """Return the body of a page, and the lines of each footnote in smaller type at its end."""
    start = len(lines)
    while start and _is_larger(body_size, lines[start - 1].size):
        start -= 1
    marks = [index for index in range(start, len(lines)) if lines[index].spans[0].has_footnote_mark]
    return lines[: min(marks, default=None)], [lines[a:b] for a, b in pairwise([*marks, len(lines)])]


def _group_tables(lines: list[Line]) -> Iterator[tuple[bool, list[Line]]]:
    """Yield runs of `lines`, each with whether it is a table: two or more rows with aligned cells."""
    start = 0
    while start < len(lines):
        columns, end = lines[start].spans, start + 1
        if len(columns) > 1 and not MARKER.match(f"{columns[0].text} The"):
            while end < len(lines) and _is_table_row(lines[end], lines[end - 1], columns):
                end += 1
        is_table = sum(len(line.spans) > 1 for line in lines[start:end]) > 1
        end = end if is_table else start + 1
        yield is_table, lines[start:end]
        start = end


def _find_column(span: Span, columns: list[Span]) -> int | None:
    """Return the index of the one header in `columns` that `span` is under, or None."""
    overlaps = [
        index for index, column in enumerate(columns) if span.left < column.right and column.left < span.right
    ]
    if overlaps:
        return overlaps[0] if len(overlaps) == 1 else None
    return min(
        range(len(columns)),
        key=lambda index: abs(columns[index].left + columns[index].right - span.left - span.right),
    )


def _is_table_row(line: Line, above: Line, columns: list[Span]) -> bool:
    indexes = [_find_column(span, columns) for span in line.spans]
    drop = above.baseline - line.baseline
    if None in indexes or len(set(indexes)) < len(indexes) or not 0 < drop < 4 * line.size:
        return False
    return len(indexes) > 1 or indexes != [0] or _is_wrapped_row(line, above, columns)


def _is_wrapped_row(line: Line, above: Line, columns: list[Span]) -> bool:
    """Return True if `line` continues the cells of the line `above`."""
    is_close = above.baseline - line.baseline < 1.5 * line.size
    starts_row = _find_column(line.spans[0], columns) == 0 and not line.text[0].islower()
    return is_close and not starts_row


def _create_rows(lines: list[Line], vocabulary: set[str]) -> list[list[Cell]]:
    columns = lines[0].spans
    rows: list[list[list[Span]]] = []
    for index, line in enumerate(lines):
        if not index or not _is_wrapped_row(line, lines[index - 1], columns):
            rows.append([[] for _ in columns])
        for span in line.spans:
            rows[-1][_find_column(span, columns) or 0].append(span)

    def create_cell(spans: list[Span]) -> Cell:
        text = _join_lines("\0".join(span.text for span in spans), vocabulary)
        bold_length = len(text) * all(span.is_bold for span in spans)
        return Cell(
            [Block(BlockType.PARAGRAPH, text, lines[0].page, bold_length=bold_length)] if text else ()
        )

    return [list(map(create_cell, row)) for row in rows]


def _starts_block(paragraph: list[Line], line: Line, leading: float) -> bool:
    """Return True if `line` does not continue `paragraph`. `leading` is the usual distance of baselines."""
    above, text = paragraph[-1], line.text
    is_closed = ends_sentence(above.text) or above.text.endswith((":", ";"))
    is_short = above.spans[-1].right < above.right_margin - _SHORT_LINE_GAP * above.size
    is_lower_case = text[0].islower()
    if MARKER.match(text) and (
        is_closed or is_short or not text[0].isalnum() or MARKER.match(paragraph[0].text)
    ):
        return True
    if _is_larger(line.size, above.size) and not is_lower_case:
        return True
    is_broken = above.text.endswith((LINE_END_HYPHEN, "-")) or ends_mid_clause(above.text)
    if not is_closed and (is_broken or (is_lower_case and not _is_larger(above.size, line.size))):
        return False
    if _is_larger(above.size, line.size) or _is_larger(line.size, above.size):
        return True
    if _is_bold(line) != _is_bold(above) and (is_closed or all(map(_is_bold, paragraph))):
        return True
    if line.page != above.page or line.baseline > above.baseline:  # A new page or column.
        return is_closed or is_short
    # The wrapped lines of a list item are indented past its marker, or else the line above is full.
    is_outdented = line.spans[0].left < paragraph[0].spans[0].left + line.size / 4
    if MARKER.match(paragraph[0].text) and is_outdented and (is_short or len(above.text) < 50):
        return True
    has_gap = above.baseline - line.baseline > _PARAGRAPH_GAP * max(leading, above.size)
    return has_gap or (is_short and not is_closed)


def _is_bold(line: Line) -> bool:
    return all(span.is_bold for span in line.spans)


def _is_larger(size: float, other: float) -> bool:
    return size > (1 + _SIZE_TOLERANCE) * other


def _join_lines(text: str, vocabulary: set[str]) -> str:
    """Return `text`, in which "\\0" ends a line, with the words that a hyphen splits joined."""
    joined = _BROKEN_WORD.sub(lambda word: _join_word(word, vocabulary), text)
    return joined.replace(LINE_END_HYPHEN, "-").replace("\0\n", "\n").replace("\0", " ")


def _join_word(word: re.Match[str], vocabulary: set[str]) -> str:
    before, page_breaks, after = word.groups("")
    is_suspended = after in ("and", "or", "to") and not before.endswith(("in", "on"))  # "part- and full-time"
    joined = join_hyphenated(before, after, vocabulary)
    return (f"{before}- {after}" if is_suspended and "-" in joined else joined) + "\x01" * len(page_breaks)


def _create_block(lines: list[Line], body_size: float, vocabulary: set[str]) -> Block:
    first = lines[0]
    rest = "".join("\0" + "\n" * (line.page - above.page) + line.text for above, line in pairwise(lines))
    # A page break inside a word moves to the next space.
    text = re.sub(r"\x01+(\S*) ?", "\\1\n", _join_lines(first.text + rest, vocabulary)).rstrip()
    if _is_larger(first.size, body_size) and len(lines) <= _MAX_HEADING_LINES and not text.endswith("."):
        return Block(BlockType.HEADING, text, first.page, max(1, 100 - round(first.size)))
    indent = round(first.spans[0].left / _INDENT_POINTS)
    return Block(
        BlockType.PARAGRAPH, text, first.page, indent, bold_length=len(text) * all(map(_is_bold, lines))
    )
