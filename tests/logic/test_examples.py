"""What each verdict means, case by case, through every interface."""

from itertools import groupby
from pathlib import Path

import pytest

from entails import KnowledgeBase
from entails.tasks.evaluate import read_suite

HERE = Path(__file__).parent


def read_case_groups(path):
    """The cases of a file, grouped by their premises."""
    grouped = groupby(read_suite(path).cases, key=lambda case: case.premises)
    found = [list(cases) for _, cases in grouped]
    return [pytest.param(cases, id=f"{path.stem}:{cases[0].line}") for cases in found]


def assert_verdicts(reasoner, cases):
    if cases[0].premises:
        reasoner.add(cases[0].premises)
    answers = reasoner.ask_many([case.claim for case in cases], allow_learned=False)
    assert [(a.claim, a.verdict) for a in answers] == [(case.claim, case.label) for case in cases]


@pytest.mark.parametrize("cases", read_case_groups(HERE.parent / "semantics.examples"))
def test_semantics(reasoner, cases):
    assert_verdicts(reasoner, cases)


@pytest.mark.parametrize(
    "cases", [block for path in sorted(HERE.glob("*.examples")) for block in read_case_groups(path)]
)
def test_construction(cases):
    with KnowledgeBase() as kb:
        assert_verdicts(kb, cases)
