"""The polarity of each child of a node. Proofs and `analyze` both use it."""

from entails.lexicon.monotonicity_classes import is_extensional_verb, is_opaque_head
from entails.logic.classes import CLASSES, EPISODIC
from entails.logic.fact import OBJECT, Node, NodeType, get_child
from entails.logic.monotonicity import get_dependent_polarity, get_subordination_polarities
from entails.logic.relations import Polarity
from entails.semantics.word_classes import is_concrete

_VERB_ARGUMENT_ROLES = (OBJECT, "from", "to", "of")
_NOUN_ARGUMENT_ROLES = ("of", "on", "to", "from")


def get_child_polarity(parent: Node, child: Node) -> Polarity:
    """Return the polarity of `child` in `parent`, apart from the negation and quantifier of `parent`.

    The polarity of a noun under its quantifier is `logic.operators.get_restrictor_polarity`.
    """
    if parent.kind == NodeType.SUBORDINATION:
        return get_subordination_polarities(parent)[child is not parent.children[0]]
    if _is_opaque_argument(parent, child):
        return Polarity.FLAT
    if parent.kind == NodeType.CLAUSE:
        return get_dependent_polarity(parent, child, is_concrete)
    return Polarity.FLAT if child.role in CLASSES["essential"] else Polarity.UP


def is_polarity_assumed(clause: Node, child: Node) -> bool:
    """Return True if `child` may denote a kind, and `clause` is not known to be monotone in it."""
    is_bare_object = child.role == OBJECT and child.kind == NodeType.NOUN and not child.determiner
    return is_bare_object and clause.pos == "v" and not is_extensional_verb(clause.lemma)


def _is_opaque_argument(parent: Node, child: Node) -> bool:
    if child.kind != NodeType.NOUN or (parent.kind == NodeType.CLAUSE and child is parent.children[0]):
        return False
    if parent.kind == NodeType.NOUN:
        return child.role in _NOUN_ARGUMENT_ROLES and is_opaque_head(parent.lemma, "n")
    direct_object = get_child(parent, OBJECT)
    if direct_object is not None and direct_object is not child and _is_opaque_argument(direct_object, child):
        return True  # A parser may attach "on plastic bags" to the verb of "announced a ban".
    # "Vetoed a bill" and "discarded the old chair" are about specific things.
    is_specific = child.operator == "the" or (
        bool(child.determiner) and (parent.form in EPISODIC or not parent.senses) and not child.dual
    )
    return (
        parent.pos == "v"
        and child.role in _VERB_ARGUMENT_ROLES
        and not is_specific
        and is_opaque_head(parent.lemma, "v")
    )
