"""Cooperative scheduling of the jobs that a worker runs concurrently, one thread each.

Threads that compete for the GIL slow each other down at every I/O call. So a running job pauses at its
cancellation checks while a newer job is within its time slice, and a quick job is barely delayed.
"""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from entails_server.workers.messages import MAX_CONCURRENT_WORK

_TIME_SLICE_SECONDS = 0.04
_MAX_PAUSED_SHARE = 0.75
"""The largest fraction of its age for which a job pauses, so that a stream of new jobs cannot starve it."""


@dataclass(slots=True)
class _RunningJob:
    start_time: float = field(default_factory=time.monotonic)
    paused_seconds: float = 0.0
    is_cancelled: bool = False
    finished: threading.Event = field(default_factory=threading.Event)


class Scheduler:
    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(MAX_CONCURRENT_WORK)
        self._jobs: dict[int, _RunningJob] = {}
        self._newest_job = _RunningJob()
        self._thread_state = threading.local()

    def start_job(self, job_id: int, function: Callable[[], object]) -> None:
        job = self._jobs[job_id] = self._newest_job = _RunningJob()

        def run_job() -> None:
            self._thread_state.job = job
            try:
                function()
            finally:
                del self._jobs[job_id]
                job.finished.set()

        self._executor.submit(run_job)

    def cancel_job(self, job_id: int) -> None:
        """Make `check_cancelled` return True in the job's thread. The job may have finished already."""
        if job := self._jobs.get(job_id):
            job.is_cancelled = True

    def check_cancelled(self) -> bool:
        """Yield to a newer job if there is one, and return True if the calling thread's job is cancelled."""
        # A thread that the engine started has no job of its own. Only the writer starts any, for its one job.
        job: _RunningJob = getattr(self._thread_state, "job", self._newest_job)
        if (newest := self._newest_job) is not job and not newest.finished.is_set():
            now = time.monotonic()
            slice_remainder = newest.start_time + _TIME_SLICE_SECONDS - now
            pause_remainder = _MAX_PAUSED_SHARE * (now - job.start_time) - job.paused_seconds
            # The timeout also ends the pause if the newer job needs a lock that this thread holds.
            if (timeout := min(slice_remainder, pause_remainder)) > 0:
                newest.finished.wait(timeout)
                job.paused_seconds += time.monotonic() - now
        return job.is_cancelled

    def close(self) -> None:
        """Cancel every job and wait for them to end."""
        for job_id in list(self._jobs):
            self.cancel_job(job_id)
        self._executor.shutdown()
