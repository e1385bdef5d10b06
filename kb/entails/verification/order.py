"""Short names for the four entailment relations, and functions that compute them."""

from collections.abc import Callable, Sequence
from functools import reduce

from entails.logic.fact import Node
from entails.logic.relations import Polarity, Relation, join_relations, project_relation

UP, DOWN, FLAT = Polarity.UP, Polarity.DOWN, Polarity.FLAT
EQUIVALENT, INDEPENDENT = Relation.EQUIVALENT, Relation.INDEPENDENT
FORWARD, REVERSE = Relation.FORWARD, Relation.REVERSE
ENTAILING_RELATIONS = (EQUIVALENT, FORWARD)


def to_relation(forward: bool, reverse: bool) -> Relation:
    if forward:
        return EQUIVALENT if reverse else FORWARD
    return REVERSE if reverse else INDEPENDENT


def compare_both_directions(implies: Callable[[Node, Node], bool], old: Node, new: Node) -> Relation:
    return to_relation(implies(old, new), implies(new, old))


def compare_children(
    relation: Callable[[Node, Node], Relation], old: Node, new: Node, polarities: Sequence[Polarity]
) -> Relation:
    """Return the relation of two trees whose children correspond in order, under `polarities`."""
    if not len(old.children) == len(new.children) <= len(polarities):
        return INDEPENDENT
    triples = zip(old.children, new.children, polarities, strict=False)
    return reduce(
        join_relations, [project_relation(relation(a, b), polarity) for a, b, polarity in triples], EQUIVALENT
    )
