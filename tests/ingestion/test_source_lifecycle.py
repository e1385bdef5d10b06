"""No source is lost, reverted or left active after its file without the report saying so."""

import io
import json
import sys

import pytest

from entails import KnowledgeBase
from entails.documents import read_file
from entails_api.errors import DeadlineExceeded, InvalidInput, StoreError
from entails_api.interface import NamedFile
from ingestion.corpora import make_sentences, read_texts, write_lines

CAT, DOG, FOX = "The cat ate a mouse.", "A dog chased a rabbit.", "A fox dug a hole."


@pytest.fixture
def kb(tmp_path):
    with KnowledgeBase(tmp_path / "kb", workers=1) as opened:
        yield opened


@pytest.fixture
def directory(tmp_path):
    (tmp_path / "docs").mkdir()
    write_lines(tmp_path / "docs" / "cat.txt", [CAT])
    write_lines(tmp_path / "docs" / "dog.txt", [DOG])
    return tmp_path / "docs"


@pytest.fixture
def load_stream(kb, monkeypatch):
    def load_text(text, **options):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return kb.load("-", **options)

    return load_text


def get_statuses(kb):
    return {source.name.rpartition("/")[2]: source.status for source in kb.sources()}


def test_a_deleted_file_is_inactive_until_it_returns(any_kb, directory):
    kb, file = any_kb, directory / "cat.txt"
    kb.load(directory)
    file.unlink()
    assert kb.load(directory).deactivated == (str(file),)
    assert kb.load(directory).deactivated == ()
    kb.reindex()
    assert get_statuses(kb) == {"cat.txt": "missing", "dog.txt": "active"}
    for sources in (None, [str(file)]):
        answer = kb.ask(CAT, sources=sources, allow_learned=False)
        assert answer.verdict == "unknown"
        assert CAT not in {evidence.premise.text for evidence in answer.evidence}
    with pytest.raises(InvalidInput, match="inactive"):
        kb.add(FOX, str(file))
    report = kb.load(write_lines(file, [CAT]).parent)
    assert (report.reactivated, report.sentences) == ((str(file),), 0)
    assert kb.ask(CAT, allow_learned=False).verdict == "true"


@pytest.mark.parametrize("argument", ["", "*.txt", "**/*.txt"])
def test_renamed_and_last_files_are_deactivated(kb, directory, argument):
    kb.load(directory / argument)
    (directory / "cat.txt").rename(directory / "renamed.txt")
    kb.load(directory / argument)
    assert get_statuses(kb) == {"cat.txt": "missing", "dog.txt": "active", "renamed.txt": "active"}
    for file in directory.iterdir():
        file.unlink()
    assert len(kb.load(directory / argument).deactivated) == 2
    assert read_texts(kb) == []


def test_only_missing_files_of_the_loaded_directory_are_deactivated(kb, directory, tmp_path):
    sibling, target = write_lines(tmp_path / "docs2.txt", [FOX]), write_lines(tmp_path / "target.txt", [FOX])
    (directory / "link.txt").symlink_to(target)
    kb.load([directory, sibling, write_lines(directory / ".hidden.txt", [FOX])])
    kb.add(FOX, str(directory / "notes"))
    sibling.unlink()
    (directory / "link.txt").unlink()
    assert kb.load(directory).deactivated == (str(target),)


def test_keep_missing_keeps_and_restores_sources(kb, directory):
    kb.load(directory)
    (directory / "cat.txt").unlink()
    assert kb.load(directory, keep_missing=True).deactivated == ()
    assert kb.deactivate(directory / "cat.txt").deactivated == (str(directory / "cat.txt"),)
    assert read_texts(kb) == [DOG]
    assert len(kb.load(directory, keep_missing=True).reactivated) == 1
    assert read_texts(kb) == [CAT, DOG]


def test_every_unread_file_of_a_directory_is_reported(kb, directory):
    names = {str(write_lines(directory / f"image{number}.png", ["x"])) for number in range(8)}
    assert {skip.source for skip in kb.load(directory).skipped} == names


def test_an_export_in_a_loaded_directory_reverts_nothing(kb, directory):
    kb.add(FOX, "removed")
    kb.add("Birds fly.")
    kb.load(directory)
    kb.export(directory / "all.jsonl")
    kb.remove("removed")
    kb.add("Fish swim.")
    write_lines(directory / "cat.txt", ["Cats purr."])
    report = kb.load(directory)
    assert sorted(read_texts(kb)) == [DOG, "Birds fly.", "Cats purr.", "Fish swim."]
    assert [(skip.source, skip.error) for skip in report.skipped] == [(str(directory / "all.jsonl"), False)]


def test_an_export_replaces_a_source_only_on_request(kb, tmp_path):
    other, export = KnowledgeBase(), tmp_path / "other.jsonl"
    other.add(DOG)
    other.add(FOX, "notes")
    other.export(export)
    kb.add(CAT)
    [skip] = kb.load(export).skipped
    assert skip.error
    assert "'added' exists" in skip.reason
    assert read_texts(kb) == [CAT, FOX]
    assert [source.name for source in kb.load(export, source="theirs").sources] == ["theirs"]
    kb.remove("theirs")
    assert kb.load(export, replace=True).replaced == ("added", "notes")
    assert read_texts(kb) == [DOG, FOX]


def test_unnamed_streams_add_and_named_streams_replace(kb, load_stream):
    for text in (CAT, DOG, CAT):
        assert load_stream(text).replaced == ()
    assert get_statuses(kb) == {"stdin": "active", "stdin-2": "active"}
    load_stream("Birds fly.", source="feed")
    assert load_stream(FOX, source="feed").replaced == ("feed",)
    for options in ({}, {"source": "feed"}):
        assert not load_stream("", **options).ok
    assert read_texts(kb) == [CAT, DOG, FOX]
    assert len(kb.sources()) == 3


def test_a_reload_keeps_added_sentences_and_reports_the_replacement(any_kb, directory):
    kb, file = any_kb, directory / "cat.txt"
    assert kb.load(file).replaced == ()
    kb.add(FOX, str(file))
    assert kb.load(file).unchanged
    for text in (DOG, "Birds fly."):
        assert kb.load(write_lines(file, [text])).replaced == (str(file),)
        assert read_texts(kb) == [text, FOX]


def test_export_never_overwrites_by_default(kb, tmp_path):
    kb.add(CAT)
    file = write_lines(tmp_path / "data.jsonl", ["mine"])
    with pytest.raises(InvalidInput, match="exists"):
        kb.export(file)
    assert file.read_text() == "mine\n"
    assert kb.export(file, overwrite=True) == 1
    with pytest.raises(StoreError, match="cannot write"):
        kb.export(file / "all.jsonl")


def test_an_interrupted_load_is_shown_until_it_is_finished(tmp_path, directory, monkeypatch):
    monkeypatch.setattr("entails.ingestion.pipeline.JOB_CHARACTERS", 1)
    records = [json.dumps({"text": text}) for text in make_sentences(5)]
    write_lines(directory / "d.jsonl", records)
    commits = []
    kb = KnowledgeBase(tmp_path / "kb", workers=1, cancelled=lambda: len(commits) == 3)
    with kb, pytest.raises(DeadlineExceeded):
        kb.load(directory, progress=lambda *counts: commits.append(counts))
    with KnowledgeBase(tmp_path / "kb", workers=1) as kb:
        kb.reindex()
        assert get_statuses(kb) == {"cat.txt": "active", "d.jsonl": "incomplete", "dog.txt": "incomplete"}
        assert kb.stats().incomplete_sources == 2
        (directory / "dog.txt").unlink()
        kb.load(directory)
        assert get_statuses(kb) == {"cat.txt": "active", "d.jsonl": "active"}
        assert (kb.stats().incomplete_sources, kb.stats().sentences) == (0, 6)


@pytest.mark.parametrize("record_id", [None, "r1"])
def test_removed_words_leave_the_files_and_later_backups(any_kb, tmp_path, record_id):
    def find_files(word):
        return [path for path in tmp_path.rglob("*") if path.is_file() and word in path.read_bytes().lower()]

    kb = any_kb
    kb.add(make_sentences(30), "secret" if record_id else "other")
    texts = ["The zyzzogeton is a qwxjkpt.", "Is the zyzzogeton there?"]
    kb.add(texts, "secret", title="Zyzzogeton", metadata={"k": "qwxjkpt"}, record_id="r1", request_id="q")
    kb.add(CAT, "other")
    assert find_files(b"zzogeton")
    kb.remove("secret", record_id=record_id)
    kb.backup(tmp_path / "copy")
    assert find_files(b"zzogeton") + find_files(b"xjkpt") == []
    assert kb.ask(CAT, allow_learned=False).verdict == "true"


def test_a_newer_document_reader_reads_an_unchanged_file_again(tmp_path, directory, monkeypatch):
    def read_wrong_text(stream, **options):
        return read_file(io.BytesIO(FOX.encode()), **options)

    paths = [directory / "cat.txt", NamedFile("upload.txt", directory / "dog.txt")]
    with monkeypatch.context() as patch:
        for module in ("feeds", "worker"):
            patch.setattr(f"entails.ingestion.{module}.DOCUMENT_READER_VERSION", 0)
        patch.setattr("entails.ingestion.feeds.read_file", read_wrong_text)
        with KnowledgeBase(tmp_path / "kb") as kb:
            kb.load(paths)
            kb.add("Birds fly.", str(paths[0]))
    with KnowledgeBase(tmp_path / "kb") as kb:
        assert read_texts(kb) == [CAT, "Birds fly.", FOX]
        report = kb.load(paths)
        assert (report.unchanged, report.replaced) == ((str(paths[0]),), ("upload.txt",))
        assert read_texts(kb) == [CAT, "Birds fly.", DOG]
