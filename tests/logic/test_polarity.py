"""The marks that `analyze` gives to each word, and the sentences in which it shows the facts."""

import pytest

from entails import KnowledgeBase

ARROWS = {"up": "↑", "down": "↓", "flat": "="}


@pytest.fixture(scope="module")
def analyze():
    with KnowledgeBase() as kb:
        yield kb.analyze


@pytest.mark.parametrize(
    "marked",
    [
        "Not↑ every↓ nurse↑ reads↓ novels↓",
        "Nobody↑ reads↓ a↓ manual↓",
        "There↑ are↑ no↑ cats↓ in↓ any↓ kitchen↓",
        "Tom↑ is↑ not↑ a↓ singer↓",
        "At↑ least↑ four↓ nurses↑ signed↑ a↑ form↑",
        "At↑ most↑ three↑ guests↓ did↓ not↓ bring↑ any↑ wine↑",
        "Exactly↑ four= nurses= signed= a= form=",
        "More↑ nurses↑ than↑ doctors↓ resigned=",
        "Several↑ farmers↑ who↑ own↓ no↑ tractor↓ sold↑ a↑ horse↑",
        "If↑ a↓ fuse↓ blows↓ Ann↑ calls↑ a↑ friend↑",
        "Tom↑ forgot↑ to↑ close↓ a↓ window↓",
        "Ann↑ asked↑ if↑ a= dog= barked=",
        "Every↑ dog↓ in↓ Ohio↓",
    ],
)
def test_each_word_gets_the_polarity_of_its_place(analyze, marked):
    words = analyze(marked.translate(dict.fromkeys(map(ord, ARROWS.values())))).words
    assert " ".join(word.text + ARROWS[word.polarity] for word in words) == marked


@pytest.mark.parametrize(
    "sentence",
    [
        "Gide was born in Paris",
        "Ann founded a university",
        "Ann won the Nobel Prize",
        "Ann bought another car",
        "Children under 12 must wear a helmet",
        "Ann could not open the door",
    ],
)
def test_a_plain_sentence_is_shown_in_its_own_words(analyze, sentence):
    assert analyze(sentence).facts[0] == sentence
