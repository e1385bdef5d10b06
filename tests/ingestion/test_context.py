"""A sentence is stored, indexed and deduplicated with its context."""

import pytest

from entails.lexicon.embeddings import embed_words
from ingestion.corpora import write_lines

HANDBOOK = """# Handbook

## Medical insurance

Enrollment is in November. The office sends a reminder.

## Dental insurance

Enrollment is in November. Enrollment is in November.

## Travel

Dental enrollment is optional.

Do pilots sleep? Hotel rooms up to 200 euros per night

| Role | Allowance |
| --- | --- |
| Interns | 20 euros |
"""


@pytest.fixture
def kb(any_kb, tmp_path):
    report = any_kb.load(write_lines(tmp_path / "handbook.md", [HANDBOOK]))
    assert report.duplicates == 1
    any_kb.add("Birds fly.")
    return any_kb


def search_keywords(view, *words):
    return view.get_premises([hit.sentence for hit in view.search_keywords([words], 10)[0]])


def test_context_words_are_indexed_below_the_sentences_own(kb):
    with kb.view() as view:
        premises = search_keywords(view, "dental", "enrollment")
        assert [premise.headings[-1] for premise in premises] == [
            "Travel",
            "Dental insurance",
            "Medical insurance",
        ]
        for word in ("medical", "dental"):
            [[hit]] = view.search_vectors(embed_words([["enrollment", "november", word]]), 1)
            assert view.get_premises([hit.sentence])[0].headings[-1].lower() == f"{word} insurance"


def test_a_fragment_is_retrievable_and_a_question_is_not(kb):
    with kb.view() as view:
        assert [premise.text for premise in search_keywords(view, "hotel", "pilot")] == [
            "Hotel rooms up to 200 euros per night"
        ]


def test_a_cell_keeps_its_row_and_column_through_a_reindex(kb):
    kb.reindex()
    with kb.view() as view:
        cell = search_keywords(view, "intern", "allowance")[0]
    assert (cell.text, cell.row, cell.column) == ("20 euros", "Interns", "Allowance")


def test_neighbors_stay_within_the_document(kb):
    with kb.view(["Cats purr.", "Dogs bark."]) as view:
        cat, dog, first, *_, last = dict.fromkeys(fact.sentence for fact in view.scan_facts())
        assert view.get_neighbors(cat, 5, 5) == [dog]
        assert view.get_neighbors(first + 1, 3, 2) == [first, first + 2, first + 3]
        assert view.get_neighbors(last, 2, 2) == []
