"""reStructuredText: parsed by docutils, then read as HTML with its own line numbers."""

import re
from collections.abc import Iterator
from html import escape
from typing import Any

from entails.documents.builder import build_documents
from entails.documents.formats import ReadOptions, ReadResults
from entails.documents.formats.html import parse_marked_html
from entails.documents.formats.html_tree import format_line_marker
from entails.documents.streams import CountingStream, decode_stream, import_optional, read_bounded_text
from entails_api.errors import LimitExceeded

_MAX_LINE_CHARACTERS = 100_000
_SETTINGS = {
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "_disable_config": True,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "syntax_highlight": "none",
    "line_length_limit": _MAX_LINE_CHARACTERS,
    "report_level": 1,
    "halt_level": 5,
    "warning_stream": False,
}
_ROLE = re.compile(r"(?<!\w):(?!su[bp]\w*:)[\w:-]{1,40}:`[~!]?([^`<]{1,500}?)(\s*)(?:<[^`<>]{1,500}>)?`")
"""A role, most of which only Sphinx defines. Its groups are its text and the space before its target."""
_PROSE_DIRECTIVE = re.compile(r"^( *\.\. )(?:seealso|versionadded|versionchanged|deprecated)::", re.MULTILINE)
_TAGS = {
    "paragraph": "p",
    "line": "p",
    "caption": "p",
    "attribution": "p",
    "rubric": "summary",
    "bullet_list": "ul",
    "enumerated_list": "ol",
    "list_item": "li",
    "definition_list": "dl",
    "term": "dt",
    "definition": "dd",
    "strong": "b",
    "superscript": "sup",
    "subscript": "sub",
    "literal_block": "pre",
    "doctest_block": "pre",
    "math_block": "pre",
    "table": "table",
    "thead": "thead",
    "tbody": "tbody",
    "row": "tr",
    "entry": "td",
    "reference": "a",
}
_INVISIBLE = {"comment", "substitution_definition", "footnote_reference", "label", "image", "colspec"}


def read_documents(content: CountingStream, options: ReadOptions) -> ReadResults:
    text = read_bounded_text(decode_stream(content)).replace("\0", "").replace("\f", " ")
    if any(len(line) > _MAX_LINE_CHARACTERS for line in text.split("\n")):
        raise LimitExceeded(f"a line is longer than the limit of {_MAX_LINE_CHARACTERS:,} characters")
    text = _PROSE_DIRECTIVE.sub(r"\1note::", _ROLE.sub(r"`\1`\2", text))
    tree = import_optional("docutils.core").publish_doctree(text, settings_overrides=_SETTINGS)
    return build_documents(parse_marked_html("".join(_render_node(tree, 0))), options.source)


def _render_node(node: Any, section_depth: int) -> Iterator[str]:
    name = node.tagname
    if name == "#text":
        yield escape(node.astext())
    elif name == "system_message":
        # Its literal block is the source that could not be parsed, such as an unknown directive.
        for child in node.children:
            if child.tagname == "literal_block" and "title" not in node.children[0].astext().lower():
                yield f"<pre>{format_line_marker(node.get('line') or 1)}{escape(child.astext())}</pre>"
    elif name == "field":
        key, body = node.children
        text = f"<b>{escape(key.astext())}:</b> {escape(body.astext())}"
        yield f"<p>{format_line_marker(node.line or 1)}{text}</p>"
    elif name not in _INVISIBLE and "system-messages" not in node["classes"]:
        tag = _get_tag(node, section_depth)
        spans = f" rowspan={node.get('morerows', 0) + 1} colspan={node.get('morecols', 0) + 1}"
        yield f"<{tag}{ {'td': spans, 'a': ' href'}.get(tag, '') }>" if tag else ""
        if node.line and name in ("paragraph", "line", "title", "term", "literal_block"):
            yield format_line_marker(node.line - (name == "title" and node.parent.tagname == "section"))
        for child in node.children:
            yield from _render_node(child, section_depth + (name == "section"))
        yield f"</{tag}>" if tag else ""


def _get_tag(node: Any, section_depth: int) -> str:
    """Return the HTML tag for `node`, or "" if only its content counts."""
    if node.tagname == "title":
        return {"section": f"h{min(section_depth, 6)}", "table": "caption"}.get(
            node.parent.tagname, "summary"
        )
    is_container = node.tagname in ("admonition", "topic", "sidebar", "section")
    return _TAGS.get(node.tagname, "div" if is_container else "")
