"""Sentences with character offsets, for text that is annotated in place, such as a model's answer."""

import re
from itertools import accumulate
from typing import NamedTuple

from entails.documents import reasons
from entails.documents.reader import create_text_error
from entails.documents.segments import INVISIBLE, Segment, SegmentReader, SegmentType
from entails.documents.strings import parse_string

_CITATION = re.compile(r" ?\[\^?\d{1,3}(?:[,–-] ?\d{1,3}){0,9}\](?:\([^()\s]{1,500}\))?")
_LIGHT_MARKUP = re.compile(
    r"""
      ^(?:>\ ?)+                                          # a block quote,
    | (?<!`)`(?!`)                                        # inline code,
    | (?<![\w*])[*_](?=[^\W_])(?=[^*_\n]{1,500}[*_](?![\w*]))  # and emphasis.
    | (?<=[^\s*_])[*_](?![\w*])
    """,
    re.MULTILINE | re.VERBOSE,
)
_NOT_DISPLAYED = re.compile(
    r"\]\([^()\s]{1,500}\)|</?[a-z][^<>\n]{0,500}>(?=.*</|\s*$)"
    r"|^[ \t]*(?:(?:[-+*#]+|\d{1,3}[.)]|\[[ xX]\])\s+)+|^ *```.*",
    re.MULTILINE,
)
"""Markup that holds letters or digits, which a sentence's words must not be matched with."""
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")
_TOKEN = re.compile(r"[^\W_]+|\S")
_MAX_GAP_CHARACTERS = 600


class PassageSentence(NamedTuple):
    text: str
    lead_in: str
    offsets: list[int]
    """The index in the passage of each character of `text`."""
    headings: tuple[str, ...] = ()
    row: str = ""
    column: str = ""
    paragraph: int = 0
    is_heading: bool = False
    is_lead_in: bool = False
    """True if it is an unfinished sentence that the `lead_in` of the next sentences repeats."""


class SkippedSpan(NamedTuple):
    start: int
    end: int
    reason: str
    """One of the constants of `entails.documents.reasons`."""


class Passage(NamedTuple):
    title: str
    sentences: list[PassageSentence]
    skipped: list[SkippedSpan]


def parse_passage(passage: str) -> Passage:
    """Return the sentences of `passage`, and the spans of all its other text.

    Citation marks such as "[1]" are left out. A list after a question is its answer, and not a quiz.
    """
    offsets = _list_offsets_outside(passage, _CITATION, _LIGHT_MARKUP, INVISIBLE)
    text = "".join(passage[offset] for offset in offsets)
    reader = SegmentReader(quizzes=False)
    segments = list(reader.read_segments(parse_string(text)))
    aligner = _Aligner(text)
    sentences, skipped = [], []
    for segment in segments:
        sentence = segment.sentence
        if segment.type is SegmentType.ERROR:
            raise create_text_error(sentence.line, segment.reason)
        if not sentence.text:
            continue
        aligned = [offsets[index] for index in aligner.align_segment(segment)]
        if segment.type in (SegmentType.SKIPPED, SegmentType.LABEL):
            skipped.append(SkippedSpan(aligned[0], aligned[-1] + 1, segment.reason or reasons.LABEL))
            continue
        context = (sentence.headings, sentence.row, sentence.column, sentence.paragraph)
        flags = (segment.type is SegmentType.HEADING, segment.type is SegmentType.LEAD_IN)
        sentences.append(PassageSentence(sentence.text, sentence.lead_in, aligned, *context, *flags))
    return Passage(reader.title, sentences, sorted(skipped))


def _list_offsets_outside(text: str, *patterns: re.Pattern[str]) -> list[int]:
    """Return the offsets of the line breaks of `text`, and of the characters that no pattern matches."""
    matches = (match for pattern in patterns for match in pattern.finditer(text))
    removed = {offset for match in matches for offset in range(*match.span())}
    return [offset for offset, character in enumerate(text) if offset not in removed or character in "\r\n"]


class _Aligner:
    """Finds the tokens of successive segments in the text that they were parsed from."""

    def __init__(self, text: str) -> None:
        characters = ["\0"] * len(text)
        for offset in _list_offsets_outside(text, _NOT_DISPLAYED):
            characters[offset] = text[offset]
        self._text = "".join(characters)
        self._line_starts = [0, *accumulate(map(len, _LINE.findall(text)))]
        self._cursor = 0

    def align_segment(self, segment: Segment) -> list[int]:
        """Return an offset for each character of `segment`. One that markup encodes gets the cursor's."""
        text, line = segment.sentence.text, segment.sentence.line
        line_start = self._line_starts[min(line, len(self._line_starts)) - 1]
        is_passed = line < len(self._line_starts) and self._line_starts[line] <= self._cursor
        # Skipped text can come after the sentence or table that it stands in.
        is_behind = segment.reason == reasons.STRUCK_OUT or (
            segment.type is SegmentType.SKIPPED and is_passed
        )
        cursor = line_start if is_behind else max(self._cursor, line_start)
        offsets: list[int] = []
        for token in _TOKEN.finditer(text):
            start = self._text.find(token[0], cursor, cursor + len(token[0]) + _MAX_GAP_CHARACTERS)
            if start < 0 or not (token[0].isalnum() or self._is_markup(cursor, start)):
                offsets += [min(cursor, len(self._text) - 1)] * (token.end() - len(offsets))
                continue
            offsets += [start] * (token.start() - len(offsets))
            cursor = start + len(token[0])
            offsets += range(start, cursor)
        self._cursor = max(self._cursor, cursor)
        return offsets

    def _is_markup(self, start: int, end: int) -> bool:
        return not any(map(str.isalnum, self._text[start:end]))
