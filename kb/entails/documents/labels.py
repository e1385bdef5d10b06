"""Labels inside a paragraph or item: the key of a "key: value" line, and bold text that is a heading."""

import re
from collections.abc import Iterable, Iterator

from entails.documents import reasons
from entails.documents.blocks import (
    CUES,
    MINOR_HEADING_LEVEL,
    Block,
    BlockType,
    ends_mid_clause,
    ends_sentence,
    is_title_case,
)
from entails.documents.segmentation import segment_sentences
from entails.documents.words import is_clause, is_known_word

_KEY = re.compile(r"\s*([^\W\d_](?:[^:\n.!?;,\"“”]{0,58}[^\s:.!?;,\"“”])?):[^\S\n]+(?=\S)")
_CLAUSE_TITLE = re.compile(r"\s*([^.:!?\n]{0,80}?\b(\w{3,30}))\.\s+(?=[\"“(A-Z])")
"""Its groups are the title and its last word."""
_BOLD_KEY_END = re.compile(r"\s*(?::|[-–—]\s)\s*(?=\S)")
_NUMBER_SUFFIX = re.compile(r"\s*#?\d*$")
_FAQ_MARKERS = ("Q", "A")
_MAX_PHRASE_CHARACTERS = 200
_MAX_KEY_WORDS = 6
_MAX_VALUE_WORDS = 6
_MAX_HEADING_WORDS = 14


def extract_labels(blocks: Iterable[Block]) -> Iterator[Block]:
    """Yield `blocks` with keys and run-in headings moved out of `text`, and bold lines as headings."""
    for block in blocks:
        if block.type is BlockType.ITEM and block.style != "-" and not block.bold_length:
            block = _extract_clause_title(block)
        if block.type not in (BlockType.PARAGRAPH, BlockType.ITEM) or not (
            block.bold_length or ":" in block.text
        ):
            yield block
        elif pairs := _split_key_value_lines(block):
            yield from pairs
        elif block.bold_length:
            yield _extract_bold_label(block)
        else:
            yield _extract_key(block, is_listed=block.type is BlockType.ITEM)


def _extract_clause_title(item: Block) -> Block:
    """Move the title of a numbered clause out of its text: "Governing Law. This agreement is ..."."""
    title = _CLAUSE_TITLE.match(item.text)
    if not title or not is_title_case(title[1]) or is_clause(title[1]) or not is_known_word(title[2]):
        return item
    is_sentence = segment_sentences(item.text[: title.end() + 40])[0][1] == title.end(1) + 1
    return _remove_prefix(item, title.end())._replace(subheading=title[1]) if is_sentence else item


def _split_key_value_lines(block: Block) -> list[Block]:
    """Return a block for each line of `block` that starts with a key, if two or more lines do."""
    lines = block.text.split("\n")
    starts = [
        index
        for index, line in enumerate(lines)
        if len(lines) > 1
        and (key := _KEY.match(line))
        and not is_clause(key[1])
        and not (index and (key[1][0].islower() != lines[0].lstrip()[:1].islower()))
        and not (index and ends_mid_clause(lines[index - 1]))
    ]
    if len(starts) < 2:
        return []
    return [
        _extract_key(
            block._replace(text="\n".join(lines[start:end]), line=block.line + start), is_listed=True
        )
        for start, end in zip([0, *starts], [*starts, len(lines)], strict=True)
        if start < end
    ]


def _extract_key(block: Block, *, is_listed: bool) -> Block:
    """Move a plain key out of `block`. In running text, a colon before a sentence is left alone.

    That keeps a title such as "Thor: Ragnarok is a film." whole. `is_listed` is True in a list of keys.
    """
    match = _KEY.match(block.text)
    if not match:
        return block
    key, value = match[1], block.text[match.end() :]
    if _is_myth_label(key):
        return block._replace(reason=reasons.UNTRUE)
    if key in _FAQ_MARKERS:
        return _set_key(block, key, match.end())
    if ends_sentence(value) or len(value) > _MAX_PHRASE_CHARACTERS:
        is_phrase = not value[0].isupper() and len(value.split()) <= _MAX_VALUE_WORDS
        is_reported = any(word.endswith("ed") for word in key.split()[1:]) or value[0] in '"“'
        if is_reported or not (is_listed or (is_phrase and len(key.split()) <= 3)):
            return block
    elif not is_listed and (is_clause(value) or value.endswith(":")):
        return block
    return _set_key(block, key, match.end())


def _set_key(block: Block, key: str, value_start: int) -> Block:
    if _is_myth_label(key):
        return block._replace(reason=reasons.UNTRUE)
    if key in _FAQ_MARKERS:
        return _remove_prefix(block, value_start)
    is_discourse_label = _NUMBER_SUFFIX.sub("", key.lower()) in CUES["discourse label"]
    is_inside_brackets = key.count("(") > key.count(")")
    if (
        block.cell
        or is_discourse_label
        or is_inside_brackets
        or len(key.split()) > _MAX_KEY_WORDS
        or is_clause(key)
    ):
        return block
    return _remove_prefix(block, value_start)._replace(key=key)


def _is_myth_label(key: str) -> bool:
    return _NUMBER_SUFFIX.sub("", key.lower()) in CUES["myth label"]


def _remove_prefix(block: Block, length: int) -> Block:
    return block._replace(text=block.text[length:], line=block.line + block.text.count("\n", 0, length))


def _extract_bold_label(block: Block) -> Block:
    label = block.text[: block.bold_length].strip()
    rest = block.text[block.bold_length :].lstrip()
    if not rest:
        return _convert_bold_line(block)
    if label.endswith(":"):
        return _set_key(block, label[:-1].rstrip(), len(block.text) - len(rest))
    if separator := _BOLD_KEY_END.match(block.text, block.bold_length):
        return _set_key(block, label, separator.end())
    heading, first_word = label.removesuffix("."), rest.split()[0]
    # "**Harbour Books** Staff must ..." has neither a full stop nor a word that opens a sentence.
    is_separate = heading != label or (first_word.istitle() and first_word.lower() in CUES["function word"])
    is_own_line = "\n" in block.text[len(label) : len(block.text) - len(rest)] and rest[0].isupper()
    is_title = is_title_case(heading) or (is_own_line and heading == label and not is_clause(heading))
    if (is_separate or is_own_line) and is_title and not ends_sentence(heading) and _is_short(heading):
        return _remove_prefix(block, len(block.text) - len(rest))._replace(subheading=heading)
    return _extract_key(block, is_listed=block.type is BlockType.ITEM)


def _convert_bold_line(block: Block) -> Block:
    """Return the wholly bold `block` as a heading, unless it is a statement or an unfinished lead-in."""
    text = block.text
    if block.type is BlockType.ITEM or block.cell or not _is_short(text):
        return block
    if _KEY.match(text):
        return _extract_key(block, is_listed=False)
    is_condition = text.split()[0].lower() in CUES["subordinator"] and not ends_sentence(text)
    is_statement = ends_sentence(text) or (is_clause(text.rstrip(":")) and not is_title_case(text))
    if text.endswith("?") or is_condition or not is_statement:
        return block._replace(type=BlockType.HEADING, level=MINOR_HEADING_LEVEL)
    return block


def _is_short(text: str) -> bool:
    return len(text.split(None, _MAX_HEADING_WORDS)) <= _MAX_HEADING_WORDS
