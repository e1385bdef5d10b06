"""HTML, parsed by Lexbor as a browser parses it. Markdown and reStructuredText are converted to it."""

import re
from collections.abc import Iterator
from contextlib import suppress

from charset_normalizer.utils import any_specified_encoding
from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from entails.documents import limits
from entails.documents.blocks import Block, create_error_block
from entails.documents.builder import build_documents
from entails.documents.formats import ReadOptions, ReadResults
from entails.documents.formats.html_tree import END_TAG, TreeReader, format_line_marker
from entails.documents.streams import CountingStream, decode_stream, read_bounded_text
from entails_api.errors import LimitExceeded

_TEXT_START = re.compile(r">(?!\s*<)")
_NESTING_TAG = re.compile(r"<(/?)(?:div|ul|ol|dl|section|article|aside|blockquote|table|nav|main)[\s>]", re.I)
_LINE_THROUGH = re.compile(r"text-decoration[\w-]*\s*:[^;]*line-through", re.IGNORECASE)
_MAX_STYLE_RULES = 100
_WINDOWS_1252_LABELS = (None, "ascii", "latin_1", "utf_8")
"""Browsers read ASCII and Latin-1 as Windows-1252. A file declared as UTF-8 may be in it too."""


def read_documents(content: CountingStream, options: ReadOptions) -> ReadResults:
    declared = any_specified_encoding(content.head)
    text = (
        decode_stream(content) if declared in _WINDOWS_1252_LABELS else decode_stream(content, str(declared))
    )
    return build_documents(parse_html(read_bounded_text(text)), options.source)


def parse_html(html: str, first_line: int = 1) -> Iterator[Block]:
    return parse_marked_html(insert_line_markers(html, first_line))


def insert_line_markers(html: str, first_line: int) -> str:
    """Return `html` with a line marker before each text, since the parser records no positions."""
    html = html.replace("\f", " ")
    pieces, line, start = [format_line_marker(first_line)], first_line, 0
    for match in _TEXT_START.finditer(html):
        line += html.count("\n", start, match.end())
        pieces += html[start : match.end()], format_line_marker(line)
        start = match.end()
    return "".join([*pieces, html[start:]])


def parse_marked_html(html: str) -> Iterator[Block]:
    """Yield the blocks of `html`, which has line markers."""
    _check_depth(html)
    # The parser drops surrogates. This one stands for an invalid byte, and the tree reader restores it.
    html = re.sub("[\ud800-\udfff]", "\U0010fffd", html)
    tree = LexborHTMLParser(f"{html}<{END_TAG}>")
    reader = TreeReader(_find_struck_elements(tree))
    if tree.root:
        yield from reader.read_blocks(tree.root)
    if not reader.has_reached_end:
        yield create_error_block(reader.line, "a tag, comment or script is never closed")


def _check_depth(html: str) -> None:
    """Refuse deep nesting before parsing, which takes time in the square of the depth."""
    depth = 0
    for tag in _NESTING_TAG.finditer(html):
        depth = max(0, depth - 1) if tag[1] else depth + 1
        if depth > limits.MAX_HTML_DEPTH:
            raise LimitExceeded(f"its elements nest deeper than the limit of {limits.MAX_HTML_DEPTH:,}")


def _find_struck_elements(tree: LexborHTMLParser) -> set[int]:
    """Return the ids of the elements that a style attribute or the page's style sheets strike out."""
    styled = tree.css("[style]")
    nodes = [node for node in styled if _LINE_THROUGH.search(node.attributes["style"] or "")]
    css = re.sub(r"/\*[^*]{0,2000}\*/", "", "".join(style.text() for style in tree.css("style")))
    rules = [rule.split("{") for rule in css.split("}")]
    selectors = [rule[-2] for rule in rules if len(rule) > 1 and _LINE_THROUGH.search(rule[-1])]
    if len(selectors) > _MAX_STYLE_RULES:
        raise LimitExceeded(
            f"it has more than the limit of {_MAX_STYLE_RULES} style rules that strike out text"
        )
    for selector in selectors:
        with suppress(SelectolaxError):  # A browser ignores a rule with an invalid selector too.
            nodes += tree.css(selector.strip())
    return {node.mem_id for node in nodes}
