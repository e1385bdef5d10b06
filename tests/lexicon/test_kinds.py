import pytest

from entails.lexicon.kinds import disjoint, get_classes, incompatible, is_a
from entails.lexicon.senses import prior
from entails.lexicon.wordnet import wordnet


def parse_pairs(text, pos):
    """Each word stands for its everyday sense."""
    return [
        pytest.param(*(prior(word, pos)[0][0] for word in pair.split("/")), id=pair) for pair in text.split()
    ]


@pytest.mark.parametrize(
    ("a", "b"),
    parse_pairs(
        """dog/cat gecko/vehicle peony/plastic lion/forest fish/mammal guitar/piano person/building
        whale/fish spider/insect bat/bird poodle/beagle lion/tiger oak/pine rose/tulip mushroom/plant
        doctor/dog puppy/cat apple/banana gold/iron car/bicycle chair/bed planet/star river/city paris/dog
        bacterium/virus dog/company wombat/kangaroo heron/sparrow cheese/computer""",
        "n",
    ),
)
def test_kinds_that_exclude_each_other(a, b):
    assert disjoint(a, b)
    assert disjoint(b, a)


@pytest.mark.parametrize(
    ("a", "b"),
    parse_pairs(
        """dog/dog dog/animal doctor/mother doctor/lawyer man/woman dog/puppy dog/pet tomato/fruit
        tomato/vegetable salmon/food hawk/predator oak/wood shark/carnivore lion/hunter cow/mother
        person/animal doctor/mammal human/ape lion/cat giant_panda/bear spider/bug rose/flower ring/gold
        table/wood cake/food coffee/drug horse/transport dog/species tiger/threat bacterium/disease
        school/building company/leader car/toy music/art tree/shelter frog/prey knife/weapon""",
        "n",
    ),
)
def test_roles_uses_and_materials_exclude_nothing(a, b):
    assert not disjoint(a, b)
    assert not disjoint(b, a)


def test_an_animal_is_no_abstraction():
    assert disjoint(wordnet().synset("animal.n.01"), wordnet().synset("abstraction.n.06"))


def test_wordnet_puts_next_to_nothing_in_two_classes_of_a_group():
    lexicon = wordnet()
    nouns = lexicon.related(lexicon.synset("entity.n.01"), "hyponym")
    seen = set(nouns)
    while nouns:
        nouns = {below for noun in nouns for below in lexicon.related(noun, "hyponym")} - seen
        seen |= nouns
    assert len(seen) > 80_000
    # Only a synset with two parents can join two classes, unless one class lies inside another.
    joins = [noun for noun in seen if len(lexicon.related(noun, "hypernym")) > 1 or noun % 20 == 0]
    straddlers = {
        lexicon.name(noun)
        for noun in joins
        for group, labels in get_classes(noun).items()
        if len(labels) > 1 and not group.count(".n.")  # a family and its subfamily are of one rank
    }
    assert straddlers == {"minivan.n.01"}


def test_is_a():
    doctor = wordnet().synset("doctor.n.01")
    assert is_a(doctor, "person.n.01")
    assert is_a(doctor, "doctor.n.01")
    assert not is_a(doctor, "animal.n.01")


@pytest.mark.parametrize(
    ("a", "b"), parse_pairs("hot/cold open/shut huge/small huge/tiny wealthy/poor alive/dead", "a")
)
def test_opposite_adjectives(a, b):
    assert incompatible(a, b)
    assert incompatible(b, a)


@pytest.mark.parametrize(
    ("a", "b"), parse_pairs("hot/hot huge/large tiny/hot red/white sleepy/awake huge/enormous", "a")
)
def test_compatible_adjectives(a, b):
    assert not incompatible(a, b)
