"""Limits BLAS to one thread while the network runs.

Its matrix products are small. Threads gain little on them, and wait for each other whenever another process
has a core. The limit applies to the whole process, so it is restored when the last concurrent parse ends.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController


class _SharedLimit:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holder_count = 0
        self._limit = ExitStack()

    @contextmanager
    def hold(self) -> Iterator[None]:
        with self._lock:
            if not self._holder_count:
                self._limit.enter_context(_get_controller().limit(limits=1))
            self._holder_count += 1
        try:
            yield
        finally:
            with self._lock:
                self._holder_count -= 1
                if not self._holder_count:
                    self._limit.close()


@cache
def _get_controller() -> ThreadpoolController:
    # An OpenMP build, such as that of FAISS, has a limit for each thread, which another could not restore.
    return ThreadpoolController().select(threading_layer="pthreads")


limit_blas_threads = _SharedLimit().hold
