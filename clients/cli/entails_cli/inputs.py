"""Text that comes from standard input, or from an argument that is either a file or the text itself."""

import os
import re
import sys
from codecs import getincrementaldecoder
from collections.abc import Iterator
from io import BytesIO, IncrementalNewlineDecoder
from pathlib import Path
from typing import BinaryIO

import click

from entails_api import limits
from entails_api.errors import InvalidInput, LimitExceeded, NotFound
from entails_api.files import COMPRESSIONS, FORMATS, get_format_suffix
from entails_api.results import Skipped
from entails_cli.output import print_error

_CHUNK_BYTES = 8192
# One word, or words that end like "my draft.md": a mistyped name must not be checked as if it were prose.
_FILE_NAME = re.compile(
    r"\S+|.*\.(?:txt|text|md|markdown|html?|pdf|docx|xlsx|rst|jsonl?|[ct]sv|gz)", re.IGNORECASE
)


def read_line_batches() -> Iterator[list[str]]:
    """The lines of standard input, as many at a time as have arrived.

    So a file is asked in batches, while a program that writes one claim and waits gets its answer.
    """
    decoder = IncrementalNewlineDecoder(getincrementaldecoder("utf-8-sig")(), translate=True)
    unfinished = ""
    try:
        while chunk := sys.stdin.buffer.read1(_CHUNK_BYTES):  # type: ignore[union-attr]
            *lines, unfinished = (unfinished + decoder.decode(chunk)).split("\n")
            if len(unfinished) > limits.REQUEST_BYTES:
                raise LimitExceeded("standard input has a line of megabytes; give one claim a line")
            yield lines
        yield [unfinished + decoder.decode(b"", final=True)]
    except UnicodeDecodeError:
        raise InvalidInput("standard input is not UTF-8 text; save it as UTF-8") from None


def read_document(argument: str | None) -> str:
    """The text that `check` or `split` is to read."""
    if argument is None and sys.stdin.isatty():
        raise click.UsageError("Give the text, or a file, or pipe it in.")
    if argument in (None, "-"):
        return _decode_stream(sys.stdin.buffer, "standard input")
    assert argument is not None
    if os.path.exists(argument):  # noqa: PTH110 (Path.exists raises on a text too long to be a name)
        return _read_file(Path(argument))
    if _FILE_NAME.fullmatch(argument):
        raise NotFound(f"no file is named {argument!r}; if that is the text itself, pipe it in")
    return argument


def _read_file(path: Path) -> str:
    """Return plain text and Markdown unchanged, so that offsets match the file, and convert other formats."""
    is_text = FORMATS.get(get_format_suffix(path.name), "text") in ("text", "markdown")
    if is_text and path.suffix not in COMPRESSIONS:
        with path.open("rb") as file:
            return _decode_stream(file, str(path))

    blocks, size = [], 0
    for block in _convert_to_markdown(path):
        blocks.append(block)
        _check_size_limit(size := size + len(block), str(path))
    return "\n\n".join(blocks)


def _convert_to_markdown(path: Path) -> Iterator[str]:
    """Yield the headings and sentences of `path` as Markdown blocks, and warn of text that is left out."""
    from entails.documents import read_file
    from entails.semantics.context import render_statement

    headings: tuple[str, ...] = ()
    for part in read_file(path):
        if isinstance(part, Skipped):
            if part.error:
                raise InvalidInput(f"{path}:{part.line}: {part.reason}")
            print_error(f"warning: {path}:{part.line} is not checked: {part.reason}")
            continue
        for sentence in part.sentences:
            for index, heading in enumerate(sentence.headings):
                if sentence.headings[: index + 1] != headings[: index + 1]:
                    yield f"{'#' * min(index + 1, 6)} {heading}"
            headings = sentence.headings
            if not (sentence.lead_in or sentence.column):
                yield sentence.text
            elif statement := render_statement(sentence._replace(headings=())):
                yield statement


def _decode_stream(stream: BinaryIO, name: str) -> str:
    from entails.documents.streams import CountingStream, decode_stream

    data = stream.read(limits.REQUEST_BYTES + 1)
    _check_size_limit(len(data), name)
    try:
        # The stream itself would translate line endings, and so shift the offsets.
        return data.decode(decode_stream(CountingStream(BytesIO(data))).encoding)
    except InvalidInput, UnicodeDecodeError:
        raise InvalidInput(f"{name} is not text in UTF-8, UTF-16 or Windows-1252") from None


def _check_size_limit(size: int, name: str) -> None:
    if size > limits.REQUEST_BYTES:
        raise LimitExceeded(f"{name} is over {limits.REQUEST_BYTES:,} bytes; give it in parts")
