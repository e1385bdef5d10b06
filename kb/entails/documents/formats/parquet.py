"""Parquet, through Arrow, in small batches of rows."""

from collections.abc import Iterator
from typing import IO

from entails.documents.formats import ReadOptions, ReadResults
from entails.documents.records import Record, choose_columns, convert_records
from entails.documents.streams import (
    BUFFER_BYTES,
    CountingStream,
    check_expansion,
    import_optional,
    open_seekable_copy,
)

_BATCH_ROWS = 64


def read_documents(content: CountingStream, options: ReadOptions) -> ReadResults:
    with open_seekable_copy(content) as file:
        yield from convert_records(_read_records(file, options.column), options, "row")


def _read_records(file: IO[bytes], column: str | None) -> Iterator[Record]:
    """Yield the text column and the columns that can be metadata. Lists, such as embeddings, are not read."""
    size = file.seek(0, 2)
    table = import_optional("pyarrow.parquet").ParquetFile(file, buffer_size=BUFFER_BYTES)
    groups = range(table.num_row_groups)
    check_expansion(size, sum(table.metadata.row_group(group).total_byte_size for group in groups))
    text_column = choose_columns(table.schema_arrow.names, column).text
    columns = [
        field.name
        for field in table.schema_arrow
        if field.name in (text_column, "metadata")
        or not (field.type.num_fields or "binary" in str(field.type))
    ]
    row = unpacked_size = 0
    for batch in table.iter_batches(_BATCH_ROWS, columns=columns, use_threads=False):
        unpacked_size += batch.nbytes
        check_expansion(size, unpacked_size)
        for fields in batch.to_pylist():
            row += 1
            yield Record(row, fields)
