"""A real process loads a file, with real workers, and is interrupted in the middle."""

import json
import os
import signal
import subprocess
import sys
import threading

import psutil
import pytest

from entails import KnowledgeBase
from entails.ingestion.pool import wait_for_exit
from entails_api.errors import Busy
from ingestion.corpora import make_sentences, read_contents, write_lines

# As users write scripts, with no `__main__` guard. After its second commit it waits for input.
SCRIPT = """
import select, signal, sys
from entails import EntailsError, KnowledgeBase
from entails.ingestion import pipeline

pipeline.JOB_CHARACTERS = 500
commits = []
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits SIG_IGN.

def progress(read, total, sentences):
    commits.append(sentences)
    if len(commits) == 2:
        print(sentences, flush=True)
        # A signal that arrives just before a blocking read, or on another thread, would not end it.
        while not select.select([sys.stdin], [], [], 0.02)[0]:
            pass

try:
    KnowledgeBase(sys.argv[1], workers=2).load(sys.argv[2], progress=progress)
except (EntailsError, KeyboardInterrupt) as error:
    sys.exit(type(error).__name__)
"""


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    made = make_sentences(500)
    records = [json.dumps({"text": " ".join(made[first : first + 25])}) for first in range(0, 500, 25)]
    return write_lines(tmp_path_factory.mktemp("corpus") / "records.jsonl", records)


@pytest.fixture(scope="module")
def expected(corpus):
    kb = KnowledgeBase(workers=1)
    kb.load(corpus)
    return read_contents(kb)


@pytest.fixture
def loader(tmp_path, corpus):
    (tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, tmp_path / "script.py", tmp_path / "kb", corpus]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, start_new_session=True, **pipes) as process:
        process.acknowledged = int(process.stdout.readline() or pytest.fail(process.stderr.read()))
        children = psutil.Process(process.pid).children()
        process.workers = [child for child in children if "popen_loky" in " ".join(child.cmdline())]
        assert len(process.workers) == 2
        yield process
        process.kill()


def assert_load_resumes(directory, corpus, expected, acknowledged):
    with KnowledgeBase(directory, workers=1) as kb:
        kept = kb.stats().sentences
        assert acknowledged <= kept < 500
        assert kb.load(corpus).sentences == kb.stats().sentences - kept
        assert read_contents(kb) == expected


def test_readers_work_a_second_writer_gets_busy_and_kill_loses_nothing(
    loader, tmp_path, corpus, expected, monkeypatch
):
    monkeypatch.setattr("entails.storage.database.WRITER_TIMEOUT_SECONDS", 0.1)
    with KnowledgeBase(tmp_path / "kb") as other:
        assert other.ask(make_sentences(2)[1]).verdict == "true"
        with pytest.raises(Busy):
            other.add("The cat ate a mouse.")
    loader.kill()
    loader.communicate(timeout=60)  # The workers hold the same pipes, so this returns once they are gone too.
    assert_load_resumes(tmp_path / "kb", corpus, expected, loader.acknowledged)


def test_ctrl_c_stops_quietly(loader, tmp_path, corpus, expected):
    os.killpg(loader.pid, signal.SIGINT)
    loader.wait(timeout=60)
    assert loader.communicate(timeout=60)[1] == "KeyboardInterrupt\n"
    assert_load_resumes(tmp_path / "kb", corpus, expected, loader.acknowledged)


def test_a_dead_worker_is_replaced(loader, tmp_path, expected):
    loader.workers[0].kill()
    assert loader.communicate("\n", timeout=120)[1] == ""
    assert loader.returncode == 0
    assert read_contents(KnowledgeBase(tmp_path / "kb")) == expected


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs a limit on another process's files")
def test_a_full_disk_is_reported(loader, tmp_path, corpus, expected):
    size_limit = (tmp_path / "kb" / "entails.db-wal").stat().st_size + 10_000
    psutil.Process(loader.pid).rlimit(psutil.RLIMIT_FSIZE, (size_limit, size_limit))
    assert loader.communicate("\n", timeout=120)[1] == "StoreError\n"
    assert_load_resumes(tmp_path / "kb", corpus, expected, loader.acknowledged)


def test_the_engine_and_the_parser_are_imported_only_when_they_are_used():
    check = """
import sys, entails
assert not {"numpy", "faiss", "apsw"} & set(sys.modules)
entails.KnowledgeBase().stats()
assert not {"spacy", "ray", "faiss"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", check], check=True)


def test_the_exit_of_a_parent_is_detected_without_getppid():
    """On Windows `os.getppid()` is constant, so the watcher must not depend on it."""
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as process:
        watcher = threading.Thread(target=wait_for_exit, args=(process.pid,), daemon=True)
        watcher.start()
        watcher.join(0.1)
        assert watcher.is_alive()
        process.kill()
        watcher.join(60)
        assert not watcher.is_alive()
