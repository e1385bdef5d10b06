"""A supervised pool of workers behind one bounded queue.

Nothing waits for a batch to fill: a job goes to an idle worker at once, and the jobs that gather while
all are busy go together. A worker whose work is slow also accepts quick jobs, and runs them first.
"""

import asyncio
import itertools
import math
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from entails_api.errors import DeadlineExceeded, EntailsError, Overloaded, Unavailable
from entails_server.telemetry import Metrics, log
from entails_server.workers import messages
from entails_server.workers.process import Worker, convert_failure

MAX_BATCH_SIZE = 32
"""The most claims that a worker takes at once. More would gain little and keep other callers waiting."""
_INTERACTIVE_METHODS = frozenset({"Ask", "Analyze", "GetStats", "ListSources"})
"""Methods that usually take milliseconds. A worker runs at most one job of any other method at a time."""
_SLOW_AFTER_SECONDS = 0.01
"""The running time after which a single job is slow."""
_SECONDS_PER_FURTHER_JOB = 0.04
"""Added for each further job of a batch. Concurrent batches would only compete for the worker's GIL."""
_CANCEL_TIMEOUT_SECONDS = 10.0
_MAX_BACKOFF_SECONDS = 30.0


@dataclass(eq=False, slots=True)
class Job:
    method: str
    request: bytes
    batch_key: Hashable = None
    """Jobs with the same key, other than None, may be done together."""
    on_progress: Callable[[messages.Progress], None] | None = None
    retried: bool = False
    result: asyncio.Future[bytes] = field(default_factory=asyncio.Future)


@dataclass(eq=False, slots=True)
class _Batch:
    """The jobs of one `Work` message."""

    jobs: list[Job]
    timer: asyncio.TimerHandle | None = None
    is_slow: bool = False

    @property
    def is_abandoned(self) -> bool:
        return all(job.result.done() for job in self.jobs)


class Pool:
    def __init__(
        self, setup: messages.Setup, size: int, capacity: int, temporary_directory: str, metrics: Metrics
    ) -> None:
        self.size = size
        self._setup, self._capacity, self._metrics = setup, capacity, metrics
        self._temporary_directory = temporary_directory
        self._name = "write" if setup.writer else "query"
        self._admitted = 0
        self._waiting: deque[Job] = deque()
        self._batches: dict[Worker, dict[int, _Batch]] = {}
        """For each live worker, its running batches by `work_id`."""
        self._work_ids = itertools.count(1)
        self._supervisors: list[asyncio.Task[None]] = []
        self.on_change: Callable[[], None] = lambda: None
        """Called when a worker has died or been replaced."""
        metrics.active.labels(self._name).set_function(lambda: self._admitted)
        metrics.workers.labels(self._name).set_function(lambda: self.live)
        metrics.busy.labels(self._name).set_function(lambda: sum(map(bool, self._batches.values())))
        self._deaths = metrics.deaths.labels(self._name)

    @property
    def live(self) -> int:
        return len(self._batches)

    async def start_workers(self) -> None:
        """Return once every worker is ready, or raise the first startup error."""

        async def start_one() -> None:
            self._supervisors.append(asyncio.create_task(self._watch_worker(await self._start_worker())))

        try:
            async with asyncio.TaskGroup() as group:
                for _ in range(self.size):
                    group.create_task(start_one())
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    async def stop_workers(self) -> None:
        for supervisor in self._supervisors:
            supervisor.cancel()
        await asyncio.gather(*self._supervisors, return_exceptions=True)

    @contextmanager
    def acquire_slot(self) -> Iterator[None]:
        """Hold a queue slot for one call, however many jobs it creates."""
        if self._admitted >= self._capacity:
            raise Overloaded(f"the server is at its limit of {self._capacity} waiting calls; try again later")
        self._admitted += 1
        try:
            yield
        finally:
            self._admitted -= 1

    async def run_job(self, job: Job) -> bytes:
        """Return the response to `job`. Cancellation stops the worker's search."""
        self._waiting.append(job)
        self._dispatch_jobs()
        try:
            return await job.result
        except asyncio.CancelledError:
            self._cancel_job(job)
            raise

    def _dispatch_jobs(self) -> None:
        while self._waiting and (assignment := self._find_assignment()):
            worker, first_job = assignment
            work_id, batch = next(self._work_ids), _Batch(self._take_batch(first_job))
            self._batches[worker][work_id] = batch
            self._metrics.batches.observe(len(batch.jobs))
            worker.send_message(messages.Work(work_id, first_job.method, [job.request for job in batch.jobs]))
            if not self._setup.writer:
                delay = _SLOW_AFTER_SECONDS + _SECONDS_PER_FURTHER_JOB * (len(batch.jobs) - 1)
                batch.timer = asyncio.get_running_loop().call_later(delay, self._mark_slow, batch)

    def _find_assignment(self) -> tuple[Worker, Job] | None:
        """Return the earliest waiting job that a worker accepts, with the least loaded such worker."""
        available_workers = [
            (worker, any(batch.jobs[0].method not in _INTERACTIVE_METHODS for batch in batches.values()))
            for worker, batches in sorted(self._batches.items(), key=lambda item: len(item[1]))
            if len(batches) < messages.MAX_CONCURRENT_WORK
            and all(batch.is_slow for batch in batches.values())
        ]
        for job in self._waiting if available_workers else ():
            for worker, has_long_job in available_workers:
                if job.method in _INTERACTIVE_METHODS or not has_long_job:
                    return worker, job
        return None

    def _mark_slow(self, batch: _Batch) -> None:
        batch.is_slow = True
        self._dispatch_jobs()

    def _take_batch(self, first_job: Job) -> list[Job]:
        size = min(MAX_BATCH_SIZE, math.ceil(len(self._waiting) / self.size))
        jobs = [first_job]
        if first_job.batch_key is not None:
            jobs = [job for job in self._waiting if job.batch_key == first_job.batch_key][:size]
        for job in jobs:
            self._waiting.remove(job)
        return jobs

    def _cancel_job(self, job: Job) -> None:
        if job in self._waiting:
            self._waiting.remove(job)
        for worker, batches in self._batches.items():
            for work_id, batch in batches.items():
                if job in batch.jobs and batch.is_abandoned:
                    worker.send_message(messages.Cancel(work_id))
                    if not self._setup.writer:
                        loop = asyncio.get_running_loop()
                        loop.call_later(_CANCEL_TIMEOUT_SECONDS, self._kill_if_running, worker, work_id)

    def _kill_if_running(self, worker: Worker, work_id: int) -> None:
        if work_id in self._batches.get(worker, ()):
            log("worker stuck", "warning", pool=self._name, pid=worker.pid)
            worker.kill_process()

    async def _watch_worker(self, worker: Worker) -> None:
        while True:
            try:
                while message := await worker.receive_message():
                    self._handle_message(worker, message)
                self._handle_worker_exit(worker)
            finally:
                status = await worker.stop_process()
            log("worker died", "warning", pool=self._name, pid=worker.pid, status=status)
            worker = await self._restart_worker()

    def _handle_message(self, worker: Worker, message: messages.Message) -> None:
        assert isinstance(message, messages.Progress | messages.Done | messages.Failed)
        batch = self._batches[worker][message.work_id]
        match message:
            case messages.Progress():
                if on_progress := batch.jobs[0].on_progress:
                    on_progress(message)
                return
            case messages.Done():
                for job, response in zip(batch.jobs, message.responses, strict=True):
                    if not job.result.done():
                        job.result.set_result(response)
            case messages.Failed(error=DeadlineExceeded.__name__) if batch.is_abandoned:
                log("work stopped", method=batch.jobs[0].method, pid=worker.pid)
            case messages.Failed():
                # One caller's claim must not fail another's that shared its batch.
                self._fail_jobs(batch.jobs, convert_failure(message), retry=len(batch.jobs) > 1)
        if batch.timer:
            batch.timer.cancel()
        del self._batches[worker][message.work_id]
        self._dispatch_jobs()

    def _handle_worker_exit(self, worker: Worker) -> None:
        jobs = [job for batch in self._batches.pop(worker).values() for job in batch.jobs]
        # A write may have been committed, so only its caller, who knows its id, may repeat it.
        error = Unavailable(f"a {self._name} worker died during this call; try again")
        self._fail_jobs(jobs, error, retry=not self._setup.writer)
        self._deaths.inc()
        self.on_change()
        self._dispatch_jobs()

    def _fail_jobs(self, jobs: list[Job], error: EntailsError, retry: bool) -> None:
        """Fail the jobs, or with `retry` requeue each once, unbatched."""
        for job in reversed(jobs):
            if job.result.done():
                continue
            if retry and not job.retried:
                job.retried, job.batch_key = True, None
                self._waiting.appendleft(job)
            else:
                job.result.set_exception(error)

    async def _start_worker(self) -> Worker:
        worker = await Worker.start_process(self._setup, self._temporary_directory)
        log("worker started", pool=self._name, pid=worker.pid)
        self._batches[worker] = {}
        self.on_change()
        self._dispatch_jobs()
        return worker

    async def _restart_worker(self) -> Worker:
        backoff_seconds = 0.5
        while True:
            try:
                return await self._start_worker()
            except EntailsError as error:
                log("worker not started", "error", pool=self._name, message=str(error))
                if not self.live:
                    jobs, self._waiting = list(self._waiting), deque()
                    self._fail_jobs(jobs, Unavailable(f"no worker can be started: {error}"), retry=False)
            await asyncio.sleep(backoff_seconds)
            backoff_seconds = min(2 * backoff_seconds, _MAX_BACKOFF_SECONDS)
