"""The readers' output types: documents, and sentences with their location and context."""

from collections.abc import Mapping
from typing import NamedTuple

DOCUMENT_READER_VERSION = 2
"""Incremented whenever some file is read differently, so that a load reads unchanged files again."""
MAX_PART_SENTENCES = 500
"""A longer document is yielded in parts of this size, so that it streams."""

type Metadata = Mapping[str, str | int | float | bool | None]


class Sentence(NamedTuple):
    text: str
    """As written, without markup, and with each run of white space as one space."""
    line: int
    """Where it starts. Counts from 1, in `unit`s."""
    unit: str = "line"
    """What `line` counts: "line", "row", "page" or "paragraph"."""
    headings: tuple[str, ...] = ()
    """The headings above it, outermost first. A table's caption is the last heading of its cells."""
    lead_in: str = ""
    """For a list item, the words that introduce the list, with their colon: "Employees must not:"."""
    row: str = ""
    """For a table cell, the label of its row. The cell that holds the label has `text == row`."""
    column: str = ""
    """For a table cell, the header of its column. For the value of a "key: value" line, the key."""
    paragraph: int = 0
    """The number of its paragraph in the document, from 1. A list, or a table row, is one paragraph."""


class Document(NamedTuple):
    """A file, a record or the texts of one call: the scope of "it", "we" and "the company"."""

    sentences: list[Sentence]
    """Never empty."""
    title: str = ""
    record: str = ""
    """The id of the record that held it."""
    continues: bool = False
    """True if it is the next part of the preceding document."""
    source: str = ""
    """Set only by an exported file: the document's original source."""
    metadata: Metadata = {}  # noqa: RUF012 (the type is read-only, and a mapping proxy cannot be pickled)
    """The scalar fields of its record, other than the text, title and id."""
    is_added: bool = False
    """True if `add` appended it to its source, so that reloading the source's file keeps it."""
