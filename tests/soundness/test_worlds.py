"""No strict verdict disagrees with a world of which all the premises are true."""

import pytest

from soundness.proof_replay import list_checker_errors
from soundness.worlds import generate_cases

WORLDS = 60


@pytest.fixture(scope="module")
def asked():
    return [case for seed in range(WORLDS) for case in generate_cases(seed)]


def test_no_verdict_disagrees_with_the_world(asked):
    assert [str(case) for case in asked if case.wrong] == []


def test_every_proof_in_the_worlds_replays(asked):
    assert [objection for case in asked for objection in list_checker_errors(case.result)] == []


def test_the_worlds_draw_verdicts_of_every_sort(asked):
    """An engine that always said "unknown" would be sound too."""
    decided = [case for case in asked if case.decided]
    assert len(decided) > len(asked) / 10
    assert 0.2 < sum(case.truth for case in decided) / len(decided) < 0.8
    assert sum(len(case.outcome.proofs[0].premises) > 1 for case in decided) >= 10
