"""A list item is read with its lead-in."""

import pytest

from entails import KnowledgeBase


@pytest.mark.parametrize(
    ("lead_in", "item", "claim", "verdict"),
    [
        (
            "The firm reimburses the following expenses:",
            "taxi fares",
            "The firm reimburses taxi fares",
            "true",
        ),
        ("Staff must not do any of the following:", "smoke", "Staff may smoke", "false"),
        (
            "Staff may do the following if a manager agrees:",
            "leave early",
            "Staff may leave early",
            "unknown",
        ),
        (
            "The kit contains the following optional parts:",
            "a filter",
            "The kit contains a filter",
            "unknown",
        ),
    ],
)
def test_the_following_stands_for_each_item(tmp_path, lead_in, item, claim, verdict):
    file = tmp_path / "policy.md"
    file.write_text(f"{lead_in}\n\n- {item}\n")
    with KnowledgeBase() as kb:
        kb.load(file)
        assert kb.ask(claim, allow_learned=False).verdict == verdict
