"""Input streams: byte counting, bounded decompression and text decoding."""

import bz2
import gzip
import io
import lzma
import re
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from compression import zstd
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import IO, Any, TextIO

import charset_normalizer

from entails.documents import limits
from entails_api.errors import InvalidInput, LimitExceeded

BUFFER_BYTES = 1 << 16
_SIGNATURE_BYTES = 4096
_ENCODING_SAMPLE_BYTES = 1 << 18
_UNICODE_ENCODINGS = ("utf_8", "utf_16", "utf_32")
_UTF8_CHARACTER = re.compile(rb"(?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})[\x80-\xbf]")
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d(1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": zstd.open,  # A frame, or a skippable frame.
}


def import_optional(module: str) -> ModuleType:
    """Import `module`, a dependency of the `formats` extra."""
    try:
        return import_module(module)
    except ImportError:
        raise InvalidInput(f"reading it needs {module}: pip install 'entails[formats]'") from None


class CountingStream(io.RawIOBase):
    """A stream that exposes its first bytes, counts the bytes read, and calls `guard` with the count."""

    def __init__(self, stream: IO[bytes], guard: Callable[[int], None] | None = None) -> None:
        self._stream, self._guard = stream, guard
        self.count = 0
        self._unread = b""
        self.head = self.peek_bytes(_SIGNATURE_BYTES)

    def peek_bytes(self, size: int) -> bytes:
        """Return the next `size` bytes, or all that remain, without consuming them."""
        while len(self._unread) < size and (data := self._stream.read(size - len(self._unread))):
            self._unread += data
        return self._unread[:size]

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._unread[: len(buffer)] or self._stream.read(len(buffer))
        self._unread = self._unread[len(data) :]
        buffer[: len(data)] = data
        self.count += len(data)
        if self._guard:
            self._guard(self.count)
        return len(data)


def check_expansion(packed_size: int, unpacked_size: int) -> None:
    ratio = limits.MAX_EXPANSION_RATIO
    if unpacked_size > max(limits.EXPANSION_CHECK_MIN_BYTES, ratio * packed_size):
        raise LimitExceeded(f"it decompresses to more than the limit of {ratio} times its size")


def decompress_stream(stored: CountingStream) -> CountingStream:
    """Return the content of `stored`, decompressed if it starts with a known signature."""
    for signature, decompressor in _DECOMPRESSORS.items():
        if re.match(signature, stored.head):
            content = decompressor(io.BufferedReader(stored, BUFFER_BYTES))
            return CountingStream(content, lambda count: check_expansion(stored.count, count))
    return stored


def decode_stream(content: CountingStream, legacy_encoding: str = "cp1252") -> TextIO:
    """Return `content` as text in a Unicode encoding or `legacy_encoding`, whichever its start is in.

    An invalid byte becomes a surrogate, so that it is an error of one sentence.
    """
    sample = content.peek_bytes(_ENCODING_SAMPLE_BYTES)
    # Windows-1252 accepts nearly all bytes, and would garble every UTF-8 character of a damaged file.
    if _UTF8_CHARACTER.search(sample) and b"\0" not in sample:
        sample = sample.decode(errors="ignore").encode()
        legacy_encoding = "utf_8"
    candidates = [*_UNICODE_ENCODINGS, legacy_encoding]
    match = charset_normalizer.from_bytes(sample, cp_isolation=candidates, threshold=1e3).best()
    if match is None or str(match).count("\0") > max(2, len(sample) / 500):
        raise InvalidInput("it is not text in UTF-8, UTF-16 or Windows-1252; convert it, or name its format")
    encoding = "utf-8-sig" if "utf_8" in match.could_be_from_charset else match.encoding
    return io.TextIOWrapper(io.BufferedReader(content, BUFFER_BYTES), encoding, "surrogateescape")


def read_bounded_text(text: TextIO) -> str:
    """Return all of `text`, for a format that is parsed in memory."""
    whole = text.read(limits.MAX_DOCUMENT_CHARACTERS + 1)
    if len(whole) > limits.MAX_DOCUMENT_CHARACTERS:
        raise LimitExceeded(f"it is longer than the limit of {limits.MAX_DOCUMENT_CHARACTERS:,} characters")
    return whole


def iter_bounded_lines(text: TextIO) -> Iterator[str | None]:
    """Yield each line of `text`, or None for a line that exceeds the record limit."""
    while line := text.readline(limits.MAX_RECORD_CHARACTERS + 1):
        if len(line) <= limits.MAX_RECORD_CHARACTERS:
            yield line
            continue
        while line and not line.endswith(("\n", "\r")):
            line = text.readline(BUFFER_BYTES)
        yield None


@contextmanager
def open_seekable_copy(content: CountingStream) -> Iterator[IO[bytes]]:
    """Yield a temporary copy of `content`, for formats that need random access."""
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(content, copy)
        copy.seek(0)
        yield copy


@contextmanager
def open_archive(content: CountingStream) -> Iterator[zipfile.ZipFile]:
    """Yield `content` as a ZIP archive, after checking its unpacked size against the limits."""
    with open_seekable_copy(content) as file, zipfile.ZipFile(file) as archive:
        unpacked_size = sum(member.file_size for member in archive.infolist())
        check_expansion(sum(member.compress_size for member in archive.infolist()), unpacked_size)
        if unpacked_size > limits.MAX_ARCHIVE_BYTES:
            raise LimitExceeded(f"it unpacks to more than the limit of {limits.MAX_ARCHIVE_BYTES:,} bytes")
        yield archive
