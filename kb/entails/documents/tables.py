"""Tables of any format: find the column headers and row labels, and attach them to the cells' blocks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from entails.documents import reasons
from entails.documents.blocks import CUES, Block, BlockType, CellContext, ends_sentence

SAMPLE_ROWS = 50
"""The structure of a table is inferred from this many rows, so that the others stream."""
MAX_SPAN = 100
_MAX_LABEL_WORDS = 20
_MAX_HEADER_WORDS = 8
_MAX_GROUP_WORDS = 3
_NO_VALUE = re.compile(r"[-–—.]*|n/a|nan|-?inf|null|#[a-z/0]+[!?]|#n/a", re.IGNORECASE)
_AMOUNT = re.compile(r"[$£€¥]?\d[\d,]*(?:\.\d\d)?")
_DIGIT = re.compile(r"\d")


class Cell(NamedTuple):
    """A position in a table. A cell that spans several positions is the same object in each."""

    blocks: Sequence[Block] = ()
    is_header: bool = False
    """True if the markup declares it a header."""

    @property
    def text(self) -> str:
        texts = (block.text for block in self.blocks if block.type is not BlockType.SKIPPED)
        return " ".join(" ".join(texts).split())

    @property
    def is_emphasized(self) -> bool:
        is_bold = all(block.bold_length == len(block.text) for block in self.blocks)
        return self.is_header or (bool(self.blocks) and is_bold)


type Row = Sequence[Cell]


def is_statement(text: str) -> bool:
    """Return True if the cell text `text` is a declarative sentence, and not "Acme Inc." or a question."""
    words = text.split(None, _MAX_LABEL_WORDS)
    if text.endswith("?"):
        return False
    has_lower_case_word = any(word[0].islower() for word in words[1:])
    return len(words) > _MAX_LABEL_WORDS or (ends_sentence(text) and has_lower_case_word)


def is_verdict_header(header: str) -> bool:
    """Return True if the column under `header` says whether the statement in each row is true."""
    return header.lower().rstrip("?") in CUES["verdict header"]


def read_table(rows: Iterable[Row], caption: str = "") -> Iterator[Block]:
    """Yield the blocks of `rows`, each with its row label and column header.

    A table of two columns without a header is a list of keys and values. A row of one spanning cell is
    a caption for the rows below it.
    """
    remaining = (row for row in rows if any(cell.blocks for cell in row))
    sample = list(islice(remaining, SAMPLE_ROWS))
    if all(len(set(map(id, row))) == 1 for row in sample) and not (sample and sample[0][0].is_header):
        yield from (block for row in chain(sample, remaining) for block in _list_blocks(row))
        return
    captions = [caption] if caption else []
    while len(sample) > 1 and _is_caption_row(sample[0]):
        captions.append(sample[0][0].text)
        yield from _create_header_blocks(sample.pop(0))
    header_rows = sample[: _count_header_rows(sample)]
    body = sample[len(header_rows) :]
    for row in header_rows:
        yield from _create_header_blocks(row)
    width = max(map(len, sample))
    headers = [
        " ".join(dict.fromkeys(text for row in header_rows if (text := _get_text(row, index)).strip("-–—")))
        for index in range(width)
    ]
    label_columns = _find_label_columns([row for row in body if not _is_caption_row(row)], headers)
    has_keys = width == 2 and not any(headers) and label_columns == [0]
    section: list[str] = []
    labels = [""] * len(label_columns)
    for row_index, row in enumerate(chain(body, remaining)):
        if _is_caption_row(row):
            section = [row[0].text]
            yield from _create_header_blocks(row)
            continue
        # An empty label cell continues the label above it.
        labels = [_get_text(row, index) or above for index, above in zip(label_columns, labels, strict=True)]
        context = CellContext(row_index, ", ".join(filter(None, labels)), "", (*captions, *section))
        if has_keys:
            yield from _create_header_blocks(row[:1])
            yield from _read_cells(row[1:], [context.row], [], context._replace(row=""))
        else:
            yield from _read_cells(row, headers, label_columns, context)


def _get_text(row: Row, index: int) -> str:
    return row[index].text if index < len(row) else ""


def _list_blocks(row: Row) -> list[Block]:
    return [block for cell in {id(cell): cell for cell in row}.values() for block in cell.blocks]


def _create_header_blocks(row: Row) -> Iterator[Block]:
    for block in _list_blocks(row):
        is_text = block.type in (BlockType.PARAGRAPH, BlockType.ITEM, BlockType.HEADING)
        yield block._replace(type=BlockType.COLUMN_HEADER) if is_text else block


def _is_caption_row(row: Row) -> bool:
    first = row[0]
    if len(row) == 1 or not first.text or is_statement(first.text):
        return False
    return all(cell is first or (first.is_emphasized and not cell.blocks) for cell in row)


def _count_header_rows(rows: list[Row]) -> int:
    count = 0
    while count < len(rows) and all(cell.is_header or not cell.blocks for cell in rows[count]):
        count += 1
    count = count or int(len(rows) > 1 and _is_undeclared_header(rows[0], rows[1:]))
    return count + (0 < count < len(rows) - 1 and _is_unit_row(rows[count]))


def _is_unit_row(row: Row) -> bool:
    """Return True for a row under the header that has no label and only units, such as "$" or "kg"."""
    return not row[0].blocks and all(len(cell.text) <= 7 and not _DIGIT.search(cell.text) for cell in row)


def _is_undeclared_header(first: Row, body: list[Row]) -> bool:
    if all(cell.is_emphasized or not cell.blocks for cell in first) or not first[0].blocks:
        return True
    texts = [cell.text for cell in first]
    if any(is_statement(text) or len(text.split()) > _MAX_HEADER_WORDS for text in texts):
        return False
    if len(first) > 2:
        return all(text[:1].isalpha() or re.fullmatch(r"(?:(?:19|20)\d\d)?|#", text) for text in texts)
    if len(first) < 2 or first[0].is_emphasized or _DIGIT.search(texts[1]):
        return False
    values = [_get_text(row, 1) for row in body]
    is_unlike_values = all(_DIGIT.search(value) or is_statement(value) for value in values if value)
    last_word = texts[1].lower().rpartition(" ")[2].removesuffix("s")
    return last_word in CUES["value header"] or (is_unlike_values and texts[0].lower() not in CUES["key"])


def _find_label_columns(body: list[Row], headers: list[str]) -> list[int]:
    """Return the first column of labels, with the next one if only the two together identify a row."""
    columns = [[_get_text(row, index) for row in body] for index in range(len(headers))]
    candidates = [
        index
        for index, values in enumerate(columns)
        if len(headers) > 1
        and any(values)
        and headers[index].lower() not in CUES["myth label"] | CUES["polar header"]
        and not is_verdict_header(headers[index])
        and not _is_row_number(values, headers[index])
        and 2 * sum(map(is_statement, values)) < sum(map(bool, values))
    ]
    if not candidates:
        return []
    names = [index for index in candidates if all(text[:1].isalpha() for text in columns[index] if text)]
    # An amount is a value even in the first column, if another column names the rows.
    is_amount = all(_AMOUNT.fullmatch(text) for text in columns[candidates[0]])
    is_decimal = any(not text.isdigit() for text in columns[candidates[0]])
    first = names[0] if names and is_amount and is_decimal else candidates[0]
    if first + 1 in candidates and first + 2 < len(headers) and headers[first + 1]:
        outer, inner = columns[first], columns[first + 1]
        is_grouped = len(set(outer) - {""}) < len(body) and len(set(inner)) < len(body)
        is_short = all(len(text.split()) <= _MAX_GROUP_WORDS and text[:1].isalpha() for text in inner)
        if is_grouped and is_short:
            return [first, first + 1]
    return [first]


def _is_row_number(values: list[str], header: str) -> bool:
    numbers = [value.rstrip(".") for value in values]
    is_sequence = any(numbers == [str(start + n) for n in range(len(values))] for start in (0, 1))
    return is_sequence and header.lower() in CUES["number header"] | {""}


def _read_cells(
    row: Row, headers: list[str], label_columns: list[int], context: CellContext
) -> Iterator[Block]:
    texts = [cell.text for cell in row]
    verdicts = (text for text, header in zip(texts, headers, strict=False) if is_verdict_header(header))
    is_refuted = any(text.lower().rstrip(".") in CUES["false verdict"] for text in verdicts)
    for index, (cell, text) in enumerate(zip(row, texts, strict=True)):
        header = headers[index] if index < len(headers) else ""
        if index and cell is row[index - 1] and (index - 1 in label_columns or not header):
            continue
        reason = ""
        if header.lower() in CUES["myth label"] or (is_refuted and is_statement(text)):
            reason = reasons.UNTRUE
        elif _NO_VALUE.fullmatch(text):
            reason = reasons.EMPTY_CELL
        cell_context = context._replace(row=text if index in label_columns else context.row, column=header)
        blocks = cell.blocks
        if index in label_columns and text:
            skipped = [block for block in blocks if block.type is BlockType.SKIPPED]
            blocks = [Block(BlockType.PARAGRAPH, text, blocks[0].line), *skipped]
        for block in blocks:
            block_type = BlockType.PARAGRAPH if block.type is BlockType.HEADING else block.type
            yield block._replace(
                type=block_type, cell=block.cell or cell_context, reason=block.reason or reason
            )
