"""How a question and an option become a claim."""

import pytest

from entails.generation.questions import build_option_claims


@pytest.mark.parametrize(
    ("question", "option", "claim"),
    [
        ("What do cats eat?", "Mice", "Cats eat mice."),
        ("What does a cow eat in winter?", "hay", "A cow eats hay in winter."),
        ("Who wrote the report?", "Ada", "Ada wrote the report."),
        ("Which of these is a mammal?", "a whale", "A whale is a mammal."),
        ("Which gas is given off by plants?", "oxygen", "Oxygen is given off by plants."),
        ("What is glass made of?", "sand", "Glass is made of sand."),
        ("How many legs does a spider have?", "eight", "A spider has eight legs."),
        ("Where do penguins live?", "Antarctica", "Penguins live in Antarctica."),
        ("Where do penguins live?", "on the ice", "Penguins live on the ice."),
        ("Why is the road wet?", "It rained.", "The road is wet because it rained."),
        ("A cactus stores what?", "water", "A cactus stores water."),
        ("Owls hunt ___ at night.", "mice", "Owls hunt mice at night."),
        ("When water freezes it becomes", "ice.", "When water freezes it becomes ice."),
        ("Which statement is true?", "Whales are mammals.", "Whales are mammals."),
        ("What dies if it does not get light?", "a plant", "A plant dies if it does not get light."),
    ],
)
def test_claim(question, option, claim):
    posed = build_option_claims(question, [option])
    assert (posed.claims, posed.inverted) == ((claim,), False)


@pytest.mark.parametrize(
    ("question", "option", "claim"),
    [
        ("Which of these is NOT a mammal?", "a trout", "A trout is a mammal."),
        ("Which animal does not have legs?", "a snake", "A snake has legs."),
        ("Which bird can't fly?", "a penguin", "A penguin can fly."),
        ("All of the following are mammals except:", "sharks", "Sharks are mammals."),
        ("Which statement is false?", "Whales are fish.", "Whales are fish."),
    ],
)
def test_question_that_asks_for_the_exception(question, option, claim):
    posed = build_option_claims(question, [option])
    assert (posed.claims, posed.inverted) == ((claim,), True)


def test_context_is_set_apart():
    posed = build_option_claims("Rex is a dog. He is old.\nWhat does Rex eat? Pick one.", ["meat"])
    assert posed.context[:2] == ("Rex is a dog.", "He is old.")
    assert posed.claims == ("Rex eats meat.",)


@pytest.mark.parametrize(
    "question", ["?", "What?", "which", "How do?", "Why not?", "except", "___", "Who is not?"]
)
def test_a_fragment_still_gives_a_claim(question):
    assert "mice" in build_option_claims(question, ["mice"]).claims[0].lower()
