"""The events of a reindex: a store's own sentences, to be analyzed again into the same store or a copy.

If an older document reader read a source and its file still has the same bytes, the file is read instead.
"""

import logging
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from entails.documents import DOCUMENT_READER_VERSION, Document, read_file
from entails.ingestion.chunking import group_into_documents, split_into_chunks
from entails.ingestion.events import READER_FAILED, Chunk, Event, Finish, Position
from entails.ingestion.feeds import ReadOptions, compute_fingerprint, make_start_event
from entails.storage.catalog import SourceEntry
from entails.storage.store import Store
from entails_api.errors import EntailsError
from entails_api.results import Skipped

log = logging.getLogger(__name__)

_RECORD_LAYOUTS = frozenset(["jsonl", "json", "csv", "tsv", "parquet"])


def iter_reindex_events(original: Store, entries: Iterable[SourceEntry], target: Store) -> Iterator[Event]:
    done = 0
    stale_names = []
    for entry in entries:
        stored_fingerprint = get_stored_fingerprint(entry)
        documents = _iter_stored_documents(original, entry)
        items: Iterable[Document | Skipped]
        is_stale = bool(entry.layout) and not entry.fingerprint.endswith(f":{DOCUMENT_READER_VERSION}")
        if is_stale and (reread := _check_original_file(entry)):
            layout, fingerprint = reread
            added = (document for document in documents if document.is_added)
            items = chain(read_file(Path(entry.name), name=entry.name), added)
        else:
            if is_stale:
                stale_names.append(entry.name)
            layout, fingerprint = entry.layout, entry.fingerprint if entry.complete else ""
            # A sentence that the old reader failed on is retried, but an undecodable record is still lost.
            errors = original.get_errors(entry)
            items = chain(
                documents, (error for error in errors if not error.reason.startswith(READER_FAILED))
            )
        start = make_start_event(target, entry.name, f"{stored_fingerprint} {fingerprint}")
        yield start._replace(directory=entry.directory, is_reindex=True)
        sentence_count = start.stored_count
        for event in split_into_chunks(items, start.stored_count):
            yield event
            if isinstance(event, Chunk):
                sentence_count += len(event.sentences)
                yield Position(done + min(sentence_count, entry.size))
        done += entry.size
        yield Position(done)
        yield (
            Finish(layout, fingerprint, entry.complete)
            if target is original
            else Finish(layout, stored_fingerprint)
        )
    if stale_names:
        log.warning(
            "%d source(s), such as %s, keep the text that an older document reader read; load them again",
            len(stale_names),
            stale_names[0],
        )


def get_stored_fingerprint(entry: SourceEntry) -> str:
    """Return a fingerprint of a stored source. Its id is never reused, and its rows are never rewritten."""
    return f"source {entry.id}, size {entry.size}, deleted {len(entry.deleted)} {zlib.crc32(entry.deleted)}"


def _check_original_file(entry: SourceEntry) -> tuple[str, str] | None:
    """Return the new layout and fingerprint of a source's file, if it still has the same bytes."""
    digest = entry.fingerprint.partition(":")[0]
    path = Path(entry.name)
    try:
        if digest and entry.complete and not entry.deleted and path.is_absolute() and path.is_file():
            with path.open("rb") as stream:
                fingerprint = compute_fingerprint(stream, ReadOptions())
            if fingerprint.startswith(digest):
                reader = read_file(path, name=entry.name)
                # A file that the new reader rejects must not stop the upgrade halfway.
                if sum(isinstance(item, Document) for item in reader):
                    return reader.layout, fingerprint
    except (OSError, EntailsError) as error:
        log.debug("cannot read %s again: %s", path, error)
    return None


def _iter_stored_documents(store: Store, entry: SourceEntry) -> Iterator[Document]:
    documents = group_into_documents(store.iter_sentences(entry.list_stored_ranges()))
    # Format 1 did not mark added documents, but `add` cleared the fingerprint of their source.
    if "documents" not in entry.reader and entry.complete and not entry.fingerprint:
        return _mark_added_documents(documents, entry.layout)
    return documents


def _mark_added_documents(documents: Iterable[Document], layout: str) -> Iterator[Document]:
    """Mark each document that cannot have come from a file with `layout`."""
    first, is_added = None, not layout
    for document in documents:
        if first is None:
            first = document
        elif not (is_added or document.continues or document.record):
            is_added = layout not in _RECORD_LAYOUTS or (
                document.sentences[0].unit == "line" and (bool(first.record) or layout != "jsonl")
            )
        yield document._replace(is_added=is_added)
