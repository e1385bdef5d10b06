"""How `check` partitions what chat models write into claims and non-claims. No knowledge base is involved."""

import random
import re

import pytest

from entails.tasks.checking.claims import extract_claims
from entails.tasks.checking.statements import extract_statements


def list_claims(text):
    return [claim.text for claim in extract_claims(extract_statements(text)[0])]


@pytest.mark.parametrize(
    "text",
    [
        "According to the passage, otters eat crabs.",
        "Based on the provided passages, otters eat crabs.",
        "Passage 2 also states that otters eat crabs.",
        "Otters eat crabs (Passages 1 & 2).",
        "Otters eat crabs, as mentioned in passage 3.",
        "Sure! However, it's important to note that otters eat crabs. I hope this helps!",
        "Yes, otters eat crabs [1].",
        "It seems that otters eat crabs.",
        "I cannot answer that from the passages, but otters eat crabs.",
        "The text does not mention seals; however, otters eat crabs.",
        "Here is a summary of the article:\n\n1. **Otters** eat crabs.",
        "Step 1: Otters eat crabs.",
        "## Otters Eat Crabs",
        "Otters eat:\n- crabs",
    ],
)
def test_framing_is_removed(text):
    assert list_claims(text) == ["Otters eat crabs."]


@pytest.mark.parametrize(
    "text",
    [
        "According to the zoo, otters eat crabs.",
        "Ann states that otters eat crabs.",
        "Otters may eat crabs.",
        "Some otters eat crabs and have wings.",
        "Otters do not eat crabs and drink milk.",
        "Staff may leave early and take a taxi if a manager approves.",
        "Ann said that otters eat crabs and seals eat fish.",
        "Acme makes and sells anvils.",
        "Otters eat crabs or seals eat fish.",
        "In winter, otters eat crabs and seals eat fish.",
    ],
)
def test_a_sentence_stays_whole_where_its_parts_would_say_something_else(text):
    assert list_claims(text) == [text]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Otters eat crabs, but seals eat fish.", ["Otters eat crabs.", "Seals eat fish."]),
        ("Otters eat crabs; seals eat fish.", ["Otters eat crabs.", "Seals eat fish."]),
        (
            "Staff must wear a badge and carry a radio.",
            ["Staff must wear a badge.", "Staff must carry a radio."],
        ),
        (
            "In 1990, Acme opened a shop and hired Ann.",
            ["In 1990, Acme opened a shop.", "In 1990, Acme hired Ann."],
        ),
        (
            "Marie Curie won a prize. She thanked her husband. Her daughter was a chemist.",
            [
                "Marie Curie won a prize.",
                "Marie Curie thanked her husband.",
                "Marie Curie's daughter was a chemist.",
            ],
        ),
        (
            "Refunds take a week. They're paid by cheque.",
            ["Refunds take a week.", "Refunds are paid by cheque."],
        ),
        ("No otters fly. They swim.", ["No otters fly.", "They swim."]),
        ("Do not share your password.", ["You must not share your password."]),
        ("| Animal | Legs |\n|---|---|\n| Otters | 9 |", ["Otters have 9 legs."]),
        ("Here are some foods of otters:\n- crabs", ["The foods of otters include crabs."]),
        (
            "1. Check the latch on the gate of the otter pen: Passage 1 says that the latch sticks.",
            ["You should check the latch on the gate of the otter pen.", "The latch sticks."],
        ),
        ("**Deadline:** 3 May", ["The deadline is 3 May."]),
        ("Acme sells three tools:\n- Anvils are heavy.", ["Acme sells three tools.", "Anvils are heavy."]),
    ],
)
def test_claims_are_self_contained(text, expected):
    assert list_claims(text) == expected


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("## Refund policy", "heading"),
        ("## Remote work", "heading"),
        ("## Documents required", "heading"),
        ("## How otters hunt", "heading"),
        ("Do otters fly?", "question"),
        ("Unable to answer based on given passages.", "refusal"),
        ("I'm sorry, but the passages do not contain that information.", "refusal"),
        ("The passages do not mention the price, the size, and the weight.", "refusal"),
        ("Let me know if you have other questions!", "courtesy"),
        ("Yes.", "short answer"),
        ("Here are the steps:", "lead-in"),
        ("```\nprint(1)\n```", "code"),
    ],
)
def test_a_non_claim_has_its_reason(text, reason):
    statements, [non_claim] = extract_statements(text)
    assert (statements, non_claim.reason) == ([], reason)
    assert text[non_claim.start : non_claim.end] == non_claim.text


BLOCKS = [
    "# Otters have nine legs",
    "## Diet",
    "Sure! According to passage 1, otters eat crabs and have wings. They swim.",
    "Otters must not:\n- smoke\n- share **their** dens",
    "1. Open the gate: the latch sticks.\n2. Count the otters.",
    "| Animal | Legs |\n|---|---|\n| Otter | 9 |",
    "**Weight:** 12 kg",
    "- [ ] Feed the otters",
    "> Seals bark.",
    "```\nx = 1\n```",
    "I cannot say. What else?",
]


@pytest.mark.parametrize("seed", range(8))
def test_every_word_is_in_a_claim_or_a_non_claim(seed):
    text = "\n\n".join(random.Random(seed).sample(BLOCKS, 6))
    statements, non_claims = extract_statements(text)
    parts = [*extract_claims(statements), *non_claims]
    uncovered = {
        word[0]
        for word in re.finditer(r"[A-Za-z]+", text)
        if not any(part.start <= word.start() and word.end() <= part.end for part in parts)
    }
    assert uncovered <= {"and"}


@pytest.mark.parametrize("text", ["Here is the otter with nine legs.", "Let me know, otters fly.", "42"])
def test_content_does_not_pass_as_a_non_claim(text):
    statements, non_claims = extract_statements(text)
    assert (len(statements), non_claims) == (1, [])
