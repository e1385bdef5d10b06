"""Conversion of a parsed HTML tree to blocks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from entails.documents import reasons
from entails.documents.blocks import CONTAINER_HEADING_LEVEL, CUES, Block, BlockType
from entails.documents.inline import Run, format_fraction, format_superscript, join_runs
from entails.documents.lists import DEFINITION
from entails.documents.tables import MAX_SPAN, Cell, read_table
from entails.tables import read_classes

TAGS = read_classes("documents/html")
END_TAG = "entails-end"
"""An element appended to the input. It is not in the tree if an unclosed construct consumed it."""
_LIST_INDENT = 100
"""One level of a marked-up list counts for more than any typed indentation."""
_MAX_MARK_DEPTH = 100
"""Testing every one of many nested elements for a footnote mark would take quadratic time."""
_LINE_MARKER = re.compile(r"\f([ \t]+)\f")
_TO_WHITE_SPACE, _TO_BINARY = str.maketrans("01", " \t"), str.maketrans(" \t", "01")
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_BOLD_STYLE = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)", re.IGNORECASE)
_RAISED_STYLE = re.compile(r"vertical-align\s*:\s*super", re.IGNORECASE)
_MARK = re.compile(r"\s*(?:\[?\d{1,3}\]?|[¶#§*†↩︎🔗]+|\[edit\])\s*")
_REFERENCE = re.compile(r" ?\((?:\[link\]\w{0,3}[;, ]{0,2}){1,9}\)|(?<=[a-z.,;)]{2})\[\d{1,3}\](?![\w\[])")
"""A pointer to a figure or a footnote: "([link])", "mice.[3]"."""


def format_line_marker(line: int) -> str:
    """Return `line` in binary, written in white space so that it is inert wherever it stands in HTML."""
    return f"\f{line:b}\f".translate(_TO_WHITE_SPACE)


class _State(NamedTuple):
    """What an element's content inherits."""

    block: Block = Block(BlockType.PARAGRAPH, "", 0)
    run: Run = Run("", 0)
    is_exercise: bool = False
    section_depth: int = 0
    """The depth of the innermost section or inset, at whose end its headings stop applying; 0 if none."""
    is_inset: bool = False
    """True inside an inset, whose headings do not close those of the text around it."""


@dataclass(slots=True)
class _Table:
    """The grid of an open table."""

    rows: list[dict[int, Cell]] = field(default_factory=list)
    row_index: int = -1
    caption: str = ""

    def add_cell(self, cell: Cell, row_span: int, column_span: int) -> None:
        self.rows += [{} for _ in range(self.row_index + row_span - len(self.rows))]
        row = self.rows[self.row_index]
        start = len(row)
        if start in row or (start and start - 1 not in row):  # A cell from above leaves a gap.
            start = next(index for index in range(len(row) + 1) if index not in row)
        for spanned in self.rows[self.row_index : self.row_index + row_span]:
            spanned.update(dict.fromkeys(range(start, start + column_span), cell))

    def list_rows(self) -> list[list[Cell]]:
        rows = filter(None, self.rows[: self.row_index + 1])
        return [[row.get(index) or Cell() for index in range(max(row) + 1)] for row in rows]


class TreeReader:
    """Reads one tree, without recursion. `struck_ids` are the elements that a style strikes out."""

    def __init__(self, struck_ids: set[int]) -> None:
        self.line = 1
        self.has_reached_end = False
        self._struck_ids = struck_ids
        self._runs: list[Run] = []
        self._outputs: list[list[Block]] = [[]]  # The document's blocks, then those of each open cell.
        self._tables: list[_Table | None] = []  # None is a table that only lays out the page.
        self._heading_levels: dict[int, int] = {}  # Of the first heading of each open element, by depth.

    def read_blocks(self, root: LexborNode) -> Iterator[Block]:
        stack = [(root, _State(), root.iter(include_text=True))]
        while stack:
            parent, state, children = stack[-1]
            node = next(children, None)
            if node is None:
                stack.pop()
                self._close_element(parent, state, len(stack))
                yield from self._outputs[0]
                self._outputs[0].clear()
            elif node.is_text_node:
                self._add_text(node.text_content or "", state)
            elif node.is_element_node and (inner := self._open_element(node, state, len(stack))):
                stack.append((node, inner, node.iter(include_text=True)))

    def _add_text(self, text: str, state: _State) -> None:
        for index, piece in enumerate(_LINE_MARKER.split(text.replace("\U0010fffd", "\udcff"))):
            if index % 2:
                self.line = int(piece.translate(_TO_BINARY), 2)
            elif piece:
                if self._runs or not piece.isspace():
                    self._runs.append(state.run._replace(text=piece, line=self.line))
                self.line += piece.count("\n")

    def _flush_runs(self, state: _State) -> None:
        if self._runs:
            for block in join_runs(self._runs, state.block):
                text = _REFERENCE.sub("", block.text) if "[" in block.text else block.text
                self._outputs[-1].append(
                    block._replace(text=text, bold_length=min(block.bold_length, len(text)))
                )
            self._runs = []

    def _open_element(self, node: LexborNode, parent: _State, depth: int) -> _State | None:
        """Return the state of the content of `node`, or None if its children are not to be visited."""
        tag = node.tag or ""
        attributes = {name: value or "" for name, value in node.attributes.items()}
        names = set(
            " ".join(attributes.get(name, "") for name in ("class", "role", "data-type")).lower().split()
        )
        if tag == END_TAG:
            self.has_reached_end = True
        if tag == "br":
            self._runs.append(Run("", self.line, is_break=True))
        elif tag == "input" and attributes.get("type", "").lower() == "checkbox":
            self._add_text("[x] " if "checked" in attributes else "[ ] ", parent)
        elif tag == "math":
            self._add_text(_format_math(node, 0), parent)
        may_be_mark = depth < _MAX_MARK_DEPTH and not names.isdisjoint(TAGS["footnote class"])
        is_mark = may_be_mark and _MARK.fullmatch(_get_text(node))
        if tag in TAGS["invisible"] or tag == "math" or is_mark:
            return None
        if _is_block(node):
            self._flush_runs(parent)
        state = _State(
            _inherit_block(parent.block, tag, attributes),
            _inherit_run(parent.run, node, attributes, names),
            parent.is_exercise or "exercise" in names,
            depth if tag in TAGS["section"] or tag in TAGS["inset"] else parent.section_depth,
            parent.is_inset or tag in TAGS["inset"],
        )
        if tag in TAGS["headings"] and state.section_depth:
            level = CONTAINER_HEADING_LEVEL + depth if state.is_inset else state.block.level
            self._heading_levels.setdefault(state.section_depth, level)
            state = state._replace(block=state.block._replace(level=level))
        if node.mem_id in self._struck_ids:
            state = state._replace(run=state.run._replace(reason=reasons.STRUCK_OUT))
        if not names.isdisjoint(TAGS["quiz class"]) or (state.is_exercise and "problem" in names):
            state = state._replace(block=state.block._replace(reason=reasons.QUIZ))
        if _is_container_title(node):
            level = CONTAINER_HEADING_LEVEL + depth - 1
            self._heading_levels.setdefault(depth - 1, level)
            state = state._replace(block=Block(BlockType.HEADING, "", 0, level))
            if _get_text(node).lower() in CUES["discourse label"]:
                return None
        self._open_table_element(node, attributes)
        return state

    def _open_table_element(self, node: LexborNode, attributes: dict[str, str]) -> None:
        if node.tag == "table":
            is_layout = attributes.get("role") == "presentation" or node.css_first("td table, td h1, td h2")
            self._tables.append(None if is_layout else _Table())
        elif self._tables and (table := self._tables[-1]):
            if node.tag == "tr":
                table.row_index += 1
            elif node.tag in ("td", "th", "caption"):
                self._outputs.append([])

    def _close_element(self, node: LexborNode, state: _State, depth: int) -> None:
        if _is_block(node) or depth in self._heading_levels:
            self._flush_runs(state)
        if (level := self._heading_levels.pop(depth, 0)) > 1:  # The page's title applies beyond its element.
            self._outputs[-1].append(Block(BlockType.SECTION_END, "", self.line, level))
        table = self._tables[-1] if self._tables else None
        if node.tag == "table":
            self._tables.pop()
            self._outputs[-1] += read_table(table.list_rows(), table.caption) if table else ()
        elif table and node.tag == "caption":
            caption = Cell(self._outputs.pop())
            table.caption = caption.text
            self._outputs[-1] += (block._replace(type=BlockType.COLUMN_HEADER) for block in caption.blocks)
        elif table and node.tag in ("td", "th"):
            section = node.parent and node.parent.parent
            is_header = node.tag == "th" or (section is not None and section.tag == "thead")
            table.add_cell(
                Cell(self._outputs.pop(), is_header), *(_get_span(node, n) for n in ("row", "col"))
            )


def _get_text(node: LexborNode) -> str:
    return _LINE_MARKER.sub("", node.text()).strip()


def _get_span(node: LexborNode, axis: str) -> int:
    span = (node.attributes.get(f"{axis}span") or "").strip()[:4]
    return min(max(int(span), 1), MAX_SPAN) if span.isdecimal() else 1


def _is_block(node: LexborNode) -> bool:
    return node.tag in TAGS["block"] or _is_container_title(node)


def _is_container_title(node: LexborNode) -> bool:
    attributes = node.attributes
    is_admonition = "admonition-title" in (attributes.get("class") or "")
    return node.tag in ("summary", "legend") or is_admonition or attributes.get("data-type") == "title"


def _inherit_block(block: Block, tag: str, attributes: dict[str, str]) -> Block:
    deeper = block.level + _LIST_INDENT
    match tag:
        case "title":
            return block._replace(type=BlockType.TITLE)
        case "ul" | "menu":
            return block._replace(level=deeper, style="-")
        case "ol":
            return block._replace(level=deeper, style=attributes.get("type") or "1")
        case "li":
            return block._replace(type=BlockType.ITEM, style=block.style or "-")
        case "dd":
            return block._replace(type=BlockType.ITEM, level=deeper, style=DEFINITION)
        case "td" | "th" | "caption":
            return Block(BlockType.PARAGRAPH, "", 0, reason=block.reason)
        case _ if tag in TAGS["headings"]:
            return block._replace(type=BlockType.HEADING, level=int(tag[1]))
    return block


def _inherit_run(run: Run, node: LexborNode, attributes: dict[str, str], names: set[str]) -> Run:
    tag, style = node.tag, attributes.get("style", "")
    reason = run.reason
    if tag == "pre":
        reason = reasons.CODE
    elif tag in TAGS["struck"]:
        reason = reasons.STRUCK_OUT
    elif "hidden" in attributes or _HIDDEN_STYLE.search(style):
        reason = reasons.HIDDEN
    elif not reason and _is_navigation(node, attributes, names):
        reason = reasons.NAVIGATION
    return run._replace(
        is_bold=run.is_bold or tag in TAGS["bold"] or bool(_BOLD_STYLE.search(style)),
        is_link=run.is_link or tag == "button" or (tag == "a" and "href" in attributes),
        is_superscript=run.is_superscript or tag == "sup" or bool(_RAISED_STYLE.search(style)),
        is_subscript=run.is_subscript or tag == "sub",
        reason=reason,
    )


def _is_navigation(node: LexborNode, attributes: dict[str, str], names: set[str]) -> bool:
    """Return True for a navigation element. A class or id is not enough: its text must be mostly links."""
    if node.tag in TAGS["navigation"] or attributes.get("role") in TAGS["navigation"]:
        return True
    if "mw-editsection" in names:
        return True
    if node.tag not in TAGS["block"] or TAGS["navigation class"].isdisjoint({*names, attributes.get("id")}):
        return False
    link_length = sum(len("".join(link.text().split())) for link in node.css("a[href]"))
    return 2 * link_length > len("".join(node.text().split()))


def _format_math(node: LexborNode, depth: int) -> str:
    """Return MathML as linear text, in which a fraction or a power never joins its neighbours' digits."""
    children = [
        child for child in node.iter() if child.is_element_node and child.tag not in TAGS["invisible"]
    ]
    if not children or depth > 50:
        return _get_text(node)
    parts = [_format_math(child, depth + 1) for child in children]
    match node.tag, parts:
        case "mfrac", [numerator, denominator]:
            return format_fraction(numerator, denominator)
        case "msup", [base, exponent]:
            return base + format_superscript(base, exponent, may_be_footnote=False)
        case "msqrt" | "mroot", _:
            return f"√({', '.join(parts)})"
        case "mtable" | "mtr", _:
            return " ".join(parts)
    return "".join(parts)
