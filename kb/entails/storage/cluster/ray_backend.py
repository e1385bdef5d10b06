"""Shards as Ray actors, and analysis as Ray tasks."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, Future
from pathlib import Path
from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError

from entails.ingestion.events import Chunk, ChunkAnalysis
from entails.ingestion.worker import get_reader_version, run_job
from entails.storage.cluster.connection import get_first_line
from entails.storage.cluster.sharded import Arguments, ShardHandle
from entails.syntax.parser import Parser
from entails_api.errors import EntailsError, Unavailable

NAMESPACE = "entails"
MAX_RETRIES = 3
ACTOR_THREADS = 4
"""In a shard's actor, so that queries go on while it writes."""
QUERY_TIMEOUT_SECONDS = 30
"""A shard that takes longer over one step of a query is taken to be down. Writes may take any time."""


def get_actor_name(directory: Path, reader: str) -> str:
    """Every process that opens a shard finds the same actor, so only that one touches its files."""
    return hashlib.sha256(repr((str(directory), reader)).encode()).hexdigest()


class RayShards:
    def __init__(self, directories: Sequence[Path], reader: str) -> None:
        self._directories, self._reader = directories, reader
        self._actors: list[Any] = []

    def call(self, method: str, arguments: Sequence[Arguments]) -> list[Any]:
        try:
            try:
                return self._call_actors(method, arguments)
            except ray.exceptions.ActorDiedError:
                # An actor ends with the process that made it. All calls may safely be repeated.
                self._actors = []
                return self._call_actors(method, arguments)
        except RayError as error:
            raise _convert_error(error, "a shard is down") from None

    def close(self) -> None:
        self._actors = []

    def _call_actors(self, method: str, arguments: Sequence[Arguments]) -> list[Any]:
        actors = self._actors = self._actors or [
            self._get_actor(directory) for directory in self._directories
        ]
        replies = [actor.call.remote(method, own) for actor, own in zip(actors, arguments, strict=True)]
        return list(ray.get(replies, timeout=QUERY_TIMEOUT_SECONDS if method == "run_query" else None))

    def _get_actor(self, directory: Path) -> Any:
        name = get_actor_name(directory, self._reader)
        options = _ShardActor.options(
            name=name, namespace=NAMESPACE, get_if_exists=True, max_concurrency=ACTOR_THREADS
        )
        return options.remote(directory, self._reader)


class RayWorkers:
    small_load = 1

    def __init__(self, reader: str, width: int | None) -> None:
        self.width = width or max(1, int(ray.cluster_resources().get("CPU", 1)))
        self._reader = reader

    def submit(self, chunks: Sequence[Chunk], parser: Parser) -> Future[list[ChunkAnalysis]]:
        result: Future[list[ChunkAnalysis]] = Future()

        def forward_result(task: Future[list[ChunkAnalysis]]) -> None:
            error = task.exception()
            if error is None:
                result.set_result(task.result())
            elif isinstance(error, RayTaskError):
                result.set_exception(_convert_error(error, "a worker failed"))
            else:
                result.set_exception(BrokenExecutor(get_first_line(error)))

        _analyze_task.remote(chunks, parser, self._reader).future().add_done_callback(forward_result)
        return result

    def reset(self) -> None:
        """Ray replaces its own workers, and analysis has no effect that would need undoing."""


def _analyze_on_node(chunks: Sequence[Chunk], parser: Parser, reader: str) -> list[ChunkAnalysis]:
    if reader != get_reader_version(parser):
        raise Unavailable("a node of the cluster has another version of entails; install the same on all")
    return run_job(chunks, parser)


def _convert_error(error: RayError, what: str) -> EntailsError:
    cause = error.cause if isinstance(error, RayTaskError) else error
    return cause if isinstance(cause, EntailsError) else Unavailable(f"{what}: {get_first_line(cause)}")


_analyze_task: Any = ray.remote(max_retries=MAX_RETRIES)(_analyze_on_node)
_ShardActor: Any = ray.remote(
    num_cpus=0, max_restarts=-1, max_task_retries=MAX_RETRIES, scheduling_strategy="SPREAD"
)(ShardHandle)
