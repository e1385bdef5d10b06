"""The search's representation of a proof: trees and edits, before rendering."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from entails.index.protocol import StoredFact
from entails.inference.bindings import ReferentBinding, ReferentBindings, is_document_local
from entails.inference.costs import BASES, format_feature_name
from entails.inference.edits import Action, Edit, apply_edits
from entails.inference.learned import LearnedEdge
from entails.inference.mutations import Mutation
from entails.logic.fact import Fact, Node, list_nodes
from entails.logic.relations import Relation
from entails_api.results import Basis

_WEAKEST_FIRST = (Basis.LEARNED, Basis.WITNESS, Basis.DEFAULT)


class AppliedEdit(NamedTuple):
    """One edit, with the tree before and after it."""

    edit: Edit
    assumptions: tuple[Edit, ...]
    """What the edit takes on trust, such as a word's sense."""
    before: Node
    after: Node
    relation: Relation
    """Of the words that went to those that came."""
    support: tuple[Derivation, ...]
    """The proofs of the goals of the edit and its assumptions."""


class Derivation(NamedTuple):
    goal: Node
    edits: tuple[Edit, ...]
    premise: StoredFact | None
    """Where the edits lead; None if their own goals, or WordNet, settle the matter."""
    support: tuple[Derivation, ...]
    """A proof for each goal of each edit, in order."""
    bindings: ReferentBindings
    cost: float
    proves_claim: bool
    """It is part of a proof of the claim, not of its contradiction."""
    learned_edge: LearnedEdge | None = None
    """The edge that proves `goal`, if this derivation is a learned step."""

    def list_subderivations(self) -> list[Derivation]:
        """Return this derivation and all its descendants, breadth first."""
        derivations = [self]
        for member in derivations:
            derivations.extend(member.support)
        return derivations

    def list_premises(self) -> list[StoredFact]:
        return [part.premise for part in self.list_subderivations() if part.premise]

    def uses_mutation(self, *mutations: Mutation) -> bool:
        return any(edit.mutation in mutations for part in self.list_subderivations() for edit in part.edits)

    @property
    def basis(self) -> Basis:
        bases = {BASES[edit.mutation] for part in self.list_subderivations() for edit in part.edits}
        return next((basis for basis in _WEAKEST_FIRST if basis in bases), Basis.LOGIC)

    @property
    def features(self) -> dict[str, float]:
        """The distance under each weight: the cost is their dot product."""
        distances: defaultdict[str, float] = defaultdict(float)
        for part in self.list_subderivations():
            for edit in part.edits:
                name = format_feature_name(edit.mutation, edit.is_downward, part.proves_claim)
                distances[name] += edit.distance
        return dict(distances)

    def iter_applied_edits(self) -> Iterator[AppliedEdit]:
        groups: list[list[Edit]] = []
        for edit in self.edits:
            if edit.action is Action.ASSUME and groups:
                groups[-1].append(edit)
            else:
                groups.append([edit])
        support = iter(self.support)
        base = tree = self.goal
        applied_edits: list[Edit] = []
        for edit, *assumed in groups:
            before = tree
            if edit.action is Action.REWRITE:
                base, tree, applied_edits = edit.replacement, edit.replacement, []
            else:
                applied_edits.append(edit)
                tree = apply_edits(base, applied_edits)
            proofs = tuple(next(support) for member in (edit, *assumed) for _ in member.goals)
            yield AppliedEdit(edit, tuple(assumed), before, tree, _get_edit_relation(edit), proofs)


def _get_edit_relation(edit: Edit) -> Relation:
    if edit.relation:
        return edit.relation
    if edit.mutation == Mutation.SYNONYM:
        return Relation.EQUIVALENT
    return Relation.FORWARD if edit.is_downward else Relation.REVERSE


def make_learned_derivation(goal: Node, edge: LearnedEdge, proves_claim: bool) -> Derivation:
    """Return the one-step derivation of `goal` by `edge`."""
    edit = Edit(Mutation.LEARNED, Action.ASSUME, goal, goal, distance=edge.cost)
    premise = StoredFact(edge.sentences[0], edge.document, Fact(goal))
    referents = [node.lemma for node in list_nodes(goal) if is_document_local(node)]
    bindings = frozenset(ReferentBinding(referent, edge.document) for referent in referents)
    return Derivation(goal, (edit,), premise, (), bindings, edge.cost, proves_claim, edge)
