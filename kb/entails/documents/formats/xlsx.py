"""Excel workbooks, through openpyxl. A cell is read as it is displayed, and a formula by its saved value."""

import datetime
import re
import warnings
from collections.abc import Iterator
from decimal import Decimal
from itertools import groupby
from operator import attrgetter
from typing import Any

from entails.documents import reasons
from entails.documents.formats import ReadOptions, ReadResults
from entails.documents.inline import format_superscript
from entails.documents.records import find_text_columns
from entails.documents.sheets import Sheet, SheetRow, is_header, read_sheet
from entails.documents.streams import CountingStream, import_optional, open_archive
from entails_api.errors import InvalidInput, LimitExceeded
from entails_api.results import Skipped

_MAX_CELLS = 20_000_000
_DEFAULT_NAME = re.compile(r"(?:sheet|tabelle|feuil|hoja) ?\d*", re.IGNORECASE)
_CURRENCY = re.compile(r"[$£€¥₹]")
_LOCALE = re.compile(r"\[\$([^\]-]*)[^\]]*\]")
_UNIT = re.compile(r'[0#?]\\? ?"\s*([^\W\d][^"]*)"')


def read_documents(content: CountingStream, options: ReadOptions) -> ReadResults:
    openpyxl = import_optional("openpyxl")
    with open_archive(content) as archive, warnings.catch_warnings(action="ignore", category=UserWarning):
        # openpyxl gives either a cell's formula or its saved value. Its warnings are about styles.
        values = openpyxl.load_workbook(archive.fp, data_only=True, rich_text=True)
        formulas = openpyxl.load_workbook(archive.fp, read_only=True)
        formula_cells = {
            sheet.title: _find_formula_cells(formulas[sheet.title]) for sheet in values.worksheets
        }
    errors = []
    for worksheet in values.worksheets:
        skipped: list[Skipped] = []
        rows = list(_read_rows(worksheet, formula_cells[worksheet.title], options.source, skipped))
        for index, table in enumerate(_split_tables(rows)):
            try:
                yield from read_sheet(_create_sheet(worksheet.title, table), options)
            except InvalidInput as error:  # Its text column is not clear; the other sheets are still read.
                if len(values.worksheets) == 1 and not index:
                    raise
                reason = f"sheet {worksheet.title!r}: {error}"
                errors.append(Skipped(options.source, table[0][0].number, reason, True))
        yield from skipped
    yield from errors


def _find_formula_cells(worksheet: Any) -> set[tuple[int, int]]:
    worksheet.reset_dimensions()
    return {(cell.row, cell.column) for row in worksheet.rows for cell in row if cell.data_type == "f"}


def _read_rows(
    worksheet: Any, formula_cells: set[tuple[int, int]], source: str, skipped: list[Skipped]
) -> Iterator[tuple[SheetRow, bool]]:
    """Yield each row that has text, and whether it is bold. Append unread cells to `skipped`."""
    if worksheet.max_row * worksheet.max_column > _MAX_CELLS:
        raise LimitExceeded(f"sheet {worksheet.title!r} spans more than the limit of {_MAX_CELLS:,} cells")
    cells = [cell for row in worksheet.rows for cell in row if cell.value is not None]
    for row, column in sorted(formula_cells - {(cell.row, cell.column) for cell in cells}):
        if (cell := worksheet.cell(row, column)).data_type == "n":
            reason = (
                f"the formula in {worksheet.title}!{cell.coordinate} has no saved value; save it in Excel"
            )
            skipped.append(Skipped(source, row, reason, True))
    texts: dict[tuple[int, int], str] = {}
    for cell in cells:
        text, struck_text = _format_cell(cell)
        if worksheet.sheet_state != "visible" or worksheet.row_dimensions[cell.row].hidden:
            skipped.append(Skipped(source, cell.row, reasons.HIDDEN, False, text))
        elif cell.data_type == "e":
            skipped.append(Skipped(source, cell.row, reasons.EMPTY_CELL, False, text))
        elif text:
            texts[cell.row, cell.column] = text
        if struck_text:
            skipped.append(Skipped(source, cell.row, reasons.STRUCK_OUT, False, struck_text))
    cell_counts = {number: len(list(row)) for number, row in groupby(row for row, _ in texts)}
    for merged in worksheet.merged_cells.ranges:
        # A merged cell alone in its row is a title. Any other applies to each position that it covers.
        if (text := texts.get((merged.min_row, merged.min_col), "")) and cell_counts[merged.min_row] > 1:
            texts.update(dict.fromkeys(merged.cells, text))
    columns = sorted({column for _, column in texts})
    is_bold = {number: all(c.font.b for c in row) for number, row in groupby(cells, attrgetter("row"))}
    for number in sorted({row for row, _ in texts}):
        yield (
            SheetRow(number, [texts.get((number, column), "") for column in columns]),
            is_bold.get(number, False),
        )


def _split_tables(rows: list[tuple[SheetRow, bool]]) -> Iterator[list[tuple[SheetRow, bool]]]:
    """Split `rows` where a bold row follows an empty row below the body of a table."""
    table: list[tuple[SheetRow, bool]] = []
    for row, is_bold in rows:
        follows_gap = bool(table) and not table[-1][1] and row.number > table[-1][0].number + 1
        if is_bold and follows_gap and any(_count_values(above) > 1 for above, _ in table):
            yield table
            table = []
        table.append((row, is_bold))
    if table:
        yield table


def _count_values(row: SheetRow) -> int:
    return sum(map(bool, row.cells))


def _create_sheet(name: str, table: list[tuple[SheetRow, bool]]) -> Sheet:
    rows = [row for row, _ in table]
    titles = [] if _DEFAULT_NAME.fullmatch(name) else [SheetRow(0, [name])]
    start = next((index for index, row in enumerate(rows) if _count_values(row) > 1), None)
    if start is None:
        rows = [row._replace(cells=["".join(row.cells)]) for row in rows]
        has_header = bool(find_text_columns(rows[0].cells, None)) or (
            table[0][1] and is_header(rows[0].cells)
        )
        start = 0
    else:
        has_header = is_header(rows[start].cells)
    header = rows[start] if has_header else SheetRow(0, [""] * len(rows[start].cells))
    return Sheet(titles + rows[:start], header, iter(rows[start + has_header :]))


def _format_cell(cell: Any) -> tuple[str, str]:
    """Return the text of `cell`, and the text that is struck out."""
    text = struck_text = ""
    for run in cell.value if isinstance(cell.value, list) else [cell.value]:
        font = getattr(run, "font", cell.font)
        piece = _format_value(getattr(run, "text", run), cell.number_format)
        if font.strike:
            struck_text += piece
        else:
            text += format_superscript(text, piece) if font.vertAlign == "superscript" and text else piece
    return text.strip(), struck_text.strip()


def _format_value(value: object, number_format: str) -> str:
    match value:
        case bool():
            return "Yes" if value else "No"
        case int() | float():
            return _format_number(
                Decimal(f"{value:.15g}" if isinstance(value, float) else value), number_format
            )
        case datetime.datetime() if value.time() != datetime.time():
            return f"{value.day} {value:%B %Y %H:%M}"
        case datetime.date():
            return f"{value.day} {value:%B %Y}"
        case datetime.time():
            return f"{value:%H:%M}"
    return str(value)


def _format_number(number: Decimal, number_format: str) -> str:
    """Return `number` unrounded, with the percent sign, currency or unit of `number_format`."""
    section = _LOCALE.sub(r"\1", number_format.partition(";")[0])
    if "%" in re.sub(r'"[^"]*"|\\.', "", section):
        return f"{(number * 100).normalize():f}%"
    if currency := _CURRENCY.search(section):
        return f"{'-' * (number < 0)}{currency[0]}{abs(number):f}"
    unit = _UNIT.search(section)
    return f"{number:f} {unit[1]}" if unit else f"{number:f}"
