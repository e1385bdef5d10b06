"""Headings and table rows supply qualifiers to the sentences under them, and restrict those sentences."""

import pytest

from entails import KnowledgeBase

HANDBOOK = """\
# Borex Handbook

## Dental insurance

Open enrollment is in November. The deductible is $50. You pay nothing.

## Medical insurance

The deductible is $500. The plan does not cover implants.

## During probation

Employees may not work remotely.

## After probation

Employees may work remotely.

## If a manager approves

Employees may borrow a van.

## Interns

Overtime is not paid.

## Conduct

Employees must not share passwords.

## Travel

| Grade | Rule |
| --- | --- |
| Directors | Taxi fares are reimbursed. |
| Trainees | Taxi fares are not reimbursed. |
"""


@pytest.fixture(scope="module")
def handbook(tmp_path_factory):
    path = tmp_path_factory.mktemp("context") / "handbook.md"
    path.write_text(HANDBOOK)
    with KnowledgeBase() as kb:
        kb.load(path)
        yield kb


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("Open enrollment for dental insurance is in November", "true"),
        ("Open enrollment for medical insurance is in November", "unknown"),
        ("Open enrollment for the Olympics is in November", "unknown"),
        ("The deductible for dental insurance is $50", "true"),
        ("The deductible for medical insurance is $50", "false"),
        ("The medical deductible is $500", "true"),
        ("The deductible for car insurance is $50", "unknown"),
        ("You pay nothing for dental insurance", "true"),
        ("You pay a premium for medical insurance", "unknown"),
        ("The plan covers dental implants", "unknown"),
        ("Employees may work remotely during probation", "false"),
        ("Employees may work remotely after probation", "true"),
        ("Employees may work remotely before probation", "unknown"),
        ("If a manager approves, employees may borrow a van", "true"),
        ("If a manager does not approve, employees may borrow a van", "unknown"),
        ("Overtime is paid for interns", "false"),
        ("Overtime is not paid for directors", "unknown"),
        ("Taxi fares are reimbursed for directors", "true"),
        ("Taxi fares are reimbursed for trainees", "false"),
        ("Employees may share passwords with a colleague", "false"),
    ],
)
def test_context_decides_where_a_sentence_applies(handbook, claim, verdict):
    assert handbook.ask(claim, allow_learned=False).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "headings"),
    [
        ("Employees may work remotely", {"During probation", "After probation"}),
        ("The deductible is $50", {"Dental insurance", "Medical insurance"}),
        ("Employees may borrow a van", {"If a manager approves"}),
    ],
)
def test_a_claim_that_names_no_section_is_ambiguous(handbook, claim, headings):
    answer = handbook.ask(claim, allow_learned=False)
    assert (answer.verdict, answer.stop_reason) == ("unknown", "ambiguous")
    assert {candidate.headings[-1] for candidate in answer.candidates} == headings


def test_a_proof_shows_the_qualifier_that_the_context_supplied(handbook):
    claim = "Open enrollment for dental insurance is in November"
    [proof] = handbook.ask(claim, allow_learned=False).proofs
    assert [(step.mutation, step.before) for step in proof.steps] == [("context", "for dental insurance")]
    assert (proof.basis, proof.premises[0].headings[-1]) == ("default", "Dental insurance")
    assert handbook.ask(claim, strict=True).verdict == "unknown"


def test_a_definition_is_cited():
    premises = ["SSO stands for single sign-on.", "The portal supports SSO."]
    with KnowledgeBase() as kb:
        [proof] = kb.ask("The portal supports single sign-on", premises, allow_learned=False).proofs
    assert (proof.steps[0].mutation, proof.basis) == ("definition", "default")
    assert {premise.text for premise in proof.premises} == set(premises)


def test_a_defined_term_stays_in_its_document():
    with KnowledgeBase() as kb:
        kb.add(['This lease binds Borex Holdings (the "Tenant").', "The Tenant pays the rent."], "lease")
        kb.add("The Tenant repairs the roof.", "other lease")
        assert kb.ask("Borex Holdings pays the rent", allow_learned=False).verdict == "true"
        assert kb.ask("Borex Holdings repairs the roof", allow_learned=False).verdict == "unknown"


def test_an_acronym_with_two_expansions_stays_in_its_document():
    with KnowledgeBase() as kb:
        kb.add("PTO means vacation time.", "glossary")
        kb.add("Tellers have PTO.", "bank")
        assert kb.ask("Tellers have vacation time", allow_learned=False).verdict == "true"
        kb.add("PTO stands for parent teacher organization.", "other glossary")
        assert kb.ask("Tellers have vacation time", allow_learned=False).verdict == "unknown"


def test_a_value_for_one_case_makes_the_general_claim_ambiguous():
    premises = ["The limit for meals is $30.", "The limit for hotels is $150."]
    with KnowledgeBase() as kb:
        answer = kb.ask("The limit is $30", premises, allow_learned=False)
    assert (answer.verdict, answer.stop_reason) == ("unknown", "ambiguous")
    assert premises[0] in [candidate.text for candidate in answer.candidates]
