"""Choose where a knowledge base's shards and workers run. Ray is imported only if it is to be used."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from importlib.util import find_spec
from pathlib import Path

from entails.ingestion.pool import Workers, get_local_workers
from entails.ingestion.worker import get_reader_version
from entails.storage.cluster.sharded import (
    LocalShards,
    ShardedStore,
    Shards,
    is_shard,
    list_shard_directories,
)
from entails.storage.database import DATABASE_FILE, Database
from entails.storage.store import Store
from entails.syntax.parser import DEFAULT_PARSER
from entails_api.errors import InvalidInput

ADDRESS_VARIABLE = "ENTAILS_RAY"
MAX_SHARDS = 1000


def open_database(directory: Path | None, *, read_only: bool, create: bool, shards: int | None) -> Database:
    if shards is not None and not (directory and 1 <= shards <= MAX_SHARDS):
        raise InvalidInput(f"shards need a directory, and there can be from 1 to {MAX_SHARDS:,} of them")
    database = Database(directory, read_only=read_only, create=create, shards=shards or 0)
    if shards is not None and (count := database.get_shard_count()) != shards:
        database.close()
        raise InvalidInput(
            f"{directory} has {count or 'no'} shards, which cannot change; export it to a new directory"
        )
    return database


def may_upgrade(database: Database) -> bool:
    """Return True if it may be reindexed in place. A shard that is opened alone must keep its root's ids."""
    directory = database.directory
    if directory is None or database.read_only or is_shard(directory):
        return False
    return os.access(directory, os.W_OK) and os.access(directory / DATABASE_FILE, os.W_OK)


def create_store_and_workers(
    database: Database, reader: str, worker_count: int | None, address: str | None
) -> tuple[Store, Workers | None]:
    """The store of a database, and the workers that load it."""
    directories = (
        list_shard_directories(database.directory, database.get_shard_count()) if database.directory else []
    )
    address = address or (os.environ.get(ADDRESS_VARIABLE) if directories else None)
    shards: Shards
    workers: Workers | None
    if address:
        _require_ray()
        from entails.storage.cluster.connection import connect
        from entails.storage.cluster.ray_backend import RayShards, RayWorkers

        connect(address)
        shards, workers = RayShards(directories, reader), RayWorkers(reader, worker_count)
    else:
        shards, workers = (
            LocalShards(directories, reader, read_only=database.read_only),
            get_local_workers(worker_count),
        )
    return ShardedStore(database, reader, shards) if directories else Store(database, reader), workers


@contextmanager
def serve_shards(path: str | os.PathLike[str] | None, address: str | None = None) -> Iterator[None]:
    """Keep a directory's shards, if it has any, in Ray actors, for this process and those that it starts.

    Without an address, here or in `ENTAILS_RAY`, a cluster is started on this machine.
    """
    directory = Path(path).expanduser().resolve() if path else None
    with ExitStack() as stack:
        if directory and _is_sharded(directory):
            _require_ray()
            from entails.storage.cluster.connection import open_connection

            joined = stack.enter_context(
                open_connection(address or os.environ.get(ADDRESS_VARIABLE) or "local")
            )
            if ADDRESS_VARIABLE not in os.environ:
                stack.callback(os.environ.pop, ADDRESS_VARIABLE)
            os.environ[ADDRESS_VARIABLE] = joined
            store, _ = create_store_and_workers(
                Database(directory, read_only=True), get_reader_version(DEFAULT_PARSER), None, joined
            )
            stack.callback(store.close)
            store.stats()  # Every shard answers before anyone is served.
        yield


def _is_sharded(directory: Path) -> bool:
    if not (directory / DATABASE_FILE).exists():
        return False
    with closing(Database(directory, read_only=True)) as database:
        return database.get_shard_count() > 0


def _require_ray() -> None:
    if find_spec("ray") is None:
        raise InvalidInput("this needs Ray, which is not installed: pip install 'entails[ray]'")
