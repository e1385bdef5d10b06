"""Constructors and combinators for the edits between two trees.

Of two trees under comparison the strong, or narrow, implies the weak, or wide. At first the strong one is
the premise's. Each downward position swaps them, and `is_downward` is True while the strong one is the
claim's. An alignment returns the edits of the claim, or None if the strong tree does not entail the weak.
"""

from collections.abc import Callable, Iterable, Sequence

from entails.inference.edges import lexical
from entails.inference.edges.sources import EdgeSource
from entails.inference.edits import Action, Edit, Edits, list_subgoals
from entails.inference.mutations import Mutation
from entails.lexicon.monotonicity_classes import is_attested_subsective
from entails.logic.fact import CONJUNCT, RELATIVE, Node, NodeType, get_semantic_key
from entails.logic.relations import Polarity, Relation

type AlignFunction = Callable[[Node, Node, bool], Edits | None]
"""Takes the strong tree, the weak one and `is_downward`."""

RELATIVE_ROLES = frozenset([RELATIVE, CONJUNCT])
_SAME_MEANING = frozenset(
    [
        Mutation.SYNONYM,
        Mutation.WORD_SENSE,
        Mutation.VERB_SENSE,
        Mutation.LIKELY_TENSE,
        Mutation.TENSE,
        Mutation.PREPOSITION,
        Mutation.ASSUMED_CLASS,
    ]
)


def make_edit(
    mutation: Mutation,
    action: Action,
    strong: Node,
    weak: Node,
    is_downward: bool,
    *goals: Node,
    distance: float = 1.0,
) -> Edit:
    """Return the edit whose target is the claim's node: `strong` if `is_downward`, else `weak`."""
    if is_downward:
        return Edit(mutation, action, strong, weak, True, distance, goals)
    return Edit(mutation, action, weak, strong, False, distance, goals)


def make_equivalence(
    mutation: Mutation, action: Action, strong: Node, weak: Node, is_downward: bool
) -> Edits:
    return [make_edit(mutation, action, strong, weak, is_downward)._replace(relation=Relation.EQUIVALENT)]


def make_deletion(mutation: Mutation, member: Node, wide: Node, is_downward: bool) -> Edits:
    """Return the edits for `member`, a child that only the narrower tree has."""
    edit = (
        Edit(mutation, Action.DELETE, member, member, True)
        if is_downward
        else Edit(mutation, Action.INSERT, wide, member)
    )
    if member.kind == NodeType.MODIFIER and not is_attested_subsective(member.lemma, member.pos):
        return [edit, Edit(Mutation.ASSUMED_CLASS, Action.ASSUME, member, member)]
    return [edit]


def make_insertion(mutation: Mutation, member: Node, narrow: Node, is_downward: bool) -> Edit:
    """Return the edit for a child that only the wider tree has."""
    if is_downward:
        return Edit(mutation, Action.INSERT, narrow, member, True)
    return Edit(mutation, Action.DELETE, member, member)


def to_assumptions(edits: Edits) -> Edits:
    """Return `edits` as assumptions, which add their cost and leave the tree unchanged."""
    return [step._replace(action=Action.ASSUME, goals=()) for step in edits]


def merge_into_subtree_edit(
    mutation: Mutation, inner: Edits, strong: Node, weak: Node, is_downward: bool
) -> Edits:
    """Return one edit that replaces a whole subtree, at the cost of the edits within it."""
    return [
        make_edit(mutation, Action.REPLACE, strong, weak, is_downward, *list_subgoals(inner)),
        *to_assumptions(inner),
    ]


def is_meaning_changed(edits: Edits) -> bool:
    return any(step.mutation not in _SAME_MEANING for step in edits)


def concatenate_edits(parts: Iterable[Edits | None]) -> Edits | None:
    """Return the edits of several comparisons, if all of them hold."""
    edits: Edits = []
    for part_edits in parts:
        if part_edits is None:
            return None
        edits += part_edits
    return edits


def align_under_polarity(
    compare: AlignFunction, strong: Node, weak: Node, is_downward: bool, polarity: Polarity
) -> Edits | None:
    """Compare two trees in a place of some polarity. In a flat place, each must imply the other."""
    if polarity is Polarity.UP:
        return compare(strong, weak, is_downward)
    if polarity is Polarity.DOWN:
        return compare(weak, strong, not is_downward)
    if get_semantic_key(strong) == get_semantic_key(weak):
        return []
    forward = compare(strong, weak, is_downward)
    backward = None if forward is None else compare(weak, strong, not is_downward)
    if forward is None or backward is None:
        return None
    reverse_assumptions = [
        step._replace(action=Action.ASSUME) for step in backward if step.goals or is_meaning_changed([step])
    ]
    return [step._replace(relation=Relation.EQUIVALENT) for step in forward] + reverse_assumptions


def align_words(
    narrow: Node, wide: Node, is_downward: bool, edge_sources: Sequence[EdgeSource]
) -> Edits | None:
    """Return the edits for the first edge in `edge_sources` from the word `narrow` to the word `wide`."""
    if narrow.lemma == wide.lemma:
        return []
    for source in edge_sources:
        if edge := source.find_edge(narrow, wide, is_downward):
            edits = [make_edit(edge.mutation, Action.WORD, narrow, wide, is_downward, distance=edge.distance)]
            return edits + [
                make_edit(mutation, Action.ASSUME, narrow, wide, is_downward, distance=distance)
                for mutation, distance in edge.assumptions
            ]
    return None


def align_roles(narrow: Node, wide: Node, is_downward: bool) -> Edits | None:
    if narrow.role == wide.role or (narrow.role in RELATIVE_ROLES and wide.role in RELATIVE_ROLES):
        return []
    if (narrow.role, wide.role) in lexical.PREPOSITIONS and not narrow.negated:
        return [
            make_edit(
                Mutation.COMPARISON if wide.role == "as" else Mutation.PREPOSITION,
                Action.ROLE,
                narrow,
                wide,
                is_downward,
            )
        ]
    return None
