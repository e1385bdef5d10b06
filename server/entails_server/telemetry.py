"""Prometheus metrics and JSON logs. Users' text is in neither, unless the operator asks for it in the log."""

import os
import select
import traceback
from contextlib import suppress
from datetime import UTC, datetime

import msgspec
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from entails_server.options import LOG_LEVELS

_STDERR = 2


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.calls = Counter("entails_calls", "Finished calls.", ["method", "code"], registry=registry)
        self.seconds = Histogram(
            "entails_call_seconds",
            "Time to answer a call, waiting included.",
            ["method"],
            buckets=(0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60),
            registry=registry,
        )
        self.active = Gauge("entails_active_calls", "Calls waiting or running.", ["pool"], registry=registry)
        self.workers = Gauge("entails_workers", "Live workers.", ["pool"], registry=registry)
        self.busy = Gauge("entails_busy_workers", "Workers on a job.", ["pool"], registry=registry)
        self.deaths = Counter("entails_worker_deaths", "Workers that died.", ["pool"], registry=registry)
        self.batches = Histogram(
            "entails_batch_calls",
            "Calls that a worker took together.",
            buckets=(1, 2, 4, 8, 16, 32),
            registry=registry,
        )


class _Log:
    """One JSON object a line on standard error, written directly: `logging` would slow every call."""

    def __init__(self) -> None:
        self.level = "info"
        self._dropped = 0

    def __call__(self, event: str, level: str = "info", /, **fields: object) -> None:
        if LOG_LEVELS.index(level) < LOG_LEVELS.index(self.level):
            return
        entry = {"time": datetime.now(UTC), "level": level, "event": event, **fields}
        if self._dropped:
            entry["lines_dropped"] = self._dropped
        self._dropped += 1
        with suppress(OSError):
            # Writing to a full pipe would block the whole server.
            if select.select([], [_STDERR], [], 0)[1]:
                os.write(_STDERR, msgspec.json.encode(entry) + b"\n")
                self._dropped = 0


log = _Log()


def describe_fault(error: BaseException, with_text: bool) -> dict[str, object]:
    """The log fields of an unexpected exception, whose message may quote a user."""
    frames = traceback.extract_tb(error.__traceback__)
    fields: dict[str, object] = {
        "exception": type(error).__name__,
        "stack": [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames],
    }
    return fields | {"message": ascii(str(error))} if with_text else fields
