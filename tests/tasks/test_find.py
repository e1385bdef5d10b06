from pathlib import Path

import pytest

from entails import KnowledgeBase
from entails_api.errors import InvalidInput

TEXT = """Otters eat crabs.
Otters eat fish in winter.
Otters do not eat grass.
Otters live in rivers.
Trout live in water.
Marie Curie discovered radium in 1898.
Birds fly.
Penguins do not fly.
Dogs do not fly.
Tweety is a bird.
Okafor was born in Lagos in 1950.
Steel is made of iron.
A quoll is a marsupial.
Paris is the capital of France.
A spider has eight legs.
The ticket costs $5.
Lions hunt zebras.
Ann gave a book to Bob.
Copper conducts electricity.
Water conducts electricity.
If someone is red then they are big.
Bob is red.
Tom believes that lions hunt whales.
The Nile flows through Egypt.
Lena comes from Riga.
Water boils at 100 degrees.
The museum is closed on Mondays.
Staff must submit receipts within 30 days.
Mammals need sleep.
Palms do not grow in Iceland.
Rex is a poodle.
A probe discovered radium.
If someone is angry then they are red.
Carl is angry."""


@pytest.fixture(scope="module")
def kb():
    with KnowledgeBase() as kb:
        kb.add(TEXT, source="facts")
        yield kb


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("What do otters eat?", ["crabs", "fish"]),
        ("what do otters eat in winter", ["fish"]),
        ("What don't otters eat?", ["grass"]),
        ("What kind of crustaceans do otters eat?", ["crabs"]),
        ("Which animals eat crustaceans?", ["otters"]),
        ("Where do otters live?", ["in rivers"]),
        ("Where do trout live?", ["in water"]),
        ("Who discovered radium?", ["Marie Curie"]),
        ("In what year was radium discovered?", ["1898"]),
        ("Which birds do not fly?", ["penguins"]),
        ("Which birds fly?", ["Tweety"]),
        ("Where was Okafor born?", ["Lagos"]),
        ("When was Okafor born?", ["1950"]),
        ("Who was born in Lagos?", ["Okafor"]),
        ("What is steel made of?", ["iron"]),
        ("What is a quoll?", ["a marsupial"]),
        ("What's the capital of France?", ["Paris"]),
        ("How many legs does a spider have?", ["eight legs"]),
        ("How much does the ticket cost?", ["$5"]),
        ("What do lions hunt?", ["zebras"]),
        ("To whom did Ann give a book?", ["Bob"]),
        ("Which metals conduct electricity?", ["copper"]),
        ("Who is big?", ["Bob", "Carl"]),
        ("What discovered radium?", ["a probe", "Marie Curie"]),
        ("Where does the Nile flow?", ["through Egypt"]),
        ("Where does Lena come from?", ["Riga"]),
        ("At what temperature does water boil?", ["100 degrees"]),
        ("When is the museum closed?", ["on Mondays"]),
        ("When must staff submit receipts?", ["within 30 days"]),
        ("Which dogs need sleep?", ["Rex"]),
        ("Where don't palms grow?", ["Iceland"]),
        ("Who discovered gold?", []),
    ],
)
def test_questions(kb, question, answers):
    assert [match.text for match in kb.find(question, allow_learned=False)] == answers


def test_a_match_has_its_claim_and_proof(kb):
    [match] = kb.find("Who discovered radium?")
    assert (match.answer.claim, match.answer.verdict) == ("Marie Curie discovered radium", "true")
    assert (match.answer.proofs[0].premises[0].source, match.answer.proofs[0].premises[0].line) == (
        "facts",
        6,
    )


def test_what_is_contradicted_is_no_match(kb):
    assert [m.text for m in kb.find("What do otters eat?", premises="Otters do not eat crabs.")] == ["fish"]


def test_a_match_gives_its_own_sentence_as_evidence(kb):
    [match] = kb.find("What is steel made of?")
    assert [evidence.premise.text for evidence in match.answer.evidence] == ["Steel is made of iron."]
    assert 0.5 < match.answer.confidence == match.answer.probability < 1


@pytest.mark.parametrize(
    ("question", "premises", "answers"),
    [
        ("Which birds fly?", "Birds fly. Penguins do not fly. Pip is a penguin. Jo is a wren.", ["Jo"]),
        (
            "Which planets shine?",
            "Mars shines. Pluto shines. Pluto is a planet. Pluto is no planet.",
            ["Mars"],
        ),
        ("Who is tall?", "Ann is tall. Bob is tall. Bob is short.", ["Ann", "Bob"]),
        ("Who sings?", "Ann sings. Bob sings. Bob is a monk. No monks sing.", ["Ann"]),
    ],
)
def test_a_match_is_what_ask_calls_true(question, premises, answers):
    with KnowledgeBase() as kb:
        matches = kb.find(question, premises=premises)
        assert sorted(match.text for match in matches) == answers
        assert all(kb.ask(match.answer.claim, premises).verdict == "true" for match in matches)


def test_phrases_that_lead_nowhere_do_not_hide_a_later_answer():
    rules = [f"If {name} is rich then {name} owns a yacht." for name in (f"Zed{n}" for n in range(40))]
    matches = KnowledgeBase().find("Who owns a boat?", premises=[*rules, "Ann owns a canoe."])
    assert [match.text for match in matches] == ["Ann"]


def test_among_many_facts_a_far_fetched_answer_is_left_out():
    def find_answers(count):
        premises = ["Organisms need luck.", *(f"Otters need {number} stones." for number in range(2, count))]
        return [m.text for m in KnowledgeBase().find("What do otters need?", premises=premises, limit=100)]

    assert "luck" in find_answers(5)
    assert "luck" not in find_answers(50) and len(find_answers(50)) == 48


def test_matches_are_distinct_and_the_nearest_come_first():
    premises = ["Ann devoured a pie.", "Bob Stone ate a cake.", "Bob Stone ate a bun.", "Stone ate a nut."]
    assert [m.text for m in KnowledgeBase().find("Who ate something?", premises=premises)] == [
        "Bob Stone",
        "Ann",
    ]


def test_pages_make_up_the_whole():
    kb = KnowledgeBase()
    kb.add([f"Acme sold {number} anvils." for number in range(2, 72)])
    pages = [
        m.text for offset in (0, 30, 60, 90) for m in kb.find("What did Acme sell?", limit=30, offset=offset)
    ]
    assert len(set(pages)) == len(pages) == 70


@pytest.mark.parametrize("question", ["", "?", "Do otters eat crabs?", "What?", "In?"])
def test_what_is_no_wh_question_is_refused(kb, question):
    with pytest.raises(InvalidInput):
        kb.find(question)


@pytest.mark.parametrize("page", [{"limit": 0}, {"offset": -1}, {"limit": 10_000}])
def test_a_bad_page_is_refused(kb, page):
    with pytest.raises(InvalidInput):
        kb.find("What do otters eat?", **page)


@pytest.mark.parametrize(
    ("question", "claim"),
    [
        ("Which birds fly?", "Tweety flies"),
        ("What don't otters eat?", "Otters do not eat grass"),
        ("Where was Okafor born?", "Okafor was born in Lagos"),
    ],
)
def test_a_claim_has_the_words_of_its_question(kb, question, claim):
    assert kb.find(question, allow_learned=False)[0].answer.claim == claim


def test_strict_admits_no_default(kb):
    assert not kb.find("Which birds fly?", strict=True)
    assert [match.text for match in kb.find("Who discovered radium?", strict=True)] == ["Marie Curie"]


@pytest.mark.parametrize("allow_learned", [False, True])
def test_no_answer_comes_with_the_nearest_evidence(kb, allow_learned):
    result = kb.find("Who invented steel?", allow_learned=allow_learned)
    assert (result, result.evidence[0].premise.text) == ([], "Steel is made of iron.")


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("how long do I have to report a lost laptop", "24 hours"),
        ("Whose approval do I need for more than ten consecutive days of leave?", "department head"),
        ("What is the daily limit for a hotel?", "$180"),
    ],
)
def test_questions_about_a_handbook(question, expected):
    match, *_ = KnowledgeBase().find(
        question, premises=[Path(__file__).parents[2] / "examples" / "handbook.md"]
    )
    assert expected in match.text and expected in match.answer.claim
    assert expected in match.answer.proofs[0].premises[0].text
