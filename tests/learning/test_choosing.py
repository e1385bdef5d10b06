"""Multiple choice, with the real encoder."""

import subprocess
import sys

import pytest

from entails import KnowledgeBase
from entails_api.errors import InvalidInput, LimitExceeded, ModelUnavailable

FACTS = [
    "Cats eat mice.",
    "Horses eat hay.",
    "Birds can fly.",
    "Penguins cannot fly.",
    "Copper is a metal.",
    "Metals conduct electricity.",
    "Rubber is a soft material.",
    "A thermometer is used to measure temperature.",
    "A ruler is used to measure length.",
]


@pytest.fixture(scope="module")
def kb():
    with KnowledgeBase() as kb:
        kb.add(FACTS)
        yield kb


@pytest.mark.parametrize(
    ("question", "options", "right"),
    [
        ("What do horses eat?", ["mice", "hay", "copper"], 1),
        ("Cats eat ___.", ["hay", "rubber", "rodents"], 2),
        ("Which tool shows how hot the water is?", ["a ruler", "a thermometer"], 1),
        ("Which of these is not a mammal?", ["a cat", "a trout", "a horse"], 1),
        ("All of the following can fly except", ["eagles", "penguins", "sparrows"], 1),
        ("Zibs eat only kelp. Flo is a zib. What does Flo eat?", ["hay", "kelp"], 1),
    ],
)
def test_the_right_option_wins(kb, question, options, right):
    choice = kb.choose(question, options)
    assert choice.index == right
    assert [option.text for option in choice.options] == options
    assert sum(option.score for option in choice.options) == pytest.approx(1)


def test_a_refuted_option_ranks_last_despite_similarity(kb):
    penguins, zorbs = kb.choose("Which can fly?", ["penguins", "zorbs"]).options
    assert (penguins.answer.verdict, zorbs.answer.verdict) == ("false", "unknown")
    assert penguins.score < zorbs.score


def test_two_premises_cover_a_claim_together(kb):
    choice = kb.choose("To let electricity flow, a wire should be made of", ["rubber", "copper"])
    assert choice.index == 1
    assert {FACTS[4], FACTS[5]} <= {evidence.premise.text for evidence in choice.options[1].answer.evidence}


def test_context_holds_for_the_call_alone(kb):
    kb.choose("Flo is a zib. What is Flo?", ["a zib", "a zorb"])
    assert kb.ask("Flo is a zib.").verdict == "unknown"


def test_without_evidence_the_options_tie():
    choice = KnowledgeBase().choose("Plants need", ["sunlight and water", "xq"])
    assert [option.score for option in choice.options] == [0.5, 0.5]


@pytest.mark.parametrize(
    ("question", "options", "error"),
    [
        (" ", ["a", "b"], InvalidInput),
        ("Which?", "ab", InvalidInput),
        ("Which?", ["a"], InvalidInput),
        ("Which?", ["a", ""], InvalidInput),
        ("Which?", ["a", 2], InvalidInput),
        ("Which?", ["a"] * 27, LimitExceeded),
        ("Cats eat. " * 600, ["a", "b"], LimitExceeded),
    ],
)
def test_bad_input(kb, question, options, error):
    with pytest.raises(error):
        kb.choose(question, options)


def test_a_missing_encoder_is_a_clear_error(kb, monkeypatch, tmp_path):
    monkeypatch.setenv("ENTAILS_ENCODER", str(tmp_path))
    with pytest.raises(ModelUnavailable, match="set ENTAILS_ENCODER"):
        kb.choose("What do cats eat?", ["mice", "hay"])


def test_plain_ask_never_loads_the_encoder():
    script = """import entails
assert entails.KnowledgeBase().ask("Cats hunt.", "Cats eat mice.").evidence
from entails.evidence import encoder
assert encoder._load_encoder.cache_info().currsize == 0"""
    subprocess.run([sys.executable, "-c", script], check=True)
