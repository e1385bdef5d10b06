"""A sentence is rendered with its context, without the parser."""

import pytest

from entails.documents import Sentence
from entails.semantics.context import get_restrictions, render_statement
from entails_api.results import Premise


@pytest.mark.parametrize(
    ("text", "context", "expected"),
    [
        ("Otters eat crabs.", {}, "Otters eat crabs."),
        ("Note: otters eat crabs.", {}, "Otters eat crabs."),
        ("smoke;", {"lead_in": "Staff must not:"}, "Staff must not smoke."),
        ("Alcohol", {"lead_in": "The following expenses are not paid:"}, "Alcohol is not paid."),
        ("$45", {"column": "Parking fee"}, "The parking fee is $45."),
        ("Onhava", {"row": "Zembla", "column": "Capital"}, "The capital of Zembla is Onhava."),
        ("12", {"row": "Zembla", "column": "Area (km)"}, "The area of Zembla is 12 km."),
        ("No", {"row": "Health insurance", "column": "Interns"}, "Interns do not have health insurance."),
        ("Zembla", {"row": "Zembla", "column": "Country"}, ""),
        ("N/A", {"row": "Zembla", "column": "Capital"}, ""),
        ("Bats are blind.", {"column": "Myth"}, ""),
        ("Sharing passwords", {"headings": ("Not OK",)}, "Sharing passwords is not allowed."),
        ("Managers read private messages.", {"headings": ("Not OK",)}, ""),
        ("Do not share passwords.", {}, "You must not share passwords."),
        ("Please submit receipts.", {}, "You should submit receipts."),
        ("Don't forget to sign the form.", {}, "You must sign the form."),
        ("Feel free to bring a dog.", {}, "You may bring a dog."),
        ("Use the same password everywhere.", {"headings": ("Common mistakes",)}, ""),
        ("Overtime is not paid.", {"headings": ("Pay", "Interns")}, "For interns, overtime is not paid."),
        ("You may leave.", {"headings": ("If a manager approves",)}, "If a manager approves, you may leave."),
    ],
)
def test_render_statement(text, context, expected):
    assert render_statement(Sentence(text, 1, **context)) == expected
    assert render_statement(Premise(text, "policy.md", 1, **context)) == expected


@pytest.mark.parametrize(
    ("heading", "is_restriction"),
    [
        ("Part-time staff", True),
        ("3.1 Rules for Contractors", True),
        ("During probation", True),
        ("Germany", True),
        ("Free plan", True),
        ("Dental insurance", False),
        ("Employee benefits", False),
        ("Contacting Acme Staff", False),
        ("For more information", False),
        ("When can I leave?", False),
    ],
)
def test_only_a_condition_or_a_group_restricts(heading, is_restriction):
    sentence = Sentence("The notice period is two weeks.", 1, headings=("Handbook", heading))
    assert get_restrictions(sentence) == ((heading,) if is_restriction else ())


@pytest.mark.parametrize("text", ["Interns get a laptop.", "The scheme was founded in 1990."])
def test_a_group_does_not_restrict_a_sentence_that_names_it_or_reports_an_event(text):
    assert get_restrictions(Sentence(text, 1, headings=("Handbook", "Interns"))) == ()
