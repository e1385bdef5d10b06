import pytest

from entails.syntax.parser import parse_sentences
from entails.syntax.prose import get_non_prose_reason


@pytest.mark.parametrize(
    "text",
    [
        "Water boils",
        "Ice floats",
        "Iron rusts.",
        "Fish swim",
        "Heat melts ice",
        "dogs bark",
        "Dogs Are Mammals",
        "ALL DRIVERS CARRY PERMITS",
        "Jompuses are not shy",
        "Every wumpus is an impus.",
        "Wugs blick feps.",
        "Quolls eat dasyures",
        "Zorium conducts electricity",
        "Plants die in winter.",
        "Pele plays in Rio de Janeiro.",
        "Café au lait contains milk.",
        "Her motto is c'est la vie.",
        "The value of x is 3 when y = 2.",
    ],
)
def test_a_terse_or_strange_assertion_is_prose(text):
    assert get_non_prose_reason(parse_sentences([text])[0]) == ""


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("External links", "heading"),
        ("Test results", "heading"),
        ("Product features", "heading"),
        ("Travel expenses", "heading"),
        ("Cell structure and function", "heading"),
        ("Chapter 3: Energy Transfer", "heading"),
        ("How Cells Obtain Energy", "heading"),
        ("Early life and career.", "heading"),
        ("TABLE OF CONTENTS", "heading"),
        ("## Dogs bark", "heading"),
        ("| Name | Age |", "table row"),
        ("Ann\t34\tOslo", "table row"),
        ("if (x == 1) { return y; }", "code"),
        ("12 34 56", "no words"),
        ("Le chat est sur la table.", "not English"),
        ("Die Katze frisst eine Maus.", "not English"),
        ("Los perros comen carne.", "not English"),
        ("Il gatto mangia il topo.", "not English"),
        ("Кошка съела мышь.", "not English"),
        ("猫がネズミを食べた。", "not English"),
    ],
)
def test_other_text_is_not(text, reason):
    assert get_non_prose_reason(parse_sentences([text])[0]) == reason
