"""The checker rejects proofs that are forged or have been tampered with."""

import subprocess
import sys
from contextlib import suppress
from itertools import product

import pytest
from msgspec.structs import replace

from entails.index.protocol import StoredFact
from entails.inference.derivation import Derivation
from entails.inference.edits import Action, Edit
from entails.logic.algebra import negate_tree
from entails.logic.fact import NodeType, list_nodes
from entails.semantics.reader import read_claims, read_sentences
from entails.verification import InvalidProof, check_proof
from soundness.proof_replay import list_derivations, prove_claims
from soundness.worlds import generate_sentences

LOGIC, DEFAULT = "modifier", "likely clause"
"""Names for a forged step, which give its proof that basis."""
RULE = ["Every employee who handles cash needs a permit.", "Iris is an employee.", "Iris handles cash."]


def read_stored_fact(sentence, number=1):
    return StoredFact(number, 1, read_sentences([sentence])[0].facts[0])


def build_single_step_proof(premises, claim, mutation):
    """A proof that goes from the claim to the first premise in one step, and cites the others as they are."""
    first, *others = (read_stored_fact(text, number) for number, text in enumerate(premises))
    (reading,) = read_claims([claim])
    support = tuple(Derivation(s.fact.tree, (), s, (), frozenset(), 0.0, True) for s in others)
    step = Edit(mutation, Action.REWRITE, reading.tree, first.fact.tree, goals=tuple(s.goal for s in support))
    return Derivation(reading.tree, (step,), first, support, frozenset(), 0.0, True), reading


def find_checked_proof(premises, claim):
    [(reading, outcome, *_)] = prove_claims(premises, [claim])
    (proof,) = list_derivations(outcome)
    check_proof(proof, reading)
    return proof, reading


# The premises, what follows from them, and a near neighbour that does not.
@pytest.mark.parametrize("mutation", [LOGIC, DEFAULT])
@pytest.mark.parametrize(
    ("premises", "valid", "invalid"),
    [
        (["Some mammals swim."], "Some animals swim.", "Some poodles swim."),
        (["All mammals swim."], "All poodles swim.", "All animals swim."),
        (["No mammal chased a rodent."], "No mammal chased a hamster.", "No mammal chased an animal."),
        (["Most wet mammals swim."], "Some mammals swim.", "Most mammals swim."),
        (["All mammals swim."], "Some mammals swim.", "Some wet mammals swim."),
        (["Ann sang loudly."], "Ann sang.", "Ann did not sing."),
        (["Ann did not sing."], "Ann did not sing loudly.", "Tom did not sing."),
        (["Ann left without a wool coat."], "Ann left.", "Ann left without a coat."),
        (["Ann carried a fake passport."], "A fake passport was carried by Ann.", "Ann carried a passport."),
        (["Ann probably sang loudly."], "Ann probably sang.", "Ann sang loudly."),
        (["At least five hens swim."], "At least three hens swim.", "At least nine hens swim."),
        (["At most five hens swim."], "At most nine hens swim.", "At most three hens swim."),
        (
            ["Exactly two hens chased a hamster."],
            "Some hens chased a rodent.",
            "Exactly two hens chased a rodent.",
        ),
        (
            ["The tower is 330 meters tall."],
            "The tower is over 300 meters tall.",
            "The tower is 300 meters tall.",
        ),
        (
            ["Every hen chased a hamster."],
            "Every hen chased a rodent.",
            "Some hamster was chased by every hen.",
        ),
        (
            ["Ann sold more cars than Jon.", "Jon sold ten cars."],
            "Ann sold at least eleven cars.",
            "Ann sold at least twelve cars.",
        ),
        (["Ann must leave."], "Ann may leave.", "Ann left."),
        (["Ann failed to buy a rodent."], "Ann failed to buy a hamster.", "Ann failed to buy an animal."),
        (["If Ann sings, Tom dances.", "Ann sings."], "Tom dances.", "Tom sings."),
        (["If Ann sings, Tom dances.", "Tom dances."], "If Ann sings loudly, Tom dances.", "Ann sings."),
        (["Ann sang or Tom danced.", "Ann did not sing."], "Tom danced.", "Ann sang."),
        (["Every wug swims.", "Rex is a wug."], "Rex swims.", "Otto swims."),
        (["Every wet wug swims.", "Rex is a wug."], "Every wet brown wug swims.", "Rex swims."),
        (["Every wug swims.", "Some blickets are wugs."], "Some blickets swim.", "Every blicket swims."),
        (["Some wugs swim.", "Some wugs are wet."], "Some wugs swim.", "Some wet wugs swim."),
        (
            ["Ann is taller than Jon.", "Jon is taller than Eli."],
            "Ann is taller than Eli.",
            "Eli is taller than Ann.",
        ),
    ],
)
def test_a_step_is_judged_by_its_trees_and_not_by_its_name(premises, valid, invalid, mutation):
    check_proof(*build_single_step_proof(premises, valid, mutation))
    with pytest.raises(InvalidProof, match="does not hold"):
        check_proof(*build_single_step_proof(premises, invalid, mutation))


@pytest.mark.parametrize(
    ("premise", "claim"),
    [
        ("Birds fly.", "Sparrows fly."),
        ("The door is open.", "The door is not closed."),
        ("Rex is a poodle.", "Rex is not a hamster."),
        ("The cat ate a mouse.", "Carnivores eat animals."),
        ("Nadia Okafor was born in Chicago.", "Nadia Okafor was born in Illinois."),
        ("Nadia Okafor sang.", "Okafor sang."),
    ],
)
def test_a_default_cannot_pass_for_logic(premise, claim):
    proof, reading = find_checked_proof([premise], claim)
    disguised = proof._replace(edits=tuple(edit._replace(mutation=LOGIC) for edit in proof.edits))
    assert proof.basis != "logic" == disguised.basis
    with pytest.raises(InvalidProof):
        check_proof(disguised, reading)


def test_a_likely_reading_cannot_pass_for_logic():
    proof, reading = find_checked_proof(["Some mammals swim."], "Some animals swim.")
    doubtful = proof.premise._replace(fact=replace(proof.premise.fact, default=True))
    with pytest.raises(InvalidProof, match="likely reading"):
        check_proof(proof._replace(premise=doubtful), reading)


def test_no_step_can_be_left_out():
    proof, reading = find_checked_proof(
        ["Some wet poodles chased a hamster."], "Some mammals chased a rodent."
    )
    assert len(proof.edits) == 3
    for lost in proof.edits:
        with pytest.raises(InvalidProof, match="not the premise"):
            check_proof(
                proof._replace(edits=tuple(edit for edit in proof.edits if edit is not lost)), reading
            )


def test_a_wrong_line_is_not_excused_by_a_right_end():
    proof, reading = find_checked_proof(["Some poodles swim."], "Some mammals swim.")
    (step,) = proof.edits
    animal = next(
        node
        for node in list_nodes(read_stored_fact("Some animals swim.").fact.tree)
        if node.kind == NodeType.NOUN
    )
    with pytest.raises(InvalidProof, match="does not hold"):
        check_proof(proof._replace(edits=(step._replace(replacement=animal), step)), reading)


@pytest.mark.parametrize("other", [None, "Some hamsters swim.", "No poodles swim.", "Some poodles sing."])
def test_the_premise_cannot_be_changed(other):
    proof, reading = find_checked_proof(["Some poodles swim."], "Some mammals swim.")
    with pytest.raises(InvalidProof, match="premise"):
        check_proof(proof._replace(premise=other and read_stored_fact(other)), reading)


def test_the_claim_and_the_verdict_cannot_be_changed():
    proof, reading = find_checked_proof(["Some poodles swim."], "Some mammals swim.")
    with pytest.raises(InvalidProof, match="another claim"):
        check_proof(proof, read_claims(["All mammals swim."])[0])
    with pytest.raises(InvalidProof, match="another claim"):
        check_proof(proof._replace(proves_claim=False), reading)
    with pytest.raises(InvalidProof):
        check_proof(proof._replace(proves_claim=False, goal=negate_tree(proof.goal)), reading)


def test_each_subproof_is_replayed_and_must_prove_what_is_needed():
    proof, reading = find_checked_proof(RULE, "Iris needs a permit.")
    unrelated_proof, _ = find_checked_proof(["Joel handles cash."], "Joel handles cash.")
    assert len(proof.support) == 2
    for part in proof.support:
        for forged in (unrelated_proof, part._replace(premise=unrelated_proof.premise)):
            support = tuple(forged if other is part else other for other in proof.support)
            with pytest.raises(InvalidProof):
                check_proof(proof._replace(support=support), reading)


def test_what_the_checker_accepts_is_true_in_random_worlds():
    """Every claim, and its denial, is offered as following from every premise in one step."""
    accepted = []
    for seed in range(8):
        premises, truths = generate_sentences(seed)
        facts = [
            StoredFact(n, 1, fact)
            for n, reading in enumerate(read_sentences(premises))
            for fact in reading.facts
        ]
        for claim, premise, kept in product(read_claims(list(truths)), facts, (True, False)):
            goal = claim.tree if kept else negate_tree(claim.tree)
            step = Edit(LOGIC, Action.REWRITE, goal, premise.fact.tree)
            with suppress(InvalidProof):
                check_proof(Derivation(goal, (step,), premise, (), frozenset(), 0.0, kept), claim)
                accepted.append((claim.parse.text, truths[claim.parse.text] == kept))
    assert [claim for claim, right in accepted if not right] == []
    assert len(accepted) > 20


def test_the_checker_imports_no_module_of_the_search():
    script = (
        "import sys, entails.verification; "
        "print(*[m for m in sys.modules if m.startswith('entails.inference')])"
    )
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip() == b""
    )
