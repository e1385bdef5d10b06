"""Alignment of noun phrases. What WordNet and the two phrases do not show becomes a goal of its own."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from entails.inference.alignment import amounts, deletion, generics, modifiers, reference
from entails.inference.alignment.bare_subjects import is_distributive
from entails.inference.alignment.edit_builders import (
    RELATIVE_ROLES,
    align_roles,
    align_under_polarity,
    concatenate_edits,
    is_meaning_changed,
    make_deletion,
    make_edit,
    make_equivalence,
    make_insertion,
    merge_into_subtree_edit,
    to_assumptions,
)
from entails.inference.alignment.quantifiers import find_weakening
from entails.inference.alignment.scope import ScopeContext
from entails.inference.costs import Costs
from entails.inference.edges.sources import DEFAULT_EDGE_SOURCES, EdgeSource
from entails.inference.edges.taxonomy import Taxonomy
from entails.inference.edits import Action, Edit, Edits, list_subgoals, uses_mutation
from entails.inference.mutations import Mutation
from entails.inference.polarity import get_child_polarity
from entails.logic.algebra import (
    HOLE,
    fill_gap,
    list_clauses,
    make_is_a_clause,
    make_junction,
    map_clauses,
    negate_tree,
    to_predicate,
)
from entails.logic.fact import NOMINALS, Node, NodeType, is_indefinite, remove_child
from entails.logic.operators import EVERY, EXISTENTIAL, RIGID, get_operator_name, get_restrictor_polarity
from entails.logic.relations import Polarity

_SUBGOAL_COST_ESTIMATE = 0.5
"""Between two ways to align, the one that leaves less to prove is preferred."""
_INDIVIDUAL = RIGID | {"typical"}
_MONOTONE_BY_DEFAULT = _INDIVIDUAL | {"bare", "generic"}
_EXCLUDABLE_QUANTIFIERS = RIGID | {"generic"}
_PROPORTIONS = EXISTENTIAL | {"most", "many"}
_NON_PRESENT_TENSES = ("past", "past progressive", "perfect", "")


class _ModifierPairing(NamedTuple):
    """The modifiers of two nouns, paired off."""

    edits: Edits
    unmatched: list[Node]
    """Those that only the narrower noun has."""
    missing: list[Node]
    """Those that only the wider has."""
    in_compound: list[Node]
    """Those of the wider that are one word with their noun: "musical" in "musical instrument"."""


class NounAligner(ABC):
    def __init__(
        self,
        costs: Costs,
        proves_claim: bool,
        taxonomy: Taxonomy,
        single_document: bool,
        edge_sources: Sequence[EdgeSource] = DEFAULT_EDGE_SOURCES,
    ) -> None:
        self.edge_sources = edge_sources
        self._costs, self.proves_claim = costs, proves_claim
        self.taxonomy, self.single_document = taxonomy, single_document
        self.sentence = 0
        """The sentence of the premise that is being aligned."""

    @abstractmethod
    def align_trees(
        self, strong: Node, weak: Node, is_downward: bool, asserted: bool = False
    ) -> Edits | None:
        """Compare two trees of any kind. The stronger is `asserted` if it is the premise itself."""

    def compute_cost(self, edits: Iterable[Edit]) -> float:
        return self._costs.compute_cost(edits, self.proves_claim)

    def estimate_total_cost(self, edits: Edits) -> float:
        """Return the cost of `edits` plus an estimate for the proofs of their subgoals."""
        return self.compute_cost(edits) + _SUBGOAL_COST_ESTIMATE * len(list_subgoals(edits))

    def select_cheapest(self, options: Iterable[Edits | None]) -> Edits | None:
        return min(
            (aligned_edits for aligned_edits in options if aligned_edits is not None),
            key=self.estimate_total_cost,
            default=None,
        )

    def consume_modifier(
        self, unmatched_children: list[Node], parent: Node, wide: Node, is_downward: bool
    ) -> Edits | None:
        """Remove from `unmatched_children` the modifier that most cheaply entails `wide`, a child of
        `parent`, and return its edits.
        """
        polarity = get_child_polarity(parent, wide)
        compared = [
            self._align_noun_modifiers(narrow, wide, is_downward, polarity) for narrow in unmatched_children
        ]
        best = self.select_cheapest(compared)
        if best is not None:
            del unmatched_children[compared.index(best)]
        return best

    def _align_noun_modifiers(
        self, narrow: Node, wide: Node, is_downward: bool, polarity: Polarity
    ) -> Edits | None:
        if modifiers.is_compound_paraphrase(narrow, wide):
            return make_equivalence(Mutation.COMPOUND, Action.REPLACE, narrow, wide, is_downward)
        role = align_roles(narrow, wide, is_downward)
        if role is None and not _is_phrase_relative_pair(narrow, wide):
            return None
        return concatenate_edits(
            [role or [], align_under_polarity(self.align_trees, narrow, wide, is_downward, polarity)]
        )

    def align_noun_phrases(
        self, strong: Node, weak: Node, is_downward: bool, scope: ScopeContext
    ) -> Edits | None:
        """Compare two noun phrases, quantifiers and all."""
        if NodeType.GAP in (strong.kind, weak.kind):
            return [] if strong.kind == weak.kind and strong.lemma == weak.lemma else None
        if NodeType.AMOUNT in (strong.kind, weak.kind):
            return self._align_amounts(strong, weak, is_downward, scope)
        if weak.operator == "that" and scope.outermost and self._is_skolem_constant(strong, weak):
            return [make_edit(Mutation.QUANTIFIER, Action.REPLACE, strong, weak, is_downward)]
        if strong.kind != weak.kind and reference.is_name_spelling(strong, weak):
            return []
        if reference.is_resolution_of(strong, weak) or reference.is_resolution_of(weak, strong):
            return make_equivalence(Mutation.REFERENCE, Action.REPLACE, strong, weak, is_downward)
        of_subject = scope.first and not is_downward
        if of_subject and get_operator_name(strong) == "~other" and weak.operator in _EXCLUDABLE_QUANTIFIERS:
            # Only managers sign, so Ann does not if she is no manager.
            outsider = negate_tree(
                make_is_a_clause(weak, replace(strong, operator="some", dual=False), "present")
            )
            return [make_edit(Mutation.CONDITION, Action.REPLACE, strong, weak, is_downward, outsider)]
        aligned_edits = self._align_quantified(strong, weak, is_downward, scope)
        if aligned_edits is None and of_subject and scope.asserted:
            return self._apply_syllogism(strong, weak, scope)
        return aligned_edits

    def _align_amounts(
        self, strong: Node, weak: Node, is_downward: bool, scope: ScopeContext
    ) -> Edits | None:
        if not amounts.is_same_unit(strong, weak):
            return None
        pairs = zip(strong.children, weak.children, strict=True)
        edits = concatenate_edits(
            align_under_polarity(self.align_trees, first, second, is_downward, Polarity.FLAT)
            for first, second in pairs
        )
        if edits is None or (strong.amount, strong.dual) == (weak.amount, weak.dual):
            return edits
        if not amounts.is_measure_entailed(strong, weak, scope.clause):
            return None
        return [*edits, make_edit(Mutation.NUMBER, Action.REPLACE, strong, weak, is_downward)]

    def _align_quantified(
        self, strong: Node, weak: Node, is_downward: bool, scope: ScopeContext
    ) -> Edits | None:
        rule = find_weakening(strong, weak, scope, self.single_document)
        if rule is None:
            return None
        if strong.kind == NodeType.NAME and weak.operator == "the":  # "Jones" for "the chairman"
            if not self.taxonomy.has_path(strong, weak):
                return None
            return [
                make_edit(
                    Mutation.DESCRIPTION,
                    Action.REPLACE,
                    strong,
                    weak,
                    is_downward,
                    make_is_a_clause(strong, weak, _get_description_tense(scope)),
                )
            ]

        def align_restrictors(narrow: Node, wide: Node, flipped: bool) -> Edits | None:
            return self._align_restrictors(
                narrow, wide, flipped, self._select_individual(narrow, strong, scope), scope
            )

        edits = align_under_polarity(align_restrictors, strong, weak, is_downward, rule.nouns)
        if edits and is_meaning_changed(edits):
            edits = concatenate_edits(
                [edits, _list_default_assumptions(strong, weak, is_downward, edits, rule.nouns, scope)]
            )
        if edits is None or (not rule.mutation and strong.amount == weak.amount):
            return edits
        # Between "the lion" and "everything that roars", "every lion" would be a line that does not hold.
        instance = (
            weak.operator in _INDIVIDUAL and strong.operator not in _INDIVIDUAL and list_subgoals(edits)
        )
        if instance or strong.kind != weak.kind:
            return merge_into_subtree_edit(Mutation(rule.mutation), edits, strong, weak, is_downward)
        return _insert_quantifier_edit(
            edits,
            make_edit(
                Mutation(rule.mutation or Mutation.NUMBER), Action.QUANTIFIER, strong, weak, is_downward
            ),
        )

    def _select_individual(self, narrow: Node, strong: Node, scope: ScopeContext) -> Node:
        """Return the phrase that the subgoals about `narrow` take as their subject."""
        subject = scope.subject if narrow is strong else None
        if subject is not None and (subject.operator in _INDIVIDUAL or get_operator_name(subject) == EVERY):
            return subject
        if subject is not None and subject.operator == "generic":
            return _make_typical(subject)
        if narrow.operator in _INDIVIDUAL or (narrow is not strong and get_operator_name(narrow) == EVERY):
            return narrow
        if narrow is strong and scope.outermost and is_indefinite(narrow):
            return replace(narrow, operator="that", sentence=self.sentence)  # A Skolem constant
        return _make_typical(narrow)

    def _is_skolem_constant(self, phrase: Node, constant: Node) -> bool:
        """Return True if a Skolem constant stands for this very phrase of this sentence."""
        here = self.sentence, phrase.start, phrase.lemma
        return here == (constant.sentence, constant.start, constant.lemma) and not phrase.dual

    def _align_restrictors(
        self, narrow: Node, wide: Node, is_downward: bool, individual: Node, scope: ScopeContext
    ) -> Edits | None:
        """Return the edits that show that `narrow` with its modifiers denotes a subset of `wide`."""
        head = reference.align_heads(narrow, wide, is_downward, scope.clause, self.edge_sources)
        if head is not None and not narrow.children and not wide.children:
            return head
        if head is None and not self._may_be_in_taxonomy(narrow, wide, scope):
            return None
        if narrow.lemma != wide.lemma != "thing" and deletion.is_likeness(narrow):
            return None
        edits, unmatched_children, missing, in_compound = self._match_modifiers(
            narrow, wide, is_downward, in_wordnet=head is not None
        )
        if is_downward and any(member.role == "aside" for member in unmatched_children):
            return None
        if uses_mutation(edits, Mutation.PART_OF_PLACE) and not modifiers.is_located_entity(wide):
            return None
        bound = [m for m in wide.children if modifiers.is_noun_dependent(m, narrow, wide, m not in missing)]
        if not all(
            map(deletion.can_delete_from_phrase, unmatched_children)
        ) or modifiers.is_modifier_meaning_changed(bound, head, edits, unmatched_children):
            head, missing = None, list(wide.children)
        # A modifier that can be said of the individual is a goal of its own; the others stay with the noun.
        goals = {
            member: fill_gap(_apply_tense(predicate, _get_description_tense(scope)), individual)
            for member in missing
            if member not in bound and (predicate := to_predicate(member))
        }
        if head is None or len(goals) < len(set(missing)):
            return self._align_by_taxonomy(narrow, wide, is_downward, individual, goals, scope)
        deletions = [
            edit
            for member in unmatched_children
            for edit in make_deletion(Mutation.MODIFIER, member, wide, is_downward)
        ]
        conditions = [
            make_insertion(Mutation.CONDITION, m, narrow, is_downward)._replace(goals=(goal,))
            for m, goal in goals.items()
        ]
        # The conditions are proved of the narrower phrase, so they come or go while that one stands.
        steps = (
            conditions + head + edits + deletions if is_downward else head + edits + deletions + conditions
        )
        return _merge_noun_edits(head[0], steps) if in_compound else steps

    def _match_modifiers(
        self, narrow: Node, wide: Node, is_downward: bool, in_wordnet: bool
    ) -> _ModifierPairing:
        paired = _ModifierPairing([], list(narrow.children), [], [])
        for member in wide.children:
            if (
                aligned_edits := self.consume_modifier(paired.unmatched, wide, member, is_downward)
            ) is not None:
                paired.edits.extend(aligned_edits)
            elif in_wordnet and modifiers.is_covered_by_compound(narrow, wide, member):
                paired.in_compound.append(member)
            elif not (is_downward and member.role == "aside"):
                paired.missing.append(member)
        return paired

    def _may_be_in_taxonomy(self, narrow: Node, wide: Node, scope: ScopeContext) -> bool:
        # A chain of "is a" is followed from its subject alone, or each link would be found twice.
        return wide.kind == NodeType.NOUN and scope.subject is None and self.taxonomy.has_path(narrow, wide)

    def _align_by_taxonomy(
        self,
        narrow: Node,
        wide: Node,
        is_downward: bool,
        individual: Node,
        goals: dict[Node, Node],
        scope: ScopeContext,
    ) -> Edits | None:
        """Return an edit whose subgoals require the text to classify `individual` as a `wide`."""
        if not self._may_be_in_taxonomy(narrow, wide, scope):
            return None
        # "Is a violinist in the orchestra" does not prove "is in the orchestra", so such a phrase stays.
        goals = {member: goal for member, goal in goals.items() if member.kind not in NOMINALS}
        kind = replace(wide, operator="some", children=tuple(m for m in wide.children if m not in goals))
        # "A quoll is a dasyure" defines its subject, so it serves even where a claim says "all".
        membership = make_is_a_clause(
            _make_typical(individual) if individual.dual else individual, kind, _get_description_tense(scope)
        )
        known = narrow.senses and wide.senses and narrow.kind == NodeType.NOUN
        mutation = Mutation.TAUGHT_KNOWN_WORD if known else Mutation.TAUGHT
        return [make_edit(mutation, Action.NOUN, narrow, wide, is_downward, membership, *goals.values())]

    def _apply_syllogism(self, strong: Node, weak: Node, scope: ScopeContext) -> Edits | None:
        """Derive "some A do C" or "most A do C" from "all B do C", given that so many A are B."""
        passes_down = is_distributive(scope.clause) and not generics.is_kind_predicate(scope.clause)
        generic = strong.operator == "generic" and passes_down
        counted = weak.kind == NodeType.NOUN and get_operator_name(weak) in _PROPORTIONS
        if not counted or not (generic or get_operator_name(strong) == EVERY):
            return None
        if (edits := self._align_restrictors(weak, strong, True, HOLE, scope)) is None:
            return None
        mutation, goals = Mutation.GENERIC if generic else Mutation.CONDITION, list_subgoals(edits)
        if not goals:  # Every A is a B, so it is enough that there are so many A.
            there = _build_existence_goal(weak, _get_description_tense(scope))
            return None if there is None else _make_instance_edits(mutation, edits, strong, weak, there)
        # A goal about some noun within the phrase would say nothing of how many A there are.
        if not all(map(_is_about_gap, goals)):
            return None
        taught = len(goals) > 1 and edits[0].action is Action.NOUN
        of_all = [fill_gap(goals.pop(0), _make_typical(weak))] if taught else []
        so_many = fill_gap(make_junction(NodeType.AND, goals), weak)
        return _make_instance_edits(mutation, edits, strong, weak, *of_all, so_many)


def _merge_noun_edits(head: Edit, steps: Edits) -> Edits:
    """Merge `steps` into one edit, so that no line reads "musical guitar" between "instrument"
    and "guitar".
    """
    whole = head._replace(action=Action.NOUN, goals=tuple(list_subgoals(steps)))
    return [whole, *to_assumptions([step for step in steps if step is not head])]


def _make_instance_edits(mutation: Mutation, edits: Edits, rule: Node, phrase: Node, *goals: Node) -> Edits:
    return [make_edit(mutation, Action.REPLACE, rule, phrase, False, *goals), *to_assumptions(edits)]


def _build_existence_goal(phrase: Node, tense: str) -> Node | None:
    """Return the goal that shows that `phrase` has members.

    Example: "something is cold" for "something that is cold".
    """
    if (
        phrase.operator not in EXISTENTIAL
        or not phrase.children
        or phrase.children[-1].kind != NodeType.CLAUSE
    ):
        return None
    relative = phrase.children[-1]
    return (
        fill_gap(_apply_tense(relative, tense), remove_child(phrase, relative))
        if _is_about_gap(relative)
        else None
    )


def _is_phrase_relative_pair(first: Node, second: Node) -> bool:
    """Return True for a phrase and a relative clause: "in Paris" and "that is in Paris"."""
    one_relative = (first.role in RELATIVE_ROLES) != (second.role in RELATIVE_ROLES)
    return one_relative and (first.kind == NodeType.CLAUSE) != (second.kind == NodeType.CLAUSE)


def _insert_quantifier_edit(edits: Edits, quantifier: Edit) -> Edits:
    """Put the change of a quantifier among those of its noun, so that each line of the proof holds."""
    asked = quantifier.target
    if asked.operator in _MONOTONE_BY_DEFAULT or get_restrictor_polarity(asked) is Polarity.FLAT:
        return [quantifier, *edits]
    # A condition that is proved of "the cat" cannot be taken from "a cat".
    proved = (n for n, step in enumerate(edits) if step.goals and step.action is Action.DELETE)
    turn = next(proved, len(edits))
    return [*edits[:turn], quantifier, *edits[turn:]]


def _list_default_assumptions(
    strong: Node, weak: Node, is_downward: bool, edits: Edits, nouns: Polarity, scope: ScopeContext
) -> Edits | None:
    """Return the defaults that it takes to change the noun under a quantifier that is not monotone."""
    if strong.kind == NodeType.NAME and scope.clause.negated and not scope.first:
        # Who does not speak fluent English may still speak English.
        return None if uses_mutation(edits, Mutation.MODIFIER) else []
    if strong.operator == "the" == weak.operator:
        same = reference.is_same_referent(strong, weak, edits, scope)
        return [make_edit(Mutation.DESCRIPTION, Action.ASSUME, strong, weak, is_downward)] if same else None
    if strong.operator == "generic" and nouns is Polarity.DOWN:
        if (distance := generics.compute_inheritance_distance(strong, weak, scope.clause, edits)) is None:
            return None
        return [make_edit(Mutation.INHERITANCE, Action.ASSUME, strong, weak, is_downward, distance=distance)]
    return []


def _is_about_gap(goal: Node) -> bool:
    return all(any(member.kind == NodeType.GAP for member in part.children) for part in list_clauses(goal))


def _make_typical(noun: Node) -> Node:
    """Return `noun` as an arbitrary member of its kind, to which a rule of any strength applies."""
    return replace(noun, operator="typical", dual=False, amount=None)


def _get_description_tense(scope: ScopeContext) -> str:
    """Return the tense in which a noun's description must hold. For a clause about the past, any will do."""
    return "" if scope.clause.form in _NON_PRESENT_TENSES else "present"


def _apply_tense(predicate: Node, tense: str) -> Node:
    def set_tense(clause: Node) -> Node:
        stative = clause.pos == "a" or clause.lemma in ("be", "have")
        return replace(clause, role="", form=clause.form or (tense if stative else ""))

    return map_clauses(replace(predicate, role=""), set_tense)
