import gzip
import io
import json
import sys
import threading
from pathlib import Path

import pytest

from entails import KnowledgeBase
from entails.ingestion import analysis
from entails_api.errors import DeadlineExceeded, InvalidInput, NotFound
from entails_api.interface import NamedFile
from ingestion.corpora import make_sentences, read_contents, read_texts, write_lines

CAT, DOG = "The cat ate a mouse.", "A dog chased a rabbit."


@pytest.fixture
def kb(tmp_path):
    with KnowledgeBase(tmp_path / "kb", workers=1) as opened:
        yield opened


def test_loading_a_file_again_changes_nothing(kb, tmp_path):
    file = write_lines(tmp_path / "a.txt", [CAT, DOG, CAT, "Is it raining?"])
    first = kb.load(file)
    assert (first.sentences, first.duplicates, first.skipped_count, first.ok) == (2, 1, 1, True)
    assert (first.skipped[0].source, first.skipped[0].line) == (str(file), 4)
    assert first.sources == tuple(kb.sources())
    assert first.sources[0].layout == "lines"
    before = read_contents(kb)
    file.touch()
    again = kb.load(tmp_path / "*.txt")
    assert (again.sentences, again.unchanged) == (0, (str(file),))
    assert read_contents(kb) == before
    assert kb.load(file, layout="paragraphs").unchanged == ()


def test_a_changed_file_replaces_its_facts(kb, tmp_path):
    file = write_lines(tmp_path / "a.txt", [CAT])
    kb.load(file)
    assert kb.ask(CAT).verdict == "true"
    kb.load(write_lines(file, [DOG]))
    assert [answer.verdict for answer in kb.ask_many([CAT, DOG], allow_learned=False)] == ["unknown", "true"]
    kb.load(write_lines(file, []))
    assert kb.stats().sentences == 0


def test_a_sentence_in_two_sources_survives_the_removal_of_one(kb, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    kb.load([write_lines(Path(name), ["All cats have tails."]) for name in ("a.txt", "b.txt")])

    def get_cited_files(**options):
        proofs = kb.ask("All tabbies have tails.", **options).proofs
        return {Path(premise.source).name for proof in proofs for premise in proof.premises}

    assert get_cited_files() == {"a.txt", "b.txt"}
    assert get_cited_files(sources="b.txt") == {"b.txt"}
    assert kb.remove("a.txt").sentences == 1
    assert get_cited_files() == {"b.txt"}
    with pytest.raises(NotFound, match=r"a\.txt"):
        get_cited_files(sources=["a.txt"])


def test_removal_deletes_the_links_of_a_source(kb):
    kb.add("All dasyures have spots.", "rules")
    kb.add("A quoll is a dasyure.", "taxonomy")
    assert kb.ask("Quolls have spots.").verdict == "true"
    kb.remove("taxonomy")
    answer = kb.ask("Quolls have spots.", allow_learned=False)
    assert answer.verdict == "unknown"
    assert {evidence.premise.source for evidence in answer.evidence} <= {"rules"}


def test_a_bad_record_is_reported_on_every_load_and_stops_none(kb, tmp_path):
    file = write_lines(tmp_path / "a.jsonl", [json.dumps({"text": CAT}), "{oops", json.dumps({"text": DOG})])
    for report in (kb.load(file), kb.load(file)):
        assert not report.ok
        assert [skip.line for skip in report.skipped] == [2]
    assert read_texts(kb) == [CAT, DOG]


def test_a_file_that_cannot_be_read_keeps_its_older_version(kb, tmp_path):
    file, other = tmp_path / "a.txt.gz", write_lines(tmp_path / "b.txt", [DOG])
    file.write_bytes(gzip.compress(CAT.encode()))
    kb.load(file)
    file.write_bytes(gzip.compress("\n".join(make_sentences(100)).encode())[:-20])
    (tmp_path / "new.txt.gz").write_bytes(file.read_bytes()[:15])
    report = kb.load([file, tmp_path / "new.txt.gz", other])
    assert [Path(skip.source).name for skip in report.skipped if skip.error] == ["a.txt.gz", "new.txt.gz"]
    assert read_texts(kb) == [CAT, DOG]
    assert len(kb.sources()) == 2


def test_a_sentence_on_which_the_reader_fails_is_reported_alone(kb, tmp_path, monkeypatch):
    def fail_on_dog(parse, keywords=analysis.extract_keywords):
        return [1 / 0] if "dog" in parse.words else keywords(parse)

    monkeypatch.setattr(analysis, "extract_keywords", fail_on_dog)
    report = kb.load(write_lines(tmp_path / "a.txt", [CAT, DOG, *make_sentences(3)]))
    assert [(skip.line, skip.error) for skip in report.skipped] == [(2, True)]
    assert read_texts(kb) == [CAT, *make_sentences(3)]


def test_uploads_and_standard_input_are_named_sources(kb, tmp_path, monkeypatch):
    spooled = write_lines(tmp_path / "tmp123", ["id,text", f"7,{CAT}"])
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(DOG.encode())))
    kb.load([NamedFile("theirs.csv", str(spooled)), "-"])
    cited = {(premise.source, premise.record, premise.text) for premise, _, _ in read_contents(kb)}
    assert cited == {("theirs.csv", "7", CAT), ("stdin", "", DOG)}


def test_add_appends_documents_and_does_a_request_once(kb):
    first = kb.add([CAT, CAT], "notes", request_id="r1")
    assert kb.add([CAT, CAT], "notes", request_id="r1") == first
    with pytest.raises(InvalidInput, match="r1"):
        kb.add(DOG, "notes", request_id="r1")
    kb.add(DOG, "notes")
    assert {(premise.text, premise.line) for premise, _, _ in read_contents(kb)} == {(CAT, 1), (DOG, 3)}
    assert (kb.stats().documents, kb.stats().sentences) == (2, 2)
    assert kb.add([], "nothing").sources == ()


def test_a_calls_premises_join_the_stored_and_are_forgotten(kb, tmp_path):
    kb.add("All dasyures have spots.")
    file = write_lines(tmp_path / "mine.md", ["# Marsupials", "", "A quoll is a dasyure."])
    [proof] = kb.ask("Quolls have spots.", file).proofs
    assert {(p.source, p.line, p.headings) for p in proof.premises} == {
        ("added", 1, ()),
        (str(file), 3, ("Marsupials",)),
    }
    assert kb.ask("Quolls have spots.", "A quoll is a dasyure.").verdict == "true"
    assert kb.ask("Quolls have spots.", allow_learned=False).verdict == "unknown"
    with pytest.raises(InvalidInput, match=r"bad\.jsonl"):
        kb.ask(CAT, write_lines(tmp_path / "bad.jsonl", [json.dumps({"text": CAT}), "{"]))


def test_a_cancelled_replacement_is_unseen_and_then_resumed(tmp_path, monkeypatch):
    monkeypatch.setattr("entails.ingestion.pipeline.JOB_CHARACTERS", 1)
    file, stop = write_lines(tmp_path / "a.txt", [CAT]), threading.Event()
    kb = KnowledgeBase(workers=1, cancelled=stop.is_set)
    kb.load(file)
    write_lines(file, make_sentences(560))
    with pytest.raises(DeadlineExceeded):
        kb.load(file, progress=lambda *_: stop.set())
    assert read_texts(kb) == [CAT]
    stop.clear()
    report = kb.load(file)
    assert (report.sentences, report.duplicates) == (58, 2)
    assert read_texts(kb) == list(dict.fromkeys(make_sentences(560)))


@pytest.fixture
def varied(kb, tmp_path):
    records = [
        {"id": "r1", "title": "Acme", "text": "Acme makes anvils. The company employs a chemist."},
        {"id": "r2", "title": "Marie Curie", "text": "Who knows? She won a prize. She won a prize."},
    ]
    write_lines(tmp_path / "a.jsonl", map(json.dumps, records))
    write_lines(tmp_path / "b.md", ["# Rules", "", "Employees must not:", "", "- smoke", "- drink"])
    kb.load([tmp_path / "a.jsonl", tmp_path / "b.md"])
    kb.add(CAT, "notes")
    kb.add(DOG, "notes")
    return kb


@pytest.mark.parametrize("name", ["all.jsonl", "all.jsonl.gz"])
def test_an_export_loads_again(varied, tmp_path, name):
    assert varied.export(tmp_path / name) >= varied.stats().sentences
    copy = KnowledgeBase()
    assert copy.load(tmp_path / name).ok
    assert read_contents(copy) == read_contents(varied)
    assert len(copy.load(tmp_path / name).unchanged) == 3


def test_a_new_reader_version_is_detected_and_reindexed(varied, tmp_path, monkeypatch):
    before, sources = read_contents(varied), varied.sources()
    monkeypatch.setattr("entails.ingestion.worker.VERSION", "the next")
    with KnowledgeBase(tmp_path / "kb") as upgraded:
        assert upgraded.is_outdated()
        upgraded.reindex()
        assert (read_contents(upgraded), upgraded.sources()) == (before, sources)
        assert upgraded.ask(CAT).evidence
        assert upgraded.load(tmp_path / "b.md").unchanged


@pytest.mark.parametrize(
    "call",
    [
        lambda kb: kb.add(None),
        lambda kb: kb.add(b"bytes"),
        lambda kb: kb.add([CAT, 3]),
        lambda kb: kb.add(CAT, source=" "),
        lambda kb: kb.add(CAT, title="\udc80"),
        lambda kb: kb.load(None),
        lambda kb: kb.load([3]),
        lambda kb: kb.load(__file__, layout="columns"),
        lambda kb: kb.ask(CAT, premises=[3]),
        lambda kb: kb.ask(CAT, sources=3),
        lambda kb: kb.remove(None),
        lambda kb: kb.export(""),
        lambda kb: kb.export(kb.path / "entails.db"),
        lambda kb: KnowledgeBase(shards=2),
        lambda kb: KnowledgeBase(kb.path, shards=2),
    ],
)
def test_bad_arguments_are_refused_and_change_nothing(kb, call):
    with pytest.raises(InvalidInput):
        call(kb)
    assert kb.sources() == []
