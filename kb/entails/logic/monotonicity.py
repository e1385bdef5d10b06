"""The polarity that predicates, quantifiers and links give to what they govern."""

from collections.abc import Callable

from entails.logic.classes import CLASSES, EPISODIC
from entails.logic.fact import COMPLEMENT, OBJECT, SUBJECT, Node, NodeType, get_child, is_bare
from entails.logic.operators import CONNECTIVES, get_verb_signature
from entails.logic.relations import Polarity

_DEGREE_ROLES = frozenset(["than", "as", "time", "measure"])
_NOT_MONOTONE = frozenset(["exactly", "all but", "more", "fewer"])


def is_monotone(argument: Node) -> bool:
    """Return False if the quantifier of `argument` is non-monotone in its scope, as "exactly
    three dogs" is.
    """
    return argument.operator not in _NOT_MONOTONE


def get_subordination_polarities(link: Node) -> tuple[Polarity, Polarity]:
    """Return the polarities of the subordinate clause and the main clause of `link`."""
    if connective := CONNECTIVES.get(link.lemma):
        return connective.subordinate, Polarity.UP
    return Polarity.UP if link.lemma == "without" else Polarity.FLAT, Polarity.FLAT


def get_dependent_polarity(clause: Node, member: Node, is_concrete: Callable[[Node], bool]) -> Polarity:
    """Return the polarity of the child `member` within the affirmative form of `clause`."""
    if member.role == COMPLEMENT:
        rule = get_verb_signature(clause, member)
        return rule.polarity if rule else Polarity.FLAT
    if member.kind != NodeType.NOUN:
        return Polarity.UP
    if member.role == "than" and is_bare(member) and not member.dual:  # Smaller than cats, not than animals
        return Polarity.FLAT
    if _is_changing_total(clause, member):
        return Polarity.UP if is_concrete(member) else Polarity.FLAT
    if member is not clause.children[0] and _is_intensional_argument(clause, member):
        return Polarity.FLAT
    return Polarity.UP


def _is_changing_total(clause: Node, noun: Node) -> bool:
    """Return True if `noun` is an aggregate that changes: sales of electric cars may rise while sales of cars
    fall.
    """
    if clause.lemma not in CLASSES["change"] or noun.lemma in CLASSES["chance"]:
        return False
    changing = noun.role == OBJECT or (noun.role == SUBJECT and get_child(clause, OBJECT) is None)
    return changing and noun.operator != "generic" and not noun.dual


def _is_intensional_argument(clause: Node, noun: Node) -> bool:
    """Return True if `clause` does not entail that `noun` exists, because it is avoided,
    feared or lacked.
    """
    if noun.role == OBJECT:
        is_specific = clause.form in EPISODIC and bool(noun.determiner) and not noun.dual  # "rejected a bid"
        return clause.lemma in CLASSES["opaque object"] and not is_specific
    if noun.role == "against" or (noun.role == "out of" and not noun.determiner):
        return True
    if clause.pos == "a":
        return noun.role not in _DEGREE_ROLES and not noun.determiner and not clause.negated
    return noun.role == "from" and clause.lemma in CLASSES["shield"]
