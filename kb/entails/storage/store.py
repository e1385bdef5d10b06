"""A store in memory or in a directory: views for queries, transactions for the writer, and maintenance."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, repeat
from pathlib import Path
from typing import Self

import apsw
from msgspec import msgpack

from entails.storage.attributes import Filter
from entails.storage.catalog import (
    Catalog,
    SourceEntry,
    list_name_variants,
    make_unknown_source_error,
    select_entries,
)
from entails.storage.database import INDEX_FILE, Database, is_empty_directory
from entails.storage.ids import Range, get_source_range, make_sentence_id
from entails.storage.migrations import get_format_version
from entails.storage.sentences import StoredSentence, read_sentences
from entails.storage.transaction import FULL_TEXT_TABLES, Transaction, find_entry
from entails.storage.view import IndexPart, SharedCaches, View
from entails_api.errors import InvalidInput, NotFound, StoreError, Unavailable
from entails_api.results import Skipped, Source, Stats

PAGE_SENTENCES = 2000
PURGE_STEP = 10_000
"""Sentences deleted in one transaction, which bounds the log."""
UNSAVED_LIMIT = 2000
"""Sentences that a reader may have to add to its FAISS index when it opens the store."""
MERGE_STEP = 2000
"""Pages of a full-text index that are merged in one transaction."""
MERGE_PAGES_PER_COMMIT = 16


class Store:
    """`reader` is the version of all that produces facts. Sources of any other version are never searched."""

    def __init__(self, database: Database, reader: str) -> None:
        self.database = database
        self.reader = reader
        self._shared = SharedCaches(database.directory, reader)
        self._catalog: Catalog | None = None

    @classmethod
    def create_for_call(cls, reader: str) -> Self:
        """Create a store whose ids precede those of any other, so that the two can be joined in a `Union`."""
        store = cls(Database(None), reader)
        with store.database.open_transaction() as connection:
            connection.execute("UPDATE state SET next_source = 1")
        return store

    # Reading

    @contextmanager
    def open_views(self, *selections: Iterable[str] | None, where: Filter = ()) -> Iterator[list[IndexPart]]:
        """Yield a view of one snapshot for each selection of source names. None selects all sources."""
        with self.database.open_snapshot() as connection:
            catalog = self._read_catalog(connection)
            self.check_readers(catalog.readers)
            yield [
                self._create_view(connection, catalog, None if names is None else tuple(names), where)
                for names in selections
            ]

    def _create_view(
        self, connection: apsw.Connection, catalog: Catalog, names: tuple[str, ...] | None, where: Filter
    ) -> IndexPart:
        # An empty store may still have format 1, which has no attributes.
        scope = catalog.get_scope(connection, names, where if catalog.live else ())
        return View(connection, catalog, scope, self._shared)

    def check_readers(self, readers: set[str]) -> None:
        if readers - {self.reader}:
            raise StoreError(
                f"{self.database.directory} was read by another version of entails; "
                "run `entails reindex` on it"
            )

    def is_outdated(self) -> bool:
        return bool(self.get_catalog().readers - {self.reader})

    def get_catalog(self) -> Catalog:
        with self.database.open_snapshot() as connection:
            return self._read_catalog(connection)

    def find_entry(self, name: str, status: str = "live") -> SourceEntry | None:
        with self.database.open_snapshot() as connection:
            return find_entry(connection, name, status)

    def get_errors(self, entry: SourceEntry) -> list[Skipped]:
        """Return the records of a source that could not be read."""
        with self.database.open_snapshot() as connection:
            packed = connection.execute("SELECT errors FROM sources WHERE id = ?", (entry.id,)).get
        return msgpack.decode(packed, type=list[Skipped]) if packed else []

    def list_added_ranges(self, entry: SourceEntry) -> list[Range]:
        """Return the id range of each document that `add` appended to a source."""
        sql = "SELECT id, end_id FROM documents WHERE id >= ? AND id < ? AND is_added"
        with self.database.open_snapshot() as connection:
            return list(connection.execute(sql, entry.range))

    def iter_sentences(self, spans: Iterable[Range]) -> Iterator[StoredSentence]:
        """Yield sentences for the writer, which must not hold a snapshot: the log could not be reset."""
        for page in _split_into_pages(spans):
            yield from self.read_page(page)

    def read_page(self, span: Range) -> list[StoredSentence]:
        with self.database.open_snapshot() as connection:
            return self._read_range(connection, span)

    def _read_range(self, connection: apsw.Connection, span: Range) -> list[StoredSentence]:
        return read_sentences(connection, [span])

    def iter_all_sentences(self) -> Iterator[StoredSentence]:
        """Yield every sentence of the active sources in one snapshot, whatever its reader version."""
        with self.database.open_snapshot() as connection:
            for entry in self._read_catalog(connection).active:
                for page in _split_into_pages(entry.list_stored_ranges()):
                    yield from self._read_range(connection, page)

    def list_sources(self) -> list[Source]:
        """Return the sources sorted by name, including the files that a load has not reached."""
        with self.database.open_snapshot() as connection:
            live, loading = self._read_catalog(connection).live, self._list_loading_names(connection)
        sources = {name: Source(name, 0, 0, status="incomplete") for name in loading}
        sources |= {name: entry.to_source(is_loading=name in loading) for name, entry in live.items()}
        return [source for _, source in sorted(sources.items())]

    def stats(self) -> Stats:
        with self.database.open_snapshot() as connection:
            catalog, loading = self._read_catalog(connection), self._list_loading_names(connection)
            format_version = get_format_version(connection)
        inactive = {name for name, entry in catalog.live.items() if not entry.active}
        return Stats(
            sources=len(catalog.active),
            documents=catalog.full_scope.documents,
            sentences=sum(entry.sentences for entry in catalog.active),
            facts=sum(entry.facts for entry in catalog.active),
            bytes=self.get_disk_size(),
            format_version=format_version,
            incomplete_sources=len(loading - inactive),
        )

    def _list_loading_names(self, connection: apsw.Connection) -> set[str]:
        """Return the names of the sources whose load is running or was interrupted."""
        entries = self._read_catalog(connection).entries
        names = {entry.name for entry in entries if entry.status != "dead" and not entry.complete}
        if get_format_version(connection) > 1:
            names.update(name for (name,) in connection.execute("SELECT name FROM pending_files"))
        return names

    def backup(self, directory: Path) -> None:
        """Copy one snapshot of the store, while others continue to read and write."""
        with self.database.translate_errors():
            if directory.exists() and not is_empty_directory(directory):
                raise InvalidInput(f"{directory} already exists; back up to a new or empty directory")
            directory.mkdir(parents=True, exist_ok=True)
            self.database.copy_to(directory)
            if self.database.directory:
                with suppress(FileNotFoundError):
                    shutil.copyfile(self.database.directory / INDEX_FILE, directory / INDEX_FILE)

    def get_disk_size(self) -> int:
        with self.database.open_snapshot() as connection:
            size: int = connection.pragma("page_count") * connection.pragma("page_size")
        if self.database.directory:
            with suppress(FileNotFoundError):
                size += (self.database.directory / INDEX_FILE).stat().st_size
        return size

    def close(self) -> None:
        self.database.close()

    def _read_catalog(self, connection: apsw.Connection) -> Catalog:
        version = connection.execute("SELECT version FROM state").get
        catalog = self._catalog
        if catalog is None or catalog.version != version:
            catalog = self._catalog = Catalog(connection, version)
        return catalog

    # Writing

    @contextmanager
    def lock_writer(self) -> Iterator[None]:
        """Hold the writer lock, which all the methods below require."""
        with self.database.lock_writer():
            yield

    @contextmanager
    def open_transaction(self) -> Iterator[Transaction]:
        with self.database.open_transaction() as connection:
            transaction = Transaction(connection, self.reader)
            yield transaction
            # Each commit adds a segment, and FTS5's automerge lets about twenty small ones accumulate.
            for index in FULL_TEXT_TABLES:
                transaction.merge_segments(index, MERGE_PAGES_PER_COMMIT)

    def remove(self, name: str) -> Source:
        """Delete a source and any unfinished load of it."""
        with self.open_transaction() as transaction:
            for variant in list_name_variants(name):
                entries = [
                    e for status in ("live", "draft") if (e := transaction.find_entry(variant, status))
                ]
                if transaction.delete_pending_file(variant) or entries:
                    break
            else:
                raise make_unknown_source_error(name)
            for entry in entries:
                transaction.mark_dead(entry)
            transaction.strip_request_reports(variant)
        self._clear_deleted_text()
        return entries[0].to_source() if entries else Source(variant, 0, 0, status="incomplete")

    def remove_record(self, name: str, record: str) -> Source:
        """Delete the documents with the id `record` from a source, and return their counts."""
        entry = self.get_catalog().find_source(name)
        with self.open_transaction() as transaction:
            counts = transaction.delete_record(entry.id, record)
            if counts is None:
                raise NotFound(f"the source {entry.name!r} has no record with the id {record!r}")
            transaction.cancel_resume(entry)
            transaction.strip_request_reports(entry.name)
        self._clear_deleted_text()
        return entry._replace(sentences=counts.sentences, facts=counts.facts).to_source()

    def _clear_deleted_text(self) -> None:
        """Rewrite the files that still hold deleted words. The removal is committed even if this fails."""
        with suppress(StoreError, Unavailable):
            self.run_cleanup(0)
            self.merge_segments()

    def run_cleanup(self, unsaved_limit: int = UNSAVED_LIMIT) -> None:
        """Delete dead sources, and save the FAISS index if over `unsaved_limit` vectors have changed."""
        self.delete_dead_sources()
        with self.database.open_snapshot() as connection:
            if connection.execute("SELECT unsaved FROM state").get <= unsaved_limit:
                return
            catalog = self._read_catalog(connection)
            if catalog.readers - {self.reader}:
                return
            self._shared.vectors.update_and_save(connection, catalog)
        with self.database.open_transaction() as connection:
            connection.execute("UPDATE state SET unsaved = 0")

    def try_cleanup(self) -> None:
        """Run `run_cleanup` after a committed write, ignoring storage errors: the next write retries it."""
        with suppress(StoreError, Unavailable):
            self.run_cleanup()

    def merge_segments(self) -> None:
        """Merge each full-text index into one segment, which drops deleted terms, and truncate the log."""
        for index in FULL_TEXT_TABLES:
            # A negative page count starts a merge of all levels, and a positive one continues it.
            for pages in chain([-MERGE_STEP], repeat(MERGE_STEP)):
                with self.database.open_transaction() as connection:
                    if not Transaction(connection, self.reader).merge_segments(index, pages):
                        break
        self._release_free_pages()
        self.database.truncate_log()

    def _release_free_pages(self) -> None:
        with self.database.open_snapshot() as connection:
            free_pages = connection.pragma("freelist_count")
        for _ in range(0, free_pages, MERGE_STEP):
            with self.database.open_transaction() as connection:
                connection.execute(f"PRAGMA incremental_vacuum({MERGE_STEP})").fetchall()

    def delete_dead_sources(self) -> None:
        with self.database.open_snapshot() as connection:
            dead = select_entries(connection, "status = 'dead'")
        if dead:
            self._delete_sources(dead)
            self._release_free_pages()

    def _delete_sources(self, dead: list[SourceEntry]) -> None:
        while dead:
            with self.database.open_transaction() as connection:
                transaction, remaining_rows = Transaction(connection, self.reader), PURGE_STEP
                while dead and remaining_rows > 0:
                    entry = dead.pop()
                    size = max(0, entry.size - remaining_rows)
                    transaction.delete_range(
                        (make_sentence_id(entry.id, size), get_source_range(entry.id)[1])
                    )
                    remaining_rows -= entry.size - size
                    if size:
                        connection.execute("UPDATE sources SET size = ? WHERE id = ?", (size, entry.id))
                        dead.append(entry._replace(size=size))
                    else:
                        connection.execute("DELETE FROM sources WHERE id = ?", (entry.id,))


def _split_into_pages(spans: Iterable[Range]) -> Iterator[Range]:
    for first, end in spans:
        for start in range(first, end, PAGE_SENTENCES):
            yield start, min(start + PAGE_SENTENCES, end)
