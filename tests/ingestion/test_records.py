"""Metadata, the `where` filter, and replacing one record by its id."""

import json
import random

import numpy as np
import pytest

from entails import KnowledgeBase
from entails.lexicon.embeddings import embed_words
from entails_api.errors import InvalidInput, NotFound
from ingestion.corpora import make_sentences, read_contents, read_texts, write_lines

FREE, NOT_FREE = "Parking is free.", "Parking is not free."


def get_verdict(kb, claim, **options):
    return kb.ask(claim, allow_learned=False, **options).verdict


def test_where_selects_stored_records(any_kb):
    kb = any_kb
    kb.add(FREE, record_id="old", metadata={"year": 2025, "site": "north", "draft": False})
    kb.add(NOT_FREE, record_id="new", title="Travel", metadata={"year": "2026", "site": "north"})
    kb.add("Birds fly.")
    for where, expected in (
        ({"year": 2025}, "true"),
        ({"year": 2025.0, "draft": False}, "true"),
        ({"year": 2026, "site": "north"}, "false"),
        ({"id": "new"}, "false"),
        ({"title": "Travel"}, "false"),
        ({"year": 2026, "site": "south"}, "unknown"),
        ({"year": []}, "unknown"),
        ({"draft": 0}, "unknown"),
    ):
        assert get_verdict(kb, FREE, where=where) == expected, where
    assert get_verdict(kb, FREE, where={"year": [2025, 2026]}) == get_verdict(kb, FREE) != "true"
    answer = kb.ask(FREE, where={"year": 2025}, allow_learned=False)
    [premise] = answer.proofs[0].premises
    assert (premise.id, premise.origin) == ("old", "stored")
    assert premise.metadata == {"year": 2025, "site": "north", "draft": False}
    assert {evidence.premise.id for evidence in answer.evidence} <= {"old"}


def test_where_hides_the_links_of_other_records(any_kb):
    any_kb.add("All dasyures have spots.", metadata={"topic": "rule"})
    any_kb.add("A quoll is a dasyure.", metadata={"topic": "link"})
    assert get_verdict(any_kb, "Quolls have spots.", where={"topic": "rule"}) == "unknown"
    assert get_verdict(any_kb, "Quolls have spots.", where={"topic": ["rule", "link"]}) == "true"


def test_a_record_is_replaced_and_removed_by_its_id(any_kb, tmp_path):
    kb = any_kb
    records = [{"id": "a", "text": FREE}, {"id": "b", "text": "Birds fly."}]
    file = write_lines(tmp_path / "a.jsonl", map(json.dumps, records))
    kb.load(file)
    assert get_verdict(kb, FREE) == "true"
    assert kb.add(NOT_FREE, str(file), record_id="a").replaced_records == ("a",)
    assert kb.add(FREE, "other", record_id="b").replaced_records == ()
    kb.remove("other")
    assert get_verdict(kb, FREE) == "false"
    assert (kb.stats().documents, kb.stats().sentences) == (2, 2)
    report = kb.load(write_lines(file, map(json.dumps, [*records, {"id": "c", "text": "Fish swim."}])))
    assert report.replaced_records == ("a",)
    assert kb.remove(file, record_id="b").sentences == 1
    with pytest.raises(NotFound, match="'b'"):
        kb.remove(file, record_id="b")
    with pytest.raises(InvalidInput, match="no text"):
        kb.add("", str(file), record_id="a")
    assert kb.export(tmp_path / "all.jsonl") == 2
    kb.reindex()
    assert read_texts(kb) == ["Fish swim.", NOT_FREE]


def test_metadata_and_added_records_survive_an_export(tmp_path):
    kb, copy = KnowledgeBase(), KnowledgeBase()
    file = write_lines(tmp_path / "a.txt", ["Birds fly."])
    kb.load(file)
    kb.add(FREE, str(file), record_id="r", metadata={"year": 2026, "note": None})
    kb.export(tmp_path / "all.jsonl")
    copy.load(tmp_path / "all.jsonl")
    assert read_contents(copy) == read_contents(kb)
    copy.load(write_lines(file, ["Fish swim."]))
    assert get_verdict(copy, FREE, where={"year": 2026}) == "true"


@pytest.mark.parametrize("flat_limit", [20_000, 20], ids=["flat", "quantized"])
def test_edited_and_filtered_stores_search_as_fresh_ones(any_kb, monkeypatch, flat_limit):
    monkeypatch.setattr("entails.storage.view.EXACT_LIMIT", 3)
    monkeypatch.setattr("entails.storage.vectors.FLAT_LIMIT", flat_limit)
    monkeypatch.setattr("entails.storage.vectors.MAX_RANGE_SELECTORS", 4)
    generator, records = random.Random(0), {}
    sentences = iter(generator.sample(sorted(set(make_sentences(1000))), 180))
    words = ["farmer", "sailor", "help"]
    vector = embed_words([words])
    reader = KnowledgeBase(any_kb.path, read_only=True)

    def search_view(kb, where):
        with kb.view(where=where) as view:
            results = *view.search_keywords([words], 5), *view.search_vectors(vector, 3)
            return [
                [(view.get_premises([hit.sentence])[0].text, np.float32(hit.score)) for hit in hits]
                for hits in results
            ], (view.count_sentences(), view.count_documents())

    for step in range(60):
        record_id = str(generator.randrange(40))
        records.pop(record_id, None)
        records[record_id] = [next(sentences) for _ in range(3)], step % 2
        any_kb.add(records[record_id][0], record_id=record_id, metadata={"parity": step % 2})
        search_view(reader, None)  # Fills the caches that the next write must invalidate.
    for where in (None, {"parity": 1}):
        fresh = KnowledgeBase()
        for texts, parity in records.values():
            if parity or not where:
                fresh.add(texts)
        monkeypatch.setattr("entails.storage.vectors.FLAT_LIMIT", 20_000)
        assert search_view(reader, where) == search_view(fresh, None)
