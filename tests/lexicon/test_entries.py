import pytest

from entails.lexicon.entries import find_entries
from entails.lexicon.morphology import lemmatize


@pytest.mark.parametrize(
    ("tagged", "expected"),
    [
        ("the/DT black/JJ cat/NN slept/VBD", "black/a cat/n sleep/v"),
        ("school/NN boards/NNS gave/VBD up/RP", "school_board/n give_up/v"),
        ("it/PRP took/VBD place/NN ,/, of/IN course/NN", "take_place/v of_course/r"),
        ("a/DT well/RB -/HYPH known/VBN wumpus/NN", "well-known/a wumpus/n"),
        ("damaged/VBN cars/NNS", "damaged/a car/n"),
        ("hail/NN has/VBZ damaged/VBN cars/NNS", "hail/n have/v damage/v car/n"),
        ("people/NNS wear/VBP glasses/NNS", "people/n wear/v glass/n"),
        ("./.", ""),
    ],
)
def test_entries(tagged, expected):
    words, tags = zip(*(token.split("/") for token in tagged.split()), strict=True)
    found = find_entries(words, list(map(lemmatize, words, tags, strict=True)), tags)
    assert " ".join(f"{entry.lemma}/{entry.pos}" for entry in found) == expected


def test_a_compound_spans_its_tokens():
    words, tags = ["the", "school", "board", "met"], ["DT", "NN", "NN", "VBD"]
    assert [entry.tokens for entry in find_entries(words, words, tags)] == [range(1, 3), range(3, 4)]
