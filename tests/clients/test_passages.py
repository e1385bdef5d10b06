"""Passages, metadata, records and the `where` filter, through each Python interface."""

import pytest

from entails_api.errors import InvalidInput, NotFound
from entails_api.passages import Passage

METADATA = {"year": 2026, "score": 0.5, "is_draft": False, "owner": None, "key": 2**70 + 1}
PASSAGES = [
    {"id": "old", "text": "Rex does not bark.", "metadata": {"year": 2025}},
    {"id": 7, "text": "Rex barks.", "title": "Dogs", "metadata": METADATA},
]


def get_citation(answer):
    return answer.proofs[0].premises[0]


@pytest.mark.parametrize("premises", [PASSAGES[1], [Passage("Rex barks.", "7", "Dogs", METADATA)]])
def test_a_citation_returns_the_fields_of_its_passage(reasoner, premises):
    citation = get_citation(reasoner.ask("Rex barks", premises))
    assert (citation.id, citation.title, citation.origin) == ("7", "Dogs", "passage")
    assert citation.metadata == METADATA


def test_where_filters_passages(reasoner):
    assert reasoner.ask("Rex barks", PASSAGES, where={"year": 2026}).verdict == "true"
    assert reasoner.check("Rex barks.", PASSAGES, where={"year": [2024, 2025]}).refuted_count == 1
    assert reasoner.find("Who barks?", PASSAGES, where={"year": 2024}) == []


def test_a_record_is_filtered_replaced_and_removed_by_id(reasoner):
    reasoner.add("Rex barks.", "pets", record_id="rex", metadata={"year": 2025})
    reasoner.add("Tom purrs.", "pets", record_id="tom")
    assert get_citation(reasoner.ask("Rex barks", where={"year": 2025})).origin == "stored"
    assert reasoner.ask("Tom purrs", where={"year": 2025}).verdict == "unknown"

    assert reasoner.add("Rex does not bark.", "pets", record_id="rex").replaced_records == ("rex",)
    assert reasoner.ask("Rex barks").verdict == "false"
    assert reasoner.remove("pets", record_id="rex").sentences == 1
    assert [answer.verdict for answer in reasoner.ask_many(["Rex barks", "Tom purrs"])] == ["unknown", "true"]
    with pytest.raises(NotFound):
        reasoner.remove("pets", record_id="rex")


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ({"premises": [{"id": "a"}]}, r"premises\[0\] has no key 'text'"),
        ({"premises": ["Rex barks.", {"text": "a", "tittle": "b"}]}, r"premises\[1\] .* 'tittle'"),
        ({"premises": [{"text": None}]}, r"premises\[0\].text must be a string"),
        ({"premises": [{"text": "a", "metadata": {"tags": ["a"]}}]}, r"metadata\['tags'\]"),
        ({"premises": [7]}, "not int"),
        ({"where": "year=2026"}, "where must be a mapping"),
        ({"where": {"year": {"$gt": 2025}}}, r"where\['year'\]"),
        ({"where": {"year": float("nan")}}, "finite"),
    ],
)
def test_an_invalid_passage_or_filter_is_named(reasoner, arguments, expected_message):
    with pytest.raises(InvalidInput, match=expected_message):
        reasoner.ask("Rex barks", **arguments)


@pytest.mark.parametrize(
    ("stored", "accepted", "expected"),
    [
        (2026, 2026.0, True),
        (2026, "2026", True),
        ("2026", 2026, True),
        (True, "true", True),
        (True, 1, False),
        (None, None, True),
        ("a", ["b", "a"], True),
        ("a", [], False),
    ],
)
def test_where_compares_json_values(reasoner, stored, accepted, expected):
    passages = [Passage("Rex barks.", id="keyed", metadata={"key": stored}), Passage("Rex barks.", id="bare")]
    answer = reasoner.ask("Rex barks", passages, [], where={"key": accepted}, allow_learned=False)
    assert [proof.premises[0].id for proof in answer.proofs] == ["keyed"] * expected
