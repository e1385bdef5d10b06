"""The worker processes of one machine.

They are spawned, since a fork hangs once FAISS or gRPC has started, and by loky, which does not run the
user's script again in each. They outlive a load for a while, because each takes seconds to start.
"""

import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import cache
from multiprocessing import resource_tracker
from typing import Protocol

import psutil
from loky import ProcessPoolExecutor, cpu_count

from entails.ingestion.events import Chunk, ChunkAnalysis
from entails.ingestion.worker import run_job
from entails.syntax.parser import Parser

MAX_DEFAULT_WORKERS = 8
"""Each holds a parser, and the one writer cannot keep up with many more."""
IDLE_SECONDS = 120
PARENT_POLL_SECONDS = 0.5
ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    # A worker that has grown by this many bytes is replaced. The reader's caches alone exceed loky's default.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "850e6",
}

warnings.filterwarnings("ignore", "A worker was restarted", module="loky")


class ProcessPool:
    """Single-threaded worker processes that start on demand, ignore Ctrl-C and exit with their parent."""

    def __init__(self, width: int, initializer: Callable[[], None] | None = None) -> None:
        self._width = width
        self._initializer = initializer
        self._lock = threading.Lock()
        self._executor: ProcessPoolExecutor | None = None

    def submit[Result](self, function: Callable[..., Result], *arguments: object) -> Future[Result]:
        with self._lock:
            self._executor = self._executor or ProcessPoolExecutor(
                self._width,
                timeout=IDLE_SECONDS,
                initializer=_initialize_worker,
                initargs=(os.getpid(), self._initializer),
                env=ENVIRONMENT,
            )
            with _block_interrupts():
                future: Future[Result] = self._executor.submit(function, *arguments)
            return future

    def shutdown(self) -> None:
        """Kill the workers. The next `submit` starts new ones."""
        with self._lock:
            if self._executor:
                self._executor.shutdown(kill_workers=True)
            self._executor = None


class Workers(Protocol):
    width: int
    """The number of jobs that run in parallel."""
    small_load: int
    """The calling process finishes up to this many jobs sooner by itself."""

    def submit(self, chunks: Sequence[Chunk], parser: Parser) -> Future[list[ChunkAnalysis]]:
        """The call, or its future, raises `BrokenExecutor` if a worker has exited."""

    def reset(self) -> None:
        """Cancel all submitted jobs."""


class LocalWorkers:
    small_load = 3

    def __init__(self, width: int) -> None:
        self.width = width
        self._pool = ProcessPool(width)

    def submit(self, chunks: Sequence[Chunk], parser: Parser) -> Future[list[ChunkAnalysis]]:
        return self._pool.submit(run_job, chunks, parser)

    def reset(self) -> None:
        self._pool.shutdown()


def get_local_workers(width: int | None = None) -> Workers | None:
    """Return the process's pool of `width` workers, by default one per core. None means no pool."""
    width = width or min(cpu_count(), MAX_DEFAULT_WORKERS)
    return _get_shared_workers(width) if width > 1 else None


_get_shared_workers = cache(LocalWorkers)


@contextmanager
def _block_interrupts() -> Iterator[None]:
    """Block SIGINT, so that a process started here inherits the mask and leaves Ctrl-C to its parent."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # Starting it would unblock the signal.
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)


def _initialize_worker(parent: int, initializer: Callable[[], None] | None) -> None:
    threading.Thread(target=_exit_with_parent, args=(parent,), daemon=True).start()
    if initializer:
        initializer()


def _exit_with_parent(parent: int) -> None:
    wait_for_exit(parent)
    os._exit(1)


def wait_for_exit(pid: int) -> None:
    """Block until the process `pid` ends. On Windows `os.getppid()` never changes, so it cannot tell."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(PARENT_POLL_SECONDS)
