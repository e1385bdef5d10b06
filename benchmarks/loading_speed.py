"""For loading.py: how fast Wikipedia loads, and how fast stock spaCy parses it."""

import gzip
import json
import multiprocessing
import shutil
import sys
import time
from contextlib import suppress

import apsw
import numpy as np
import psutil
from loky import cpu_count
from threadpoolctl import threadpool_limits

from served import ENTAILS

CORES = cpu_count()
SPACY_WORDS = 60_000
"""For each core."""


def read_articles(data):
    for file in sorted(data.glob("corpora/wikipedia-*.jsonl.gz")):
        with gzip.open(file, "rt", encoding="utf-8") as lines:
            yield from map(json.loads, lines)


def run_query(directory, sql):
    connection = apsw.Connection(str(directory / "entails.db"), flags=apsw.SQLITE_OPEN_READWRITE)
    try:
        connection.set_busy_timeout(30_000)
        yield from connection.execute(sql)
    finally:
        connection.close()


def parse_with_spacy(paragraphs, barrier, seconds):
    import spacy

    from entails.syntax.model import get_model_directory

    nlp = spacy.load(get_model_directory())
    threadpool_limits(1)
    barrier.wait()
    start = time.perf_counter()
    for _ in nlp.pipe(paragraphs, batch_size=64):
        pass
    seconds.put(time.perf_counter() - start)


def measure_spacy_rate(data):
    """Words a second with all components, a process a core, not counting the time to start."""
    paragraphs, words = [], 0
    for article in read_articles(data):
        paragraphs += filter(str.strip, article["text"].splitlines())
        words += len(article["text"].split())
        if words >= SPACY_WORDS * CORES:
            break
    context = multiprocessing.get_context("spawn")
    barrier, seconds = context.Barrier(CORES), context.Queue()
    processes = [
        context.Process(target=parse_with_spacy, args=(paragraphs[core::CORES], barrier, seconds))
        for core in range(CORES)
    ]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    return words / np.mean([seconds.get(timeout=1) for _ in processes])


def prepare_corpus_files(data, size, temporary_directory):
    from entails.documents.segmentation import segment_sentences

    if size == "all":
        return sorted(data.glob("corpora/wikipedia-*.jsonl.gz"))
    sample, count = temporary_directory / f"wikipedia-{size}.jsonl", 0
    with sample.open("w", encoding="utf-8") as file:
        for article in read_articles(data):
            if count >= int(size):
                break
            count += sum(len(segment_sentences(paragraph)) for paragraph in article["text"].splitlines())
            print(json.dumps(article), file=file)
    return [sample]


def watch_load(files, directory):
    """Run `entails load`. Give the process, its family's peak memory and CPU times, and its progress."""
    command = [ENTAILS, "load", *files, "--kb", directory, "--json"]
    start, peak, cpu, history = time.perf_counter(), 0, {}, [(0.0, 0)]
    with directory.with_suffix(".report").open("w") as report:
        process = psutil.Popen(command, stdout=report)
        while process.poll() is None:
            with suppress(psutil.Error, apsw.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                cpu.update({member.pid: sum(member.cpu_times()[:2]) for member in family})
                [(rows,)] = run_query(directory, "SELECT total(size) FROM sources")
                if rows > history[-1][1]:
                    history.append((time.perf_counter() - start, rows))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.25)
    return process, peak, cpu, history


def measure_load(data, directory, size):
    """From the start of the command's process to its end, watched from outside."""
    files = prepare_corpus_files(data, size, directory.parent)
    shutil.rmtree(directory, ignore_errors=True)
    start = time.perf_counter()
    process, peak, cpu, history = watch_load(files, directory)
    seconds = time.perf_counter() - start
    directory.with_suffix(".history").write_text(json.dumps(history))

    words = np.cumsum(
        [0, *(len(text.split()) for (text,) in run_query(directory, "SELECT text FROM sentences"))]
    )
    [(sentences, facts, unfinished)] = run_query(
        directory, "SELECT sum(sentences), sum(facts), sum(NOT complete) FROM sources"
    )
    if unfinished:
        sys.exit(f"the load did not finish (exit status {process.returncode})")
    times, done = [moment for moment, _ in history], [words[int(rows)] for _, rows in history]
    tenth = words[-1] / 10
    first, before_last = np.interp([tenth, 9 * tenth], done, times)
    return {
        "exit status": process.returncode,
        "sentences": sentences,
        "facts": facts,
        "words": int(words[-1]),
        "seconds": seconds,
        "words/s": words[-1] / seconds,
        "first tenth, words/s": tenth / first,
        "last tenth, words/s": tenth / (times[-1] - before_last),
        "last tenth and the final merge, words/s": tenth / (seconds - before_last),
        "CPU seconds": sum(cpu.values()),
        "CPU seconds of the main process": cpu[process.pid],
        "peak memory of all processes, MB": peak / 1e6,
        "bytes a sentence on disk": sum(file.stat().st_size for file in directory.iterdir()) / sentences,
        "bytes a sentence in FAISS": (directory / "vectors.faiss").stat().st_size / sentences,
    }
