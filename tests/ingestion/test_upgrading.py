"""A knowledge base that an earlier release wrote opens whole, and answers."""

import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from entails import KnowledgeBase
from entails_api.errors import DeadlineExceeded, StoreError
from entails_api.interface import NamedFile
from entails_cli.main import run_command
from entails_client import connect
from ingestion.corpora import read_contents, read_texts, write_lines
from ingestion.released.write import fill_knowledge_base
from ingestion.releases import RELEASES, VERDICTS, get_verdicts, invalidate_facts
from servers import Server


@pytest.fixture
def release(request, tmp_path):
    """The latest release's directory, unless the test is parametrized with another's archive."""
    shutil.unpack_archive(getattr(request, "param", RELEASES[-1]), tmp_path / "release")
    return tmp_path / "release"


@pytest.fixture(params=["plain", "sharded"])
def kind(request):
    return request.param


@pytest.fixture
def outdated(release, kind):
    return invalidate_facts(release / kind)


@pytest.mark.parametrize("release", RELEASES, ids=lambda archive: archive.stem, indirect=True)
def test_a_released_knowledge_base_opens_whole_and_answers(release, kind, tmp_path):
    with KnowledgeBase(release / kind) as kb:
        assert get_verdicts(kb) == VERDICTS
        assert not kb.is_outdated()
        [premise] = kb.ask("Employees must not smoke in the barn").proofs[0].premises
        assert (premise.source, premise.line, premise.lead_in) == ("policy.md", 10, "Employees must not:")
        assert premise.headings == ("Staff policy", "Safety")
        kb.export(tmp_path / "now.jsonl")
    exported, expected = (
        [json.loads(line) for line in path.read_text().splitlines()]
        for path in (tmp_path / "now.jsonl", release / f"{kind}.jsonl")
    )
    assert [{key: line[key] for key in old} for line, old in zip(exported, expected, strict=True)] == expected


def test_an_upgrade_gives_what_a_fresh_load_would_and_happens_once(outdated, tmp_path, caplog):
    fresh = KnowledgeBase()
    fill_knowledge_base(fresh, tmp_path)
    with KnowledgeBase(outdated) as kb:
        assert kb.is_outdated()
        assert (read_contents(kb), kb.sources()) == (read_contents(fresh), fresh.sources())
        assert kb.ask("Penguins eat fish", allow_learned=False).evidence
    with KnowledgeBase(outdated, read_only=True) as kb:
        assert not kb.is_outdated()
        assert get_verdicts(kb) == VERDICTS
    assert caplog.text.count("is being read again") == 1


def test_sentences_that_a_release_added_to_a_file_survive_its_reload(release, kind, tmp_path, caplog):
    with KnowledgeBase(release / kind) as kb:
        assert kb.stats().format_version == 1
        kb.load(NamedFile("animals.txt", write_lines(tmp_path / "new.txt", ["Fish swim."])))
        assert read_texts(kb)[-2:] == ["Fish swim.", "Parrots talk."]
        assert "Birds fly." not in read_texts(kb)
        assert kb.stats().format_version == 2
        assert kb.ask("Acme hired a chemist", where={"id": "r1"}, allow_learned=False).verdict == "true"
    assert "3 source(s), such as policy.md, keep the text" in caplog.text


def test_listing_and_copying_leave_it_as_it_is_and_a_write_upgrades_it(outdated, tmp_path):
    with KnowledgeBase(outdated) as kb:
        assert len(kb.sources()) == kb.stats().sources == 4
        kb.backup(tmp_path / "before")
        kb.export(tmp_path / "before.jsonl")
        assert kb.is_outdated()
        kb.add("A quoll is a dasyure.", "notes", request_id="second")
        assert not kb.is_outdated()


def test_an_upgrade_that_is_stopped_goes_on_from_there(outdated, monkeypatch):
    monkeypatch.setattr("entails.ingestion.pipeline.JOB_CHARACTERS", 1)
    stopped, resumed = [], []
    with KnowledgeBase(outdated, workers=1, cancelled=lambda: len(stopped) == 2) as kb:
        with pytest.raises(DeadlineExceeded):
            kb.upgrade(progress=lambda *counts: stopped.append(counts))
        with pytest.raises(DeadlineExceeded):  # Half read, it gives no answer.
            kb.ask("Penguins fly")
    with KnowledgeBase(outdated, workers=1) as kb:
        kb.upgrade(progress=lambda *counts: resumed.append(counts))
        assert get_verdicts(kb) == VERDICTS
        done, total, sentences = resumed[-1]
        assert done == total
        assert stopped[-1][2] + sentences == kb.stats().sentences


def test_a_second_handle_waits_for_the_first_to_upgrade(release, monkeypatch):
    monkeypatch.setattr("entails.storage.database.WRITER_TIMEOUT_SECONDS", 0.01)
    directory, turned_away = invalidate_facts(release / "plain"), threading.Semaphore(0)
    second = KnowledgeBase(directory, cancelled=lambda: bool(turned_away.release()))
    asked = []

    def ask_meanwhile(*_):
        asked.append(threads.submit(get_verdicts, second))
        assert all(turned_away.acquire(timeout=60) for _ in range(3))

    with ThreadPoolExecutor() as threads, KnowledgeBase(directory) as first:
        first.upgrade(progress=ask_meanwhile)
    assert asked[0].result() == VERDICTS


def test_a_read_only_handle_answers_from_a_synchronized_copy(outdated, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with KnowledgeBase(outdated, read_only=True) as reader, KnowledgeBase(outdated) as writer:
        with pytest.raises(StoreError, match="read-only"):
            reader.add("Snakes have wings.")
        assert get_verdicts(reader) == VERDICTS
        writer.remove("notes")
        assert reader.ask("Quolls have spots", allow_learned=False).verdict == "unknown"
        assert writer.is_outdated()
        writer.add("Snakes have wings.")
        assert reader.ask("Snakes have wings").verdict == "true"
        assert list(tmp_path.glob("entails-*"))
    assert not list(tmp_path.glob("entails-*"))


def test_a_shard_that_is_asked_alone_is_left_to_its_root(release):
    root = invalidate_facts(release / "sharded")
    for directory in root.glob("shard-*"):
        with KnowledgeBase(directory) as shard:
            assert read_contents(shard)
            assert shard.is_outdated()
    with KnowledgeBase(root) as kb:
        assert get_verdicts(kb) == VERDICTS


def test_the_command_says_that_it_upgrades(outdated, capsys):
    for notices in (1, 0):
        assert run_command(["ask", "Quolls have spots", "--kb", str(outdated), "--expect", "true"]) == 0
        assert capsys.readouterr().err.count("reading its sentences again") == notices


def test_the_server_upgrades_before_its_port_opens(release):
    directory = invalidate_facts(release / "plain")
    with Server(kb=directory) as server, KnowledgeBase(directory, read_only=True) as kb:
        assert not kb.is_outdated()
        assert server.get_events("upgrading")
        with connect(server.address) as client:
            assert get_verdicts(client) == VERDICTS
