"""Documented size limits of the file readers."""

MAX_SENTENCE_CHARACTERS = 5_000
MAX_LABEL_CHARACTERS = 300
"""A title, heading, row label, column header or id."""
MAX_METADATA_CHARACTERS = 1_000
"""One value of a record's metadata."""
MAX_RECORD_CHARACTERS = 16_000_000
"""One record of JSON, CSV or Parquet, or one block of Markdown or HTML."""
MAX_DOCUMENT_CHARACTERS = 100_000_000
"""An HTML or reStructuredText file, which is parsed in memory."""
MAX_HTML_DEPTH = 2_000
MAX_MARKDOWN_DEPTH = 100
"""A block quote is one level, and a list is two."""
MAX_JSON_DEPTH = 100
EXPANSION_CHECK_MIN_BYTES = 32_000_000
MAX_EXPANSION_RATIO = 200
"""Beyond `EXPANSION_CHECK_MIN_BYTES`, compressed data may grow to at most this many times its size."""
MAX_ARCHIVE_BYTES = 500_000_000
"""A DOCX or XLSX file, which is unpacked in memory."""

SENTENCE_TOO_LONG = f"a sentence is longer than the limit of {MAX_SENTENCE_CHARACTERS:,} characters"
RECORD_TOO_LONG = f"a record is longer than the limit of {MAX_RECORD_CHARACTERS:,} characters"
