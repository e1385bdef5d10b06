import pytest

from entails import KnowledgeBase
from entails_api.errors import NotFound


def build_knowledge_base(**sources):
    kb = KnowledgeBase()
    for name, text in sources.items():
        kb.add(text, source=name)
    return kb


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        ("Otters eat crabs.", "Otters never eat crustaceans.", "contradiction"),
        ("All swans are white.", "Some swans are not white.", "contradiction"),
        ("Okafor was born in 1950.", "Okafor was born in 1962.", "contradiction"),
        ("A spider has eight legs.", "A spider has six legs.", "contradiction"),
        ("Ann, a doctor, lives in Leeds.", "Ann is not a doctor.", "contradiction"),
        ("The company sells anvils.", "The company does not sell anvils.", "possible"),
        ("Birds fly.", "Penguins do not fly.", "exception"),
        ("Otters eat crabs.", "Otters eat fish.", None),
        ("A man is singing.", "A man is not singing.", None),
        ("It is heavy.", "It is not heavy.", None),
        ("Tides reverse a process.", "The reaction cannot be reversed.", None),
        ("Pluto is not a planet.", "A whale is a fish.", None),
        ("Tom thinks that otters fly.", "Otters do not fly.", None),
    ],
)
def test_pairs(first, second, kind):
    for kb in (build_knowledge_base(a=first, b=second), build_knowledge_base(b=second, a=first)):
        assert [conflict.kind for conflict in kb.conflicts(exceptions=True)] == ([kind] if kind else [])


def test_a_conflict_has_both_places_and_a_proof():
    [conflict] = build_knowledge_base(
        old="Bees buzz.\nOtters eat crabs.", new="No otters eat crabs."
    ).conflicts("new")
    assert [(premise.source, premise.line) for premise in (conflict.first, conflict.second)] == [
        ("new", 1),
        ("old", 2),
    ]
    assert (conflict.proof.claim, conflict.proof.verdict) == ("No otters eat crabs.", "false")
    assert conflict.proof.premises[0] == conflict.second


def test_exceptions_are_kept_apart():
    assert build_knowledge_base(a="Birds fly. Penguins do not fly.").conflicts() == []


def test_one_document_has_one_company():
    [conflict] = build_knowledge_base(
        a="The company sells anvils. The company does not sell anvils."
    ).conflicts()
    assert conflict.kind == "contradiction"


def test_one_source_against_the_rest():
    kb = build_knowledge_base(a="Bees buzz. Ants dig.", b="Bees do not buzz.", c="Ants do not dig.")
    assert len(kb.conflicts()) == 2
    assert [conflict.second.text for conflict in kb.conflicts("c")] == ["Ants dig."]
    assert kb.conflicts(limit=1) + kb.conflicts(offset=1) == kb.conflicts()
    with pytest.raises(NotFound):
        kb.conflicts("d")


def test_one_sentence_conflicts_with_any_number_of_others():
    sales = " ".join(f"Acme sold {count} anvils." for count in range(2, 102))
    kb = build_knowledge_base(sales=sales, denial="Acme sold no anvils.")
    assert len(kb.conflicts("denial")) == 100


def test_opposite_rules_under_different_headings_are_no_conflict():
    sections = "## During probation\n\nStaff may not travel.\n\n## After probation\n\nStaff may travel."
    assert build_knowledge_base(policy=f"# Policy\n\n{sections}").conflicts() == []


def test_the_learned_step_finds_a_reworded_contradiction():
    kb = build_knowledge_base(
        old="In aerobic respiration, the final electron acceptor is an oxygen molecule.",
        new="Aerobic respiration needs no oxygen.",
    )
    [conflict] = kb.conflicts("new")
    assert (conflict.proof.basis, conflict.proof.premises[0]) == ("learned", conflict.second)
    assert kb.conflicts(allow_learned=False) == []


def test_cells_of_one_table_do_not_conflict():
    table = "| Country | Deaths |\n| --- | --- |\n| Peru | 1,200 |\n| Peru | 3,400 |\n| Chile | 900 |\n"
    assert build_knowledge_base(report=table).conflicts() == []
