"""Markdown: parsed by markdown-it, then read as the HTML that it renders to, with its own line numbers."""

import re
from collections.abc import Iterator
from functools import cache
from html import escape
from typing import TextIO

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token
from markdown_it.utils import EnvType
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin

from entails.documents import limits
from entails.documents.blocks import Block, BlockType, create_skipped_block
from entails.documents.builder import build_documents
from entails.documents.formats import ReadOptions, ReadResults
from entails.documents.formats.html import insert_line_markers, parse_marked_html
from entails.documents.formats.html_tree import TAGS, format_line_marker
from entails.documents.formats.text import continues_sentence
from entails.documents.streams import CountingStream, decode_stream
from entails_api.errors import LimitExceeded

_CHUNK_CHARACTERS = 1 << 19
_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(?=[\w-]+ ?[:=])(.*?)\n(?:\1|\.\.\.)[ \t]*(?=\n|\Z)", re.DOTALL
)
_TITLE = re.compile(r"^title ?[:=] *[\"']?(.+?)[\"']? *$", re.MULTILINE)
_EXTENSIONS = re.compile(
    r"""
      (?:\*\ \*\ \*(?=\n\{:)) | ^\^$              # kramdown's rule with attributes, and its end of a block;
    | \{:[^{}\n]{0,500}\} | \{\#[\w:.-]{1,200}\}   # its attributes, and heading ids;
    | \{%-?\ ?(?:if|els|end|raw|note|warning|tip)[^{}\n]{0,500}\}  # template tags that insert no text;
    | \[\^[\w-]{1,50}\]:?                         # footnote marks;
    | \[![A-Z]{1,20}\] | ^:{3,}\ ?\w*              # the markers of admonitions.
    """,
    re.MULTILINE | re.VERBOSE,
)
_HEADING_WITH_NO_BREAK_SPACE = re.compile("^(#{1,6})\xa0", re.MULTILINE)
_WRAPPER = re.compile(r"</?(?:div|section|details|figure|figcaption)\b[^<>]*>\s*")
_TAG = re.compile(r"<(/?)([A-Za-z][\w:-]*|!--|[?!])")
_CLOSERS = {"!--": "-->", "?": "?>", "!": ">"}
_KNOWN_TAGS = TAGS["void"] | TAGS["block"] | TAGS["inline"] | TAGS["invisible"]
_MATHML_TAG = re.compile(
    r"m(?:[inos]|row|text|frac|su[bp]|subsup|sqrt|root|style|space|over|under|table|t[rd])|semantics"
)


def read_documents(content: CountingStream, options: ReadOptions) -> ReadResults:
    return build_documents(_read_blocks(decode_stream(content)), options.source)


def parse_markdown(text: str, first_line: int = 1, *, splits_lines: bool = False) -> Iterator[Block]:
    """Yield the blocks of `text`. If `splits_lines`, a line break inside a paragraph ends a sentence."""
    references: EnvType = {}
    tokens, lines = _parse_tokens(text, references)
    return _convert_tokens(tokens, lines, first_line, splits_lines)


def _read_blocks(text: TextIO) -> Iterator[Block]:
    pending = text.read(_CHUNK_CHARACTERS)
    first_line = 1
    if front_matter := _FRONT_MATTER.match(pending):
        if title := _TITLE.search(front_matter[2]):
            yield Block(BlockType.HEADING, title[1], 1, 0)
        first_line, pending = 1 + front_matter[0].count("\n"), pending[front_matter.end() :]
    references: EnvType = {}
    while pending:
        if len(pending) > limits.MAX_RECORD_CHARACTERS:
            raise LimitExceeded(f"line {first_line}: {limits.RECORD_TOO_LONG}")
        next_chunk = text.read(max(_CHUNK_CHARACTERS, len(pending)))
        if next_chunk and "\n" not in pending:
            pending += next_chunk
            continue
        tokens, lines = _parse_tokens(pending, references)
        line_count = len(lines)
        if next_chunk:
            # The last block may continue in the next chunk, so it is parsed again with that.
            starts = [
                (index, token.map[0]) for index, token in enumerate(tokens) if token.map and not token.level
            ]
            index, line_count = starts[-1] if starts else (0, len(lines) - 1)
            del tokens[index:]
        yield from _convert_tokens(tokens, lines, first_line, splits_lines=False)
        first_line, pending = (
            first_line + line_count,
            "\n".join(pending.split("\n")[line_count:]) + next_chunk,
        )


def _parse_tokens(text: str, references: EnvType) -> tuple[list[Token], list[str]]:
    """Return the tokens of `text`, and its lines as the parser saw them."""
    text = _EXTENSIONS.sub("", text.replace("\0", "").replace("\f", " "))
    text = _HEADING_WITH_NO_BREAK_SPACE.sub(r"\1 ", text)
    references["closer offsets"] = {}
    tokens = _create_parser().parse(text, references)
    # At its nesting limit, the parser drops the rest of the text without an error.
    if any(token.nesting > 0 and token.level + 1 >= limits.MAX_MARKDOWN_DEPTH for token in tokens):
        raise LimitExceeded(
            f"its lists and quotes nest deeper than the limit of {limits.MAX_MARKDOWN_DEPTH // 2}"
        )
    return tokens, text.split("\n")


def _convert_tokens(
    tokens: list[Token], lines: list[str], first_line: int, splits_lines: bool
) -> Iterator[Block]:
    parser = _create_parser()
    pieces, excess_cells = [], []
    column_count = 0
    for token in tokens:
        line = first_line + (token.map[0] if token.map else 0)
        if token.type == "tr_open" and token.map:
            cells = escapedSplit(lines[token.map[0]].strip(" \t>").removeprefix("|").removesuffix("|"))
            column_count = column_count or len(cells)
            if excess := " ".join(cells[column_count:]).strip():
                excess_cells.append(create_skipped_block(excess, line, "a table cell beyond the last column"))
        column_count *= token.type != "table_close"
        if token.type in ("fence", "code_block"):
            pieces.append(
                f"<pre>{format_line_marker(line + (token.type == 'fence'))}{escape(token.content)}</pre>"
            )
        elif token.type == "html_block":
            pieces.append(insert_line_markers(token.content, line))
        elif token.hidden:  # A paragraph of a tight list.
            pieces.append("<p>" if token.nesting > 0 else "</p>")
        else:
            if token.type == "inline":
                _correct_inline_tokens(token.children or [], splits_lines)
                pieces.append(format_line_marker(line) if token.map else "")
            pieces.append(parser.renderer.render([token], parser.options, {}).removesuffix("\n"))
    yield from parse_marked_html("".join(pieces))
    yield from excess_cells


def _correct_inline_tokens(tokens: list[Token], splits_lines: bool) -> None:
    """Turn what only looks like a tag into text, as in "<your name>", and apply `splits_lines`."""
    tags = [_TAG.match(token.content) if token.type == "html_inline" else None for token in tokens]
    opened = {tag[2].lower() for tag in tags if tag and not tag[1]}
    paired = opened & {tag[2].lower() for tag in tags if tag and tag[1]}
    for token, tag in zip(tokens, tags, strict=True):
        if tag and not _is_markup(tag[2].lower(), token.content, paired):
            token.type = "text"
    if splits_lines:
        breaks = [index for index, token in enumerate(tokens) if token.type == "softbreak"]
        bounds = zip([-1, *breaks], [*breaks, len(tokens)], strict=True)
        lines = ["".join(token.content for token in tokens[start + 1 : end]).strip() for start, end in bounds]
        for index, above, below in zip(breaks, lines, lines[1:], strict=False):
            if not continues_sentence(above, below):
                tokens[index].type, tokens[index].content = "html_inline", "<br><br>\n"


def _is_markup(name: str, tag: str, paired: set[str]) -> bool:
    """Return True if the inline `tag` is HTML. `paired` has the names with a start tag and an end tag."""
    if name in _CLOSERS or name in paired or tag.endswith("/>") or _MATHML_TAG.fullmatch(name):
        return True
    is_closed_elsewhere = name in _KNOWN_TAGS and ("=" in tag or tag.startswith("</"))
    return name in ("br", "wbr", "hr", "li", "p") or (is_closed_elsewhere and name not in TAGS["raw text"])


@cache
def _create_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": limits.MAX_MARKDOWN_DEPTH})
    parser.enable(["table", "strikethrough"]).use(deflist_plugin).use(admon_plugin)
    parser.block.ruler.at("html_block", _parse_html_block, {"alt": ["paragraph", "reference", "blockquote"]})
    return parser


def _parse_html_block(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """Parse an HTML block, unless its tag is a placeholder or is never closed and would consume the file.

    A line that only opens or closes a <div> is a block by itself, so that what it wraps is Markdown.
    """
    start = state.bMarks[line] + state.tShift[line]
    html = state.src[start : state.eMarks[line]]
    tag = _TAG.match(html)
    if not tag or state.is_code_block(line):
        return False
    if _WRAPPER.fullmatch(html) and not (
        line + 1 < end_line and state.sCount[line + 1] > state.blkIndent + 1
    ):
        if not silent:
            token = state.push("html_block", "", 0)
            token.content, token.map, state.line = html, [line, line + 1], line + 1
        return True
    name = tag[2].lower()
    needs_closer = (
        name in _CLOSERS or name in TAGS["raw text"] or not (name in _KNOWN_TAGS or html.endswith("/>"))
    )
    if needs_closer and not tag[1] and _find_last(state, _CLOSERS.get(name, f"</{tag[2]}")) < start:
        return False
    return html_block(state, line, end_line, silent)


def _find_last(state: StateBlock, closer: str) -> int:
    offsets: dict[str, int] = state.env["closer offsets"]
    if closer not in offsets:
        offsets[closer] = state.src.rfind(closer)
    return offsets[closer]
