"""Bring a store up to date when another version of the reader made its facts.

Only the text and context of its sentences are used, so old facts need not even be decodable. Each source is
replaced atomically, as a changed file is, and no query is answered until all have been.
"""

import logging
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from entails.ingestion.operations import Loader
from entails.storage.catalog import SourceEntry
from entails.storage.database import Database
from entails.storage.store import Store
from entails_api.errors import Busy
from entails_api.interface import Progress

log = logging.getLogger(__name__)


class Upgrader:
    """Provides the store to search. One that may not be changed `in_place` is read into a temporary copy."""

    def __init__(self, store: Store, create_loader: Callable[[Store], Loader], *, in_place: bool) -> None:
        self.in_place = in_place
        self._store = store
        self._create_loader = create_loader
        self._lock = threading.Lock()
        self._cleanup = ExitStack()
        self._copy: Store | None = None
        self._copied: list[SourceEntry] = []
        """The original's sources as they were when the copy was last synchronized."""

    def get_current_store(self, progress: Progress | None = None) -> Store:
        """A store of the same sentences, all of whose facts are this reader's."""
        if not self._store.is_outdated():
            return self._store
        with self._lock:
            return self._upgrade_in_place(progress) if self.in_place else self._sync_copy(progress)

    def close(self) -> None:
        self._cleanup.close()

    def _upgrade_in_place(self, progress: Progress | None) -> Store:
        loader = self._create_loader(self._store)
        self._log_upgrade(progress, "once")
        while self._store.is_outdated():
            loader.check_cancelled()
            with suppress(Busy):  # Most likely the other writer is running the same upgrade.
                loader.reindex(progress, only_outdated=True)
        return self._store

    def _sync_copy(self, progress: Progress | None) -> Store:
        if self._copy is None:
            self._log_upgrade(progress, "into a temporary copy; `entails reindex` would do it permanently")
            directory = Path(self._cleanup.enter_context(TemporaryDirectory(prefix="entails-")))
            self._copy = self._cleanup.enter_context(closing(Store(Database(directory), self._store.reader)))
        # The original may be written meanwhile, so it is checked again afterwards.
        while (entries := self._store.get_catalog().active) != self._copied:
            self._create_loader(self._copy).copy_sources(self._store, entries, progress)
            self._copied = entries
        return self._copy

    def _log_upgrade(self, progress: Progress | None, how: str) -> None:
        if progress is None and self._store.is_outdated():  # Another thread may just have done it.
            directory = self._store.database.directory
            log.warning(
                "%s was read by another version of entails, and is being read again, %s", directory, how
            )
