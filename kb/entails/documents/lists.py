"""List structure: nesting, lead-in detection, and lists whose items assert nothing."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from entails.documents import reasons
from entails.documents.blocks import CUES, Block, BlockType, ends_mid_clause, ends_sentence
from entails.documents.words import is_clause

DEFINITION = ":"
"""The style of an item that defines the term before it."""

_MAX_BLOCKS_PER_CHUNK = 1_000
"""A longer list is yielded in chunks."""
_MAX_CLOZE_WORDS = 30
_MAX_DEPTH = 60
_MAX_GROUP_LABEL_WORDS = 3
_ANNOTATIONS = (BlockType.SKIPPED, BlockType.FOOTNOTE, BlockType.COLUMN_HEADER)
"""Blocks that do not interrupt a list, or separate it from its lead-in."""
_OR = re.compile(r"\bor\W{0,2}$")
_CUES = {
    name: re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(CUES[name])))})\b", re.IGNORECASE)
    for name in ("forward", "alternatives", "sufficient", "untrue", "quiz")
}


@dataclass(slots=True)
class ListNode:
    """A block and the list items nested under it."""

    block: Block
    items: list[ListNode] = field(default_factory=list)
    annotations: list[Block] = field(default_factory=list)
    """The footnotes, table headers and skipped blocks that directly follow `block`."""
    is_repeated: bool = False
    """True if `block` was yielded with an earlier chunk of a long list, and only introduces this chunk."""


def nest_items(blocks: Iterable[Block]) -> Iterator[ListNode]:
    """Yield each non-item block, with the items that follow it nested by indentation and marker style."""
    path: list[ListNode] = []  # From that block down to the latest item.
    count = 0
    for block in blocks:
        is_annotation = block.type in _ANNOTATIONS
        if not is_annotation and block.type is not BlockType.ITEM:
            if path:
                yield path[0]
            path, count = [ListNode(block)], 0
            continue
        if not path or (not is_annotation and block.cell != path[0].block.cell):
            yield from path[:1]
            path, count = [ListNode(Block(BlockType.PARAGRAPH, "", block.line, cell=block.cell))], 0
        if not is_annotation:
            del path[_get_item_depth(block, path) :]
        count += 1
        if count > _MAX_BLOCKS_PER_CHUNK:
            yield path[0]
            path, count = [ListNode(node.block, is_repeated=True) for node in path], 0
            for parent, child in pairwise(path):
                parent.items.append(child)
        if is_annotation:
            path[-1].annotations.append(block)
        else:
            path[-1].items.append(node := ListNode(block))
            path.append(node)
    if path:
        yield path[0]


def _get_item_depth(item: Block, path: list[ListNode]) -> int:
    """Return the index in `path` of the first item that is a sibling of `item` or is indented further."""
    for depth, node in enumerate(path[1:], 1):
        above = node.block
        if above.level > item.level or (above.level, above.style) == (item.level, item.style):
            return depth
    return _MAX_DEPTH


def is_lead_in(sentence: str, item: Block) -> bool:
    """Return True if the list that starts with `item` completes `sentence`, or `sentence` refers to it."""
    if sentence.endswith((":", "—", "...", "…")) or item.style == DEFINITION:
        return True
    if ends_sentence(sentence):
        return "following" in sentence
    return ends_mid_clause(sentence) or (not item.key and item.text.lstrip()[:1].islower())


def is_cloze(text: str) -> bool:
    """Return True if `text` has a blank to fill in. A long sentence with one is a clause of a form."""
    return "___" in text and len(text.split(None, _MAX_CLOZE_WORDS)) <= _MAX_CLOZE_WORDS


def is_group_label(item: Block, text: str) -> bool:
    """Return True if `item`, whose text is `text`, only names the items under it: "Interns"."""
    is_short = len(text.split()) <= _MAX_GROUP_LABEL_WORDS or item.bold_length == len(item.text)
    return is_short and not item.key and not ends_sentence(text) and not is_clause(text)


def is_complete_sentence(lead_in: str) -> bool:
    """Return True if `lead_in` is a statement by itself, as "There are three kinds:" is."""
    return _CUES["forward"].search(lead_in) is not None and not ends_mid_clause(lead_in.rstrip(":—.…"))


def format_term_lead_in(term: str, definition: Block) -> str:
    """Return "quoll is:" if `definition` is a noun phrase, and "quoll:" if it is whole sentences."""
    text = definition.text.lstrip()
    has_article = text.lower().startswith(("a ", "an ", "the "))
    is_phrase = has_article and (text[0].islower() or not ends_sentence(text))
    return f"{term.rstrip(':')}{' is' * is_phrase}:"


def get_skip_reason(node: ListNode, last: str, heading: str, *, quizzes: bool) -> str:
    """Return why the items of `node` assert nothing, or "". `last` is the sentence that precedes them."""
    if node.items[0].block.style == DEFINITION:
        return ""
    if quizzes and _is_quiz(node, last, heading):
        return reasons.QUIZ
    if quizzes and _is_disjunction(node, last):
        return reasons.ALTERNATIVE
    return reasons.UNTRUE if _CUES["untrue"].search(f"{heading}\n{last}") else ""


def _is_quiz(node: ListNode, last: str, heading: str) -> bool:
    block = node.block
    if is_cloze(block.text) or _CUES["quiz"].search(f"{heading}\n{last}"):
        return True
    # A list under a heading that is a question is its answer, as in a FAQ, unless it is lettered.
    is_answer = block.type is BlockType.HEADING or last.endswith(":")
    first = node.items[0].block
    return "?" in block.text and (first.style in "aA" or first.reason != "" or not is_answer)


def _is_disjunction(node: ListNode, last: str) -> bool:
    """Return True if only some item need hold. After "Staff must not:" each holds, despite an "or"."""
    has_or = any(_OR.search(item.block.text.rstrip()[-8:]) for item in node.items if not item.items)
    # Among the numbered clauses of a contract, an "or" belongs to one clause's unmarked sublist.
    is_joined_by_or = has_or and sum(ends_sentence(item.block.text) for item in node.items) <= 1
    has_alternatives = is_joined_by_or or _CUES["alternatives"].search(last) is not None
    return has_alternatives and not _CUES["sufficient"].search(last)
