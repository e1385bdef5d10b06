"""Plain text, with a sentence or paragraph a line, or wrapped into paragraphs."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import TextIO

from entails.documents import limits
from entails.documents.blocks import (
    CUES,
    Block,
    BlockType,
    create_error_block,
    ends_mid_clause,
    ends_sentence,
    is_title_case,
)
from entails.documents.builder import build_documents
from entails.documents.formats import ReadOptions, ReadResults
from entails.documents.markers import MARKER
from entails.documents.segmentation import segment_sentences
from entails.documents.streams import CountingStream, decode_stream

type Line = tuple[int, str | None]
"""A line's number, and its text or None if it is too long."""

_PIECE_CHARACTERS = 1 << 18
_SAMPLE_LINES = 400
_SAMPLE_CHARACTERS = 1 << 18
_MAX_WRAP_WIDTH = 200
_MIN_WRAP_WIDTH = 50
_MAX_LINES_PER_SENTENCE = 10
"""Text with more wrapped lines than this for each full stop is treated as unpunctuated."""
_TITLE_WORDS = 10
_UNDERLINES = {"=": 1, "-": 2}
"""The heading level of each underline character."""
_HEADING = re.compile(r"(#{1,6}) +(\S.*)")
_RULE = re.compile(r"\s*([-=~*])\1{2,}\s*")
_LINE_BREAK = re.compile(r"\r\n|\r|\n")


def read_documents(content: CountingStream, options: ReadOptions) -> ReadResults:
    lines = _iter_lines(decode_stream(content))
    sample: list[Line] = []
    size = 0
    for line in lines:
        sample.append(line)
        size += len(line[1] or "")
        if len(sample) == _SAMPLE_LINES or size > _SAMPLE_CHARACTERS:
            break
    layout = options.detected_layout = options.layout or choose_layout([line or "" for _, line in sample])
    blocks = _iter_blocks(chain(sample, lines), layout == "paragraphs", is_detected=not options.layout)
    return build_documents(blocks, options.source)


def split_lines(text: str) -> list[str]:
    return _LINE_BREAK.split(text) if "\r" in text else text.split("\n")


def read_lines(lines: list[str], layout: str | None = None, first_line: int = 1) -> Iterator[Block]:
    """Yield the blocks of `lines`, whose `layout` is detected if it is None."""
    is_wrapped = (layout or choose_layout(lines)) == "paragraphs"
    return _iter_blocks(enumerate(lines, first_line), is_wrapped, is_detected=not layout)


def continues_sentence(above: str, line: str) -> bool:
    """Return True if `line` finishes the sentence `above` it, although the text has a sentence a line."""
    if not above[:1].isupper() or ends_sentence(above) or MARKER.match(line):
        return False
    if above.endswith((" the", " a", " an")):
        return True
    if not line[:1].islower():
        return False
    if len(above) > _MAX_WRAP_WIDTH and not above.endswith((":", ";")):
        return True  # A page break interrupts a paragraph that is on one line.
    if above.split()[0].lower() in CUES["subordinator"]:
        return " then " not in above and (ends_sentence(line) or ends_mid_clause(above))
    # A line such as "if it rains then roads get wet" is a whole sentence.
    is_whole_rule = " then " in line or ("," in line and not ends_sentence(line))
    return ends_mid_clause(above) or (line.split()[0] in CUES["subordinator"] and not is_whole_rule)


def choose_layout(lines: list[str]) -> str:
    """Return "paragraphs" if wrapped lines are at least as common as unpunctuated ones, else "lines"."""
    if len(lines) < 2:
        return "lines"
    lines = [line.strip() for line in lines[:_SAMPLE_LINES]]
    wrapped_count, unpunctuated_count = _count_open_ends(lines)
    full_stop_count = sum(ends_sentence(line) or ". " in line for line in lines)
    if not full_stop_count or wrapped_count > full_stop_count * _MAX_LINES_PER_SENTENCE:
        return "lines"
    wrapped = (
        wrapped_count >= unpunctuated_count if wrapped_count else not unpunctuated_count and "" in lines[1:-1]
    )
    return "paragraphs" if wrapped else "lines"


def _count_open_ends(lines: list[str]) -> tuple[int, int]:
    """Return the number of wrapped lines, and of other lines without final punctuation."""
    width = max((len(line) for line in lines if len(line) <= _MAX_WRAP_WIDTH), default=0)
    wrapped_count = unpunctuated_count = 0
    starts_with_capital = None  # Of the current sentence.
    for line, following in pairwise(lines):
        if not line or not following or ends_sentence(line) or line.endswith(":") or MARKER.match(following):
            starts_with_capital = None
            continue
        if starts_with_capital is None:
            starts_with_capital = not line[0].islower()
        is_full = width / 2 <= len(line) + len(following.split(None, 1)[0]) and len(line) <= width
        continues_in_lower_case = starts_with_capital and not following[0].isupper()
        if ends_mid_clause(line) or (
            is_full and (continues_in_lower_case or len(segment_sentences(line)) > 1)
        ):
            wrapped_count += 1
        elif not _RULE.fullmatch(following) and not _is_title(line):
            unpunctuated_count += 1
    return wrapped_count, unpunctuated_count


def _iter_lines(text: TextIO) -> Iterator[Line]:
    """Yield the lines of `text`. A very long line is split at sentence boundaries."""
    number, rest, is_too_long = 1, "", False
    while piece := text.readline(_PIECE_CHARACTERS):
        if piece.endswith("\n"):
            if not is_too_long:
                yield number, rest + piece[:-1]
            number, rest, is_too_long = number + 1, "", False
        elif not is_too_long and len(rest := rest + piece) >= _PIECE_CHARACTERS:
            whole, rest = _split_last_sentence(rest)
            is_too_long = len(rest) >= _PIECE_CHARACTERS
            yield number, whole
            if is_too_long:
                rest = ""
                yield number, None
    if rest:
        yield number, rest


def _split_last_sentence(text: str) -> tuple[str, str]:
    """Return `text` without its last sentence, and that sentence."""
    spans = segment_sentences(text)
    start = spans[-1][0] if spans else len(text)
    return text[:start], text[start:]


class _Paragraph:
    """A buffer for the lines of the current paragraph."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.first = self.last = self._size = 0

    def add(self, number: int, line: str) -> Iterator[Block]:
        """Append `line`. Above `_PIECE_CHARACTERS`, yield the complete sentences of the buffer."""
        if not self.lines:
            self.first, self._size = number, 0
        self.lines.append(line)
        self.last, self._size = number, self._size + len(line)
        if self._size > _PIECE_CHARACTERS:
            whole, rest = _split_last_sentence("\n".join(self.lines))
            yield Block(BlockType.PARAGRAPH, whole or rest, self.first)
            self.first, self._size = self.first + whole.count("\n"), 0
            self.lines = [rest] if whole else []

    def close(self, precedes_blank_line: bool) -> Iterator[Block]:
        """Yield and clear the buffer. If it `precedes_blank_line`, its first line may be a heading."""
        lines, first, self.lines = self.lines, self.first, []
        if (
            precedes_blank_line
            and _is_title(lines[0].strip())
            and (len(lines) == 1 or _starts_new_sentence(*lines[:2]))
        ):
            yield Block(BlockType.HEADING, lines[0], first, 1 if first == 1 else 2)
            lines, first = lines[1:], first + 1
        if lines:
            yield Block(BlockType.PARAGRAPH, "\n".join(lines), first)

    def get_open_text(self) -> str:
        """Return the first and the last line, without a list marker, which show an unfinished sentence."""
        text = " ".join(self.lines[:1] + self.lines[1:][-1:]).strip()
        marker = MARKER.match(text)
        return text[marker.end() :] if marker else text

    def can_be_underlined(self) -> bool:
        return len(self.lines) == 1 and not ends_sentence(self.lines[0])


def _iter_blocks(lines: Iterable[Line], wrapped: bool, *, is_detected: bool) -> Iterator[Block]:
    """Yield the blocks of `lines`. If the layout `is_detected`, a sentence may still continue on a line."""
    paragraph = _Paragraph()
    lead_indent = -1  # Of the last line that ends in a colon, while later lines are indented further.
    for number, line in chain(lines, [(0, "")]):  # The blank line closes the last paragraph.
        text = line.strip() if line else ""
        indent = len(line) - len(line.lstrip()) if line else 0
        rule, heading = _RULE.fullmatch(text), _HEADING.fullmatch(text)
        is_list_item = 0 <= lead_indent < indent and bool(text) and not MARKER.match(text)
        if rule and rule[1] in _UNDERLINES and paragraph.can_be_underlined():
            yield Block(BlockType.HEADING, paragraph.lines.pop(), paragraph.first, _UNDERLINES[rule[1]])
        is_open = is_detected and paragraph.lines and not paragraph.lines[-1].endswith(".")
        may_continue = wrapped or (is_open and continues_sentence(paragraph.get_open_text(), text))
        continues_paragraph = (
            may_continue and text and not (rule or heading or is_list_item) and number > paragraph.last
        )
        if paragraph.lines and not continues_paragraph:
            yield from paragraph.close(precedes_blank_line=wrapped and not text)
        if line is None:
            yield create_error_block(number, limits.SENTENCE_TOO_LONG)
        elif heading:
            yield Block(BlockType.HEADING, heading[2].rstrip("# "), number, len(heading[1]))
        elif is_list_item and not (wrapped and _is_wrapped_line(text)):
            yield Block(BlockType.ITEM, text, number, indent, "-")
            continue
        elif text and not rule:
            yield from paragraph.add(number, line)
        if text:
            lead_indent = indent if text.endswith(":") else -1


def _is_wrapped_line(line: str) -> bool:
    """Return True if the indented `line` starts a wrapped paragraph, and is no list item."""
    return ends_mid_clause(line) or (
        len(line) > _MIN_WRAP_WIDTH and not ends_sentence(line) and not line.endswith(";")
    )


def _starts_new_sentence(line: str, following: str) -> bool:
    return following.lstrip()[0].isupper() and len(line) * 2 < len(following)


def _is_title(line: str) -> bool:
    """Return True if `line` is short, in title case, and has no final punctuation."""
    words = line.split(None, _TITLE_WORDS)
    return (
        len(words) <= _TITLE_WORDS
        and line[-1].isalnum()
        and not ends_mid_clause(line)
        and not MARKER.match(line)
        and ":" not in line
        and is_title_case(line)
    )
