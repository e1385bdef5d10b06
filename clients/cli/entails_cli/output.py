"""Plain output: errors, JSON and TSV. Users' text stays text in each."""

import csv
import json
import re
import sys
from collections.abc import Iterable, Sequence

# Controls move the cursor or start an escape code, direction overrides reorder what is shown,
# and lone surrogates cannot be written at all.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BREAKS = re.compile("\r\n|[\t\n\r\u2028\u2029]")
_FORMULA_OPENERS = ("=", "+", "-", "@")


def escape_controls(text: str) -> str:
    """`text` with each character that a terminal would act on spelled out, tabs and line ends apart."""
    return _UNSAFE.sub(lambda unsafe: ascii(unsafe[0])[1:-1], text.replace("\r\n", "\n"))


def to_single_line(text: str) -> str:
    return escape_controls(_BREAKS.sub(" ", text))


def print_error(message: str) -> None:
    print(f"entails: {to_single_line(message)}", file=sys.stderr)


def write_json(result: object) -> None:
    """Write `result` as one line of JSON, with the field names of the result types."""
    import msgspec

    line = json.dumps(msgspec.to_builtins(result), ensure_ascii=False)
    print(_UNSAFE.sub(lambda unsafe: f"\\u{ord(unsafe[0]):04x}", line), flush=True)


def write_tsv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(sys.stdout, dialect="excel-tab", lineterminator="\n")
    writer.writerow(header)
    writer.writerows(
        [_escape_formula(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )


def _escape_formula(cell: str) -> str:
    """A spreadsheet runs a cell that opens like a formula, unless an apostrophe comes first."""
    cell = to_single_line(cell)
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_OPENERS) else cell
