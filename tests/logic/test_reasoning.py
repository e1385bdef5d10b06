"""Cases of the kinds that real documents pose, under default settings: none is wrong, and most are right."""

from itertools import groupby
from pathlib import Path

from entails import KnowledgeBase
from entails.tasks.evaluate import read_suite

MIN_ACCURACY = 0.9


def test_no_verdict_is_wrong_and_most_are_right():
    results = []
    suite = read_suite(Path(__file__).parents[1] / "reasoning.examples")
    with KnowledgeBase() as kb:
        for premises, cases in groupby(suite.cases, key=lambda case: case.premises):
            results += [(case, kb.ask(case.claim, "\n".join(premises)).verdict) for case in cases]
    misses = [(case.claim, verdict) for case, verdict in results if verdict != case.label]
    assert [miss for miss in misses if miss[1] != "unknown"] == []
    assert len(misses) <= (1 - MIN_ACCURACY) * len(results), misses


def test_a_permitted_limit_of_a_thing_entails_no_larger_one():
    for unit in ("may be at most {} words", "may weigh at most {} kilograms"):
        premise, claim = (f"A parcel {unit.format(figure)}." for figure in (25, 50))
        assert KnowledgeBase().ask(claim, premise, allow_learned=False).verdict != "true"


def test_a_count_without_a_place_refutes_nothing_among_several_documents():
    with KnowledgeBase() as kb:
        kb.add("There are three schools.", title="Ashby")
        assert kb.ask("There are five schools", allow_learned=False).verdict == "false"
        kb.add("There are nine churches in Denton.", title="Denton")
        claims = ["There are five schools", "There are three schools", "There are five churches in Denton"]
        verdicts = [answer.verdict for answer in kb.ask_many(claims, allow_learned=False)]
    assert verdicts == ["unknown", "true", "false"]
