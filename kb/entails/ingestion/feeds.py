"""The events of a load: read each input file, unless the store already has its content."""

import hashlib
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, count, groupby, islice
from tempfile import TemporaryFile
from typing import BinaryIO, NamedTuple

from entails.documents import DOCUMENT_READER_VERSION, Document, FileReader, read_file
from entails.ingestion.chunking import group_into_documents, split_into_chunks
from entails.ingestion.events import Abort, Chunk, Event, FileDone, Finish, Position, Start, Unchanged
from entails.storage.catalog import SourceEntry
from entails.storage.store import Store
from entails_api.errors import InvalidInput, NotFound
from entails_api.inputs import STANDARD_INPUT, InputFile
from entails_api.results import Skipped

HASH_BLOCK_BYTES = 1 << 20
PEEKED_ITEMS = 3
"""An export is recognized by its first documents, which may follow a damaged line."""


class ReadOptions(NamedTuple):
    layout: str | None = None
    format: str | None = None
    column: str | None = None


class FileFeed:
    """`source` overrides the name of the only file. `replace` lets an export replace stored sources."""

    def __init__(
        self,
        store: Store,
        files: Sequence[InputFile],
        options: ReadOptions,
        *,
        source: str | None = None,
        replace: bool = False,
    ) -> None:
        self._store = store
        self._files = files
        self._options = options
        self._source = source
        self._replace = replace
        self._started: set[str] = set()
        self._bytes_before = 0

    def __iter__(self) -> Iterator[Event]:
        for file in self._files:
            try:
                with _open_input(file) as stream:
                    yield from self._read_events(file, stream)
            except (InvalidInput, NotFound) as error:
                yield from (Skipped(file.name, 0, str(error), error=True), Abort())
            except OSError as error:
                reason = f"cannot read {file.name}: {error.strerror}"
                yield from (Skipped(file.name, 0, reason, error=True), Abort())
            self._bytes_before += file.get_size()
            yield from (FileDone(self._source or file.name), Position(self._bytes_before))

    def _read_events(self, file: InputFile, stream: BinaryIO) -> Iterator[Event]:
        fingerprint = compute_fingerprint(stream, self._options)
        is_unnamed = file.name == STANDARD_INPUT
        name = self._source or (self._choose_stream_name(fingerprint) if is_unnamed else file.name)
        if entry := self._find_unchanged(name, fingerprint):
            yield Unchanged(entry, file.directory)
            return
        reader = read_file(stream, name=name if is_unnamed else file.name, **self._options._asdict())
        remaining = iter(reader)
        first = list(islice(remaining, PEEKED_ITEMS))
        items = chain(first, remaining)
        documents = [item for item in first if isinstance(item, Document)]
        is_pipe = is_unnamed or (file.path is not None and file.path.is_fifo())
        if is_pipe and not documents and len(first) < PEEKED_ITEMS:
            # Most likely the command before the pipe failed.
            yield from (item for item in first if isinstance(item, Skipped) and item.error)
            yield Skipped(name, 0, "the stream holds no text, so no source was changed", error=True)
        elif documents and documents[0].source and not self._source:
            yield from self._restore_sources(file, reader, items, fingerprint)
        else:
            if not self._source:
                items = chain(items, self._iter_added_documents(name))
            yield from self._load_source(name, reader, items, fingerprint, file.directory)

    def _restore_sources(
        self, file: InputFile, reader: FileReader, items: Iterable[Document | Skipped], fingerprint: str
    ) -> Iterator[Event]:
        if file.directory:
            reason = "an export is not restored as part of a directory; load it by its own path"
            yield Skipped(file.name, 0, reason, error=False)
            return
        for name, group in groupby(items, _make_source_resolver()):
            entry = self._store.find_entry(name)
            if not name:
                yield from (item for item in group if isinstance(item, Skipped))
            elif name in self._started:
                reason = f"holds the source {name!r}, which this load has already read"
                yield Skipped(file.name, 0, reason, error=True)
            elif self._replace or not entry or (not entry.complete and entry.fingerprint == fingerprint):
                yield from self._load_source(name, reader, group, fingerprint)
            elif self._find_unchanged(name, fingerprint):
                yield Unchanged(entry)
            else:
                reason = (
                    f"the source {name!r} exists and was not restored; "
                    "load the export with `replace` to overwrite it, or with `source` under a new name"
                )
                yield Skipped(file.name, 0, reason, error=True)

    def _load_source(
        self,
        name: str,
        reader: FileReader,
        items: Iterable[Document | Skipped],
        fingerprint: str,
        directory: str = "",
    ) -> Iterator[Event]:
        if name in self._started:
            raise InvalidInput(f"this load has already restored the source {name!r} from an export")
        self._started.add(name)
        start = make_start_event(self._store, name, fingerprint)._replace(directory=directory)
        yield start
        for event in split_into_chunks(items, start.stored_count):
            yield event
            if isinstance(event, Chunk):
                yield Position(self._bytes_before + reader.bytes_read)
        yield Finish(reader.layout, fingerprint)

    def _iter_added_documents(self, name: str) -> Iterator[Document]:
        """Return the documents that `add` appended to the stored version of `name`, which a reload keeps."""
        entry = self._store.find_entry(name)
        spans = self._store.list_added_ranges(entry) if entry else []
        return group_into_documents(self._store.iter_sentences(spans))

    def _choose_stream_name(self, fingerprint: str) -> str:
        """Return the `stdin` source that has `fingerprint`, or else the first such name that is unused."""
        live = self._store.get_catalog().live
        for name, entry in live.items():
            if name.partition("-")[0] == STANDARD_INPUT and entry.fingerprint == fingerprint:
                return name
        names = chain([STANDARD_INPUT], (f"{STANDARD_INPUT}-{number}" for number in count(2)))
        return next(name for name in names if name not in live and name not in self._started)

    def _find_unchanged(self, name: str, fingerprint: str) -> SourceEntry | None:
        entry = self._store.find_entry(name)
        return (
            entry if entry and entry.complete and _is_same_content(self._store, entry, fingerprint) else None
        )


def compute_fingerprint(stream: BinaryIO, options: ReadOptions) -> str:
    """Return the digest of a file and its options, followed by the version of the document reader."""
    digest = hashlib.sha256(ascii(tuple(options)).encode())
    while block := stream.read(HASH_BLOCK_BYTES):
        digest.update(block)
    stream.seek(0)
    return f"{digest.hexdigest()}:{DOCUMENT_READER_VERSION}"


def make_start_event(store: Store, name: str, fingerprint: str) -> Start:
    """Return the `Start` of a source, which resumes any unfinished load of the same content."""
    entries = (store.find_entry(name, status) for status in ("draft", "live"))
    unfinished = (e for e in entries if e and not e.complete and _is_same_content(store, e, fingerprint))
    return Start(name, fingerprint, next(unfinished, None))


def _is_same_content(store: Store, entry: SourceEntry, fingerprint: str) -> bool:
    return entry.fingerprint == fingerprint and entry.reader == store.reader


def _make_source_resolver() -> Callable[[Document | Skipped], str]:
    """Return the grouping key for an export's items. A skipped line belongs to the preceding source."""
    current = ""

    def resolve_source(item: Document | Skipped) -> str:
        nonlocal current
        if isinstance(item, Document):
            current = item.source
        return current

    return resolve_source


@contextmanager
def _open_input(file: InputFile) -> Iterator[BinaryIO]:
    """Open `file` for seeking. It is read twice, first for its fingerprint, so a pipe is copied to disk."""
    with ExitStack() as stack:
        stream = stack.enter_context(file.path.open("rb")) if file.path else sys.stdin.buffer
        if file.path is None or not stream.seekable():
            pipe, stream = stream, stack.enter_context(TemporaryFile())
            shutil.copyfileobj(pipe, stream)
            stream.seek(0)
        yield stream
