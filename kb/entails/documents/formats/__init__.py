"""One module for each format of `entails_api.files.FORMATS`, named as the format is.

A module has one entry point, `read_documents(content, options)`. A document format reduces its file to
blocks for `build_documents`, and a data format reduces it to records or sheets.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from entails.documents.types import Document
from entails_api.results import Skipped

type ReadResults = Iterator[Document | Skipped]


@dataclass(slots=True)
class ReadOptions:
    source: str
    layout: str | None = None
    """The layout of plain text, or None to detect it."""
    column: str | None = None
    """The column that holds a record's text, or None to detect it."""
    detected_layout: str = ""
    """Set by the reader of plain text."""
