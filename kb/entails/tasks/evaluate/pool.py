"""Run a function over batches of a suite, on threads that share a reasoner or in processes that reopen it."""

from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from functools import partial
from typing import Any, Self

from entails.evidence.examples import Question, Suite
from entails.ingestion.pool import ProcessPool
from entails_api.errors import InvalidInput, Unavailable

_CASES_PER_BATCH = 32
_QUESTIONS_PER_BATCH = 4
_MIN_BATCHES_PER_PROCESS = 12
"""A process takes seconds to start, so it is faster only with at least this many batches."""

_worker_target: Any
"""The target that `reopen` returned in this worker process."""


class Pool[Target]:
    """Up to `workers` processes that each call `reopen`, or `workers` threads that share `target`."""

    def __init__(
        self, target: Target, suites: Sequence[Suite], workers: int, reopen: Callable[[], Target] | None
    ) -> None:
        if workers < 1:
            raise InvalidInput(f"the number of workers is at least 1, not {workers}")
        batches = sum(len(_split_batches(suite.cases or suite.questions)) for suite in suites)
        if reopen is not None:
            workers = max(1, min(workers, batches // _MIN_BATCHES_PER_PROCESS))
        self._target = target
        self._executor = (
            ProcessPool(workers, partial(_initialize_worker, reopen))
            if reopen is not None and workers > 1
            else ThreadPoolExecutor(workers)
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._executor.shutdown()

    def map[Item, Result](
        self,
        function: Callable[[Target, Sequence[Item]], list[Result]],
        items: Sequence[Item],
        progress: Callable[[int, int], None] | None = None,
    ) -> list[Result]:
        """Return one result for each item, in order."""
        run: Callable[[Sequence[Item]], list[Result]] = (
            partial(_run_batch, function)
            if isinstance(self._executor, ProcessPool)
            else partial(function, self._target)
        )
        results: list[Result] = []
        futures: list[Future[list[Result]]] = []
        try:
            futures.extend(self._executor.submit(run, batch) for batch in _split_batches(items))
            for future in futures:
                results += future.result()
                if progress:
                    progress(len(results), len(items))
        except BrokenExecutor:
            raise Unavailable("a worker process ended early; run with one worker to see why") from None
        finally:
            if isinstance(self._executor, ThreadPoolExecutor):  # `ProcessPool.shutdown` kills its workers.
                for future in futures:
                    future.cancel()
        return results


def _split_batches[Item](items: Sequence[Item]) -> list[Sequence[Item]]:
    size = _QUESTIONS_PER_BATCH if items and isinstance(items[0], Question) else _CASES_PER_BATCH
    return [items[start : start + size] for start in range(0, len(items), size)]


def _initialize_worker(reopen: Callable[[], object]) -> None:
    global _worker_target
    _worker_target = reopen()


def _run_batch[Item, Result](
    function: Callable[[Any, Sequence[Item]], list[Result]], batch: Sequence[Item]
) -> list[Result]:
    return function(_worker_target, batch)
