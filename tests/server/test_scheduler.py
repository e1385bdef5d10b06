"""A worker's scheduler cancels jobs one by one, and pauses a running job for a newer one."""

import threading
import time
from contextlib import closing

from entails_server.workers import scheduler as scheduler_module
from entails_server.workers.scheduler import Scheduler
from servers import TIMEOUT_SECONDS, wait_until


def test_cancelling_one_job_leaves_the_other_running():
    finished_ids = []
    with closing(Scheduler()) as scheduler:

        def start_polling(job_id):
            scheduler.start_job(
                job_id, lambda: wait_until(scheduler.check_cancelled) and finished_ids.append(job_id)
            )

        start_polling(1)
        start_polling(2)
        scheduler.cancel_job(2)
        assert wait_until(lambda: finished_ids) == [2]
    assert finished_ids == [2, 1]


def test_a_running_job_pauses_until_a_newer_one_ends(monkeypatch):
    monkeypatch.setattr(scheduler_module, "_TIME_SLICE_SECONDS", TIMEOUT_SECONDS)
    monkeypatch.setattr(scheduler_module, "_MAX_PAUSED_SHARE", 1e9)
    events, newer_job_started = [], threading.Event()
    with closing(Scheduler()) as scheduler:

        def run_older_job():
            newer_job_started.wait()
            scheduler.check_cancelled()
            events.append("older")

        def run_newer_job():
            newer_job_started.set()
            time.sleep(0.1)
            events.append("newer")

        scheduler.start_job(1, run_older_job)
        scheduler.start_job(2, run_newer_job)
    assert events == ["newer", "older"]
