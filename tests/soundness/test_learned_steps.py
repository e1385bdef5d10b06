"""The search uses a backoff for subgoals only, and the checker verifies what a learned step records."""

import math

import pytest

from entails import KnowledgeBase
from entails.evidence.model import get_default_model
from entails.generation.realizer import realize_sentence
from entails.inference.learned import LearnedEdge
from entails.inference.prover import prove_claim
from entails.semantics.reader import read_claims
from entails.verification import InvalidProof, check_proof

PARAPHRASE = "Iris works at the till."
PREMISES = ["Every employee who handles cash needs a permit.", "Iris is an employee.", PARAPHRASE]
CONFIDENCE = 0.9


def prove_with_backoff(premises, text, **options):
    """Search with a backoff that proves every goal from `PARAPHRASE`. Also return the goals that it got."""
    [claim], goals = read_claims([text]), []
    with KnowledgeBase() as kb:
        kb.add(premises)
        with kb.view() as index:
            facts = list(index.scan_facts())
            citations = {stored.sentence: index.get_premises([stored.sentence])[0] for stored in facts}
            source = next(stored for stored in facts if citations[stored.sentence].text == PARAPHRASE)

            def prove_goal(goal):
                goals.append(realize_sentence(goal))
                return LearnedEdge((source.sentence,), source.document, PARAPHRASE, goals[-1], CONFIDENCE)

            outcome = prove_claim(index, claim, get_default_model().costs, backoff=prove_goal, **options)
    return claim, outcome, citations, goals


def test_a_learned_step_proves_the_condition_of_a_rule():
    claim, outcome, citations, goals = prove_with_backoff(PREMISES, "Iris needs a permit")
    [proof] = outcome.proofs
    assert (proof.verdict, proof.basis, goals) == ("true", "learned", ["Iris handles cash"])
    [step] = [
        step
        for outer in proof.steps
        for part in outer.proofs
        for step in part.steps
        if step.mutation == "learned"
    ]
    assert (step.before, step.after, step.confidence) == ("Iris handles cash", PARAPHRASE, CONFIDENCE)
    assert step.cost == pytest.approx(-math.log(CONFIDENCE))
    assert {premise.text for premise in proof.premises} == set(PREMISES)
    check_proof(outcome.support, claim, citations)


@pytest.mark.parametrize(
    ("premises", "claim", "strict", "verdict"),
    [
        ([*PREMISES, "Iris handles cash."], "Iris needs a permit", False, "true"),
        ([*PREMISES, "Iris does not handle cash."], "Iris needs a permit", False, "unknown"),
        (PREMISES, "Iris needs a permit", True, "unknown"),
        (PREMISES, "Iris sings", False, "unknown"),
    ],
    ids=["proved", "condition refuted", "strict", "no subgoal"],
)
def test_the_backoff_is_not_called(premises, claim, strict, verdict):
    _, outcome, _, goals = prove_with_backoff(premises, claim, strict=strict)
    assert (outcome.verdict, goals) == (verdict, [])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"sentences": (-1,)}, "no stored sentence"),
        ({"premise_words": "Iris counts banknotes."}, "premise words"),
        ({"claim_words": "Joel handles cash"}, "claim words"),
        ({"confidence": 0.99}, "confidence"),
    ],
)
def test_a_forged_record_is_rejected(changes, message):
    claim, outcome, citations, _ = prove_with_backoff(PREMISES, "Iris needs a permit")
    support = tuple(
        part._replace(learned_edge=part.learned_edge._replace(**changes)) if part.learned_edge else part
        for part in outcome.support.support
    )
    with pytest.raises(InvalidProof, match=message):
        check_proof(outcome.support._replace(support=support), claim, citations)


def test_a_learned_step_about_a_name_that_its_sentence_lacks_is_rejected():
    claim, outcome, citations, _ = prove_with_backoff(
        [*PREMISES, "Joel is an employee."], "Joel needs a permit"
    )
    with pytest.raises(InvalidProof, match="name that its sentences lack"):
        check_proof(outcome.support, claim, citations)
