"""The checker accepts every proof that the search finds for the labelled cases."""

from itertools import groupby
from pathlib import Path

import pytest

from entails.tasks.evaluate.suites import read_suite
from soundness.proof_replay import list_checker_errors, list_derivations, prove_claims

ROOT = Path(__file__).parents[2]
SUITES = [
    ROOT / "tests/semantics.examples",
    *sorted(ROOT.glob("tests/logic/*.examples")),
    ROOT / "benchmarks/cases/prose.examples",
]


@pytest.mark.parametrize("path", SUITES, ids=lambda path: path.stem)
def test_every_proof_replays(path):
    results = [
        result
        for premises, cases in groupby(read_suite(path).cases, key=lambda case: case.premises)
        for result in prove_claims(premises, [case.claim for case in cases])
    ]
    assert [error for result in results for error in list_checker_errors(result)] == []
    assert any(list_derivations(result.outcome) for result in results)
