"""JSON that holds records: an array of them, one alone, or arrays inside one object."""

from collections.abc import Iterator
from itertools import count
from typing import TextIO

import ijson

from entails.documents import limits
from entails.documents.formats import ReadOptions, ReadResults
from entails.documents.records import Record, convert_records, find_text_columns
from entails.documents.streams import BUFFER_BYTES, CountingStream, decode_stream
from entails_api.errors import InvalidInput, LimitExceeded


def read_documents(content: CountingStream, options: ReadOptions) -> ReadResults:
    return convert_records(_read_records(decode_stream(content), options.column), options, "row")


class _Source:
    """A UTF-8 stream of the text, which raises an error when a record exceeds the limit."""

    def __init__(self, text: TextIO) -> None:
        self._text = text
        self.head = text.read(BUFFER_BYTES).lstrip()
        self._unread = self.head
        self.pending = 0

    def read(self, size: int = -1) -> bytes:
        if not size:
            return b""
        piece, self._unread = self._unread or self._text.read(BUFFER_BYTES), ""
        self.pending += len(piece)
        if self.pending > limits.MAX_RECORD_CHARACTERS + BUFFER_BYTES:
            raise LimitExceeded(f"{limits.RECORD_TOO_LONG}; save it as an array of records or as JSON Lines")
        return piece.encode(errors="surrogateescape")


def _read_records(text: TextIO, column: str | None) -> Iterator[Record]:
    source = _Source(text)
    if not source.head:
        return
    array = source.head.startswith("[")
    rows = count(1)
    try:
        for value in _iter_values(source, int(array)):
            source.pending = 0
            for member in [value] if array else _unwrap_records(value, column):
                yield Record(next(rows), member)
    except (ijson.JSONError, UnicodeError) as error:
        cause = str(error).splitlines()[0][:100]
        raise InvalidInput(f"not valid JSON in UTF-8, at or after record {next(rows)}: {cause}") from None


def _iter_values(source: _Source, level: int) -> Iterator[object]:
    """Yield the values at depth `level`. `ijson.items` would need memory quadratic in the depth."""
    builder, depth = ijson.ObjectBuilder(), 0
    for event, value in ijson.basic_parse(source, multiple_values=True):
        depth -= event in ("end_map", "end_array")
        inside = depth >= level
        depth += event in ("start_map", "start_array")
        if depth > limits.MAX_JSON_DEPTH:
            raise LimitExceeded(f"it nests deeper than the limit of {limits.MAX_JSON_DEPTH}")
        if inside:
            builder.event(event, value)
            if depth == level:
                yield builder.value
                builder = ijson.ObjectBuilder()


def _unwrap_records(value: object, column: str | None) -> list[object]:
    """Return the records of a wrapper such as {"version": 2, "data": [...]}, or else the value itself."""
    if not isinstance(value, dict):
        return [value]
    tables = [
        part for part in value.values() if isinstance(part, list) and part and isinstance(part[0], dict)
    ]
    texts = [table for table in tables if find_text_columns(table[0], column)]
    own = find_text_columns([key for key, part in value.items() if part not in tables], column)
    members = [member for table in texts or ([] if own else tables) for member in table]
    # A wrapper's "description" is about the file; its "text" is a record's.
    return [value, *members] if not members or find_text_columns(own, column or "text") else members
