"""The intermediate representation of every document format: a sequence of blocks without markup."""

from enum import Enum, auto
from typing import NamedTuple

from entails.tables import read_classes

CUES = read_classes("documents/cues")
MINOR_HEADING_LEVEL = 200
"""The level of a heading that is only a bold line. It is below every heading of the markup."""
CONTAINER_HEADING_LEVEL = 300
"""The level of the title of a container, such as an admonition. Nested containers add their depth."""


class BlockType(Enum):
    PARAGRAPH = auto()
    ITEM = auto()
    HEADING = auto()
    SECTION_END = auto()
    """Closes the headings of its `level` and below."""
    TITLE = auto()
    """The name in a file's metadata, which is the title if no heading precedes the text."""
    COLUMN_HEADER = auto()
    FOOTNOTE = auto()
    SKIPPED = auto()
    """Text that is reported with its `reason` and not stored."""
    UNREADABLE = auto()
    """An error, whose cause is its `reason`."""


class CellContext(NamedTuple):
    """The position of a block in a table."""

    row_index: int
    row: str
    column: str
    captions: tuple[str, ...] = ()


class Block(NamedTuple):
    type: BlockType
    text: str
    """Each line break in it advances the line or page number."""
    line: int
    level: int = 0
    """A heading's rank, or the indentation of a paragraph or item."""
    style: str = ""
    """An item's marker style: "-", "1", "a", "A" or "i"; ":" for a definition."""
    reason: str = ""
    """Why neither its text nor its list items are stored."""
    bold_length: int = 0
    """The number of leading characters of `text` that are bold."""
    is_link: bool = False
    """True if all its words are in links."""
    cell: CellContext | None = None
    key: str = ""
    """The key of a "key: value" line, whose value is `text`."""
    subheading: str = ""
    """A run-in heading, which applies to this block and its list."""


def create_skipped_block(text: str, line: int, reason: str) -> Block:
    return Block(BlockType.SKIPPED, text, line, reason=reason)


def create_error_block(line: int, reason: str) -> Block:
    return Block(BlockType.UNREADABLE, "", line, reason=reason)


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"'”’»)]*_ \t\n").endswith((".", "!", "?", "…"))


def ends_mid_clause(text: str) -> bool:
    """Return True if `text` ends with a comma or a function word that requires a continuation."""
    words = text.rstrip()[-20:].split()
    return bool(words) and (words[-1] in CUES["dangling"] or words[-1].endswith(","))


def is_title_case(text: str) -> bool:
    """Return True if `text` starts with a capital, and only its minor words start in lower case."""
    return text[:1].isupper() and all(not word[0].islower() or word in CUES["minor"] for word in text.split())
