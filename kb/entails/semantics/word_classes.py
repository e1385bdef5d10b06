"""Word classes that the reader uses, from the `grammar` table and from WordNet."""

from entails.lexicon.kinds import is_a
from entails.lexicon.wordnet import wordnet
from entails.logic.fact import Node
from entails.tables import read_classes

GRAMMAR = read_classes("semantics/grammar")
PERSON = "person.n.01"
SITES = (
    "location.n.01", "structure.n.01", "body_of_water.n.01", "geological_formation.n.01", "land.n.04",
    "facility.n.01", "institution.n.01",
)  # fmt: skip


def is_kind(node: Node, *kinds: str) -> bool:
    """Whether a word's likeliest sense is one of these synsets, or lies below one."""
    return bool(node.senses) and any(is_a(node.senses[0][0], kind) for kind in kinds)


def is_concrete(node: Node) -> bool:
    return is_kind(node, "object.n.01", PERSON, "produce.n.01", "baked_goods.n.01")


def is_relational(adjective: str) -> bool:
    """Whether an adjective may only point to a noun, as "nuclear" and "Polish" do."""
    return any(wordnet().get_lexname(sense) == "adj.pert" for sense in wordnet().synsets(adjective, "a"))
