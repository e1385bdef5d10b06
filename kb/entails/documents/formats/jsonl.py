"""JSON Lines: one record a line, or the sentences that `export` wrote."""

import json
from collections.abc import Iterator
from itertools import chain, islice
from typing import TextIO

from entails.documents import export_format, limits
from entails.documents.formats import ReadOptions, ReadResults
from entails.documents.records import Record, convert_records
from entails.documents.streams import CountingStream, decode_stream, iter_bounded_lines


def read_documents(content: CountingStream, options: ReadOptions) -> ReadResults:
    records = _read_records(decode_stream(content))
    first = list(islice(records, 2))  # The first line may be damaged.
    if not options.column and any(map(export_format.is_exported, first)):
        return export_format.read_exported_records(chain(first, records), options.source)
    return convert_records(chain(first, records), options, "line")


def _read_records(text: TextIO) -> Iterator[Record]:
    for number, line in enumerate(iter_bounded_lines(text), 1):
        if line is None:
            yield Record(number, error=limits.RECORD_TOO_LONG)
        elif not line.isspace():
            yield _decode_line(number, line)


def _decode_line(number: int, line: str) -> Record:
    try:
        return Record(number, json.loads(line.lstrip("\ufeff"), strict=False))
    except (ValueError, RecursionError) as error:
        return Record(number, line, f"not valid JSON: {getattr(error, 'msg', 'too deep or too large')}")
