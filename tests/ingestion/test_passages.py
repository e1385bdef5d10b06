"""The premises of one call."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from entails import KnowledgeBase
from entails.ingestion import analysis

ACME = {"id": "doc-7", "title": "Acme", "text": "Acme makes anvils.", "metadata": {"year": 2026}}


@pytest.fixture
def kb():
    with KnowledgeBase() as opened:
        yield opened


def list_documents(kb, premises):
    """Return the sentences of each document, with their lines."""
    documents = {}
    with kb.view(premises) as view:
        for fact in view.scan_facts():
            [premise] = view.get_premises([fact.sentence])
            documents.setdefault(fact.document, {})[premise.text] = premise.line
    return list(documents.values())


def test_a_citation_has_the_passages_id_metadata_and_origin(kb):
    kb.add("Birds fly.")
    answers = kb.ask_many(["Acme makes anvils.", "Birds fly."], [ACME], allow_learned=False)
    [passage], [stored] = (answer.proofs[0].premises for answer in answers)
    assert (passage.id, passage.title, passage.metadata) == ("doc-7", "Acme", {"year": 2026})
    assert (passage.origin, stored.origin) == ("passage", "stored")


def test_each_passage_is_a_document_and_bare_sentences_form_one(kb):
    premises = ["Cats purr.", "Dogs bark.", "Birds fly. Fish swim.", ACME, {"id": 8, "text": "Cats purr."}]
    assert list_documents(kb, premises) == [
        {"Cats purr.": 1, "Dogs bark.": 2},
        {"Birds fly.": 3, "Fish swim.": 3},
        {"Acme makes anvils.": 1},
        {"Cats purr.": 1},
    ]


def test_a_pronoun_is_not_resolved_across_passages(kb):
    texts = ["Marie Curie was a chemist.", "She won a prize."]
    passages = [{"id": index, "text": text} for index, text in enumerate(texts)]
    assert kb.ask("Marie Curie won a prize.", texts, allow_learned=False).verdict == "true"
    assert kb.ask("Marie Curie won a prize.", passages, allow_learned=False).verdict == "unknown"


@pytest.mark.parametrize(("year", "expected"), [(2026, "true"), ("2026", "true"), (2025, "unknown")])
def test_where_selects_passages(kb, year, expected):
    assert kb.ask("Acme makes anvils.", ACME, where={"year": year}, allow_learned=False).verdict == expected


def test_a_call_with_only_passages_does_not_block_other_threads(kb):
    with ThreadPoolExecutor(1) as executor, kb.view([ACME]):
        assert executor.submit(kb.stats).result(timeout=60).sentences == 0


def test_a_repeated_passage_is_analyzed_once_and_cited_with_its_current_id(kb, monkeypatch):
    analyzed = []

    def record_chunks(chunks, parser, analyze=analysis.analyze_chunks):
        analyzed.extend(sentence.text for chunk in chunks for sentence in chunk.sentences)
        return analyze(chunks, parser)

    monkeypatch.setattr(analysis, "analyze_chunks", record_chunks)
    for premises in ([ACME], ["Birds fly.", ACME | {"id": "other"}]):
        answer = kb.ask("Acme makes anvils.", premises, allow_learned=False)
    assert answer.proofs[0].premises[0].id == "other"
    assert analyzed == ["Acme makes anvils.", "Birds fly."]
