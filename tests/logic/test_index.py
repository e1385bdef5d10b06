"""The logic index names the premises that a proof needs, however many others there are."""

from pathlib import Path

import pytest

from entails import KnowledgeBase
from entails.index import queries
from entails.inference.search import Solver
from entails.tasks.evaluate import read_suite

TRADES = [
    "bake",
    "paint",
    "sing",
    "dance",
    "cook",
    "swim",
    "climb",
    "drive",
    "teach",
    "write",
    "sail",
    "weld",
    "knit",
    "fish",
    "hunt",
    "ski",
]


def test_trying_every_fact_gives_the_same_verdicts(monkeypatch):
    monkeypatch.setattr(
        Solver, "_fetch_candidates", lambda solver, *_: (list(solver._premises.scan_facts()), 0)
    )
    cases = read_suite(Path(__file__).parent.parent / "semantics.examples").cases
    with KnowledgeBase() as kb:
        verdicts = [
            (case.claim, kb.ask(case.claim, case.premises, allow_learned=False).verdict) for case in cases
        ]
    assert verdicts == [(case.claim, case.label) for case in cases]


@pytest.fixture(scope="module")
def crowded():
    """More rules for one conclusion than are all tried."""
    assert len(TRADES) > queries.MAX_UNFILTERED_CANDIDATES
    with KnowledgeBase() as kb:
        kb.add([f"Employees who {trade} receive a bonus." for trade in TRADES])
        kb.add([f"Birds that {trade} do not migrate." for trade in TRADES])
        for _ in TRADES:
            kb.add("Birds that swim do not migrate.")
        kb.add(["Ann is an employee.", "Ann welds.", "Tom is an employee.", "Tom gambles."])
        kb.add(["Birds migrate.", "Pip is a bird.", "Pip swims.", "Kit is a bird."])
        yield kb


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("Ann receives a bonus", "true"),
        ("Tom receives a bonus", "unknown"),
        ("Young employees who sail receive a bonus", "true"),
        ("Pip migrates", "false"),
        ("Kit migrates", "true"),
    ],
)
@pytest.mark.parametrize(
    "corpus", [queries.FILTERED_CORPUS_SENTENCE_COUNT, 1], ids=["in a policy", "as in a large corpus"]
)
def test_among_many_rules_the_one_that_applies_is_found(crowded, claim, verdict, corpus, monkeypatch):
    monkeypatch.setattr(queries, "FILTERED_CORPUS_SENTENCE_COUNT", corpus)
    assert crowded.ask(claim, allow_learned=False).verdict == verdict


def test_in_a_policy_a_rule_is_found_by_more_than_its_own_words():
    with KnowledgeBase() as kb:
        kb.add([f"Employees who {trade} do not receive a bonus." for trade in TRADES])
        kb.add(["Employees receive a bonus.", "Employees who own a vehicle do not receive a bonus."])
        kb.add(["Tom is an employee.", "Tom owns a truck."])
        assert kb.ask("Tom receives a bonus", allow_learned=False).verdict == "false"


def test_links_of_single_members_do_not_displace_those_of_their_kind():
    things = [
        "apple",
        "badge",
        "basket",
        "bell",
        "book",
        "bottle",
        "box",
        "candle",
        "chair",
        "clock",
        "coat",
        "cup",
        "desk",
        "drum",
    ]
    with KnowledgeBase() as kb:
        for thing in things * 3:
            kb.add(f"The quoll was a {thing}.")
        kb.add(["A quoll is a zorblat.", "All zorblats hunt at night."])
        assert kb.ask("Quolls hunt at night", allow_learned=False).verdict == "true"


def test_facts_in_another_tense_or_sign_cost_no_steps():
    with KnowledgeBase() as kb:
        kb.add([f"The dog chased {number} cats." for number in range(2, 200)])
        kb.add("Dogs chase cats.")
        answer = kb.ask("Poodles can chase cats", budget=60, allow_learned=False)
    assert (answer.verdict, answer.stop_reason) == ("true", "proved")
