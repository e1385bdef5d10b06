"""A sheet of CSV, TSV or XLSX: either records that hold text, or a table whose cells state facts."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain, islice
from typing import NamedTuple

from entails.documents.blocks import CUES, Block, BlockType, create_error_block
from entails.documents.builder import build_documents
from entails.documents.formats import ReadOptions, ReadResults
from entails.documents.records import (
    COLUMN_NAMES,
    LABEL_NAMES,
    Record,
    choose_columns,
    convert_records,
    create_column_error,
    find_text_columns,
    normalize_column_name,
)
from entails.documents.strings import parse_string
from entails.documents.tables import (
    SAMPLE_ROWS,
    Cell,
    Row,
    is_statement,
    is_verdict_header,
    read_table,
)
from entails_api.results import Skipped

_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(\.\d{1,15})?")
_DIGIT = re.compile(r"\d")
_COLUMN_NAME = re.compile(r"(?:[^\W\d].*|(?:19|20)\d\d)?")


class SheetRow(NamedTuple):
    number: int
    cells: Sequence[str] = ()
    error: str = ""


class Sheet(NamedTuple):
    titles: list[SheetRow]
    """The sheet's name and the rows above its header."""
    header: SheetRow
    """Its cells are empty strings if the sheet has no header."""
    rows: Iterator[SheetRow]


def is_header(cells: Sequence[str]) -> bool:
    """Return False if the first row `cells` is already data."""
    return not any(is_statement(cell) and len(cell.split()) > 1 for cell in cells)


def read_sheet(
    sheet: Sheet,
    options: ReadOptions,
    normalize_table: Callable[[Iterator[SheetRow]], Iterator[SheetRow]] = iter,
) -> ReadResults:
    """Read `sheet` as records or as a table of facts, whose rows pass through `normalize_table`."""
    sample = list(islice(sheet.rows, SAMPLE_ROWS))
    sheet = sheet._replace(rows=chain(sample, sheet.rows))
    names = [name or f"column {number}" for number, name in enumerate(sheet.header.cells, 1)]
    column = options.column or _find_text_column(names, [row.cells for row in sample if not row.error])
    if column is None:
        sheet = sheet._replace(rows=normalize_table(sheet.rows))
        yield from build_documents(_read_table_blocks(sheet, sample), options.source, "row")
        return
    text_column = choose_columns(names, column).text
    for row in sheet.titles:
        if row.number:
            text = " ".join(filter(None, row.cells))
            yield Skipped(options.source, row.number, "a row above the header", False, text)
    records = (_create_record(row, sheet.header.cells, names, text_column) for row in sheet.rows)
    yield from convert_records(records, replace(options, column=text_column), "row")


def _find_text_column(names: list[str], rows: list[Sequence[str]]) -> str | None:
    """Return the column that holds each row's text, or None if the sheet is a table of facts."""
    columns = {name: [row[index] for row in rows if index < len(row)] for index, name in enumerate(names)}
    candidates = [
        name
        for name, values in columns.items()
        if normalize_column_name(name) not in LABEL_NAMES and any(map(str.isalpha, "".join(values)))
    ]
    prose = [name for name in candidates if 2 * sum(map(is_statement, columns[name])) > len(rows)]
    named = find_text_columns(names, None)
    headers = {name.lower() for name in names} - {"label"}
    if any(map(is_verdict_header, headers)) or not headers.isdisjoint(CUES["myth label"]):
        return None  # Only a table's rows and columns can mark a statement as untrue.
    is_identified = any(normalize_column_name(name) in LABEL_NAMES for name in names)
    if named and (
        is_identified or normalize_column_name(named[0]) in COLUMN_NAMES["text"] or len(names) == 1
    ):
        return choose_columns(names, None).text
    if len(named) == 1 and named[0] in prose:
        return named[0]
    if len(prose) > 1 and prose == candidates:
        raise create_column_error(names)
    if len(prose) == 1 and prose[0] == candidates[0] and not any(map(is_verdict_header, names)):
        return prose[0]
    other_names = [name for name in names if normalize_column_name(name) not in LABEL_NAMES]
    return other_names[0] if len(other_names) == 1 and (candidates or len(names) == 1) else None


def _create_record(row: SheetRow, header: Sequence[str], names: list[str], text_column: str) -> Record:
    if row.error:
        return Record(row.number, " ".join(row.cells) or None, row.error)
    is_label = [name == text_column or normalize_column_name(name) in LABEL_NAMES for name in names]
    fields = {
        name: cell if is_text else _parse_scalar(cell)
        for name, cell, is_text, written in zip(names, row.cells, is_label, header, strict=False)
        if written or is_text or is_statement(cell)
    }
    return Record(row.number, fields)


def _parse_scalar(cell: str) -> str | int | float:
    """Return `cell` as a number if it is one in canonical form, so that a filter compares it as one."""
    number = _NUMBER.fullmatch(cell)
    return cell if not number else float(cell) if number[1] else int(cell)


def _read_table_blocks(sheet: Sheet, sample: list[SheetRow]) -> Iterator[Block]:
    """Yield the blocks of a table of facts. `sample` is the start of `sheet.rows`."""
    for level, row in enumerate(sheet.titles, 1):
        text = " ".join(" ".join(row.cells).split())
        block_type = BlockType.PARAGRAPH if is_statement(text) else BlockType.HEADING
        yield Block(block_type, text, max(row.number, 1), level)
    errors: list[Block] = []

    def create_rows(rows: Iterable[SheetRow]) -> Iterator[Row]:
        for row in rows:
            if row.error:
                errors.append(create_error_block(row.number, row.error)._replace(text=" ".join(row.cells)))
            else:
                yield [_create_cell(cell, row.number) for cell in row.cells]

    header = sheet.header
    # A sheet of two columns may be keys and values, so its first row is left to the table's own rule.
    is_declared = len(header.cells) > 2 or not any(map(str.isdigit, "".join(header.cells[1:])))
    headers = [header]
    if _has_second_header_row(header.cells, [row.cells for row in sample]):
        # CSV has no merged cells, so a group's name stands only above its first column.
        groups = list(accumulate(header.cells, _fill_from_left))
        headers = [header._replace(cells=groups), next(sheet.rows)]
    header_rows = [
        [_create_cell(cell, row.number, is_header=is_declared) for cell in row.cells] for row in headers
    ]
    yield from read_table(chain(header_rows, create_rows(sheet.rows)))
    yield from errors


def _fill_from_left(left: str, cell: str) -> str:
    return cell or left


def _has_second_header_row(header: Sequence[str], rows: list[Sequence[str]]) -> bool:
    """Return True if `header` names groups of columns, and the first of `rows` names their members."""
    spanned = [index for index in range(1, len(header)) if header[index] in ("", header[index - 1])]
    if len(header) < 3 or not any(header) or not spanned or len(rows) < 2 or len(rows[0]) != len(header):
        return False
    names, *body = rows
    columns = [[row[index] for row in body if any(row[index : index + 1])] for index in range(len(names))]
    # An unnamed column of occasional notes is no member of a group.
    if not all(names[index] and 2 * len(columns[index]) > len(body) for index in spanned):
        return False
    if not is_header(names) or not all(_COLUMN_NAME.fullmatch(name) for name in names):
        return False
    return names[0] in ("", header[0]) or any(
        values and not _DIGIT.search(name) and all(map(_DIGIT.search, values))
        for name, values in zip(names, columns, strict=True)
    )


def _create_cell(text: str, row_number: int, *, is_header: bool = False) -> Cell:
    """Return a cell of `text`, without the markup that an export may have left in it."""
    text = " ".join(text.split())
    blocks = parse_string(text) if "</" in text or "**" in text else [Block(BlockType.PARAGRAPH, text, 0)]
    return Cell([block._replace(line=row_number) for block in blocks if block.text], is_header)
