import random

import pytest

from entails.lexicon.names import get_gender
from entails.lexicon.wordnet import CACHE_SIZE, wordnet
from entails.tables import read_classes

WORDNET = wordnet()
synset = WORDNET.synset


def test_it_is_all_of_wordnet_3():
    assert len(WORDNET) == 117_659
    assert WORDNET.version.startswith("3.0+")


def test_senses_come_in_order_with_their_counts():
    assert WORDNET.synsets("bank", "n")[:2] == (
        synset("bank.n.01"),
        synset("depository_financial_institution.n.01"),
    )
    assert WORDNET.counts("bank", "n")[:2] == (25, 20)
    assert WORDNET.lemmas(synset("dog.n.01")) == ("dog", "domestic_dog", "canis_familiaris")
    assert WORDNET.get_lexname(synset("dog.n.01")) == "noun.animal"


@pytest.mark.parametrize("word", ["wumpus", "", "Dog", "dog n", "zzzzzz", "犬", "dog\n"])
def test_a_word_that_it_lacks_has_no_senses(word):
    assert WORDNET.synsets(word, "n") == WORDNET.counts(word, "n") == ()


@pytest.mark.parametrize("name", ["dog.n.99", "dog.n.00", "wumpus.n.01"])
def test_a_synset_that_it_lacks_is_a_key_error(name):
    with pytest.raises(KeyError):
        synset(name)


@pytest.mark.parametrize(
    ("source", "relation", "target"),
    [
        ("dog.n.01", "hypernym", "canine.n.02"),
        ("dog.n.01", "hyponym", "poodle.n.01"),
        ("rhine.n.02", "hypernym", "river.n.01"),
        ("hot.a.01", "antonym", "cold.a.01"),
        ("huge.s.01", "similar", "large.a.01"),
        ("snore.v.01", "entails", "sleep.v.01"),
        ("kill.v.01", "causes", "die.v.01"),
        ("chicago.n.01", "part_of", "illinois.n.01"),
        ("dog.n.01", "member_of", "canis.n.01"),
        ("invent.v.01", "derivation", "inventor.n.01"),
        ("lunar.a.01", "pertainym", "moon.n.01"),
        ("heavy.a.01", "attribute", "weight.n.01"),
        ("breathe.v.01", "verb_group", "respire.v.02"),
    ],
)
def test_relations(source, relation, target):
    assert synset(target) in WORDNET.related(synset(source), relation)


def test_ancestors_take_the_shortest_path():
    hops = WORDNET.ancestors(synset("dog.n.01"))
    assert [hops[synset(name)] for name in ("dog.n.01", "canine.n.02", "animal.n.01")] == [0, 1, 2]
    assert synset("cat.n.01") not in hops


def test_antonyms_belong_to_one_word_of_a_synset():
    large = synset("large.a.01")
    assert [lemma for lemma, _ in WORDNET.antonyms("large", "a", large)] == ["small"]
    assert [lemma for lemma, _ in WORDNET.antonyms("big", "a", large)] == ["little"]
    assert WORDNET.antonyms("dog", "n", large) == ()


def test_names_and_instances():
    assert WORDNET.is_instance(synset("paris.n.01"))
    assert not WORDNET.is_instance(synset("city.n.01"))
    assert WORDNET.is_proper("china", synset("china.n.01"))
    assert not WORDNET.is_proper("china", synset("china.n.02"))


def test_sense_keys():
    assert WORDNET.sense_key("cat", "n", synset("cat.n.01")) == "cat%1:05:00::"
    assert WORDNET.sense_key("huge", "a", synset("huge.a.01")) == "huge%5:00:01:large:00"
    assert WORDNET.sense_key("moggy", "n", synset("cat.n.01")) == "cat%1:05:00::"


def test_frames_tell_transitive_verbs():
    something_verbs, somebody_verbs_something = 1, 8
    assert something_verbs in WORDNET.get_verb_frames(synset("boil.v.01"))
    assert somebody_verbs_something in WORDNET.get_verb_frames(synset("buy.v.01"))
    assert something_verbs not in WORDNET.get_verb_frames(synset("buy.v.01"))


def test_every_synset_is_consistent():
    for number in random.Random(0).sample(range(len(WORDNET)), 3000):
        assert synset(WORDNET.name(number)) == number
        assert all(
            number in WORDNET.synsets(lemma, WORDNET.get_pos(number)) for lemma in WORDNET.lemmas(number)
        )
        for above in WORDNET.related(number, "hypernym"):
            assert WORDNET.log_frequency(above) >= WORDNET.log_frequency(number) >= 0


def test_new_words_do_not_grow_the_cache_without_end():
    for number in range(CACHE_SIZE + 100):
        WORDNET.synsets(f"word{number}", "n")
    assert WORDNET.synsets.cache_info().currsize == CACHE_SIZE


def test_given_names():
    assert [get_gender(name) for name in ("raj", "nadia", "robin", "table")] == ["m", "f", "x", None]
    names = [name for group in read_classes("lexicon/names").values() for name in group]
    assert len(names) == len(set(names)), "a name has two genders"
