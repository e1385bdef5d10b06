"""The semantic roles, polarity derivations and sense probabilities that `analyze` shows."""

from functools import reduce

import pytest

from entails import KnowledgeBase
from entails.logic.relations import Polarity
from entails.tasks.analyze import analyze

ROLES = {
    "Ann did not give the book to Raj on Monday.": [
        "not give(agent: Ann, theme: the book, recipient: Raj, time: Monday)"
    ],
    "The window was broken by a boy.": ["break(patient: The window, agent: a boy)"],
    "No dog hates every cat.": ["hate(experiencer: No dog, theme: every cat)"],
    "A farmer who owns a tractor smiled.": [
        "own(possessor: farmer, theme: a tractor)",
        "smile(agent: A farmer who owns a tractor)",
    ],
    "Ann stays unless a manager objects.": ["stay(agent: Ann)", "object(agent: a manager)"],
    "Ann danced without shoes.": ["dance(agent: Ann, without: shoes)"],
}


def get_word(sentence, text):
    return next(word for word in analyze(sentence).words if word.text == text)


def format_predicate(predicate):
    arguments = ", ".join(f"{argument.role}: {argument.text}" for argument in predicate.arguments)
    return f"{'not ' * predicate.negated}{predicate.lemma}({arguments})"


@pytest.mark.parametrize("sentence", ROLES)
def test_each_predicate_has_its_semantic_roles(sentence):
    assert list(map(format_predicate, analyze(sentence).predicates)) == ROLES[sentence]


@pytest.mark.parametrize(
    ("sentence", "text", "expected"),
    [
        ("No dog chased every cat.", "cat", "no:down every:down"),
        ("Tom forgot to close a window.", "window", "forgot:down a:up"),
        ("If no fuse blows, Ann sleeps.", "fuse", "if:down no:down"),
        ("Ann stays unless a manager objects.", "manager", "unless:up a:up"),
        ("Exactly four nurses signed a form.", "form", "exactly four:flat"),
        ("Ann danced without shoes.", "shoes", "without:down"),
        ("Ann danced.", "danced", ""),
    ],
)
def test_a_word_lists_the_operators_above_it_in_order(sentence, text, expected):
    operators = get_word(sentence, text).operators
    assert " ".join(f"{operator.text}:{operator.effect}" for operator in operators) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        *ROLES,
        "At most three guests did not bring any wine.",
        "Not every cat with no tail is the fastest.",
        "?",
    ],
)
def test_the_operators_compose_to_the_polarity(sentence):
    for word in analyze(sentence).words:
        effects = [Polarity(operator.effect) for operator in word.operators]
        assert reduce(Polarity.compose_with, effects, Polarity.UP) == word.polarity


@pytest.mark.parametrize(
    "template",
    [
        "Every {} barked.",
        "Ann saw a {}.",
        "Ann did not see a {}.",
        "No cat chased every {}.",
        "Exactly two cats chased a {}.",
        "Tom forgot to feed a {}.",
        "Every man who owns no {} smiled.",
    ],
)
def test_the_polarity_that_is_shown_is_the_one_that_proofs_use(template):
    premise = template.format("dog")
    with KnowledgeBase() as kb:
        claims = [template.format("animal"), template.format("poodle")]
        answers = kb.ask_many(claims, premises=[premise], allow_learned=False)
    polarity = get_word(premise, "dog").polarity
    assert [answer.verdict == "true" for answer in answers] == [polarity == "up", polarity == "down"]


def test_a_sense_has_a_probability():
    assert get_word("The gecko slept.", "gecko").sense_probability == 1
    assert 0 < get_word("She took it.", "took").sense_probability < 0.9


def test_a_separated_particle_selects_the_phrasal_verb():
    assert get_word("Ann turned the lamp off.", "turned").sense.startswith("turn_off%")


def test_a_name_has_a_common_sense_only_in_a_description():
    assert get_word("Ann wrote to the Commission.", "Commission").sense.startswith("commission%")
    assert get_word("Ann works at Apple.", "Apple").sense is None
