"""Shards within one process. Those on Ray are tested in tests/cluster."""

import itertools
import json
import shutil

import pytest

from entails import KnowledgeBase
from entails.storage.cluster.sharded import LocalShards
from entails_api.errors import Unavailable
from ingestion.corpora import make_sentences, read_contents, read_texts, write_lines

CAT = "The cat ate a mouse."


@pytest.fixture
def kb(tmp_path):
    with KnowledgeBase(tmp_path / "kb", shards=3, workers=1) as opened:
        yield opened


@pytest.fixture
def records(tmp_path):
    return write_lines(tmp_path / "a.jsonl", [json.dumps({"text": text}) for text in make_sentences(30)])


def get_shard_sizes(kb):
    return [
        KnowledgeBase(directory, read_only=True).stats().sentences
        for directory in sorted(kb.path.glob("shard-*"))
    ]


def test_shards_hold_what_one_knowledge_base_would(kb, records, tmp_path):
    unsharded = KnowledgeBase()
    for each in (kb, unsharded):
        each.load(records)
        each.add(CAT, "notes")
        each.add("A dog chased a rabbit.", "notes")
    assert sorted(get_shard_sizes(kb)) == [10, 11, 11]
    assert read_contents(kb) == read_contents(unsharded)
    assert kb.ask(CAT, sources="notes") == unsharded.ask(CAT, sources="notes")
    kb.reindex()
    kb.backup(tmp_path / "copy")
    assert read_contents(KnowledgeBase(tmp_path / "copy")) == read_contents(unsharded)
    assert kb.export(tmp_path / "all.jsonl") == 32
    kb.load(write_lines(records, [json.dumps({"text": "A bird sang."})]))
    kb.remove("notes")
    assert read_texts(kb) == ["A bird sang."]
    assert sum(get_shard_sizes(kb)) == 1


def test_the_learned_step_gives_the_same_answers_with_shards(kb):
    documents = {
        "Leave": "Full-time staff accrue twenty days of paid vacation a year. Unused days expire in March.",
        "Travel": "The company reimburses train tickets within two weeks of the trip.",
        "Equipment": "New hires receive a laptop on their first day. They must return it when they leave.",
        "Parking": "The garage under the main office closes at midnight.",
    }
    claims = [
        "Staff get their money back for train tickets.",
        "A laptop is handed to new hires when they start.",
        "The garage stays open all night.",
        "Full-time staff earn twenty vacation days a year.",
        "The cafeteria serves soup.",
    ]
    unsharded = KnowledgeBase()
    for base, (title, text) in itertools.product((kb, unsharded), documents.items()):
        base.add(text, title=title)
    answers = kb.ask_many(claims)
    assert answers == unsharded.ask_many(claims)
    assert any(proof.basis == "learned" for answer in answers for proof in answer.proofs)


def test_common_words_select_the_same_candidates_with_shards(kb, records, monkeypatch):
    monkeypatch.setattr("entails.storage.keywords.MAX_CANDIDATES", 8)
    unsharded, results = KnowledgeBase(), []
    for base in (kb, unsharded):
        base.load(records)
        with base.view() as view:
            results.append(view.search_keywords([["see", "sailor", "meet"], ["farmer", "poet"]], 20))
    assert results[0] == results[1]
    assert all(results[0])


def test_an_empty_sharded_knowledge_base_answers(kb):
    assert kb.ask(CAT, allow_learned=False).verdict == "unknown"
    assert kb.ask(CAT, CAT).verdict == "true"
    assert kb.stats().sentences == 0


def add_uncommitted(kb, text, source):
    """The shards take the rows, and the writer dies before the root commits."""
    call = LocalShards.call

    def fail_after_storing(self, method, arguments):
        replies = call(self, method, arguments)
        if method == "store_rows":
            call(self, method, arguments)  # As Ray repeats a call whose reply was lost.
            raise KeyboardInterrupt
        return replies

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(LocalShards, "call", fail_after_storing)
        kb.add(text, source)


@pytest.mark.parametrize("source", ["old", "new"])
def test_rows_that_the_root_never_committed_are_unseen_and_undone(kb, source):
    kb.add(CAT, "old")
    kb.add("A bird sang.", "later")
    add_uncommitted(kb, "A dog chased a rabbit.", source)
    assert read_texts(kb) == [CAT, "A bird sang."]
    assert kb.ask("A dog chased a rabbit.", allow_learned=False).verdict == "unknown"
    kb.add("A fox dug a hole.", source)
    assert sorted(read_texts(kb)) == ["A bird sang.", "A fox dug a hole.", CAT]
    assert sum(get_shard_sizes(kb)) == 3


@pytest.mark.parametrize("source", ["old", "new"])
def test_a_reader_forgets_undone_rows_whose_ids_are_used_again(tmp_path, source):
    claims = ["Tom bought a boat.", "Dogs bark."]
    with KnowledgeBase(tmp_path / "kb", shards=1) as kb, KnowledgeBase(kb.path, read_only=True) as reader:
        kb.add(CAT, "old")
        add_uncommitted(kb, "Tom sold a car and bought a boat.", source)
        assert [answer.verdict for answer in reader.ask_many(claims, allow_learned=False)] == [
            "unknown",
            "unknown",
        ]
        kb.add("Dogs bark.", source)
        assert [answer.verdict for answer in reader.ask_many(claims, allow_learned=False)] == [
            "unknown",
            "true",
        ]


def test_a_missing_shard_is_unavailable_not_unknown(kb, records, tmp_path):
    kb.load(records)
    kb.close()
    shutil.move(kb.path / "shard-001", tmp_path / "away")
    with KnowledgeBase(kb.path) as degraded:
        for call in (lambda: degraded.ask(make_sentences(1)[0]), lambda: degraded.add(CAT)):
            with pytest.raises(Unavailable, match="shard-001"):
                call()
        shutil.move(tmp_path / "away", kb.path / "shard-001")
        assert degraded.ask(make_sentences(1)[0]).verdict == "true"
