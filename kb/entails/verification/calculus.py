"""The monotonicity calculus: the entailment relation of two trees, given a step's proved subgoals.

Where the trees differ, the relation of the two subtrees is projected through the polarity of their
position. The relations of several differences are joined.
"""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from entails.logic.algebra import GROUP, map_clauses, to_predicate
from entails.logic.fact import JUNCTIONS, NOMINALS, Node, NodeType, get_semantic_key, list_nodes
from entails.logic.monotonicity import get_subordination_polarities
from entails.logic.relations import Relation, project_relation
from entails.verification import clauses, phrases
from entails.verification.order import (
    DOWN,
    ENTAILING_RELATIONS,
    EQUIVALENT,
    FLAT,
    INDEPENDENT,
    UP,
    compare_both_directions,
    compare_children,
)


@dataclass(frozen=True)
class Calculus:
    allows_defaults: bool
    """True if defeasible relations are admitted."""
    lemmas: Sequence[Node] = ()
    """The proved subgoals of the step."""
    asserted: Sequence[Node] = ()
    """The premise's noun phrases whose referents it asserts or presupposes."""
    sentence: int = -1
    """The id of the premise's sentence, which identifies its Skolem constants."""

    fronted_conditions: Collection[Hashable] = ()
    """The semantic keys of the premise's adjuncts that are conditions."""
    allows_witness: bool = False

    def entails_tree(self, strong: Node, weak: Node) -> bool:
        return self.compute_relation(strong, weak) in ENTAILING_RELATIONS

    def is_proved(self, goal: Node) -> bool:
        """Return True if the lemmas give a goal. A clause with no tense of its own may be proved in any."""
        if goal.kind == NodeType.AND and not goal.operator and all(map(self.is_proved, goal.children)):
            return True
        without_lemmas = Calculus(self.allows_defaults)
        for lemma in self.lemmas:
            tense = next((node.form for node in list_nodes(lemma) if node.kind == NodeType.CLAUSE), "")
            if without_lemmas.entails_tree(lemma, goal) or without_lemmas.entails_tree(
                lemma, _apply_tense(goal, tense)
            ):
                return True
        return False

    def compute_relation(self, old: Node, new: Node) -> Relation:
        if get_semantic_key(old) == get_semantic_key(new):
            return EQUIVALENT
        if old.kind == new.kind == NodeType.CLAUSE:
            return (
                clauses.compute_clause_relation(self, old, new) if old.negated == new.negated else INDEPENDENT
            )
        if old.negated and new.negated and NodeType.CLAUSE not in (old.kind, new.kind):
            return project_relation(
                self.compute_relation(replace(old, negated=False), replace(new, negated=False)), DOWN
            )
        if old.kind in JUNCTIONS or new.kind in JUNCTIONS:
            return compare_both_directions(self._entails_junction, old, new)
        if NodeType.CLAUSE in (old.kind, new.kind):
            return self._compare_as_predicates(old, new)
        if old.negated != new.negated:
            return INDEPENDENT
        if old.kind in NOMINALS and new.kind in NOMINALS:
            return compare_both_directions(partial(phrases.entails_phrase, self), old, new)
        if old.kind == new.kind == NodeType.MODIFIER:
            return compare_both_directions(partial(phrases.entails_modifier, self), old, new)
        if old.kind == new.kind == NodeType.SUBORDINATION and old.lemma == new.lemma:
            return compare_children(self.compute_relation, old, new, get_subordination_polarities(old))
        return INDEPENDENT

    def _compare_as_predicates(self, old: Node, new: Node) -> Relation:
        """Compare "a wet dog" with "a dog that is wet"."""
        first, second = to_predicate(old), to_predicate(new)
        if first is None or second is None:
            return INDEPENDENT
        return self.compute_relation(_apply_tense(first, second.form), _apply_tense(second, first.form))

    def _entails_junction(self, strong: Node, weak: Node) -> bool:
        if any(node.negated and node.kind in JUNCTIONS for node in (strong, weak)):
            return False
        if (strong.kind, strong.operator) == (weak.kind, weak.operator):
            polarity = FLAT if strong.operator == GROUP else UP
            if (
                compare_children(self.compute_relation, strong, weak, [polarity] * len(strong.children))
                in ENTAILING_RELATIONS
            ):
                return True
        # The parts of a group, or of a junction within one quantifier's scope, are no sentences of their own.
        if strong.kind == NodeType.OR and not strong.operator:
            return all(self.entails_tree(part, weak) for part in strong.children)
        if weak.kind == NodeType.AND and not weak.operator:
            return all(self.entails_tree(strong, part) for part in weak.children)
        options = [(part, weak) for part in strong.children if strong.kind == NodeType.AND]
        options += [(strong, part) for part in weak.children if weak.kind == NodeType.OR]
        return GROUP not in (strong.operator, weak.operator) and any(
            self.entails_tree(*pair) for pair in options
        )


def _apply_tense(tree: Node, tense: str) -> Node:
    return map_clauses(tree, lambda clause: replace(clause, form=clause.form or tense))
