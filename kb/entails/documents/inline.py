"""Inline formatting that changes meaning: superscripts, struck-out text, bold labels and line breaks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from entails.documents import limits
from entails.documents.blocks import (
    CUES,
    Block,
    BlockType,
    create_skipped_block,
    ends_mid_clause,
    ends_sentence,
)
from entails_api.errors import LimitExceeded

_SUPERSCRIPTS = str.maketrans("0123456789+-−–n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻ⁿ")
_EXPONENT = re.compile(r"[-+−–]?\d+|\d*[-+−–]|n")
_FOOTNOTE_MARK = re.compile(r"(?:\d{1,3}|[a-z]|[ivx]{2,4}|[*†‡§]+)(?:[,–-] ?\d{1,3})*\)?|(?:\[[\w ]+\])+")
_NO_BASE = re.compile(r"(?:[.,;:!?\"”’%]|[$£€¥] ?\d[\d,.]*|\b(?:19|20)\d\d|[^\W\d_]{4})$")
"""The end of a text that cannot take an exponent: punctuation, an amount of money, a year or a word."""
_ORDINAL_SUFFIXES = ("st", "nd", "rd", "th")
_MAX_BROKEN_LINE_CHARACTERS = 60


def format_superscript(before: str, text: str, *, may_be_footnote: bool = True) -> str:
    """Return the superscript `text` as it is stored after `before`: "⁶" for a power, "" for a footnote mark.

    A superscript that may be either is kept as a power, so that it never changes the number before it.
    """
    mark, before = text.strip(), before[-40:]
    if mark in _ORDINAL_SUFFIXES or not mark:
        return text
    if mark == "TM":
        formatted = "™"
    elif may_be_footnote and _FOOTNOTE_MARK.fullmatch(mark) and _is_footnote_position(before, mark):
        formatted = ""
    elif _EXPONENT.fullmatch(mark):
        formatted = mark.translate(_SUPERSCRIPTS)
    elif mark[0].isalnum() and before[-1:].isalnum():
        formatted = f"^{mark}" if mark.isalnum() else f"^({mark})"
    else:
        formatted = mark
    return text.replace(mark, formatted)


def _is_footnote_position(before: str, mark: str) -> bool:
    if mark[0] in "[*†‡§" or not before.strip():
        return True
    is_first_power = mark == "1" and not before.endswith((" ", "10", "⁻"))
    return is_first_power or _NO_BASE.search(before) is not None


def format_fraction(numerator: str, denominator: str) -> str:
    """Return a fraction with a leading space, so that it never joins a preceding number."""
    return " " + "/".join(part if part.isalnum() else f"({part})" for part in (numerator, denominator))


class Run(NamedTuple):
    """A stretch of text with uniform formatting."""

    text: str
    line: int
    is_bold: bool = False
    is_link: bool = False
    is_superscript: bool = False
    is_subscript: bool = False
    reason: str = ""
    """Why it is no part of the text, such as `reasons.STRUCK_OUT`."""
    is_break: bool = False
    """True for an explicit line break."""


def join_runs(runs: list[Run], template: Block) -> Iterator[Block]:
    """Yield the blocks that the `runs` of one paragraph form, with the type and level of `template`.

    An explicit line break starts a new block unless the sentence continues across it.
    """
    runs = list(_merge_runs(runs))
    lines: list[list[Run]] = [[]]
    for run in runs:
        if run.is_break:
            lines.append([])
        elif not run.reason:
            lines[-1].append(run)
    pending: list[Run] = []
    previous = ""
    for line in lines:
        text = "".join(run.text for run in line).strip()
        if pending and _is_block_boundary(previous, text, template.type):
            yield from _create_block(pending, template)
            pending = []
            if previous.endswith(":") and template.type is BlockType.PARAGRAPH:
                template = template._replace(type=BlockType.ITEM, style="-")  # The next lines are its list.
        if text:
            pending += [line[0]._replace(text=" ", is_superscript=False), *line] if pending else line
            previous = text
    yield from _create_block(pending, template)
    for run in runs:
        if run.reason and run.text.strip():
            yield create_skipped_block(run.text, run.line, run.reason)


def _merge_runs(runs: list[Run]) -> Iterator[Run]:
    """Join adjacent superscript runs, and adjacent skipped runs, which editors split arbitrarily."""
    start = 0
    for index, run in enumerate(runs):
        is_mergeable = (run.is_superscript or run.reason) and index + 1 < len(runs)
        following = runs[index + 1] if is_mergeable else None
        if following and (following.is_superscript, following.reason) == (run.is_superscript, run.reason):
            continue
        yield run if start == index else runs[start]._replace(text=_join_texts(runs[start : index + 1]))
        start = index + 1


def _join_texts(runs: list[Run]) -> str:
    return "".join(run.text for run in runs)


def _is_block_boundary(before: str, after: str, block_type: BlockType) -> bool:
    if block_type is BlockType.HEADING or ends_mid_clause(before):
        return False
    if before.endswith(":"):
        return block_type is not BlockType.ITEM
    if not after or ends_sentence(before):
        return True
    is_short = len(before) < _MAX_BROKEN_LINE_CHARACTERS
    return not after[0].islower() and (is_short or after.split()[0].lower() in CUES["function word"])


def _create_block(runs: list[Run], template: Block) -> Iterator[Block]:
    pieces: list[str] = []
    first_line = line = length = bold_length = 0
    is_link = True
    for run in runs:
        text = run.text
        if run.is_superscript:
            text = format_superscript("".join(pieces[-4:]), text)
        elif run.is_subscript and pieces and pieces[-1][-1].isdigit():
            text = f"_{text}"
        if not pieces:
            stripped = text.lstrip()
            first_line = line = run.line + text.count("\n", 0, len(text) - len(stripped))
            text = stripped
        elif run.line > line and (text[:1].isspace() or pieces[-1][-1].isspace()):
            text = "\n" * (run.line - line) + text  # Line breaks inside tags and comments count too.
        if not text:
            continue
        if bold_length == length and (run.is_bold or text.isspace()):
            bold_length += len(text)
        pieces.append(text)
        line, length = line + text.count("\n"), length + len(text)
        is_link = is_link and (run.is_link or not any(map(str.isalnum, text)))
    if length > limits.MAX_RECORD_CHARACTERS:
        raise LimitExceeded(f"line {first_line}: {limits.RECORD_TOO_LONG}")
    if pieces:
        # A blank line has no meaning in markup; the word joiner keeps it from ending a sentence.
        text = re.sub(r"(?<=\n)[^\S\n]*(?=\n)", "\u2060", "".join(pieces).rstrip())
        yield template._replace(
            text=text,
            line=first_line,
            bold_length=min(bold_length, len(text)),
            is_link=is_link and any(run.is_link for run in runs),
        )
