"""The blocks of a string that has no file name: a record's text, a passage, or a text given to `add`."""

import re
from collections.abc import Iterator
from html import unescape

from entails.documents.blocks import Block
from entails.documents.formats.text import choose_layout, read_lines, split_lines

_HTML_START = re.compile(
    r"\s*<(?:p|div|h[1-6]|ul|ol|table|section|article|html|!doctype)[\s>]", re.IGNORECASE
)
_INLINE_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|mark)(?: [^<>]{0,500})?>", re.IGNORECASE)
_MARKDOWN = re.compile(
    r"""
      ^[ \t]*(?=[-:| ]*\|)[|: ]*-[-:| ]*$          # the delimiter row of a table,
    | ^[ ]{0,3}```                                 # a code fence,
    | (?<![\w*])\*\*(?=[^\s*])[^*\n]{1,500}\*\*    # strong emphasis,
    | \]\([^()\s]{1,500}\) | ~~\w[^~\n]{0,500}~~   # a link, struck-out text,
    | </(?:sup|del|s)>                             # or a tag that changes the meaning.
    """,
    re.MULTILINE | re.VERBOSE,
)


def parse_string(text: str, layout: str | None = None, first_line: int = 1) -> Iterator[Block]:
    """Yield the blocks of `text` as HTML or Markdown if it has their markup, and else as plain text."""
    lines = split_lines(text)
    text = "\n".join(lines)
    # The parsers are slow to import, and most strings need neither.
    if _HTML_START.match(text):
        from entails.documents.formats.html import parse_html

        return parse_html(text, first_line)
    if _MARKDOWN.search(text):
        from entails.documents.formats.markdown import parse_markdown

        return parse_markdown(text, first_line, splits_lines=(layout or choose_layout(lines)) == "lines")
    if "</" in text:
        lines = split_lines(unescape(_INLINE_TAG.sub("", text)))
    return read_lines(lines, layout, first_line)
