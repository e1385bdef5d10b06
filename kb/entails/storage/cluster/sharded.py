"""A sharded store. The root lists the sources, and their chunks are distributed to the shards
round-robin.
"""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol

import apsw
from msgspec import msgpack

from entails.storage.attributes import Filter
from entails.storage.cache import Cache
from entails.storage.catalog import Catalog, Scope, SourceEntry
from entails.storage.cluster.shard import Shard, Visibility
from entails.storage.database import DATABASE_FILE, Database
from entails.storage.ids import Range
from entails.storage.records import Row
from entails.storage.sentences import StoredSentence
from entails.storage.store import UNSAVED_LIMIT, Store
from entails.storage.transaction import Transaction
from entails.storage.union import Union
from entails.storage.view import IndexPart
from entails_api.errors import Busy, NotFound, StoreError, Unavailable

CACHED_REPLIES = 2000

Arguments = tuple[object, ...]


class Shards(Protocol):
    def call(self, method: str, arguments: Sequence[Arguments]) -> list[Any]:
        """Call a method of every `Shard`, each with its own arguments. Raise `Unavailable` if one is down."""

    def close(self) -> None: ...


def list_shard_directories(root: Path, count: int) -> list[Path]:
    return [root / f"shard-{number:03}" for number in range(count)]


def is_shard(directory: Path) -> bool:
    return directory.name.startswith("shard-") and (directory.parent / DATABASE_FILE).exists()


class ShardHandle:
    """Opens a shard when it is first called, and tries again on the next call if that fails."""

    def __init__(self, directory: Path, reader: str, *, read_only: bool = False) -> None:
        self._directory, self._reader, self._read_only = directory, reader, read_only
        self._shard: Shard | None = None

    def call(self, method: str, arguments: Arguments) -> Any:
        try:
            # A root with no sources has lost nothing if a shard is missing, so then it may be made.
            create = method == "recover_from_root" and not arguments[0]
            shard = self._shard or Shard(
                self._directory, self._reader, read_only=self._read_only, create=create
            )
        except (NotFound, StoreError) as error:
            raise Unavailable(f"the shard {self._directory} is down: {error}") from None
        self._shard = shard
        return getattr(shard, method)(*arguments)

    def close(self) -> None:
        if self._shard:
            self._shard.close()


class LocalShards:
    """The shards in this process, which is quickest for as long as one machine can hold them."""

    def __init__(self, directories: Sequence[Path], reader: str, *, read_only: bool) -> None:
        self._handles = [ShardHandle(directory, reader, read_only=read_only) for directory in directories]

    def call(self, method: str, arguments: Sequence[Arguments]) -> list[Any]:
        return [handle.call(method, own) for handle, own in zip(self._handles, arguments, strict=True)]

    def close(self) -> None:
        for handle in self._handles:
            handle.close()


class ShardedStore(Store):
    def __init__(self, database: Database, reader: str, shards: Shards) -> None:
        super().__init__(database, reader)
        self._shards = shards
        self._count = database.get_shard_count()
        self._shard_counter = itertools.count(self.get_catalog().version)

    def broadcast_call(self, method: str, *arguments: object) -> list[Any]:
        return self._shards.call(method, [arguments] * self._count)

    @contextmanager
    def lock_writer(self) -> Iterator[None]:
        with super().lock_writer():
            self.broadcast_call("recover_from_root", self.get_catalog().entries)
            yield

    @contextmanager
    def open_transaction(self) -> Iterator[Transaction]:
        with self.database.open_transaction() as connection:
            transaction = _RootTransaction(connection, self.reader)
            yield transaction
            chunks_by_shard: list[list[tuple[int, Sequence[Row]]]] = [[] for _ in range(self._count)]
            for chunk in transaction.chunks:
                chunks_by_shard[next(self._shard_counter) % self._count].append(chunk)
            if transaction.created or transaction.chunks:
                self._shards.call("store_rows", [(transaction.created, chunks) for chunks in chunks_by_shard])
        if transaction.changed:
            with suppress(Unavailable, StoreError):  # Committed; the next writer updates the shards.
                self.broadcast_call("sync_statuses", list(transaction.changed.values()))

    def run_cleanup(self, unsaved_limit: int = UNSAVED_LIMIT) -> None:
        self.delete_dead_sources()
        self.broadcast_call("run_maintenance", unsaved_limit)

    def merge_segments(self) -> None:
        self.broadcast_call("run_maintenance", 0, True)
        self.database.truncate_log()

    def backup(self, directory: Path) -> None:
        """The root is copied first, so the shards' copies have all that it lists, unless text was deleted."""
        before = _get_source_states(self)
        super().backup(directory)
        with closing(Store(Database(directory, read_only=True), self.reader)) as copy:
            before |= _get_source_states(copy)
        if before:
            self._shards.call(
                "backup", [(shard,) for shard in list_shard_directories(directory, self._count)]
            )
        if before - _get_source_states(self):
            raise Busy(f"text was replaced or removed during the backup; delete {directory} and try again")

    def close(self) -> None:
        super().close()
        self._shards.close()

    def get_disk_size(self) -> int:
        return super().get_disk_size() + (
            sum(self.broadcast_call("get_disk_size")) if self.get_catalog().entries else 0
        )

    def _create_view(
        self, connection: apsw.Connection, catalog: Catalog, names: tuple[str, ...] | None, where: Filter
    ) -> IndexPart:
        sources = {entry.id: entry for entry in catalog.select_sources(names)}
        if not sources:
            return super()._create_view(connection, catalog, (), ())
        entries = [sources[source] for source in sorted(sources)]
        sizes, deleted = {entry.id: entry.size for entry in entries}, b"".join(e.deleted for e in entries)
        return _ShardedView(
            self, Visibility(sizes, deleted, where), catalog.get_scope(connection, names, where)
        )

    def _read_range(self, connection: apsw.Connection, span: Range) -> list[StoredSentence]:
        found: list[StoredSentence] = sorted(itertools.chain(*self.broadcast_call("read_page", span)))
        if len(found) != span[1] - span[0]:
            raise Unavailable("the shards lack some sentences: if a source was replaced just now, try again")
        return found


def _get_source_states(store: Store) -> set[tuple[int, bytes]]:
    return {(entry.id, entry.deleted) for entry in store.get_catalog().entries if entry.status != "dead"}


class _ShardedView(Union):
    def __init__(self, store: ShardedStore, visibility: Visibility, scope: Scope) -> None:
        self._store = store
        self._visibility = msgpack.encode(visibility)
        self._scope = scope
        self._replies: Cache[list[Any]] = Cache(CACHED_REPLIES)

    def call_parts(self, method: str, *arguments: object) -> list[Any]:
        """Cache the replies: a search repeats its requests, and a round trip costs more than most of them."""
        if method in ("search_vectors", "read_fact_page"):
            return self._store.broadcast_call("run_query", self._visibility, method, *arguments)
        key = repr((method, arguments))
        return self._replies.get(key) or self._replies.put(
            key, self._store.broadcast_call("run_query", self._visibility, method, *arguments), 1
        )

    def count_sentences(self) -> int:
        return self._scope.sentences

    def count_documents(self) -> int:
        return self._scope.documents


class _RootTransaction(Transaction):
    """Stores sources and counts, and collects the changes to send to the shards."""

    def __init__(self, connection: apsw.Connection, reader: str) -> None:
        super().__init__(connection, reader)
        self.created: list[SourceEntry] = []
        self.chunks: list[tuple[int, Sequence[Row]]] = []
        self.changed: dict[int, SourceEntry] = {}

    def create_source(self, name: str, fingerprint: str = "", *, draft: bool = False) -> SourceEntry:
        entry = super().create_source(name, fingerprint, draft=draft)
        self.created.append(entry)
        self.changed[entry.id] = entry
        return entry

    def update_source(self, source: int, **columns: str | bytes | bool | None) -> SourceEntry:
        entry = self.changed[source] = super().update_source(source, **columns)
        return entry

    def _insert_rows(self, source: int, rows: Sequence[Row]) -> None:
        self.chunks.append((source, rows))
