from pathlib import Path

import pytest

from entails.syntax.parser import parse_sentences
from entails.training.parser.evaluation import list_misparsed_generics


def assert_parsed_as(marked):
    """Each word of `marked` is followed by its expected /TAG, /label, or /label>head."""
    [parsed] = parse_sentences(
        [" ".join(word.partition("/")[0] for word in marked.split()).replace(" .", ".")]
    )
    annotations = [
        {tag, dep, f"{dep}>{parsed.words[head]}"}
        for tag, dep, head in zip(parsed.tags, parsed.deps, parsed.heads, strict=True)
    ]
    for word, actual in zip(marked.split(), annotations, strict=True):
        assert set(word.split("/")[1:]) <= actual, (word, actual)


def test_short_generics_get_their_verb_and_roles():
    misparsed, sentence_count = list_misparsed_generics(Path(__file__).parent / "generics.txt")
    assert sentence_count >= 200
    assert len(misparsed) <= 0.03 * sentence_count, misparsed


@pytest.mark.parametrize(
    "marked",
    [
        "If the river floods/VBZ/advcl , the road closes/ROOT .",
        "Dogs/nsubj that bark/relcl bite/ROOT .",
        "Dogs/nsubj bark/ROOT and cats/nsubj>meow meow/conj .",
        "Alloys such as zorium and velt/conj conduct/ROOT electricity/dobj .",
        "Anchovies were an ideal/JJ topping/attr for Italian sailors .",
        "Running/amod water/nsubj erodes rock .",
        "Someone is/aux typing/VBG/ROOT on a keyboard .",
        "There is no person/attr boiling/acl noodles/dobj .",
        "There is no kitten/attr drinking/acl milk .",
        "There is not a single adult/attr walking/acl in the city .",
        "A woman is deep frying/ROOT food .",
        "A man is rock climbing/ROOT .",
        "A man is wearing a hat and dancing/conj>wearing .",
        "Under the table is a cat/nsubj .",
        "Few math students like/ROOT any subject .",
        "Not many people like/ROOT lions .",
        "Three dogs like/ROOT four cats .",
        "Nobody saw any woman/dobj indoors/RB .",
        "Otters have/ROOT webbed/amod feet and dense fur .",
        "Otters have eaten/ROOT fish .",
        "Otters eat crabs and clams/NNS .",
        "Ann is a pilot and lives/VBZ/conj>is in Oslo .",
        "Fungal cells contain mitochondria but lack/conj>contain chloroplasts .",
        "Plants have/ROOT leaves/dobj .",
        "Snakes shed/VBP skin .",
        "Harry is kind/JJ/acomp .",
        "Jompuses/NNS are/ROOT not mean/JJ/acomp .",
        "Every wumpus/NN/nsubj is an impus/NN/attr .",
        "Wugs/NNS/nsubj blick/ROOT feps/dobj .",
        "Cold/amod>things , young/amod things/nsubj are furry .",
        "All/det>people smart/amod>people , big people/nsubj are nice .",
        "The bald/JJ/amod eagle/nsubj visits/ROOT the mouse/dobj .",
        "If someone needs/advcl the cat and the cat/nsubj>is is/conj>needs green then they visit/ROOT it .",
        "As the mass of an object increases/VBZ/advcl , its weight grows/ROOT .",
        "He was re-elected/VBN/ROOT senator .",
        "She bought a hat , a scarf/conj , and a coat/conj .",
        "Bats fly/ROOT like/IN birds .",
        "Three dogs like/ROOT four cats",
        "Rex chases at most two hamsters/dobj .",
        "Bella sleeps or is chased by at most two dogs/pobj .",
        "At most two poodles/nsubj sing .",
        "Rex is admired by Bella and sleeps/VBZ .",
        "Some mammals sleep and chase/VBP Rex/dobj .",
        "Bella is hungry and chases/VBZ at least two hamsters/dobj .",
        "Some wugs/nsubj>swim that admire/relcl no mammal/dobj swim/ROOT .",
        "At least two parrots/nsubj that admire/relcl every hamster are/ROOT wet .",
        "All parrots are animals , or all wet animals admire Rex/dobj .",
        "He refused to sing or dance/VB .",
        "There is no woman/attr dancing/acl",
        "There is no one/attr typing/acl",
        "There is no parrot/attr speaking/acl",
        "There is no man with a salad dressing/pobj",
        "There is no baby/attr being put/acl into a can by a woman",
        "There is no water being drunk/VBN by/agent a cat",
        "There is no little kid/NN playing football and falling into the grass",
        "A woman is grating/ROOT carrots/dobj",
        "Two men are fist fighting/ROOT in a ring",
        "A boy/nsubj not wearing/acl a shirt is walking holding a tree branch near the park .",
        "A man , a woman/conj and two girls are walking on the beach",
        "A girl in an orange shirt and clown makeup/conj is standing in a park",
        "Most members of the kingdom Fungi/appos are nonmotile .",
        "Many sources stress an integration of esoteric and exoteric approaches to/prep alchemy/pobj .",
        "Some wugs are chased by every animal and sleep/VBP/conj>chased .",
        "The store manager approves leave/NN/compound requests .",
        "Ann asked if a dog barked/ccomp .",
        "•/punct Cats/NNS purr/ROOT",
    ],
)
def test_difficult_constructions_are_parsed(marked):
    assert_parsed_as(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "Close/VB/ROOT the valve .",
        "Check/VB/ROOT records/dobj .",
        "Store/VB/ROOT chemicals/dobj safely .",
        "Use/VB/ROOT gloves/dobj .",
        "Report/VB/ROOT incidents/dobj immediately .",
        "Do/aux lions/nsubj hunt/VB/ROOT zebras/dobj ?",
        "Does/aux heat/nsubj melt/VB/ROOT ice/dobj ?",
        "Is/ROOT Rex/nsubj a dog/attr ?",
        "Are/ROOT whales/nsubj fish/attr ?",
    ],
)
def test_imperatives_and_questions_are_parsed(marked):
    assert_parsed_as(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "Apple/NNP released a phone .",
        "Apple/NN is a fruit .",
        "Rex/NNP is an animal .",
        "Smith/NNP signed the contract .",
        "Iris/NNP handles cash .",
        "Pat/NNP chases Max/NNP .",
        "Turkey/NNP is a country .",
        "Fep/NNP is a wug .",
        "The firm has an office in Leeds/NNP .",
        "Dogs/NNS bark .",
        "Heat/NN melts ice .",
        "Water/NN is a liquid .",
        "Vitamin/NN C/NN prevents scurvy .",
        "All Europeans/NNS have DNA/NN .",
        "obama/NNP was born in hawaii/NNP",
        "JOHN/NNP SMITH/NNP OWNS DOGS/NNS",
    ],
)
def test_names_are_distinguished_from_common_nouns(marked):
    assert_parsed_as(marked)


@pytest.mark.xfail(strict=True, reason="the packaged weights misparse these sentences")
@pytest.mark.parametrize(
    "marked",
    [
        "A tree has a trunk and leaves/NNS .",
        "More than three students cheated/ROOT in this class",
        "There is no man with a hard hat/pobj dancing/acl>man",
        "Even if you are/advcl addicted to cigarettes you can smoke/ROOT two a day",
        "Will/NNP/nsubj owns a car .",
        "The manager approves leave/NN/compound requests .",
    ],
)
def test_known_misparses(marked):
    assert_parsed_as(marked)
