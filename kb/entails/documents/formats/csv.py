"""Comma-separated values. The header row determines the delimiter, which may be another character."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from entails.documents import limits
from entails.documents.blocks import ends_sentence
from entails.documents.decimal_marks import normalize_decimal_marks
from entails.documents.formats import ReadOptions, ReadResults
from entails.documents.records import COLUMN_NAMES, find_text_columns, normalize_column_name
from entails.documents.sheets import Sheet, SheetRow, is_header, read_sheet
from entails.documents.streams import CountingStream, decode_stream, iter_bounded_lines
from entails_api.errors import InvalidInput

_SAMPLE = 20
_DELIMITERS = ",;\t|"
_EXCEL_HINT = "sep="
_REREAD_LINES = 1_000_000
"""The maximum number of lines that unclosed quotes cause to be parsed again. It prevents quadratic time."""


class _Row(NamedTuple):
    """A row of the sample, split at one candidate delimiter."""

    delimiter: str
    number: int
    cells: list[str]


def read_documents(content: CountingStream, options: ReadOptions) -> ReadResults:
    return read_delimited(content, options, ",")


def read_delimited(content: CountingStream, options: ReadOptions, default_delimiter: str) -> ReadResults:
    """Read a delimited file. A location is the row number that a spreadsheet shows."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_RECORD_CHARACTERS))
    lines = iter_bounded_lines(decode_stream(content))
    sample = list(islice(lines, _SAMPLE))
    header = _find_header(sample, default_delimiter, options.column)
    if not header.cells:
        return
    rows = enumerate(_parse_rows(chain(sample, lines), header.delimiter, len(header.cells) > 1), 1)
    titles = [
        SheetRow(number, cells)
        for number, cells in islice(rows, header.number)
        if isinstance(cells, list) and _has_content(cells) and cells != header.cells
    ]
    body = (
        _create_row(number, cells, header)
        for number, cells in rows
        if isinstance(cells, str) or (_has_content(cells) and cells != header.cells)
    )
    names = [name.strip() for name in header.cells]
    sheet = Sheet(titles, SheetRow(header.number, names), body)
    yield from read_sheet(sheet, options, normalize_decimal_marks if header.delimiter == ";" else iter)


def _create_row(number: int, cells: list[str] | str, header: _Row) -> SheetRow:
    width = len(header.cells)
    if isinstance(cells, str):
        return SheetRow(number, error=cells)
    if width == 1:
        return SheetRow(number, [header.delimiter.join(cells).rstrip(header.delimiter)])
    if _is_blank(cells[width:]):
        return SheetRow(number, cells[:width])
    return SheetRow(
        number, cells, f"the row has {len(cells)} cells and the header {width}; put its text in quotes"
    )


def _has_content(cells: list[str]) -> bool:
    return not _is_blank(cells) and not cells[0].startswith(_EXCEL_HINT)


def _is_blank(cells: list[str]) -> bool:
    return not "".join(cells).strip()


def _find_header(sample: list[str | None], default_delimiter: str, column: str | None) -> _Row:
    """Return the header. A file without one gets a header in row 0, and an empty file one with no cells."""
    rows = [
        _Row(delimiter, number, cells)
        for delimiter in dict.fromkeys((default_delimiter, *_DELIMITERS))
        for number, cells in enumerate(_parse_rows(iter(sample), delimiter), 1)
        if isinstance(cells, list) and _has_content(cells)
    ]
    if not rows:
        is_unreadable = any(line is None or '"' in line for line in sample)
        return _Row(default_delimiter, 0, ["text"] if is_unreadable else [])
    if named := [row for row in rows if _is_named_header(row, rows, column)]:
        # A title above the header may be such a name too: "Facts".
        return min(named, key=lambda row: (_count_values(row) == 1, *_get_header_sort_key(row)))
    first = min(rows, key=_get_header_sort_key)
    if not column and _is_sentence(first, rows):
        return _Row(first.delimiter, 0, ["text"])
    candidates = [row for row in rows if _count_values(row) > 1] or rows
    header = max(candidates, key=lambda row: (_get_consistent_width(rows, row), -row.number))
    return (
        header
        if is_header(header.cells)
        else _Row(header.delimiter, header.number - 1, [""] * len(header.cells))
    )


def _count_values(row: _Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _is_named_header(row: _Row, rows: list[_Row], column: str | None) -> bool:
    """Return True if `row` names a text column, and is not data that happens to hold a word like "Note"."""
    names = find_text_columns(row.cells, column)
    if not names or not is_header(row.cells):
        return False
    above = [other for other in rows if other.delimiter == row.delimiter and other.number < row.number]
    wide_count = sum(_count_values(other) >= max(2, _count_values(row)) for other in above)
    return wide_count <= int(bool(column) or normalize_column_name(names[0]) in COLUMN_NAMES["text"])


def _get_header_sort_key(row: _Row) -> tuple[int, int]:
    return row.number, -len(row.cells)


def _is_sentence(first: _Row, rows: list[_Row]) -> bool:
    """Return True if the row `first` is a sentence, perhaps split at its own commas, and no header."""
    if ends_sentence(first.cells[-1]) and 1 in _list_widths_from(first, rows):
        return True
    return not any(_count_values(row) > 1 and _get_consistent_width(rows, row) for row in rows)


def _get_consistent_width(rows: list[_Row], row: _Row) -> int:
    """Return the cell count of `row` if it is the only row or most later rows have as many, else 0."""
    widths = _list_widths_from(row, rows)
    agreed = widths.count(len(row.cells)) * 2 > len(widths) > 1 or (
        widths == [len(row.cells)] and row.number == rows[0].number
    )
    return len(row.cells) if agreed else 0


def _list_widths_from(start: _Row, rows: list[_Row]) -> list[int]:
    return [len(row.cells) for row in rows if row.delimiter == start.delimiter and row.number >= start.number]


def _parse_rows(lines: Iterator[str | None], delimiter: str, trim: bool = True) -> Iterator[list[str] | str]:
    """Yield the cells of each row, or its error message. An unclosed quote invalidates only its row."""
    pending_lines: deque[str | None] = deque()  # Lines consumed after an unclosed quote, to be parsed again.
    row_lines: list[str | None] = []  # The lines of the current row.

    def feed_lines() -> Iterator[str]:
        size = 0
        while True:
            line = pending_lines.popleft() if pending_lines else next(lines, "")
            if line == "":
                return
            size = (size if row_lines else 0) + len(line or "")
            row_lines.append(line)
            if line is None or size > limits.MAX_RECORD_CHARACTERS:
                raise csv.Error
            yield line

    rows = reread = 0
    while True:
        try:
            for cells in csv.reader(feed_lines(), delimiter=delimiter, strict=True, skipinitialspace=trim):
                row_lines.clear()
                rows += 1
                yield cells
            return
        except csv.Error:
            first, *rest = row_lines
            row_lines.clear()
            reread += len(rest)
            if reread > _REREAD_LINES + 10 * rows:
                raise InvalidInput("its quotes do not pair up; save it again from a spreadsheet") from None
            pending_lines.extendleft(reversed(rest))
            if first is None:
                yield limits.RECORD_TOO_LONG
            elif delimiter == "\t":
                yield first.rstrip("\r\n").split("\t")  # TSV need not quote.
            else:
                yield "a quote in the row is not closed, or not doubled"
