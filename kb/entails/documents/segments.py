"""Conversion of blocks to segments: every piece of text, classified, with its location and context."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from entails.documents import limits, lists, reasons
from entails.documents.blocks import CUES, MINOR_HEADING_LEVEL, Block, BlockType
from entails.documents.labels import extract_labels
from entails.documents.lists import DEFINITION, ListNode
from entails.documents.markers import MARKER, split_list_items
from entails.documents.segmentation import segment_sentences
from entails.documents.types import Sentence

INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u2060\ufeff]")
"""A terminal's colour codes, control characters, soft hyphens and zero-width spaces."""

_SURROGATE = re.compile("[\ud800-\udfff]")
_LETTER = re.compile(r"[^\W\d_]")


class SegmentType(Enum):
    SENTENCE = auto()
    HEADING = auto()
    LEAD_IN = auto()
    """The unfinished sentence that introduces a list. It is read with each item, and not by itself."""
    LABEL = auto()
    """A column header or a key."""
    SKIPPED = auto()
    ERROR = auto()


class Segment(NamedTuple):
    type: SegmentType
    sentence: Sentence
    reason: str = ""


class _Scope(NamedTuple):
    """What a list item inherits from the blocks that it is nested under."""

    lead_in: str = ""
    reason: str = ""
    subheadings: tuple[str, ...] = ()


def clean_text(text: str) -> str:
    """Return `text` with invisible characters removed and white space normalized."""
    return " ".join(_SURROGATE.sub("\ufffd", INVISIBLE.sub("", text)).split())


def clean_label(text: str) -> str:
    """Return a title, heading, header or id, cleaned and cut to the limit."""
    return clean_text(text[: limits.MAX_LABEL_CHARACTERS])


class SegmentReader:
    """Reads the blocks of one document. A nonzero `location` is the line or row of all its segments."""

    def __init__(
        self, unit: str = "line", *, title: str = "", location: int = 0, quizzes: bool = True
    ) -> None:
        self._unit, self._location, self._quizzes = unit, location, quizzes
        self._title, self._metadata_title = clean_label(title), ""
        self._levels: list[int] = []
        self._headings: tuple[str, ...] = ()
        self._table_lead_in: tuple[str, ...] = ()
        self._paragraph = 0
        self._has_text = False

    @property
    def title(self) -> str:
        return self._title or self._metadata_title

    def read_segments(self, blocks: Iterable[Block]) -> Iterator[Segment]:
        row_index = None
        for node in lists.nest_items(extract_labels(split_list_items(blocks))):
            block = node.block
            is_same_row = block.cell is not None and block.cell.row_index == row_index
            is_text = bool(node.items or (block.type is BlockType.PARAGRAPH and block.text))
            self._paragraph += is_text and not is_same_row and not node.is_repeated
            row_index = block.cell.row_index if block.cell else None
            yield from self._read_node(node, _Scope())

    def _read_node(self, node: ListNode, scope: _Scope) -> Iterator[Segment]:
        """Yield the segments of a block, of its annotations and of its list."""
        block = node.block
        if block.reason and not scope.reason:
            scope = scope._replace(reason=block.reason)
        labels = []
        if block.subheading:
            labels.append(self._create_segment(SegmentType.HEADING, block.subheading, block.line))
            scope = scope._replace(subheadings=(*scope.subheadings, clean_label(block.subheading)))
        if block.key:
            labels.append(self._create_segment(SegmentType.LABEL, block.key, block.line))
        segments = self._read_block(block, scope)
        last = segments[-1].sentence.text if segments and segments[-1].type is SegmentType.SENTENCE else ""
        self._has_text = self._has_text or bool(last)
        if not block.cell:
            self._table_lead_in = (clean_label(last),) if last.endswith(":") and not node.items else ()
        item_scope = self._get_item_scope(node, scope, segments, last) if node.items else scope
        if not node.is_repeated:
            yield from labels
            yield from segments
        for annotation in node.annotations:
            yield from self._read_block(annotation, scope._replace(lead_in="", reason=annotation.reason))
        for item in node.items:
            yield from self._read_node(item, item_scope)

    def _get_item_scope(self, node: ListNode, scope: _Scope, segments: list[Segment], last: str) -> _Scope:
        """Return the scope of the items of `node`. Retype the last of `segments` if it only leads them in."""
        block, first = node.block, node.items[0].block
        heading = self._headings[-1] if self._headings else ""
        lead_in, subheadings = scope.lead_in, scope.subheadings
        reason = scope.reason or lists.get_skip_reason(node, last, heading, quizzes=self._quizzes)
        if block.key:
            subheadings = (*subheadings, clean_label(block.key))
        if block.type is BlockType.HEADING and block.text.rstrip().endswith(":"):
            lead_in = clean_label(block.text)
            if block.level == MINOR_HEADING_LEVEL:
                self._close_headings(block.level)
        elif last and lists.is_lead_in(last, first):
            is_term = first.style == DEFINITION
            lead_in = f"{lead_in} {lists.format_term_lead_in(last, first) if is_term else last}"
            if is_term or reason == reasons.QUIZ or not lists.is_complete_sentence(last):
                segments[-1] = segments[-1]._replace(type=SegmentType.LEAD_IN)
        elif last and block.type is BlockType.ITEM and not lead_in and lists.is_group_label(block, last):
            subheadings = (*subheadings, clean_label(last))
            segments[-1] = segments[-1]._replace(type=SegmentType.HEADING)
        return _Scope(lead_in.lstrip()[-limits.MAX_SENTENCE_CHARACTERS :], reason, subheadings)

    def _read_block(self, block: Block, scope: _Scope) -> list[Segment]:
        match block.type:
            case BlockType.HEADING if len(block.text) <= limits.MAX_LABEL_CHARACTERS:
                return self._open_heading(block)
            case BlockType.SECTION_END:
                self._close_headings(block.level)
                return []
            case BlockType.TITLE:
                self._metadata_title = self._metadata_title if self._has_text else clean_label(block.text)
                return []
            case BlockType.COLUMN_HEADER:
                return [self._create_segment(SegmentType.LABEL, block.text, block.line)]
            case BlockType.UNREADABLE:
                return [self._create_segment(SegmentType.ERROR, block.text, block.line, block.reason)]
        if not block.text:
            return []
        reason = block.reason if block.type is BlockType.SKIPPED else scope.reason
        if reason := reason or self._get_context_reason(block, scope):
            return [self._create_segment(SegmentType.SKIPPED, block.text, block.line, reason)]
        return self._split_sentences(block, scope)

    def _get_context_reason(self, block: Block, scope: _Scope) -> str:
        """Return why the position of `block` makes it assert nothing, or ""."""
        if self._headings and self._headings[-1].lower().rstrip(":") in CUES["myth label"]:
            return reasons.UNTRUE
        if block.is_link and not (scope.lead_in or block.cell or block.text.endswith((".", "!"))):
            return reasons.NAVIGATION
        return ""

    def _open_heading(self, block: Block) -> list[Segment]:
        self._close_headings(block.level)
        segment = self._create_segment(SegmentType.HEADING, block.text, block.line)
        heading = segment.sentence.text
        if not heading:
            return []
        is_first = not self._has_text and block.level < MINOR_HEADING_LEVEL
        if not self._title and (block.level <= 1 or is_first):
            self._title = heading
        self._headings = (*self._headings, heading)
        self._levels.append(block.level)
        return [segment]

    def _close_headings(self, level: int) -> None:
        while self._levels and self._levels[-1] >= level:
            self._levels.pop()
        self._headings = self._headings[: len(self._levels)]

    def _split_sentences(self, block: Block, scope: _Scope) -> list[Segment]:
        headings, row, column = self._headings + scope.subheadings, "", block.key and clean_label(block.key)
        if cell := block.cell:
            headings += (*self._table_lead_in, *map(clean_label, cell.captions))
            row, column = clean_label(cell.row), clean_label(cell.column)
        text, line, counted = block.text, block.line, 0
        spans = [(0, len(text))] if cell and cell.row == text else segment_sentences(text)
        segments = []
        is_question = is_option = False  # Options may follow their question: "Who? (a) Ann. (b) Bo."
        for start, end in spans:
            line += text.count("\n", counted, start)
            counted = start
            sentence = text[start:end]
            if error := _get_sentence_error(sentence):
                segments.append(self._create_segment(SegmentType.ERROR, sentence, line, error))
                continue
            if not sentence.isprintable() or "  " in sentence:
                sentence = clean_text(sentence)
            is_option = is_option or (is_question and MARKER.match(sentence) is not None)
            is_question = sentence.endswith("?")
            is_value = bool(sentence and (scope.lead_in or cell or column))
            if self._quizzes and (is_option or lists.is_cloze(sentence)):
                segments.append(self._create_segment(SegmentType.SKIPPED, sentence, line, reasons.QUIZ))
            elif is_value or (len(sentence) > 1 and _LETTER.search(sentence)):
                context = (headings, scope.lead_in, row, column, self._paragraph)
                stored = Sentence(sentence, self._location or line, self._unit, *context)
                segments.append(Segment(SegmentType.SENTENCE, stored))
            elif any(map(str.isalnum, sentence)):
                segments.append(self._create_segment(SegmentType.SKIPPED, sentence, line, reasons.NO_WORDS))
        return segments

    def _create_segment(self, segment_type: SegmentType, text: str, line: int, reason: str = "") -> Segment:
        text = clean_text(text[: limits.MAX_SENTENCE_CHARACTERS])
        sentence = Sentence(
            text, self._location or line, self._unit, self._headings, paragraph=self._paragraph
        )
        return Segment(segment_type, sentence, reason)


def _get_sentence_error(sentence: str) -> str:
    if len(sentence) > limits.MAX_SENTENCE_CHARACTERS:
        return limits.SENTENCE_TOO_LONG
    return reasons.INVALID_BYTES if not sentence.isascii() and _SURROGATE.search(sentence) else ""
