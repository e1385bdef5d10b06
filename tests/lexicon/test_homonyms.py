import pytest

from entails.lexicon.homonyms import is_homonym_pair, select_candidate_senses, select_reliable_senses
from entails.lexicon.kinds import is_a
from entails.lexicon.names import is_impersonal
from entails.lexicon.wordnet import wordnet
from entails.semantics.senses import disambiguate_tokens
from entails.syntax.parser import parse_sentences

synset = wordnet().synset


def get_reliable_senses(marked):
    """Those of the starred word."""
    [parsed] = parse_sentences([marked.replace("*", "")])
    return [
        sense
        for sense, _ in select_reliable_senses(
            disambiguate_tokens(parsed)[parsed.starts.index(marked.index("*"))]
        )
    ]


def test_homonyms_are_told_from_related_senses():
    assert is_homonym_pair(synset("mouse.n.01"), synset("mouse.n.04"))
    assert is_homonym_pair(synset("suit.n.01"), synset("suit.n.02"))
    assert not is_homonym_pair(synset("chicken.n.01"), synset("chicken.n.02"))
    assert not is_homonym_pair(synset("volleyball.n.01"), synset("volleyball.n.02"))


@pytest.mark.parametrize(
    ("marked", "expected", "excluded"),
    [
        ("She clicked the *mouse.", "device.n.01", "animal.n.01"),
        ("The cat ate a *mouse.", "animal.n.01", "device.n.01"),
        ("He runs the *plant.", "structure.n.01", "organism.n.01"),
        ("He *runs the company.", "direct.v.04", "travel.v.01"),
        ("She works at the *plant.", "structure.n.01", "organism.n.01"),
        ("The *plant was watered.", "organism.n.01", "structure.n.01"),
        ("The *boxer barked.", "dog.n.01", "person.n.01"),
        ("He tightened the bolt and the *nut.", "artifact.n.01", "seed.n.01"),
    ],
)
def test_a_verb_and_its_nouns_decide_each_other(marked, expected, excluded):
    senses = get_reliable_senses(marked)
    assert is_a(senses[0], expected)
    assert not any(is_a(sense, excluded) for sense in senses)


def test_a_close_call_settles_nothing_but_stays_open():
    close = ((synset("mole.n.06"), 0), (synset("mole.n.04"), 1))
    assert select_reliable_senses(close) == ()
    assert select_candidate_senses(close) == close
    assert select_candidate_senses((close[0], (close[1][0], 20))) == close[:1]


def test_an_adjective_keeps_both_senses_of_a_near_tie():
    tie = ((synset("live.a.01"), 0), (synset("alive.a.01"), 1))
    assert select_reliable_senses(tie) == tie


def test_an_imitation_is_not_of_its_kind():
    assert get_reliable_senses("She drank almond *milk.") == []
    assert is_a(get_reliable_senses("She drank goat *milk.")[0], "dairy_product.n.01")


def test_names_that_are_no_persons():
    assert all(map(is_impersonal, ["morgan stanley", "george washington bridge", "ann taylor inc."]))
    assert not any(map(is_impersonal, ["morgan freeman", "ann hall", "bridge"]))
