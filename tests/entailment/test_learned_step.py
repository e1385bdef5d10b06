"""The learned step through `ask`, with the real classifiers."""

import subprocess
import sys

import pytest

from entails import KnowledgeBase
from entails.entailment import cascade
from entails.entailment.prover import MAX_CALLS
from entails.entailment.selection import MAX_PREMISE_WORDS
from entails_api.errors import DeadlineExceeded

PREMISE = "After months of losses, the bakery shut its doors for good in March."
PARAPHRASE = "The bakery closed permanently."


@pytest.fixture(scope="module")
def kb():
    with KnowledgeBase() as opened:
        yield opened


def test_a_paraphrase_gets_a_learned_proof_that_cites_only_its_sentence(kb):
    answer = kb.ask(PARAPHRASE, ["The library opens at nine.", PREMISE, "Parking is behind the hall."])
    [proof] = answer.proofs
    assert (answer.verdict, proof.basis) == ("true", "learned")
    assert [premise.text for premise in proof.premises] == [PREMISE]
    [step] = proof.steps
    assert (step.mutation, step.before, step.after) == ("learned", PARAPHRASE, PREMISE)
    assert 0.5 < step.confidence == answer.confidence == answer.probability < 1


@pytest.mark.parametrize("options", [{"allow_learned": False}, {"strict": True}, {"min_confidence": 1.0}])
def test_options_that_withhold_a_learned_verdict(kb, options):
    assert kb.ask(PARAPHRASE, PREMISE, **options).verdict == "unknown"


def test_a_logical_proof_is_not_replaced(kb):
    assert kb.ask("Some cats have tails.", "All cats have tails.").proofs[0].basis == "logic"


@pytest.mark.parametrize(
    ("premise", "claim"),
    [
        ("The mayor hopes to reopen the harbour bridge by summer.", "The mayor will reopen the bridge."),
        ("If the river floods, the council will shut the ferry down.", "The council will stop the ferry."),
        ("The kennel does not board aggressive dogs overnight.", "The kennel does not board dogs."),
        ("The trust raised a total of $412,000 at its gala.", "The gala brought in $410,000."),
        ("The gallery bought the painting in Lisbon.", "The gallery purchased the painting in Porto."),
        ("Last spring, Norvane took over its rival Keltic.", "Keltic acquired Norvane."),
    ],
)
def test_what_classifiers_accept_wrongly_is_not_proved(kb, premise, claim):
    assert kb.ask(claim, premise).verdict != "true"


def test_an_unrelated_sentence_refutes_nothing(kb):
    assert (
        kb.ask("A man is eating soup in a kitchen.", "A man is riding a bicycle in a park.").verdict
        == "unknown"
    )


@pytest.mark.parametrize(
    ("claim", "expected"),
    [("The film made more than $23 million.", "true"), ("The film made less than $20 million.", "false")],
)
def test_amounts_are_compared(kb, claim, expected):
    assert kb.ask(claim, "By the end of its run, the film had grossed $24.6 million.").verdict == expected


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("Wardens can borrow the van for up to six hours a week.", "true"),
        ("Wardens are allowed to use the van for up to six hours per week.", "true"),
        ("Wardens can borrow the van for up to ten hours a week.", "false"),
        ("Wardens cannot borrow the van.", "false"),
        ("Wardens must borrow the van for six hours a week.", "unknown"),
    ],
)
def test_near_copies(kb, claim, expected):
    assert kb.ask(claim, "Wardens may borrow the van for up to six hours a week.").verdict == expected


def test_a_denial_is_refuted_only_if_its_affirmative_is_entailed(kb):
    passages = [{"title": "Portugal", "text": "The sculptor Rui Matos won the national prize in 1950."}]
    assert kb.ask("Portugal is not a sculptor.", passages).verdict == "unknown"
    assert kb.ask("Rui Matos did not receive a national award.", passages).verdict == "false"


def test_the_unsupported_phrases_of_an_unknown_claim(kb):
    answer = kb.ask("The bakery shut its doors in Rotterdam.", PREMISE)
    assert (answer.verdict, answer.unsupported) == ("unknown", ("Rotterdam",))
    assert "Rotterdam" in kb.ask(answer.claim, PREMISE, allow_learned=False).unsupported


def test_a_heading_supplies_a_qualifier_and_no_other(kb, tmp_path):
    path = tmp_path / "benefits.md"
    path.write_text("# Benefits\n\n## Dental insurance\n\nYou can sign up during the month of November.\n")
    assert kb.ask("You can enroll in dental insurance in November.", path).verdict == "true"
    assert kb.ask("You can enroll in the marathon in November.", path).verdict == "unknown"


def test_contrary_evidence_prevents_a_verdict(kb):
    passages = [
        {"id": "a", "text": PREMISE},
        {"id": "b", "text": "Despite its losses, the bakery never shut its doors and is still trading."},
    ]
    assert kb.ask(PARAPHRASE, passages).verdict in ("conflict", "unknown")


def test_a_long_sentence_is_cut_by_clause_and_the_cut_is_shown(kb):
    filler = ", ".join(
        f"repainted the walls of storeroom {letter * 3}" for letter in "abcdefghijklmnopqrstuvwx"
    )
    premise = f"Last year the museum {filler}, and handed its coin collection over to the university."
    answer = kb.ask("The museum gave its coin collection to the university.", premise)
    [step] = answer.proofs[0].steps
    assert "…" in step.after and "coin collection" in step.after
    assert len(step.after.split()) <= MAX_PREMISE_WORDS + 2


def test_the_classifier_calls_of_a_claim_are_bounded(kb, monkeypatch):
    calls, run_next_stage = [], cascade.Judgment.run_next_stage
    monkeypatch.setattr(cascade.Judgment, "run_next_stage", lambda j: calls.append(run_next_stage(j)))
    names = ["bakery", "dairy", "brewery", "cannery", "foundry", "tannery", "winery", "hatchery"]
    premises = [f"The {name} shut its doors for good in {year}." for name in names for year in (2001, 2002)]
    kb.ask(", and ".join(f"the {name} closed permanently" for name in names), premises)
    assert 0 < len(calls) <= sum(MAX_CALLS.values())


def test_cancellation_stops_between_classifier_calls(monkeypatch):
    calls, run_next_stage = [], cascade.Judgment.run_next_stage
    monkeypatch.setattr(cascade.Judgment, "run_next_stage", lambda j: calls.append(run_next_stage(j)))
    with pytest.raises(DeadlineExceeded):
        KnowledgeBase(cancelled=lambda: bool(calls)).ask(
            PARAPHRASE, [PREMISE, PREMISE.replace("March", "May")]
        )
    assert len(calls) == 1


def test_offline_without_the_model_is_an_error_unless_it_is_turned_off(tmp_path, monkeypatch):
    script = f"""
import sys
from entails import KnowledgeBase
answer = KnowledgeBase().ask({PARAPHRASE!r}, {PREMISE!r}, allow_learned=False)
print(answer.verdict, "onnxruntime" in sys.modules)
KnowledgeBase().ask({PARAPHRASE!r}, {PREMISE!r})
"""
    monkeypatch.setenv("ENTAILS_CLASSIFIERS", str(tmp_path / "classifiers"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    process = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert process.stdout == "unknown False\n"
    error = process.stderr.splitlines()[-1]
    assert "ModelUnavailable" in error and "entails download" in error and "--no-learned" in error
