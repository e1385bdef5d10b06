"""Exceptions to a rule: "All staff get a bonus, except interns", or "This does not apply to interns"."""

from collections.abc import Sequence

from msgspec.structs import replace

from entails.logic.algebra import (
    HOLE,
    list_clauses,
    make_is_a_clause,
    make_junction,
    map_clauses,
    negate_tree,
)
from entails.logic.fact import (
    OBJECT,
    RELATIVE,
    Node,
    NodeType,
    append_children,
    get_widest_scope_argument,
    remove_child,
    replace_child,
)
from entails.semantics.word_classes import GRAMMAR, PERSON, is_kind

_EXCEPT = "except"


def build_exception_clause(phrase: Node) -> Node:
    """ "Except engineers", as a relative clause: that is not an engineer."""
    parts = list_clauses(phrase)
    return replace(
        negate_tree(make_junction(NodeType.OR, [make_is_a_clause(HOLE, part) for part in parts])),
        role=RELATIVE,
    )


def move_exception_to_subject(clause: Node, subject: Node) -> tuple[Node, Node]:
    """ "All staff get a bonus, except interns": an exception at the end belongs to the subject."""
    for member in clause.children:
        if member.role in GRAMMAR["exception"] and member.kind in (NodeType.NOUN, NodeType.NAME):
            rivals = [other for other in clause.children if other.dual and other is not member]
            if not rivals and _is_general(subject):
                return remove_child(clause, member), append_children(subject, build_exception_clause(member))
    return clause, subject


def _is_general(subject: Node) -> bool:
    return subject.dual or subject.negated or subject.operator == "generic"


def extract_exceptions(tree: Node) -> list[Node]:
    """Return the phrases by which `tree` restricts the previous sentence's rule: "except interns"."""
    return [
        phrase
        for clause in list_clauses(tree)
        if get_widest_scope_argument(clause)
        for phrase in _extract_clause_exceptions(clause)
    ]


def _extract_clause_exceptions(clause: Node) -> list[Node]:
    subject, *rest = clause.children
    phrases = [member for member in rest if member.kind != NodeType.MODIFIER]
    excludes = clause.lemma in GRAMMAR["covering" if clause.negated else "exempting"]
    if subject.lemma == "exception":  # "The only exception is interns"
        exceptions = [member for member in phrases if member.role == OBJECT]
    elif _is_rule_reference(subject) and excludes:  # "This does not apply to interns"
        exceptions = phrases[:1]
    elif _is_rule_reference(subject):  # "This applies only to adults"
        only = any(member.lemma == "only" or member.role.startswith("only ") for member in rest)
        return [replace(m, role="only for") for m in phrases if only and clause.lemma in GRAMMAR["covering"]]
    else:  # "Interns are exempt from this", "Interns are an exception"
        named = not clause.negated and any(member.lemma == "exception" for member in phrases[:1])
        exceptions = [subject] if named or (excludes and all(map(_is_rule_reference, phrases))) else []
    return [replace(phrase, role=_EXCEPT) for phrase in exceptions]


def _is_rule_reference(phrase: Node) -> bool:
    return phrase.lemma in GRAMMAR["rule"] and phrase.operator in ("name", "the")


def apply_exceptions(rule: Node, exceptions: Sequence[Node]) -> Node:
    """Restrict the general clauses of `rule` by `exceptions`. Clauses about one individual are unchanged."""

    def restrict_clause(clause: Node) -> Node:
        if clause.kind == NodeType.SUBORDINATION and len(clause.children) == 2:
            return replace(
                clause, children=(clause.children[0], map_clauses(clause.children[1], restrict_clause))
            )
        subject = get_widest_scope_argument(clause)
        if subject is None or not (clause.negated or any(map(_is_general, clause.children))):
            return clause
        if _is_general(subject) and all(_is_subject_exception(subject, phrase) for phrase in exceptions):
            return replace_child(
                clause, subject, append_children(subject, *map(build_exception_clause, exceptions))
            )
        return append_children(clause, *exceptions)

    return map_clauses(rule, restrict_clause)


def _is_subject_exception(subject: Node, exception: Node) -> bool:
    """Whether an exception is to a rule's subject, and not to its time or place."""
    people = is_kind(exception, PERSON) and is_kind(subject, PERSON, "social_group.n.01")
    return people and exception.role == _EXCEPT
