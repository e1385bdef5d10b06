"""Entry points: read a file, a stream or in-memory texts as documents."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from typing import IO

from entails.documents import reasons
from entails.documents.blocks import Block
from entails.documents.builder import build_documents
from entails.documents.formats import ReadOptions, ReadResults
from entails.documents.formats.text import split_lines
from entails.documents.streams import CountingStream, decompress_stream
from entails.documents.strings import parse_string
from entails.documents.types import Document
from entails_api.errors import EntailsError, InvalidInput, LimitExceeded, NotFound
from entails_api.files import FORMATS, LAYOUTS, get_format_suffix
from entails_api.interface import Texts
from entails_api.results import Skipped

_SIGNATURES = {
    rb"%PDF-": "pdf",
    rb"PAR1": "parquet",
    rb"(?s)PK\x03\x04.*xl/(workbook|worksheets/|_rels/)": "xlsx",
    rb"(?s)PK\x03\x04.*word/": "docx",
    rb"(?i)\s*<(!doctype html|html)": "html",
    rb'\s*\{ ?"': "jsonl",
    rb'\s*(\{\s*"|\[\s*[{"])': "json",
}
"""The format of a file without a known suffix, by its first bytes."""
_UNSUPPORTED_SIGNATURES = {
    rb"\{\\rtf": "RTF is not a supported format; save it as DOCX",
    rb"\xd0\xcf\x11\xe0": "an old or encrypted Office file is not supported; save it as DOCX or XLSX",
}


class FileReader:
    """Iterate it once, for the file's documents and for what was skipped.

    A bad record is a `Skipped`. A file that cannot be read to its end raises an `EntailsError`.
    """

    def __init__(self, file: Path | IO[bytes], format: str | None, options: ReadOptions) -> None:
        self.name = options.source
        self.size = file.stat().st_size if isinstance(file, Path) and file.is_file() else 0
        """In bytes; 0 if unknown."""
        self._file, self._format, self._options = file, format, options
        self._stored: CountingStream | None = None

    @property
    def layout(self) -> str:
        """The layout of plain text, or else the format. It is known once the first result is read."""
        return self._options.detected_layout or self._format or ""

    @property
    def bytes_read(self) -> int:
        return self._stored.count if self._stored else 0

    def __iter__(self) -> ReadResults:
        try:
            with ExitStack() as stack:
                file = (
                    stack.enter_context(self._file.open("rb")) if isinstance(self._file, Path) else self._file
                )
                self._stored = CountingStream(file)
                results = self._read_content(decompress_stream(self._stored))
                yield next(results, Skipped(self.name, 1, "the file holds no text", error=False))
                yield from results
        except EntailsError as error:
            raise type(error)(f"cannot read {self.name}: {error}") from None
        except FileNotFoundError:
            raise NotFound(f"no file {self.name}") from None
        except Exception as error:
            # Each decompressor and library has its own errors for a damaged file.
            message = " ".join(str(error).split())[:200]
            cause = getattr(error, "strerror", None) or message or type(error).__name__
            as_format = f" as {self._format}" if self._format else ""
            raise InvalidInput(f"cannot read {self.name}{as_format}: {cause}") from error

    def _read_content(self, content: CountingStream) -> ReadResults:
        head = content.head.removeprefix(b"\xef\xbb\xbf")
        if message := _match_signature(_UNSUPPORTED_SIGNATURES, head):
            raise InvalidInput(message)
        detected = _match_signature(_SIGNATURES, head)
        self._format = self._format or FORMATS.get(get_format_suffix(self.name)) or detected or "text"
        if self._format == "jsonl" and detected == "json" and head.lstrip().startswith(b"["):
            self._format = "json"  # People save one JSON array as .jsonl too.
        module = import_module(f"entails.documents.formats.{self._format}")
        results: ReadResults = module.read_documents(content, self._options)
        return results


def read_file(
    file: str | os.PathLike[str] | IO[bytes],
    *,
    name: str | None = None,
    layout: str | None = None,
    format: str | None = None,
    column: str | None = None,
) -> FileReader:
    """Read a file, or a binary stream that need not seek. The suffix of `name` determines the format."""
    if layout is not None and layout not in LAYOUTS:
        raise InvalidInput(f"unknown layout {layout!r}; choose from {', '.join(LAYOUTS)}")
    if format is not None:
        format = FORMATS.get(f".{format.lower()}", format.lower())
        if format not in FORMATS.values():
            known = ", ".join(dict.fromkeys(FORMATS.values()))
            raise InvalidInput(f"unknown format {format!r}; choose from {known}")
    if isinstance(file, str | os.PathLike):
        return FileReader(Path(file), format, ReadOptions(name or str(Path(file).resolve()), layout, column))
    return FileReader(file, format, ReadOptions(name or "stdin", layout, column))


def read_texts(texts: Texts, *, title: str = "", source: str = "added") -> list[Document | Skipped]:
    """Read `texts` as one document. No sentence spans two texts, and line numbers continue through them."""
    blocks = _iter_text_blocks([texts] if isinstance(texts, str) else texts)
    results = list(build_documents(blocks, source, title=title))
    for result in results:
        if isinstance(result, Skipped) and result.error:
            raise create_text_error(result.line, result.reason)
    return results


def create_text_error(line: int, reason: str) -> EntailsError:
    """Return the exception for an in-memory text that cannot be read at `line` for `reason`."""
    if reason == reasons.INVALID_BYTES:
        return InvalidInput(f"line {line} holds half a surrogate pair")
    return LimitExceeded(f"line {line}: {reason}")


def _iter_text_blocks(texts: Texts) -> Iterator[Block]:
    first_line = 1
    for text in texts:
        if not isinstance(text, str):
            raise InvalidInput(f"a text must be a string, not {type(text).__name__}")
        text = text.removesuffix("\n").removesuffix("\r")
        yield from parse_string(text, first_line=first_line)
        first_line += len(split_lines(text))


def _match_signature(signatures: dict[bytes, str], head: bytes) -> str:
    return next((value for signature, value in signatures.items() if re.match(signature, head)), "")
