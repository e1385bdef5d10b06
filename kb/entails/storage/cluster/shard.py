"""One shard: an ordinary store that has every source of the root, and some of the sentences of each.

Only the root's commit is authoritative. A shard receives new rows just before it, and new statuses just
after, so it may be ahead or behind; a query therefore states what is visible in the root's snapshot.
"""

import dataclasses
from collections.abc import Sequence
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import apsw
from msgspec import msgpack

from entails.storage.attributes import Filter
from entails.storage.cache import Cache
from entails.storage.catalog import Catalog, Scope, SourceEntry, filter_scope, select_entries
from entails.storage.database import Database
from entails.storage.ranges import subtract_bounds, to_ranges, unpack_bounds
from entails.storage.records import Row
from entails.storage.store import Store
from entails.storage.transaction import Transaction
from entails.storage.view import View
from entails_api.errors import Unavailable

CACHED_SCOPES = 64


class Visibility(NamedTuple):
    """The scope of a query, in terms of the root's snapshot."""

    sizes: dict[int, int]
    """The sentence count of each visible source, by id."""
    deleted: bytes
    """The packed id ranges of their deleted records."""
    where: Filter


class Shard(Store):
    def __init__(
        self, directory: Path, reader: str, *, read_only: bool = False, create: bool = False
    ) -> None:
        super().__init__(Database(directory, read_only=read_only, create=create), reader)
        self._scopes: Cache[Scope] = Cache(CACHED_SCOPES)

    def run_query(self, visibility: bytes, method: str, *arguments: object) -> Any:
        """Call `method` of a view of the packed `Visibility`."""
        with self.database.open_snapshot() as connection:
            catalog = self._read_catalog(connection)
            key = catalog.version, visibility
            scope = self._scopes.get(key) or self._scopes.put(
                key, self._build_scope(connection, catalog, msgpack.decode(visibility, type=Visibility)), 1
            )
            return getattr(View(connection, catalog, scope, self._shared), method)(*arguments)

    def store_rows(self, created: Sequence[SourceEntry], chunks: Sequence[tuple[int, Sequence[Row]]]) -> None:
        """Store new sources and rows. The call is idempotent, since it is repeated after a lost reply."""
        with self.lock_writer(), self.open_transaction() as transaction:
            for entry in created:
                transaction.copy_source_entry(entry)
            for source, rows in chunks:
                if rows[0].offset >= transaction.get_entry(source).size:
                    transaction.append_rows(source, rows)

    def sync_statuses(self, entries: Sequence[SourceEntry]) -> None:
        """Apply the statuses and record deletions that the root has committed for `entries`."""
        with self.lock_writer(), self.database.open_transaction() as connection:
            transaction = Transaction(connection, self.reader)
            for root in entries:
                if own := next(iter(select_entries(connection, "id = ?", root.id)), None):
                    deleted = subtract_bounds(unpack_bounds(root.deleted), unpack_bounds(own.deleted))
                    if len(deleted):
                        transaction.delete_documents(own.id, to_ranges(deleted))
                    if own.active != root.active:
                        transaction.set_active(own, active=root.active)
                    if root.status == "dead":
                        transaction.mark_dead(own)
                    transaction.update_source(
                        own.id, status=root.status, complete=root.complete, layout=root.layout
                    )

    def recover_from_root(self, entries: Sequence[SourceEntry]) -> None:
        """Given all the root's sources, roll back what it never committed and apply what it did."""
        committed = {entry.id: entry for entry in entries}
        get_state = attrgetter("status", "complete", "active", "deleted")
        with self.lock_writer():
            outdated = []
            for own in self.get_catalog().entries:
                root = committed.get(own.id, own._replace(status="dead"))
                if get_state(root) != get_state(own):
                    outdated.append(root)
                if own.size > root.size and root.status != "dead":
                    with self.database.open_transaction() as connection:
                        Transaction(connection, self.reader).truncate_source(own, root.size)
            if outdated:
                self.sync_statuses(outdated)
            self.delete_dead_sources()

    def run_maintenance(self, unsaved_limit: int, merges_segments: bool = False) -> None:
        with self.lock_writer():
            self.run_cleanup(unsaved_limit)
            if merges_segments:
                self.merge_segments()

    def _build_scope(self, connection: apsw.Connection, catalog: Catalog, visibility: Visibility) -> Scope:
        stored = [e for e in catalog.entries if e.status != "dead" and e.id in visibility.sizes]
        own_deleted = unpack_bounds(b"".join(entry.deleted for entry in stored))
        root_deleted = unpack_bounds(visibility.deleted)
        if len(stored) < len(visibility.sizes) or len(subtract_bounds(own_deleted, root_deleted)):
            raise Unavailable(
                f"{self.database.directory} lacks a source or record: "
                "if it was replaced or removed just now, ask again"
            )
        scope = catalog.build_scope(visibility.sizes)
        scope = dataclasses.replace(scope, bounds=subtract_bounds(scope.bounds, root_deleted))
        return filter_scope(connection, scope, visibility.where)
