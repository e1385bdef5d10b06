"""Interpretation of a subject as generic, existential or collective."""

from msgspec.structs import replace

from entails.logic.algebra import (
    GROUP,
    IMPLICIT_SUBJECT,
    fill_gap,
    list_clauses,
    map_clauses,
    negate_tree,
)
from entails.logic.classes import CLASSES, EPISODIC, is_collective
from entails.logic.fact import (
    JUNCTIONS,
    OBJECT,
    Node,
    NodeType,
    Role,
    append_children,
    get_child,
    is_indefinite,
)
from entails.semantics.composition.canonical_forms import canonicalize_clause
from entails.semantics.composition.exceptions import move_exception_to_subject
from entails.semantics.word_classes import GRAMMAR, PERSON, is_kind


def attach_subject(tree: Node, subject: Node, embedded: bool) -> Node:
    clauses = list_clauses(tree)
    if subject.kind == NodeType.OPAQUE:
        subject = replace(subject, kind=NodeType.NAME, operator="name")
        tree = map_clauses(tree, lambda clause: append_children(clause, Node(NodeType.OPAQUE, "")))
    if subject.kind in JUNCTIONS:
        parts = tuple(_resolve_genericity(part, clauses[0], embedded) for part in subject.children)
        together = subject.operator == GROUP or (
            subject.lemma == "and" and any(map(_is_collective_predicate, clauses))
        )
        subject = replace(subject, children=parts, operator=GROUP if together else "")
        if subject.negated and any(part.operator == "generic" for part in parts):
            return fill_gap(
                negate_tree(tree), replace(subject, kind=NodeType.AND, negated=False), IMPLICIT_SUBJECT
            )
    else:
        subject = _resolve_genericity(
            subject, next((c for c in clauses if c.form in EPISODIC), clauses[0]), embedded
        )
        if tree.kind == NodeType.CLAUSE:
            tree, subject = move_exception_to_subject(tree, subject)
    return map_clauses(fill_gap(tree, subject, IMPLICIT_SUBJECT), canonicalize_clause)


def _resolve_genericity(subject: Node, clause: Node, embedded: bool) -> Node:
    """Decide whether a bare or indefinite subject speaks of a kind."""
    if subject.kind != NodeType.NOUN or not is_indefinite(subject) or subject.negated:
        return subject
    if not subject.determiner:
        if not subject.form and any(member.form == "superlative" for member in subject.children):
            return replace(subject, operator="the")  # "The capital and largest city, Suva, …"
        if "progressive" in clause.form or subject.lemma == "other":  # "Others disagree" are some others.
            return subject
        return replace(subject, operator="bare" if clause.form in EPISODIC else "generic")
    if subject.determiner not in ("a", "an") or embedded or clause.form != "present" or _is_locative(clause):
        return subject
    if _is_existential_obligation(clause):
        return subject
    if clause.operator or clause.lemma == "be":
        return replace(subject, operator="generic")
    # "A man opens the door" may tell of one man.
    scene = clause.lemma not in CLASSES["stative"] and any(m.determiner == "the" for m in clause.children)
    return replace(subject, operator="bare" if scene or is_kind(subject, PERSON) else "generic")


def _is_existential_obligation(clause: Node) -> bool:
    """ "A manager must sign each contract" asks it of one manager, and "must sign his timesheet" of all."""
    task = get_child(clause, OBJECT)
    if task is None or clause.lemma not in GRAMMAR["oversight verb"] or clause.negated or not clause.dual:
        return False
    return get_child(task, Role.POSSESSOR) is None


def _is_locative(clause: Node) -> bool:
    """ "A cat is on the mat" and "a cat is here" tell of one cat."""
    if clause.lemma != "be" or clause.operator or get_child(clause, OBJECT) is not None:
        return False
    return all(m.role in CLASSES["place"] or m.role == Role.MANNER for m in clause.children[1:2])


def _is_collective_predicate(clause: Node) -> bool:
    """Whether "A and B" may do this together and neither alone: "met", "paid $5", "are the owners"."""
    meets_a_third = clause.lemma == "meet" and get_child(clause, OBJECT) is not None
    if is_collective(clause) and not meets_a_third:
        return True
    return any(
        is_collective(member)
        or member.text == "other"
        or (member.amount and member.role != Role.TIME)
        or (clause.lemma == "be" and member.role == OBJECT and _is_group_noun(member))
        for member in clause.children
    )


def _is_group_noun(noun: Node) -> bool:
    """Neither of A and B alone is "the owners", or "a dish"."""
    return noun.determiner in ("a", "an") or (noun.operator == "the" and noun.form == "plural")
