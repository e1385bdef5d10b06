"""The mutations that lead from a claim to one premise, by the monotonicity calculus.

The two trees are traversed together. `edit_builders` defines strong, weak, narrow, wide and `is_downward`.
"""

from typing import NamedTuple

from entails.inference.alignment import deletion, predicates
from entails.inference.alignment.edit_builders import (
    align_roles,
    align_under_polarity,
    align_words,
    concatenate_edits,
    is_meaning_changed,
    make_deletion,
    make_edit,
    make_insertion,
    merge_into_subtree_edit,
)
from entails.inference.alignment.nouns import NounAligner
from entails.inference.alignment.scope import ArgumentPair, ScopeContext, add_reordering, build_scope_context
from entails.inference.edges import lexical
from entails.inference.edits import Action, Edit, Edits, list_subgoals
from entails.inference.mutations import Mutation
from entails.inference.node_tests import is_anyone
from entails.inference.polarity import get_child_polarity, is_polarity_assumed
from entails.logic.algebra import GROUP, HOLE, SHARED, is_argument, is_hole, to_predicate
from entails.logic.classes import CLASSES, FIXED_ADVERBS
from entails.logic.fact import (
    JUNCTIONS,
    NOMINALS,
    OBJECT,
    SUBJECT,
    Node,
    NodeType,
    get_child,
    get_widest_scope_argument,
    is_bare,
)
from entails.logic.monotonicity import is_monotone
from entails.logic.relations import Polarity

_NO_SCOPE = ScopeContext(
    Node(NodeType.CLAUSE, "", children=(HOLE,)), first=False, asserted=False, outermost=False
)
"""Of a phrase that is no argument of a clause."""


class _ClausePair(NamedTuple):
    """Two clauses of one sign under comparison."""

    strong: Node
    weak: Node
    is_downward: bool
    asserted: bool
    narrow: Node
    wide: Node
    is_event_downward: bool
    """Negation reverses the order of events, but not that of the quantifiers above it."""
    fixed_index: int | None
    """The position from which nothing may change, if the clause holds something that is not monotone."""


class Aligner(NounAligner):
    def align_trees(
        self, strong: Node, weak: Node, is_downward: bool, asserted: bool = False
    ) -> Edits | None:
        if strong.kind == NodeType.CLAUSE == weak.kind:
            return self._align_clauses(strong, weak, is_downward, asserted)
        if strong.negated != weak.negated or NodeType.CLAUSE in (strong.kind, weak.kind):
            return self._align_junctions(strong, weak, is_downward) or self._align_as_clauses(
                strong, weak, is_downward
            )
        if strong.negated:
            strong, weak, is_downward = weak, strong, not is_downward
        if strong.kind in JUNCTIONS or weak.kind in JUNCTIONS:
            return self._align_junctions(strong, weak, is_downward)
        if strong.kind in NOMINALS and weak.kind in NOMINALS:
            return self.align_noun_phrases(strong, weak, is_downward, _NO_SCOPE)
        if strong.kind != weak.kind:
            return None
        if strong.kind == NodeType.SUBORDINATION:
            return self._align_subordinations(strong, weak, is_downward)
        if strong.kind == NodeType.MODIFIER:
            return self._align_modifiers(strong, weak, is_downward)
        return [] if strong.lemma == weak.lemma else None

    def align_premise(self, premise: Node, goal: Node) -> Edits | None:
        """Compare a goal with a clause that a premise asserts."""
        return self.align_trees(premise, goal, False, asserted=True)

    def _align_as_clauses(self, strong: Node, weak: Node, is_downward: bool) -> Edits | None:
        """Compare "a tall man" with "a man who is tall"."""
        clause, other = (strong, weak) if strong.kind == NodeType.CLAUSE else (weak, strong)
        first = get_widest_scope_argument(clause)
        predicate = to_predicate(other) if first and is_hole(first) else None
        if predicate is None or predicate.kind != NodeType.CLAUSE:
            return None
        aligned_edits = (
            self.align_trees(clause, predicate, is_downward)
            if clause is strong
            else self.align_trees(predicate, clause, is_downward)
        )
        return (
            None
            if aligned_edits is None
            else merge_into_subtree_edit(Mutation.MODIFIER, aligned_edits, strong, weak, is_downward)
        )

    def _align_junctions(self, strong: Node, weak: Node, is_downward: bool) -> Edits | None:
        junctions = [tree for tree in (strong, weak) if tree.kind in JUNCTIONS]
        if not junctions or (strong.negated != weak.negated and any(tree.negated for tree in junctions)):
            return None
        parallel = strong.kind == weak.kind and len(strong.children) == len(weak.children)
        if _is_indivisible(strong, NodeType.OR) or _is_indivisible(weak, NodeType.AND):
            polarity = Polarity.FLAT if strong.operator == GROUP else Polarity.UP
            same = parallel and strong.operator == weak.operator
            return (
                align_under_polarity(self._align_pairwise, strong, weak, is_downward, polarity)
                if same
                else None
            )
        if parallel and (aligned_edits := self._align_pairwise(strong, weak, is_downward)) is not None:
            return aligned_edits
        if (aligned_edits := self._align_decomposed(strong, weak, is_downward)) is None:
            return None
        mutation = Mutation.DISJUNCTION if NodeType.OR in (strong.kind, weak.kind) else Mutation.CONJUNCTION
        return merge_into_subtree_edit(mutation, aligned_edits, strong, weak, is_downward)

    def _align_pairwise(self, strong: Node, weak: Node, is_downward: bool) -> Edits | None:
        pairs = zip(strong.children, weak.children, strict=True)
        return concatenate_edits(self.align_trees(first, second, is_downward) for first, second in pairs)

    def _align_decomposed(self, strong: Node, weak: Node, is_downward: bool) -> Edits | None:
        if strong.kind == NodeType.OR:
            return concatenate_edits(self.align_trees(part, weak, is_downward) for part in strong.children)
        if weak.kind == NodeType.AND:
            return concatenate_edits(self.align_trees(strong, part, is_downward) for part in weak.children)
        if weak.kind == NodeType.OR:
            return self.select_cheapest(self.align_trees(strong, part, is_downward) for part in weak.children)
        return self.select_cheapest(self.align_trees(part, weak, is_downward) for part in strong.children)

    def _align_subordinations(self, strong: Node, weak: Node, is_downward: bool) -> Edits | None:
        if strong.lemma != weak.lemma or len(strong.children) != len(weak.children):
            return None
        return concatenate_edits(
            align_under_polarity(
                self.align_trees, first, second, is_downward, get_child_polarity(strong, first)
            )
            for first, second in zip(strong.children, weak.children, strict=True)
        )

    def _align_modifiers(self, narrow: Node, wide: Node, is_downward: bool) -> Edits | None:
        if narrow.form != wide.form:
            return None
        if narrow.lemma != wide.lemma and (_is_irreplaceable(narrow) or _is_irreplaceable(wide)):
            return None
        edits = align_words(narrow, wide, is_downward, self.edge_sources)
        if edits is None and (distance := lexical.compute_vector_distance(narrow, wide)) is not None:
            edits = [
                make_edit(Mutation.VECTOR_NEIGHBOR, Action.WORD, narrow, wide, is_downward, distance=distance)
            ]
        if edits is None or not (narrow.children or wide.children):
            return edits
        unmatched_children = list(narrow.children)
        taken = concatenate_edits(
            self.consume_modifier(unmatched_children, wide, member, is_downward) for member in wide.children
        )
        if taken is None or not all(
            deletion.can_delete_from_modifier(member, narrow) for member in unmatched_children
        ):
            return None
        return (
            edits
            + taken
            + [
                edit
                for member in unmatched_children
                for edit in make_deletion(Mutation.MODIFIER, member, wide, is_downward)
            ]
        )

    def _align_clauses(self, strong: Node, weak: Node, is_downward: bool, asserted: bool) -> Edits | None:
        if strong.negated != weak.negated:
            return None
        narrow, wide, is_event_downward = (
            (weak, strong, not is_downward) if strong.negated else (strong, weak, is_downward)
        )
        verb = predicates.align_verbs(narrow, wide, is_event_downward, self.edge_sources)
        if verb is None or (operators := predicates.align_operators(strong, weak, is_downward)) is None:
            return None
        clauses = _ClausePair(
            strong,
            weak,
            is_downward,
            asserted,
            narrow,
            wide,
            is_event_downward,
            _find_fixed_index(strong, weak),
        )
        if clauses.fixed_index is not None and is_meaning_changed(verb):
            return None
        return self._align_children(clauses, verb + operators)

    def _align_children(self, clauses: _ClausePair, edits: Edits) -> Edits | None:
        """Add to the edits of the verb those that give each child of the wider event its counterpart."""
        unmatched_children, pairs = list(clauses.narrow.children), []
        for member in reversed(clauses.wide.children):  # The subject last: it is the dearest to compare.
            if match := self._find_counterpart(member, unmatched_children, clauses):
                aligned_edits, other = match
                unmatched_children = [m for m in unmatched_children if m is not other]
                # What is asked about the X of "X is a Y" is asked before X changes.
                asks_of_subject = clauses.wide.lemma == "be" and list_subgoals(edits)
                edits = edits + aligned_edits if asks_of_subject else aligned_edits + edits
                if is_argument(member):
                    pairs.append(
                        ArgumentPair(member, other) if clauses.strong.negated else ArgumentPair(other, member)
                    )
            elif (implied := _insert_implicit_child(member, clauses)) is not None:
                edits += implied
            else:
                return None
        for member in unmatched_children:
            if not self._is_deletable(member, clauses):
                return None
            mutation = Mutation.ARGUMENT if is_argument(member) else Mutation.MODIFIER
            edits += make_deletion(mutation, member, clauses.wide, clauses.is_event_downward)
        edits.sort(key=lambda step: _is_scope_fixing(step, clauses.narrow))
        return add_reordering(edits, pairs, clauses.strong, clauses.weak, clauses.is_downward)

    def _find_counterpart(
        self, wide: Node, unmatched_children: list[Node], clauses: _ClausePair
    ) -> tuple[Edits, Node] | None:
        """Return the unmatched child that most cheaply entails `wide`, with its edits."""
        options = [
            (aligned_edits, m)
            for m in unmatched_children
            if (aligned_edits := self._align_dependents(m, wide, clauses)) is not None
        ]
        if len(options) > 1:
            return min(options, key=lambda option: self.estimate_total_cost(option[0]))
        return options[0] if options else None

    def _is_deletable(self, member: Node, clauses: _ClausePair) -> bool:
        """Return True if a child of the narrower event needs no counterpart."""
        if member.role == "aside":  # The premise's own may go whatever the polarity, and the claim's never.
            return not clauses.is_event_downward
        if clauses.fixed_index is not None or not deletion.can_delete_from_clause(
            member, clauses.narrow, clauses.wide
        ):
            return False
        # "Was not closed" speaks of some time that is in mind: it is no denial of "was closed in 2019".
        denied = clauses.strong.negated or not self.proves_claim
        return not (denied and deletion.is_time_of_state(member, clauses.narrow))

    def _align_dependents(self, narrow: Node, wide: Node, clauses: _ClausePair) -> Edits | None:
        """Compare a child of the narrower event with one of the wider."""
        role = align_roles(narrow, wide, clauses.is_event_downward)
        if role is None or is_argument(narrow) != is_argument(wide):
            return None
        strong, weak = (wide, narrow) if clauses.strong.negated else (narrow, wide)
        polarity = get_child_polarity(clauses.strong, strong)
        if (
            polarity is Polarity.UP
            and is_bare(weak)
            and not is_bare(strong)
            and get_child_polarity(clauses.weak, weak) is Polarity.FLAT
        ):
            return None  # "Allergic to some nuts" does not entail "allergic to nuts".
        if is_argument(wide):
            aligned_edits = self._align_arguments(strong, weak, polarity, clauses)
            if (
                aligned_edits
                and is_meaning_changed(aligned_edits)
                and is_polarity_assumed(clauses.strong, strong)
            ):
                aligned_edits.append(Edit(Mutation.ASSUMED_CLASS, Action.ASSUME, weak, weak))
        else:
            polarity = polarity if clauses.fixed_index is None else Polarity.FLAT
            aligned_edits = align_under_polarity(
                self.align_trees, narrow, wide, clauses.is_event_downward, polarity
            )
        return None if aligned_edits is None else role + aligned_edits

    def _align_arguments(
        self, strong: Node, weak: Node, polarity: Polarity, clauses: _ClausePair
    ) -> Edits | None:
        position = next(n for n, member in enumerate(clauses.strong.children) if member is strong)
        # The "exactly" that fixes the rest may itself give way, but not a second one within its scope.
        if clauses.fixed_index is not None and position >= clauses.fixed_index + (not is_monotone(strong)):
            polarity = Polarity.FLAT
        scope = build_scope_context(clauses.strong, clauses.weak, position, weak, clauses.asserted)

        def align_phrases(first: Node, second: Node, is_downward: bool) -> Edits | None:
            if first.kind in NOMINALS and second.kind in NOMINALS:
                return self.align_noun_phrases(first, second, is_downward, scope)
            return self.align_trees(first, second, is_downward)

        return align_under_polarity(align_phrases, strong, weak, clauses.is_downward, polarity)


def _is_indivisible(tree: Node, if_shared: NodeType) -> bool:
    """Return True if a junction cannot be taken apart on its side: "most sing and dance" needs the same
    singers.
    """
    return tree.operator == GROUP or (tree.operator == SHARED and tree.kind == if_shared)


def _is_irreplaceable(modifier: Node) -> bool:
    """Return True if not even a synonym will do for a modifier: "biggest", "first", "almost"."""
    fixed_adverb = modifier.lemma in FIXED_ADVERBS and modifier.pos != "a"
    return fixed_adverb or bool(modifier.form) or modifier.lemma in CLASSES["ranking"]


def _insert_implicit_child(member: Node, clauses: _ClausePair) -> Edits | None:
    """Return the edits for `member` if the narrower clause entails it without stating it, else None."""
    narrow, is_downward = clauses.narrow, clauses.is_event_downward
    if member.role == "aside" and is_downward:
        return [make_insertion(Mutation.MODIFIER, member, narrow, is_downward)._replace(is_downward=False)]
    return (
        [make_insertion(Mutation.VOICE, member, narrow, is_downward)]
        if _is_agent_of_passive(member, narrow)
        else None
    )


def _is_scope_fixing(step: Edit, premise: Node) -> bool:
    """Return True if `step` introduces "exactly" or "more … than". Nothing may change after such a step."""
    if step.action is Action.QUANTIFIER:
        return not is_monotone(step.replacement)
    return step.action is Action.INSERT and deletion.is_standard_of_more(step.replacement, premise)


def _is_agent_of_passive(member: Node, clause: Node) -> bool:
    """Return True if `member` is the implicit agent of `clause`: if wheat is grown, somebody grows it."""
    somebody = is_anyone(member) and member.operator == "some" and member.dual == clause.negated
    if not somebody or member.role != SUBJECT:
        return False
    return get_child(clause, SUBJECT) is None and get_child(clause, OBJECT) is not None


def _find_fixed_index(strong: Node, weak: Node) -> int | None:
    """Return the position of the first child that is in the scope of something not monotone."""
    for position, member in enumerate(strong.children):
        if member.kind == NodeType.OPAQUE and not deletion.is_standard_of_more(member, strong):
            return 0
        if deletion.is_rigid(member):
            return 1
        # "Exactly two" may still give way to "some", and then nothing is fixed.
        if not is_monotone(member) and not all(map(is_monotone, weak.children)):
            return position
    return None
