"""The SQLite database: opening it, snapshots for readers, and transactions for the one writer."""

import ctypes
import os
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import cache
from pathlib import Path
from weakref import WeakSet

import apsw
from filelock import FileLock, Timeout

from entails.storage.ids import FIRST_SOURCE
from entails.storage.migrations import FORMAT_VERSION, migrate_format
from entails_api.errors import Busy, NotFound, StoreError

APPLICATION_ID = int.from_bytes(b"Ntls")
DATABASE_FILE = "entails.db"
INDEX_FILE = "vectors.faiss"
LOG_FILE = "entails.db-wal"
LOCK_FILE = "writer.lock"
TEMPORARY_FILE = "entails.db.new"
PAGE_BYTES = 8192
"""A sentence takes most of a kilobyte, which would leave a tenth of a smaller page empty."""
WRITER_TIMEOUT_SECONDS = 5.0
"""Seconds that a second writer waits for the first."""

BUSY_TIMEOUT_MILLISECONDS = 30_000
CHECKPOINT_TIMEOUT_MILLISECONDS = 2000

# On macOS, only `fullfsync` flushes the drive's cache. Any connection may checkpoint when it closes.
_SETTINGS: dict[str, int | str] = {"trusted_schema": "off", "journal_size_limit": 64 << 20, "fullfsync": "on"}
_WRITER_SETTINGS: dict[str, int | str] = _SETTINGS | {
    "synchronous": "full",
    "secure_delete": "on",
    "cache_size": -64_000,
}
_READER_SETTINGS: dict[str, int | str] = _SETTINGS | {"query_only": "on", "cache_size": -32_000}
_template_lock = threading.Lock()


class Database:
    """On disk, each reader has its own connection. In memory there is one connection, guarded by a lock."""

    def __init__(
        self, directory: Path | None, *, read_only: bool = False, create: bool = True, shards: int = 0
    ) -> None:
        self.directory = directory
        self.read_only = read_only
        self._closed = False
        self._idle: list[apsw.Connection] = []
        self._immutable_connections: WeakSet[apsw.Connection] = WeakSet()
        self._writer: apsw.Connection | None = None
        self._inode: int | None = None
        self._writer_thread_lock = threading.RLock()
        self._writer_process_lock = FileLock(directory / LOCK_FILE) if directory else None
        self._connection_lock: AbstractContextManager[object] = (
            nullcontext() if directory else threading.RLock()
        )
        with self.translate_errors():
            if directory is None:
                self._writer = apsw.Connection(":memory:")
                _copy_template(self._writer)
                self._writer.pragma("secure_delete", "on")  # A backup copies the pages.
            else:
                if not (directory / DATABASE_FILE).exists():
                    self._create_database(directory, create and not read_only, shards)
                self._idle.append(self._open_connection(writable=False))

    def get_shard_count(self) -> int:
        with self.open_snapshot() as connection:
            return int(connection.execute("SELECT shards FROM state").get)

    @contextmanager
    def open_snapshot(self) -> Iterator[apsw.Connection]:
        """A connection that sees one committed state for as long as it is held."""
        with self._connection_lock, self.translate_errors():
            connection = self._acquire_connection()
            try:
                with connection:
                    yield connection
            finally:
                if self.directory:
                    self._idle.append(connection)
                    if self._closed:
                        self._close_idle()

    @contextmanager
    def lock_writer(self) -> Iterator[None]:
        """Hold the writer lock, for any number of transactions."""
        with self._writer_thread_lock, self.translate_errors():
            self.check_writable()
            try:
                lock = self._writer_process_lock
                held = (
                    lock.acquire(timeout=WRITER_TIMEOUT_SECONDS, poll_interval=0.01)
                    if lock
                    else nullcontext()
                )
            except Timeout:
                raise Busy(
                    f"another process is writing to {self.directory}; try again when it is done"
                ) from None
            with held:
                yield

    def check_writable(self) -> None:
        self._check_open()
        if self.read_only:
            raise StoreError("the knowledge base was opened read-only")

    @contextmanager
    def open_transaction(self) -> Iterator[apsw.Connection]:
        """Yield a connection in a durable write transaction. Requires the writer lock."""
        with self._connection_lock, self.translate_errors():
            self._check_not_replaced()
            connection = self._writer = self._writer or self._open_connection(writable=True)
            if connection.in_transaction:
                raise StoreError("a knowledge base in memory cannot be written from within a query of it")
            try:
                connection.execute("BEGIN IMMEDIATE; UPDATE state SET version = version + 1")
                migrate_format(connection)
                yield connection
                connection.execute("COMMIT")
            finally:
                # After some errors, a full disk among them, SQLite has rolled back by itself.
                if connection.in_transaction:
                    connection.execute("ROLLBACK")

    @contextmanager
    def translate_errors(self, target: Path | None = None) -> Iterator[None]:
        """Raise SQLite and file system errors as `StoreError`."""
        target = target or self.directory
        try:
            yield
        except (apsw.NotADBError, apsw.CorruptError) as error:
            raise StoreError(f"{self.directory} is damaged or no knowledge base: {error}") from error
        except (apsw.FullError, apsw.IOError) as error:
            cause = "is full" if isinstance(error, apsw.FullError) else "is full or failing"
            raise StoreError(f"cannot write {target}: the disk {cause}; make room and try again") from error
        except apsw.Error as error:
            raise StoreError(f"cannot use {self.directory or 'the knowledge base'}: {error}") from error
        except OSError as error:
            if error.errno is None:  # One of our own, such as a passed deadline.
                raise
            raise StoreError(f"cannot use {error.filename or self.directory}: {error.strerror}") from error

    def copy_to(self, directory: Path) -> None:
        """Copy one snapshot into an empty `directory`, which becomes a knowledge base atomically."""
        with (
            self.open_snapshot() as connection,
            self.translate_errors(directory),
            _create_database_file(directory) as copy,
            copy.backup("main", connection, "main") as job,
        ):
            job.step()
        with self.translate_errors(directory):
            Database(directory).close()  # Creates the log, which a reader without write permission needs.

    def truncate_log(self) -> None:
        """Empty the write-ahead log, unless a reader keeps it in use. Requires the writer lock."""
        if self.directory and self._writer:
            self._writer.set_busy_timeout(CHECKPOINT_TIMEOUT_MILLISECONDS)
            try:
                with self.translate_errors():
                    self._writer.pragma("wal_checkpoint", "truncate")
            finally:
                self._writer.set_busy_timeout(BUSY_TIMEOUT_MILLISECONDS)

    def close(self) -> None:
        with self._writer_thread_lock, self._connection_lock:
            self._closed = True
            self._close_idle()
            if self._writer:
                self._writer.close()
                self._writer = None

    def _close_idle(self) -> None:
        idle, self._idle = self._idle, []
        for connection in idle:
            connection.close()

    def _check_open(self) -> None:
        if self._closed:
            raise StoreError("the knowledge base is closed")

    def _check_not_replaced(self) -> None:
        """Connections keep the file that they opened, so what they wrote to a deleted one would be lost."""
        if self.directory:
            inode = (self.directory / DATABASE_FILE).stat().st_ino
            if self._inode not in (None, inode):
                raise StoreError(f"{self.directory} was replaced while it was open; open it again")
            self._inode = inode

    def _acquire_connection(self) -> apsw.Connection:
        self._check_open()
        if self.directory is None and self._writer:
            return self._writer
        while True:
            try:
                connection = self._idle.pop()
            except IndexError:
                return self._open_connection(writable=False)
            if connection not in self._immutable_connections or self._needs_immutable_mode():
                return connection
            connection.close()  # A writer has appeared, and this connection would never see its commits.

    def _needs_immutable_mode(self) -> bool:
        """Return True if there is no log and this process cannot create one. Every writer leaves a log."""
        assert self.directory
        return not os.access(self.directory, os.W_OK) and not (self.directory / LOG_FILE).exists()

    def _open_connection(self, *, writable: bool) -> apsw.Connection:
        assert self.directory
        self._check_not_replaced()
        uri = (self.directory / DATABASE_FILE).as_uri()
        is_immutable = self._needs_immutable_mode()
        # Even readers open the file for writing, so that the last one to close empties the log.
        connection = apsw.Connection(
            uri + "?immutable=1" * is_immutable, flags=apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_URI
        )
        if is_immutable:
            self._immutable_connections.add(connection)
        connection.set_busy_timeout(BUSY_TIMEOUT_MILLISECONDS)
        try:
            self._check_format(connection)
        except BaseException:
            connection.close()
            raise
        for setting, value in (_WRITER_SETTINGS if writable else _READER_SETTINGS).items():
            connection.pragma(setting, value)
        # Keep the log's files on closing: a reader on a full disk or without write permission needs them.
        keep = ctypes.c_int(1)
        connection.file_control("main", apsw.SQLITE_FCNTL_PERSIST_WAL, ctypes.addressof(keep))
        return connection

    def _create_database(self, directory: Path, allowed: bool, shards: int) -> None:
        if (
            directory.exists()
            and not is_empty_directory(directory)
            and not (directory / DATABASE_FILE).exists()
        ):
            raise StoreError(
                f"{directory} is not a knowledge base; name one that is, or a new or empty directory"
            )
        if not allowed:
            raise NotFound(f"there is no knowledge base at {directory}; load some text into it first")
        directory.mkdir(parents=True, exist_ok=True)
        with self.lock_writer():
            if not (directory / DATABASE_FILE).exists():
                with _create_database_file(directory) as connection:
                    _copy_template(connection)
                    connection.execute("UPDATE state SET shards = ?", (shards,))

    def _check_format(self, connection: apsw.Connection) -> None:
        directory = self.directory
        application, version = connection.pragma("application_id"), connection.pragma("user_version")
        if application != APPLICATION_ID:
            raise StoreError(f"{directory} is not a knowledge base: its {DATABASE_FILE} is something else")
        if version > FORMAT_VERSION:
            raise StoreError(
                f"{directory} has format {version}, and this version of entails reads up to {FORMAT_VERSION};"
                " upgrade entails"
            )


def is_empty_directory(directory: Path) -> bool:
    """Return True if `directory` is empty but for the files of an interrupted creation."""
    return directory.is_dir() and all(
        entry.name.startswith((LOCK_FILE, TEMPORARY_FILE)) for entry in directory.iterdir()
    )


@contextmanager
def _create_database_file(directory: Path) -> Iterator[apsw.Connection]:
    for leftover in directory.glob(f"{TEMPORARY_FILE}*"):
        leftover.unlink()
    with closing(apsw.Connection(str(directory / TEMPORARY_FILE))) as connection:
        connection.pragma("fullfsync", "on")
        yield connection
        connection.pragma("journal_mode", "wal")
    (directory / TEMPORARY_FILE).replace(directory / DATABASE_FILE)


def _copy_template(connection: apsw.Connection) -> None:
    connection.pragma("page_size", PAGE_BYTES)
    with _template_lock, connection.backup("main", _get_template(), "main") as job:
        job.step()


@cache
def _get_template() -> apsw.Connection:
    """An empty knowledge base, which is quicker to copy than to make."""
    connection = apsw.Connection(":memory:")
    connection.pragma("page_size", PAGE_BYTES)
    connection.pragma("auto_vacuum", "incremental")
    connection.pragma("application_id", APPLICATION_ID)
    migrate_format(connection)
    connection.execute("INSERT INTO state VALUES (0, ?, 0, 0)", (FIRST_SOURCE,))
    return connection
