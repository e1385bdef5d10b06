"""Numbers in a semicolon-separated file, which spreadsheets write where the decimal mark is a comma."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from entails.documents.sheets import SheetRow

SAMPLE_ROW_COUNT = 1_000

_AMOUNT = re.compile(r"\s*(?:[A-Z]{3} ?)?[^\w.,]{0,3}(?P<number>\d+(?:[.,]\d+)+) ?[^\d.,\s]{0,12}\s*")
"""A cell that is one number with a separator, and at most a sign, a currency and a unit."""
_NUMBERS = {
    ",": re.compile(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,\d+)?"),
    ".": re.compile(r"(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?"),
}
"""The valid numbers for each decimal mark."""
_SWAP_MARKS = str.maketrans(".,", ",.")


def normalize_decimal_marks(rows: Iterator[SheetRow]) -> Iterator[SheetRow]:
    """Yield `rows` with English numbers. A row with an ambiguous number, such as "1.200", gets an error."""
    sample = list(islice(rows, SAMPLE_ROW_COUNT))
    candidates = [_list_valid_marks(cell) for row in sample for cell in row.cells]
    file_marks = list({marks[0] for marks in candidates if len(marks) == 1})
    for row in chain(sample, rows):
        yield row if row.error else _normalize_row(row, file_marks)


def _normalize_row(row: SheetRow, file_marks: list[str]) -> SheetRow:
    cells = []
    for cell in row.cells:
        marks = _list_valid_marks(cell)
        is_ambiguous = len(marks) > 1
        if is_ambiguous and len(file_marks) != 1:
            return row._replace(
                error=f'the separator in "{cell.strip()}" may mark decimals or thousands; '
                "save the file as XLSX, or with commas between its cells"
            )
        has_decimal_comma = (file_marks if is_ambiguous else marks) == [","]
        cells.append(cell.translate(_SWAP_MARKS) if has_decimal_comma else cell)
    return row._replace(cells=cells)


def _list_valid_marks(cell: str) -> list[str]:
    """Return the decimal marks with which `cell` is a valid amount."""
    amount = _AMOUNT.fullmatch(cell)
    return [mark for mark, pattern in _NUMBERS.items() if amount and pattern.fullmatch(amount["number"])]
