"""What an answer carries besides its verdict, and how documents bound what a proof may join."""

import pytest

from entails import KnowledgeBase
from entails.inference.edges.taxonomy import LARGE_CORPUS_SENTENCE_COUNT

FILLER = [f"Item {number} is blue." for number in range(LARGE_CORPUS_SENTENCE_COUNT)]


@pytest.fixture
def kb():
    with KnowledgeBase() as empty:
        yield empty


def test_a_refutation_shows_each_mutation_and_cites_the_line(kb):
    kb.add(["Owls hunt at night.", "All cats have tails."], source="notes")
    proof = kb.ask("No animals have tails", allow_learned=False).proofs[0]
    assert [(step.relation, step.sentence) for step in proof.steps] == [
        ("^", "Some animals have tails"),
        ("⊒", "Some cats have tails"),
        ("⊒", "All cats have tails"),
    ]
    assert [(p.text, p.source, p.line) for p in proof.premises] == [("All cats have tails.", "notes", 2)]


@pytest.mark.parametrize(
    ("premise", "claim", "basis"),
    [
        ("Every tenant owns a red car.", "Every tenant owns a car", "logic"),
        ("Dogs bark.", "Poodles bark", "default"),
        ("The cat ate a mouse.", "Carnivores eat animals", "witness"),
    ],
)
def test_strict_admits_logic_alone(kb, premise, claim, basis):
    assert kb.ask(claim, premise, allow_learned=False).proofs[0].basis == basis
    assert kb.ask(claim, premise, strict=True).verdict == ("true" if basis == "logic" else "unknown")


@pytest.mark.parametrize(
    ("premises", "claim", "lines"),
    [
        (
            "A nurse examined every patient.",
            "Every patient was examined by a nurse",
            [("word order", "A nurse examined every patient")],
        ),
        (
            "Ann owns a red flower pot.",
            "Ann owns a flower pot",
            [("insert modifier", "Ann owns a red flower pot")],
        ),
        ("Ann played a guitar.", "Ann played a musical instrument", [("hyponym", "Ann played a guitar")]),
        (
            ["Everything that roars is loud.", "The lion roars."],
            "The lion is loud",
            [("instance", "Everything that roars is loud")],
        ),
        (
            "Exactly two hens chased a rat in May.",
            "Some hens chased a rat",
            [
                ("insert phrase", "Some hens chased a rat in May"),
                ("quantifier", "Exactly 2 hens chased a rat in May"),
            ],
        ),
    ],
)
def test_each_line_of_a_proof_is_a_sentence_that_holds(kb, premises, claim, lines):
    assert [
        (step.mutation, step.sentence)
        for step in kb.ask(claim, premises, allow_learned=False).proofs[0].steps
    ] == lines


def test_a_proof_from_several_premises_cites_them_all(kb):
    premises = [
        "Every employee who handles cash needs a permit.",
        "Iris is an employee.",
        "Iris handles cash.",
    ]
    assert [
        p.text for p in kb.ask("Iris needs a permit", premises, allow_learned=False).proofs[0].premises
    ] == premises


def test_a_proof_by_wordnet_alone_cites_nothing_and_says_so(kb):
    proof = kb.ask("A bee is an animal", allow_learned=False).proofs[0]
    assert proof.premises == ()
    assert "WordNet" in proof.steps[-1].mutation


def test_a_conflict_shows_both_proofs(kb):
    answer = kb.ask("Hawks hunt voles", ["Hawks hunt voles.", "No hawks hunt voles."], allow_learned=False)
    assert [(p.verdict, p.premises[0].text) for p in answer.proofs] == [
        ("true", "Hawks hunt voles."),
        ("false", "No hawks hunt voles."),
    ]


def test_the_company_answers_by_its_own_title(kb):
    kb.add("The company was founded in 1856.", "first", title="Holden")
    kb.add("The company was founded in 1903.", "second", title="Vantor")
    assert kb.ask("Holden was founded in 1856", allow_learned=False).verdict == "true"
    assert kb.ask("Holden was founded in 1903", allow_learned=False).verdict == "false"
    answer = kb.ask("The company was founded in 1856", allow_learned=False)
    assert (answer.verdict, answer.stop_reason) == ("unknown", "ambiguous")
    assert {premise.source for premise in answer.candidates} == {"first", "second"}


def test_a_pronoun_cites_its_antecedent(kb):
    kb.add("Nora keeps bees. She sells honey.")
    proof = kb.ask("Nora sells honey", allow_learned=False).proofs[0]
    assert [premise.text for premise in proof.premises] == ["She sells honey.", "Nora keeps bees."]
    assert (proof.steps[-1].before, proof.steps[-1].after) == ("Nora", "She")


@pytest.mark.parametrize(("sources", "verdict"), [(["one", "one"], "true"), (["one", "two"], "unknown")])
def test_unresolved_referents_join_only_within_a_document(kb, sources, verdict):
    rule, fact = "If the valve is open, the tank drains.", "The valve is open."
    if len(set(sources)) == 1:
        kb.add([rule, fact], sources[0])
    else:
        kb.add(rule, sources[0])
        kb.add(fact, sources[1])
    assert kb.ask("The tank drains", allow_learned=False).verdict == verdict


def test_a_search_that_runs_out_of_budget_says_so(kb):
    answer = kb.ask("Sparrows fly", "Birds fly.", budget=3, allow_learned=False)
    assert (answer.verdict, answer.stop_reason) == ("unknown", "out of budget")


def test_cycles_end(kb):
    kb.add(["Every wug is a blicket.", "Every blicket is a dax.", "Every dax is a wug.", "Every wug is red."])
    assert kb.ask("Every dax is red", allow_learned=False).verdict == "true"
    assert kb.ask("Fep is red", allow_learned=False).stop_reason == "exhausted"


@pytest.mark.parametrize(
    ("sentence", "marks"),
    [
        ("Every dog chased some cat", "↑↓↑↑↑"),
        ("No dog chased every cat", "↑↓↓↓↑"),
        ("Most dogs do not like cats", "↑=↑↑↓↓"),
        ("Ann left without a coat", "↑↑↑↓↓"),
    ],
)
def test_polarity(kb, sentence, marks):
    arrows = {"up": "↑", "down": "↓", "flat": "="}
    assert "".join(arrows[word.polarity] for word in kb.analyze(sentence).words) == marks


@pytest.mark.parametrize(
    ("premise", "claim"),
    [
        ("He outlined six films, but none were ever made.", "Hitchcock made Psycho"),
        ("Nothing was done.", "Ann did a crossword"),
        ("There is nothing to be done.", "Animals do something"),
        ("No ships were sunk.", "A ship was sunk in 1912"),
        ("There is no bar.", "A bar is in Paris"),
        ("Each object is a mirror.", "A sparrow is a mirror"),
        ("Biscuits come in many shapes, including animals.", "A hound is a shape"),
        ("ATP is not produced.", "Mitochondria produce ATP"),
        ("Eventually, everyone discovered the truth.", "Newton discovered the truth"),
        ("The birds fly all over the world.", "Some birds do not fly"),
    ],
)
def test_a_sweeping_sentence_does_not_reach_beyond_its_own_story(kb, premise, claim):
    kb.add(premise, "story")
    kb.add("Quartz is hard.", "minerals")
    assert kb.ask(claim, allow_learned=False).verdict == "unknown"


def test_in_a_large_corpus_a_rule_about_one_occasion_keeps_to_its_document(kb):
    kb.add(["All passengers survived.", "Ann was a passenger."], "wreck")
    kb.add("Tom was a passenger.", "voyage")
    assert kb.ask("Tom survived", allow_learned=False).verdict == "true"

    kb.add(FILLER, "stock")
    assert kb.ask("Tom survived", allow_learned=False).verdict == "unknown"
    assert kb.ask("Ann survived", allow_learned=False).verdict == "true"


def test_in_a_large_corpus_a_place_is_no_person_for_being_called_a_winner(kb):
    kb.add(["Tokyo is a winner.", "Ann is a winner.", *FILLER])
    assert kb.ask("Tokyo is a winner", allow_learned=False).verdict == "true"
    assert kb.ask("Tokyo is a person", allow_learned=False).verdict != "true"
    assert kb.ask("Ann is a person", allow_learned=False).verdict == "true"
