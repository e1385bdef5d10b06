"""Long chains and lists are proved, and a large corpus hides no exception to a default."""

from itertools import islice, pairwise, product

import pytest

from entails import KnowledgeBase
from entails.inference import search
from entails.inference.edges import taxonomy

NONCE_NOUNS = [
    f"{onset}{vowel}mpet"
    for onset, vowel in product(["bl", "dr", "gl", "fr", "sn", "pl", "zw", "kl", "vr", "thr"], "aeio")
]
PRODUCE = (
    "apples, pears, plums, cherries, grapes, lemons, melons, peaches, figs, bananas, carrots, onions, leeks, "
    "turnips, radishes, potatoes, tomatoes, peppers, beans, peas, lentils, walnuts, almonds, "
    "olives and apricots"
)


def build_chain(nouns):
    return [f"Every {child} is a {parent}." for child, parent in pairwise(nouns)]


def ask_symbolically(claim, premises):
    with KnowledgeBase() as kb:
        return kb.ask(claim, premises, allow_learned=False)


@pytest.mark.parametrize("length", [18, 40])
def test_a_long_chain_is_followed(length):
    nouns = NONCE_NOUNS[:length]
    premises = [f"Rex is a {nouns[0]}.", *build_chain(nouns), f"No {nouns[-1]} is purple."]
    assert ask_symbolically(f"Rex is a {nouns[-1]}", premises).verdict == "true"
    assert ask_symbolically("Rex is purple", premises).verdict == "false"


def test_a_chain_past_the_depth_limit_is_reported(monkeypatch):
    monkeypatch.setattr(search, "MAX_DEPTH", 4)
    nouns = NONCE_NOUNS[:8]
    answer = ask_symbolically(f"Rex is a {nouns[-1]}", [f"Rex is a {nouns[0]}.", *build_chain(nouns)])
    assert (answer.verdict, answer.stop_reason) == ("unknown", "out of budget")


@pytest.mark.parametrize("claim", ["The shop sells apricots", "The shop sells olives and apples"])
def test_every_item_of_a_long_list_is_proved(claim):
    assert ask_symbolically(claim, f"The shop sells {PRODUCE}.").verdict == "true"


@pytest.fixture
def large_corpus(monkeypatch):
    """A corpus above the size limit, in which the exception for Pip lies behind a wide fan-out."""
    monkeypatch.setattr(taxonomy, "LARGE_CORPUS_SENTENCE_COUNT", 10)
    with KnowledgeBase() as kb:
        kb.add(
            [
                "Birds fly.",
                "Pip is a bird.",
                "Kit is a bird.",
                *(f"Pip is a {noun}." for noun in islice(NONCE_NOUNS, 10)),
            ]
        )
        kb.add([*build_chain(NONCE_NOUNS[9:13]), f"No {NONCE_NOUNS[12]} flies."])
        yield kb


def test_a_large_corpus_hides_no_exception(large_corpus):
    assert large_corpus.ask("Pip flies", allow_learned=False).verdict == "false"
    assert large_corpus.ask("Kit flies", allow_learned=False).verdict == "true"


def test_a_default_gives_no_verdict_if_its_exceptions_were_not_all_searched(large_corpus, monkeypatch):
    monkeypatch.setattr(taxonomy, "MAX_EXHAUSTIVE_WORDS", 11)
    answer = large_corpus.ask("Pip flies", allow_learned=False)
    assert (answer.verdict, answer.stop_reason) == ("unknown", "out of budget")
