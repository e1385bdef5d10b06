"""Prepositional phrase attachment: "on the beach" may modify the verb or the preceding noun."""

from collections.abc import Iterator

from entails.inference.alignment.clauses import Aligner
from entails.inference.edits import Edits, make_rewrite
from entails.inference.mutations import Mutation
from entails.inference.node_tests import is_clause
from entails.inference.polarity import get_child_polarity
from entails.inference.rules.base import InferenceRule
from entails.logic.algebra import move_across_negation
from entails.logic.classes import CLASSES
from entails.logic.fact import (
    CONJUNCT,
    OBJECT,
    RELATIVE,
    Node,
    NodeType,
    append_children,
    get_child,
    remove_child,
    replace_child,
)
from entails.logic.relations import Polarity, Relation
from entails_api.results import Basis

_BOUND_TO_NOUN = frozenset(
    ["of", "than", "as", "such as", "modifier", "measure", "aside", RELATIVE, CONJUNCT]
)
_INDEFINITE = ("some", "number", "several")


def _apply_reattachment(aligner: Aligner, premise: Node, goal: Node) -> Iterator[Edits]:
    """Compare two clauses with all such phrases given to their verbs."""
    if not is_clause(premise) or premise.negated != goal.negated:
        return
    flat_premise, flat_goal = _raise_phrases(premise), _raise_phrases(goal)
    if flat_premise is premise and flat_goal is goal:
        return
    if (get_child(premise, OBJECT) is None) != (get_child(goal, OBJECT) is None):
        return
    if (edits := aligner.align_premise(flat_premise, flat_goal)) is not None:
        yield _make_attachment_edits(goal, flat_goal) + edits + _make_attachment_edits(flat_premise, premise)


def _make_attachment_edits(before: Node, after: Node) -> Edits:
    return (
        []
        if before is after
        else [make_rewrite(Mutation.ATTACHMENT, before, after, relation=Relation.EQUIVALENT)]
    )


def _raise_phrases(clause: Node) -> Node:
    if clause.lemma == "be" and get_child(clause, OBJECT) is not None:
        return clause
    # Only in "There is a dog on the beach" does a subject stand after its verb.
    for host in clause.children if clause.lemma == "be" else clause.children[1:]:
        if host.children and _is_existential(host, clause) and _is_movable(last := host.children[-1], host):
            return _raise_phrases(
                append_children(
                    replace_child(clause, host, remove_child(host, last)), move_across_negation(clause, last)
                )
            )
    return clause


def _is_existential(phrase: Node, clause: Node) -> bool:
    """Return True if `phrase` is existential, so that a phrase that leaves it restricts no rule."""
    if phrase.kind != NodeType.NOUN or phrase.negated:
        return False
    return phrase.operator == "the" or (phrase.operator in _INDEFINITE and phrase.dual == clause.negated)


def _is_movable(member: Node, host: Node) -> bool:
    if get_child_polarity(host, member) is not Polarity.UP and member.role not in CLASSES["essential"]:
        return False  # "A ban on plastic bags"
    return member.start > host.start and member.role not in _BOUND_TO_NOUN and member.kind != NodeType.OPAQUE


REATTACHMENT = InferenceRule(Basis.DEFAULT, is_clause, _apply_reattachment)
