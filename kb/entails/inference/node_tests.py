"""Predicates on clauses and phrases that several mutations share."""

from entails.logic.algebra import is_argument
from entails.logic.classes import CLASSES
from entails.logic.fact import OBJECT, Node, NodeType, get_child, is_bare, is_passive
from entails.tables import read_classes

WORD_CLASSES = read_classes("inference/classes")
ANYTHING = ("thing", "person")
"""The nouns of "something" and "someone"."""
_POINTS_IN_TIME = ("date", "day of the year", "time of day")


def is_pronoun(phrase: Node) -> bool:
    return phrase.kind == NodeType.NAME and phrase.pos == "p"


def is_anyone(phrase: Node) -> bool:
    """Return True if a phrase is a mere "somebody", "nothing" or the like."""
    return phrase.kind == NodeType.NOUN and phrase.pos == "p" and not phrase.children


def is_countable(noun: Node) -> bool:
    """Return True for a count noun: "a table" and "tables", but not "wood"."""
    return bool(noun.determiner or noun.form)


def is_action(clause: Node) -> bool:
    """Return True if a clause tells what something does, and not what it is, has or knows."""
    return clause.pos == "v" and clause.lemma not in CLASSES["stative"]


def is_reversible_state(clause: Node) -> bool:
    """Return True for an agentless passive that describes a temporary state: "The shop is closed"."""
    return (
        clause.lemma in WORD_CLASSES["reversible"]
        and is_passive(clause)
        and get_child(clause, "subject") is None
    )


def is_deontic(clause: Node) -> bool:
    """Return True if a clause states a duty, a ban or a permission."""
    return clause.operator in ("may", "should")


def is_copula(clause: Node) -> bool:
    """Return True if a clause is "X is Y" or "X is in Y", or its denial, and no more."""
    return clause.lemma == "be" and len(clause.children) == 2 and not clause.operator


def is_existence_denial(clause: Node) -> bool:
    """Return True for a clause such as "There is no bar"."""
    return clause.negated and clause.lemma == "be" and len(clause.children) == 1


def get_predicate_noun(clause: Node) -> Node | None:
    """Return the Y of "X is a Y", or None."""
    if not is_copula(clause):
        return None
    kind = clause.children[1]
    return kind if kind.kind == NodeType.NOUN and kind.role == OBJECT else None


def is_link(tree: Node, *words: str) -> bool:
    """Return True if a tree joins two clauses by one of these words."""
    return tree.kind == NodeType.SUBORDINATION and tree.lemma in words and len(tree.children) == 2


def is_clause(tree: Node) -> bool:
    """Return True if `tree` is a single clause with at least one argument."""
    return tree.kind == NodeType.CLAUSE and bool(tree.children)


def is_affirmative_clause(tree: Node) -> bool:
    return is_clause(tree) and not tree.negated


def is_negative_clause(tree: Node) -> bool:
    return is_clause(tree) and tree.negated


def is_definite(member: Node) -> bool:
    """Return True if a child means the same in two sentences, as "a door" need not."""
    if not is_argument(member) or member.operator in ("name", "the"):
        return True
    return not member.dual and (is_bare(member) or is_point_in_time(member))


def is_point_in_time(member: Node) -> bool:
    return member.role == "time" and member.lemma in _POINTS_IN_TIME


def is_ordinal_adverb(child: Node) -> bool:
    return child.kind == NodeType.MODIFIER and child.lemma == "first"


def is_unique_event(clause: Node) -> bool:
    """Return True if `clause` can happen only once: one thing is born, founded or first published once."""
    if clause.lemma not in CLASSES["once"] and not any(map(is_ordinal_adverb, clause.children)):
        return False
    is_unaccusative = clause.lemma in WORD_CLASSES["unaccusative"]
    undergoer = get_child(clause, OBJECT) or (clause.children[0] if is_unaccusative else None)
    return undergoer is not None and is_definite(undergoer) and undergoer.form != "plural"
