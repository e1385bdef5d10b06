"""The rules of inference for comparisons."""

from typing import NamedTuple

from msgspec.structs import replace

from entails.logic.fact import OBJECT, SUBJECT, Node, get_child, get_semantic_key, remove_child, replace_child
from entails.logic.operators import RIGID, get_operator_name
from entails.verification import lexical
from entails.verification.calculus import Calculus


class _Comparison(NamedTuple):
    greater: object
    lesser: object
    strict: bool
    """True for "than", and False for "as"."""


def follows_by_comparison(goal: Node, tree: Node, calculus: Calculus) -> bool:
    """Return True if `goal` follows by the converse or the transitivity of comparatives."""
    stated, claimed = (_parse_comparison(clause, calculus.allows_defaults) for clause in (tree, goal))
    if stated is None or tree.negated:
        return False
    lemmas = [lemma for lemma in calculus.lemmas if lemma.lemma == goal.lemma and not lemma.negated]
    if claimed is None:  # Who is taller than someone tall is tall.
        subjects = [_get_party_key(member) for clause in (goal, *lemmas) for member in clause.children]
        return (
            calculus.allows_defaults
            and tree.lemma == goal.lemma
            and subjects == [stated.greater, stated.lesser]
        )
    is_reversed = (claimed.greater, claimed.lesser) == (stated.lesser, stated.greater)
    if goal.lemma != tree.lemma:
        return (
            is_reversed
            and claimed.strict == stated.strict
            and not goal.negated
            and lexical.is_exclusive_pair(goal, tree)
        )
    if goal.negated:
        return is_reversed and (stated.strict or claimed.strict)
    further = [_parse_comparison(lemma, calculus.allows_defaults) for lemma in lemmas]
    return any(_is_transitive_chain(stated, second, claimed) for second in further if second)


def _is_transitive_chain(first: _Comparison, second: _Comparison, whole: _Comparison) -> bool:
    linked = (first.greater, first.lesser, second.lesser) == (whole.greater, second.greater, whole.lesser)
    return linked and (first.strict or second.strict or not whole.strict)


def _parse_comparison(clause: Node, allows_defaults: bool) -> _Comparison | None:
    subject, standard = get_child(clause, SUBJECT), get_child(clause, "than") or get_child(clause, "as")
    if subject is None or standard is None or len(clause.children) != 2:
        return None
    if not allows_defaults and not {subject.operator, standard.operator} <= RIGID:
        return None
    return _Comparison(_get_party_key(subject), _get_party_key(standard), standard.role == "than")


def _get_party_key(phrase: Node) -> object:
    """Return a key for `phrase` that is equal for a bare plural as subject and as standard."""
    return get_semantic_key(replace(phrase, operator="some") if phrase.operator == "generic" else phrase)


def follows_by_count_comparison(goal: Node, tree: Node, calculus: Calculus) -> bool:
    """Return True if `goal` is a count that follows from "more than Jon" and Jon's count."""
    more = get_child(tree, OBJECT)
    compared_party = more and (get_child(more, "than") or get_child(tree, "than"))
    counted = get_child(goal, OBJECT)
    if (
        not (more and compared_party and counted and counted.amount)
        or get_operator_name(more) != "more"
        or tree.negated
    ):
        return False
    tree = remove_child(tree, compared_party)
    least = replace(remove_child(more, compared_party), operator="count", amount=counted.amount)
    own = replace_child(tree, more, least)
    fewer = replace(least, amount=(counted.amount[0] - 1, counted.amount[1]))
    rivals = replace_child(replace_child(tree, more, fewer), tree.children[0], compared_party)
    return get_semantic_key(own) == get_semantic_key(goal) and calculus.is_proved(rivals)


def follows_by_scale_ends(goal: Node, calculus: Calculus) -> bool:
    """Return True if the lemmas put the two arguments of `goal` at opposite ends of one scale."""
    ends = [lemma.children for lemma in calculus.lemmas if lemma.lemma == "be" and not lemma.negated]
    if goal.negated or _parse_comparison(goal, False) is None or len(ends) != 2:
        return False
    (first, low), (second, high) = ends
    has_same_scale = low.lemma == high.lemma and len(low.children) == len(high.children) == 1
    same_things = [get_semantic_key(first), get_semantic_key(second)] == [
        get_semantic_key(member) for member in goal.children
    ]
    return (
        has_same_scale
        and same_things
        and low.children[0].lemma == goal.lemma
        and lexical.is_exclusive_pair(goal, high.children[0])
    )
