"""The scope position of a noun phrase, and the valid reorderings of quantifiers."""

from itertools import permutations
from typing import NamedTuple

from msgspec.structs import replace

from entails.inference.edits import Action, Edit, Edits
from entails.inference.mutations import Mutation
from entails.logic.classes import CLASSES
from entails.logic.fact import OBJECT, Node
from entails.logic.monotonicity import is_monotone
from entails.logic.operators import EVERY, EXISTENTIAL, RIGID, get_operator_name
from entails.logic.relations import Relation

_LOOSELY_SCOPED = frozenset(["generic", "bare", "some", "number", "several"])
"""Between these, the passive is taken to say what the active says."""
_TRANSPARENT = RIGID | EXISTENTIAL | {"bare"}
"""An indefinite in the scope of one of these still speaks of something real."""


class ScopeContext(NamedTuple):
    """The position at which two noun phrases are aligned."""

    clause: Node
    """The stronger of the two clauses."""
    first: bool
    """Both phrases have the widest scope in their clauses."""
    asserted: bool
    """The stronger clause is the premise itself, not a part of it."""
    outermost: bool
    """No quantifier, modal or verb keeps the stronger phrase from introducing a real individual."""
    subject: Node | None = None
    """For the Y of "X is a Y", the X."""


class ArgumentPair(NamedTuple):
    """An argument of the stronger clause, and its counterpart."""

    strong: Node
    weak: Node


def build_scope_context(
    strong: Node, weak: Node, position: int, counterpart: Node, asserted: bool
) -> ScopeContext:
    """Return the scope context of the child of `strong` at index `position`."""
    first = position == 0 and counterpart is weak.children[0]
    outermost = asserted and is_outermost(strong, position)
    predicative = strong.lemma == "be" and position == 1 and counterpart.role == OBJECT and not strong.negated
    return ScopeContext(strong, first, asserted, outermost, weak.children[0] if predicative else None)


def is_outermost(clause: Node, position: int) -> bool:
    if not position:
        return True
    if clause.operator or clause.lemma in CLASSES["intensional"]:
        return False
    return all(not member.dual and member.operator in _TRANSPARENT for member in clause.children[:position])


def add_reordering(
    edits: Edits, pairs: list[ArgumentPair], strong: Node, weak: Node, is_downward: bool
) -> Edits | None:
    """Return `edits` with a reordering if quantifiers change scope, or None if that change is invalid."""
    scopal = [pair for pair in pairs if pair.strong.operator not in RIGID and pair.weak.operator not in RIGID]
    if len(scopal) < 2:
        return edits
    position = {id(member): n for clause in (strong, weak) for n, member in enumerate(clause.children)}
    crossings = [
        (outer, inner)
        for outer, inner in permutations(scopal, 2)
        if position[id(outer.strong)] < position[id(inner.strong)]
        and position[id(outer.weak)] > position[id(inner.weak)]
    ]
    if not crossings:
        return edits
    doubtful = [
        (a.strong, b.strong) for a, b in crossings if not any(map(_can_take_narrow_scope, a, b, strict=False))
    ]
    if not all(is_monotone(pair.strong) for crossing in crossings for pair in crossing):
        return None
    if not all(get_operator_name(phrase) in _LOOSELY_SCOPED for crossing in doubtful for phrase in crossing):
        return None
    # A pair's index for the claim's side, and for the premise's.
    asked, stated = (0, 1) if is_downward else (1, 0)
    claim = strong if is_downward else weak
    moved = iter([pair[asked] for pair in sorted(pairs, key=lambda pair: position[id(pair[stated])])])
    paired = {id(pair[asked]) for pair in pairs}
    order = replace(claim, children=tuple(next(moved) if id(m) in paired else m for m in claim.children))
    if doubtful:
        return [
            *edits,
            Edit(Mutation.SCOPE, Action.REORDER, claim, order, is_downward, relation=Relation.EQUIVALENT),
        ]
    # Each line of a proof must hold, so the quantifiers move while they are the ones that can.
    step = Edit(Mutation.ORDER, Action.REORDER, claim, order, is_downward)
    late = all(_can_take_narrow_scope(outer[stated], inner[stated]) for outer, inner in crossings)
    return [*edits, step] if late else [step, *edits]


def _can_take_narrow_scope(outer: Node, inner: Node) -> bool:
    """Return True if one quantifier may go into the scope of the next.

    Example: "some … every" gives "every … some".
    """
    return get_operator_name(outer) == "some" or get_operator_name(inner) == EVERY
