"""Detection of list markers and checkboxes typed as text: "- ", "1. ", "(b) ", "[x] "."""

import re
from collections.abc import Iterable, Iterator

from entails.documents import reasons
from entails.documents.blocks import CUES, Block, BlockType, ends_sentence
from entails.documents.words import is_known_word

MARKER = re.compile(
    r"([^\S\n]*)(?:[-*+–][^\S\n]+|[•◦▪‣●○■\uf0b7\uf0a7]\s*|(?=[☐☑☒]|\[[ xX]\] )"
    r"|\(?(\d{1,3}|[A-Za-z]|[ivx]{2,4}|\d{1,2}(?:\.\d{1,2}){1,3})"
    r"([.)]|(?<=\.\d)(?=\s+[\"“(A-Z])|(?<=\.\d\d)(?=\s+[\"“(A-Z]))[^\S\n]+)(?=\S)"
)
"""Its groups are the indentation, the number or letter, and the punctuation, which "4.1 The" lacks."""
_CHECKBOX = re.compile(r"\s*(?:(\[ \]|☐)|\[[xX]\]|[☑☒])\s*(?=\S)")
"""Its group matches an unchecked box."""


def split_list_items(blocks: Iterable[Block]) -> Iterator[Block]:
    """Yield `blocks` split before each typed list marker, with markers and checkboxes removed."""
    for block in _split_at_markers(blocks):
        if block.type is BlockType.ITEM and (checkbox := _CHECKBOX.match(block.text)):
            reason = block.reason or (reasons.UNCHECKED_TASK if checkbox[1] else "")
            block = block._replace(text=block.text[checkbox.end() :], reason=reason, bold_length=0)
        yield block


def _split_at_markers(blocks: Iterable[Block]) -> Iterator[Block]:
    letter = ""  # Of the last lettered item.
    previous = ""
    for block in blocks:
        if not _may_have_markers(block):
            previous = block.text
            yield block
            continue
        piece, lines = block, list[str]()
        for offset, line in enumerate(block.text.split("\n")):
            marker = MARKER.match(line)
            is_wrapped = bool(lines) and piece.type is BlockType.PARAGRAPH and not _has_terminator(previous)
            style = _get_marker_style(marker, letter, previous, is_wrapped) if marker else ""
            if marker and style:
                if lines:
                    yield _set_lines(piece, lines)
                piece = block._replace(
                    type=BlockType.ITEM,
                    line=block.line + offset,
                    level=block.level + len(marker[1].expandtabs(4)),
                    style=style,
                    bold_length=0 if offset else max(0, block.bold_length - marker.end()),
                )
                letter = marker[2] if style in "aA" else letter
                line, lines = line[marker.end() :], []
            lines.append(line)
            previous = line if line.strip() else previous
        yield _set_lines(piece, lines)


def _may_have_markers(block: Block) -> bool:
    """Return False for a row label or a bold heading, whose number is part of it: "2. Interns"."""
    text = block.text
    if block.type not in (BlockType.PARAGRAPH, BlockType.ITEM) or not ("\n" in text or MARKER.match(text)):
        return False
    is_bold = block.type is BlockType.PARAGRAPH and block.bold_length == len(text)
    return not (is_bold and not ends_sentence(text)) and not (block.cell and block.cell.row == text)


def _set_lines(block: Block, lines: list[str]) -> Block:
    text = "\n".join(lines)
    return block._replace(text=text, bold_length=min(block.bold_length, len(text)))


def _is_quantity(marker: re.Match[str]) -> bool:
    """Return True if `marker` is a quantity, as in "2.5 GB", and not the number of a clause."""
    word = marker.string[marker.end() : marker.end() + 30].split()[0].strip('"“(.,:')
    is_unit = word.lower().removesuffix("s") in CUES["unit"] or (len(word) <= 3 and not is_known_word(word))
    return not marker[3] and marker[2].count(".") == 1 and is_unit


def _has_terminator(text: str) -> bool:
    return ends_sentence(text) or text.rstrip().endswith((":", "_"))


def _get_marker_style(marker: re.Match[str], letter: str, previous: str, is_wrapped: bool) -> str:
    """Return the style of `marker`, or "" if it is more likely an initial, a dash or a sentence's end.

    `is_wrapped` is True if the line before ends in mid-sentence, as in "the total came to / 12. Then".
    """
    label = marker[2]
    if label is None:
        return "" if is_wrapped and "–" in marker[0] else "-"
    if "." in label:
        return "" if is_wrapped or _is_quantity(marker) else "1" + ".1" * label.count(".")
    if is_wrapped and label not in ("1", "a", "A"):
        return ""
    if label.isdigit():
        return "1"
    is_in_sequence = len(label) == 1 and letter == chr(ord(label) - 1)
    if not is_in_sequence and not label.strip("ivx"):
        return "i"
    if label.islower():
        return "a" if is_in_sequence or label == "a" or marker[3] == ")" else ""
    # "A. Lincoln spoke." is an option only after a question, a blank or an unfinished sentence.
    is_first = label == "A" and (not ends_sentence(previous) or "?" in previous or "__" in previous)
    return "A" if is_in_sequence or (is_first and previous) or marker[3] == ")" else ""
