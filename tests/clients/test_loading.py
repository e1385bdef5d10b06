"""Loading has the same effect and the same report through each Python interface."""

import io
import sys

import pytest

from entails_api.errors import InvalidInput
from entails_api.interface import NamedFile


@pytest.fixture
def directory(tmp_path):
    (tmp_path / "dogs.txt").write_text("Rex barks.\n")
    (tmp_path / "cats.txt").write_text("Tom purrs.\n")
    return tmp_path


def load_standard_input(reasoner, monkeypatch, text, **options):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    return reasoner.load("-", **options)


def test_a_deleted_file_is_inactive_until_it_returns(reasoner, directory):
    file = directory / "dogs.txt"
    reasoner.load(directory)
    file.unlink()
    assert reasoner.load(directory, keep_missing=True).deactivated == ()
    assert reasoner.ask("Rex barks").verdict == "true"

    assert reasoner.load(directory).deactivated == (str(file),)
    assert reasoner.load(directory).deactivated == ()
    assert reasoner.ask("Rex barks").verdict == "unknown"
    assert [source.status for source in reasoner.sources()] == ["active", "missing"]

    file.write_text("Rex barks.\n")
    assert reasoner.load(directory).reactivated == (str(file),)
    assert reasoner.ask("Rex barks").verdict == "true"


def test_keep_missing_reactivates_a_source(reasoner, directory):
    reasoner.load(directory)
    (directory / "dogs.txt").unlink()
    reasoner.load(directory)
    assert reasoner.load(directory, keep_missing=True).reactivated == (str(directory / "dogs.txt"),)


def test_an_unread_file_of_a_directory_is_reported(reasoner, directory):
    (directory / "memo.rtf").write_text("Polly talks.")
    report = reasoner.load(directory)
    assert [(skip.source, skip.error) for skip in report.skipped] == [(str(directory / "memo.rtf"), False)]
    assert report.skipped_count == 1


def test_unnamed_streams_add_and_a_named_one_replaces(reasoner, monkeypatch):
    for text in ("Rex barks.", "Tom purrs.", ""):
        assert load_standard_input(reasoner, monkeypatch, text).replaced == ()
    assert [answer.verdict for answer in reasoner.ask_many(["Rex barks", "Tom purrs"])] == ["true", "true"]

    load_standard_input(reasoner, monkeypatch, "Polly talks.", source="birds")
    assert load_standard_input(reasoner, monkeypatch, "Polly sings.", source="birds").replaced == ("birds",)
    assert reasoner.ask("Polly talks", allow_learned=False).verdict == "unknown"


def test_source_takes_one_file(reasoner, directory):
    with pytest.raises(InvalidInput, match="one file"):
        reasoner.load(directory, source="pets")
    assert reasoner.sources() == []


@pytest.mark.parametrize("path_type", [str, lambda path: path], ids=["str", "Path"])
def test_a_named_file_loads_and_is_a_premise(reasoner, directory, path_type):
    file = NamedFile("upload.txt", path_type(directory / "dogs.txt"))
    assert reasoner.ask("Rex barks", premises=file).proofs[0].premises[0].source == "upload.txt"
    assert [source.name for source in reasoner.load(file).sources] == ["upload.txt"]


@pytest.mark.parametrize("pattern", ["", "*.txt"])
def test_an_emptied_directory_or_pattern_deactivates_its_sources(reasoner, directory, pattern):
    reasoner.load(directory / pattern)
    for file in directory.iterdir():
        file.unlink()
    assert len(reasoner.load(directory / pattern).deactivated) == 2
