"""Group a stream of events into jobs, analyze them in parallel, and yield them in order."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from itertools import chain, islice
from typing import NamedTuple

from entails.ingestion.events import Chunk, ChunkAnalysis, Event
from entails.ingestion.pool import Workers
from entails.ingestion.worker import analyze_chunks
from entails.syntax.parser import Parser
from entails_api.errors import Unavailable

JOB_CHARACTERS = 60_000
JOB_EVENTS = 2000
JOBS_PER_WORKER = 4
"""Read ahead, so that the workers continue while the writer merges an index. This bounds the memory."""
MAX_ATTEMPTS = 3


class AnalyzedJob(NamedTuple):
    events: list[Event]
    analyses: list[ChunkAnalysis]
    """One for each of the events that is a chunk."""


def analyze_events(
    events: Iterable[Event], parser: Parser, workers: Workers | None
) -> Generator[AnalyzedJob]:
    jobs = _group_into_jobs(events)
    first = list(islice(jobs, workers.small_load + 1)) if workers else []
    if workers and len(first) > workers.small_load:
        yield from _analyze_in_parallel(chain(first, jobs), parser, workers)
    else:
        for job in chain(first, jobs):
            yield AnalyzedJob(job, analyze_chunks(_get_chunks(job), parser))


def _group_into_jobs(events: Iterable[Event]) -> Iterator[list[Event]]:
    job: list[Event] = []
    characters = 0
    for event in events:
        # A job ends before a chunk, so that a source's `Finish` is committed with its last sentences.
        if (isinstance(event, Chunk) and characters >= JOB_CHARACTERS) or len(job) >= JOB_EVENTS:
            yield job
            job, characters = [], 0
        job.append(event)
        if isinstance(event, Chunk):
            characters += sum(len(sentence.text) for sentence in event.sentences)
    if job:
        yield job


def _get_chunks(job: list[Event]) -> list[Chunk]:
    return [event for event in job if isinstance(event, Chunk)]


def _analyze_in_parallel(
    jobs: Iterator[list[Event]], parser: Parser, workers: Workers
) -> Iterator[AnalyzedJob]:
    waiting: deque[list[Event]] = deque()
    futures: deque[Future[list[ChunkAnalysis]]] = deque()  # For a prefix of `waiting`.
    failure_count = 0
    try:
        while True:
            waiting += islice(jobs, workers.width * JOBS_PER_WORKER - len(waiting))
            if not waiting:
                return
            try:
                futures += [
                    workers.submit(_get_chunks(job), parser) for job in islice(waiting, len(futures), None)
                ]
                analyses = futures.popleft().result()
            except BrokenExecutor as error:
                failure_count += 1
                if failure_count == MAX_ATTEMPTS:
                    raise Unavailable(
                        "the loading workers keep exiting, perhaps for lack of memory; load again to resume"
                    ) from error
                workers.reset()
                futures.clear()
            else:
                failure_count = 0
                yield AnalyzedJob(waiting.popleft(), analyses)
    finally:
        if waiting:
            workers.reset()
