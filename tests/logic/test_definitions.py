"""Which sentences define a term, and as what."""

import pytest

from entails.inference.edges.definitions import extract_definitions


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("PTO means paid vacation.", [("PTO", "paid vacation")]),
        ("In this lease, “Premises” means the north warehouse.", [("Premises", "the north warehouse")]),
        ("Ask the Office of Fair Trading (OFT).", [("OFT", "Office of Fair Trading")]),
        ("Ask the Office of Rail and Road (ORR).", [("ORR", "Office of Rail and Road")]),
        ('This lease binds Borex Holdings (the "Tenant").', [("Tenant", "Borex Holdings")]),
        ('It binds the seller of a Software Product ("Provider").', []),
        ('"You" means an employee.', []),
        ("Rain means floods.", []),
        ("The office is in Austin (TX).", []),
        ('"Staff" means employees, except interns.', []),
    ],
)
def test_extract_definitions(text, expected):
    assert extract_definitions(text) == expected
