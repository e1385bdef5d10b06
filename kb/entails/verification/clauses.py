"""The entailment relation of two clauses of one sign, by their verbs, children and quantifier order."""

from functools import partial, reduce
from itertools import combinations
from typing import TYPE_CHECKING

from entails.logic.algebra import GROUP, is_argument
from entails.logic.fact import COMPLEMENT, SUBJECT, Node, NodeType
from entails.logic.operators import EVERY, RIGID, get_operator_name, get_verb_signature
from entails.logic.relations import Polarity, Relation, join_relations, project_relation
from entails.verification import lexical, phrases
from entails.verification.monotonicity import is_opaque_position, is_required_child
from entails.verification.order import (
    DOWN,
    EQUIVALENT,
    FLAT,
    FORWARD,
    INDEPENDENT,
    UP,
    compare_both_directions,
    to_relation,
)

if TYPE_CHECKING:
    from entails.verification.calculus import Calculus

_SOME = frozenset(["some", "bare"])
_CLOSEST_FIRST = list(Relation)


def compute_clause_relation(calculus: Calculus, old: Node, new: Node) -> Relation:
    # In negation normal form, negation scopes over the event and under the quantifiers.
    event = DOWN if old.negated else UP
    if _has_non_monotone_operator(old) and _has_non_monotone_operator(new):
        event = FLAT
    word, tense, modal = (
        compare_both_directions(partial(implies, allows_defaults=calculus.allows_defaults), old, new)
        for implies in (lexical.entails_word, lexical.entails_tense, lexical.entails_modal)
    )
    changes = [project_relation(word, event), project_relation(tense, event), modal]
    added, pairs = list(range(len(new.children))), []
    for position, member in enumerate(old.children):
        options = [
            (_compare_dependents(calculus, old, position, new, other, event), other) for other in added
        ]
        change, other = min(
            options, key=lambda option: _CLOSEST_FIRST.index(option[0]), default=(INDEPENDENT, -1)
        )
        if change is INDEPENDENT:
            changes.append(_compute_deletion_relation(calculus, member, old, event))
        else:
            added.remove(other)
            changes.append(change)
            pairs.append((other, (member, new.children[other])))
    changes += [
        project_relation(_compute_deletion_relation(calculus, new.children[n], new, event), DOWN)
        for n in added
    ]
    changes += [
        _compute_swap_relation(outer, inner, calculus.allows_defaults)
        for (x, outer), (y, inner) in combinations(pairs, 2)
        if x > y
    ]
    return reduce(join_relations, changes)


def _has_non_monotone_operator(clause: Node) -> bool:
    """Return True if a non-monotone operator scopes over the predicate."""
    return any(member.kind == NodeType.OPAQUE or member.operator == "exactly" for member in clause.children)


def _compare_dependents(
    calculus: Calculus, old: Node, position: int, new: Node, other: int, event: Polarity
) -> Relation:
    """Return the relation that `old` and `new` would have if only the two given children differed."""
    first, second = old.children[position], new.children[other]
    role = compare_both_directions(
        partial(lexical.entails_role, allows_defaults=calculus.allows_defaults), first, second
    )
    if role is INDEPENDENT or is_argument(first) != is_argument(second):
        return INDEPENDENT
    change, polarity = calculus.compute_relation(first, second), event
    if first.role == COMPLEMENT and not is_argument(first):
        rule = get_verb_signature(old, first) or get_verb_signature(new, second)
        polarity = rule.polarity.compose_with(event) if rule else FLAT
    elif change is INDEPENDENT and calculus.allows_defaults and first.kind == second.kind == NodeType.NAME:
        change = compare_both_directions(lexical.is_located_in, first, second)
    elif is_argument(first):
        polarity = FLAT if _is_non_monotone_position(old, position, new) else UP
        if change is not EQUIVALENT and old.lemma == "be" and position == 1 and not old.negated:
            subject = (new if new.children[0].operator == "that" else old).children[0]
            change = compare_both_directions(
                partial(phrases.entails_phrase, calculus, subject=subject), first, second
            )
    return join_relations(project_relation(role, event), project_relation(change, polarity))


def _is_non_monotone_position(clause: Node, position: int, other: Node) -> bool:
    """Return True if an argument is in the scope of "exactly", or is the object of a verb such as "avoid"."""
    argument = clause.children[position]
    if _has_non_monotone_operator(other) and any(
        member.operator == "exactly" for member in clause.children[:position]
    ):
        return True
    return is_opaque_position(clause, argument)


def _compute_swap_relation(
    outer: tuple[Node, Node], inner: tuple[Node, Node], allows_defaults: bool
) -> Relation:
    """Return the relation for swapping two arguments' scope: "some … every" entails "every … some"."""
    first, second = ({get_operator_name(node) for node in pair} for pair in (outer, inner))
    if not (is_argument(outer[0]) and is_argument(inner[0])) or (first | second) & RIGID:
        return EQUIVALENT
    if allows_defaults and not any(node.dual for node in (*outer, *inner)):
        return EQUIVALENT
    if {"exactly", "~exactly"} & (first | second):
        return INDEPENDENT
    return to_relation(bool(first & _SOME) or EVERY in second, bool(second & _SOME) or EVERY in first)


def _compute_deletion_relation(calculus: Calculus, member: Node, clause: Node, event: Polarity) -> Relation:
    """Return the relation of `clause` to itself without `member`. Negation does not affect an aside."""
    if member.role == "aside":
        return FORWARD
    anyone = (member.role, member.kind, member.pos) == (SUBJECT, NodeType.NOUN, "p") and not member.children
    if calculus.allows_defaults and anyone and member.dual == clause.negated:  # A passive implies an agent.
        return EQUIVALENT
    return project_relation(FORWARD, event) if _is_optional(calculus, member, clause) else INDEPENDENT


def _is_optional(calculus: Calculus, member: Node, clause: Node) -> bool:
    """Return True if an event with this child is also an event without it."""
    if member.kind == NodeType.OPAQUE:  # Only the standard of "more cars than Jon sold"
        return member.lemma.startswith("than ") and any(m.operator == "more" for m in clause.children)
    if is_required_child(member, clause, calculus.fronted_conditions):
        return False
    if not is_argument(member) or member.operator in (*RIGID, "generic", "bare", GROUP):
        return True
    if member.dual == clause.negated:
        return member.operator not in ("other", "which") and member.amount != (0, 0)
    inhabited = (member.lemma == "time" and not member.children) or phrases.has_members(calculus, member)
    return not clause.negated and get_operator_name(member) == EVERY and inhabited
