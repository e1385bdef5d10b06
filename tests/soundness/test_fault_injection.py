"""With one guard of the search disabled, the checker rejects the wrong proofs that then appear."""

import pytest

from entails.inference import context, search
from entails.inference.alignment import clauses, deletion, edit_builders, generics, nouns
from entails.inference.edges import sources
from entails.logic.relations import Polarity
from soundness.proof_replay import list_checker_errors, list_derivations, prove_claims

CLAUSE_DELETIONS = [
    ("With a permit, residents park here.", "Residents park here."),
    ("Guests may smoke in the garden.", "Guests may smoke."),
    ("The drug is safe for adults.", "The drug is safe."),
    ("Plants die without water.", "Plants die."),
    ("Ann allegedly stole a car.", "Ann stole a car."),
    ("The nurse looked after the child.", "The nurse looked."),
    ("Tickets cost 5 dollars on weekdays.", "Tickets cost 5 dollars."),
    ("Ann won the race according to Tom.", "Ann won the race."),
    ("Ann devoured a pie.", "Ann devoured."),
    ("Checkout is at noon for guests.", "Checkout is at noon."),
]
PHRASE_DELETIONS = [
    ("Ann carried a fake passport.", "Ann carried a passport."),
    ("Tom met a wannabe actor.", "Tom met an actor."),
    ("Ann bought a knockoff watch.", "Ann bought a watch."),
]
OPAQUE_ARGUMENTS = [
    ("Ann avoids red meat.", "Ann avoids meat."),
    ("The school outlawed red shirts.", "The school outlawed shirts."),
    ("The town had a shortage of clean water.", "The town had a shortage of water."),
]


def assert_fault_is_detected(monkeypatch, faults, cases, **options):
    """Assert that no case is proved before `faults` are injected, and that each is rejected afterwards."""
    for premise, claim in cases:
        [result] = prove_claims([premise], [claim], **options)
        assert result.outcome.verdict == "unknown", claim
    for target, name, replacement in faults:
        monkeypatch.setattr(target, name, replacement)
    for premise, claim in cases:
        [result] = prove_claims([premise], [claim], **options)
        assert list_derivations(result.outcome), f"the fault gave no proof of {claim!r}"
        assert list_checker_errors(result), f"the checker accepted {claim!r}"


def test_an_unguarded_deletion_from_a_clause_is_rejected(monkeypatch):
    assert_fault_is_detected(
        monkeypatch, [(deletion, "can_delete_from_clause", lambda *_: True)], CLAUSE_DELETIONS
    )


def test_an_unguarded_deletion_from_a_phrase_is_rejected(monkeypatch):
    assert_fault_is_detected(
        monkeypatch, [(deletion, "can_delete_from_phrase", lambda *_: True)], PHRASE_DELETIONS
    )


def test_a_wrong_polarity_is_rejected(monkeypatch):
    faults = [(module, "get_child_polarity", lambda *_: Polarity.UP) for module in (clauses, nouns)]
    assert_fault_is_detected(monkeypatch, faults, OPAQUE_ARGUMENTS)


@pytest.mark.parametrize(
    ("fault", "premise", "claim"),
    [
        (
            (edit_builders, "is_attested_subsective", lambda *_: True),
            "Ann bought a turquoise watch.",
            "Ann bought a watch.",
        ),
        ((clauses, "is_polarity_assumed", lambda *_: False), "Ann praised red cars.", "Ann praised cars."),
        (
            (sources, "DOMINANT_SENSE_SHARE", 0.0),
            "The bank approved the loan.",
            "A financial institution approved the loan.",
        ),
    ],
    ids=["modifier", "verb", "sense"],
)
def test_an_assumption_that_passes_for_logic_is_rejected(monkeypatch, fault, premise, claim):
    assert_fault_is_detected(monkeypatch, [fault], [(premise, claim)], strict=True)


def test_a_qualifier_that_the_context_lacks_is_rejected(monkeypatch):
    premises, title = ["Registration is free."], "Hotel guests"
    [result] = prove_claims(premises, ["Registration for hotel guests is free."], title=title)
    assert (result.outcome.verdict, list_checker_errors(result)) == ("true", [])
    faults = [
        (context, "collect_words", lambda _: frozenset(["hotel"])),
        (search, "collect_words", lambda _: frozenset(["hotel"])),
    ]
    assert_fault_is_detected(
        monkeypatch, faults, [(premises[0], "Registration at the airport is free.")], title=title
    )


def test_a_qualifier_on_an_abstract_generic_is_rejected(monkeypatch):
    cases = [("Registration is free.", "Registration for the marathon is free.")]
    assert_fault_is_detected(monkeypatch, [(generics, "_can_inherit", lambda *_: True)], cases)
