"""The mutation search (Angeli and Manning, 2014), guided by the indexes and extended to several premises.

A state is a mutated goal. The indexes name its candidate premises, and only the mutations that lead to one
are generated. What a mutation takes for granted is a goal of its own, searched the same way and remembered.
"""

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from entails.index.context_terms import build_context_groups
from entails.index.protocol import PremiseIndex, StoredFact
from entails.index.queries import QueryBuilder, build_literal_query
from entails.index.terms import list_conclusions
from entails.inference.alignment.clauses import Aligner
from entails.inference.bindings import (
    ReferentBindings,
    bind_ambiguous_names,
    extract_bindings,
    filter_bindings,
    is_ambiguous_short_name,
    merge_bindings,
)
from entails.inference.cancellation import Cancelled, raise_if_cancelled
from entails.inference.context import (
    MAX_QUALIFIERS,
    Applicability,
    ContextChecker,
    collect_words,
    list_qualifiers,
)
from entails.inference.costs import BASES, Costs
from entails.inference.derivation import Derivation, make_learned_derivation
from entails.inference.domain_restriction import is_domain_restricted, violates_domain_restriction
from entails.inference.edges.sources import DEFAULT_EDGE_SOURCES, EdgeSource
from entails.inference.edges.taxonomy import Taxonomy
from entails.inference.edits import Action, Edit, Edits, list_subgoals
from entails.inference.learned import Backoff
from entails.inference.mutations import Mutation
from entails.inference.rules.base import InferenceRule
from entails.inference.rules.premise_rules import RULES, apply_rules, build_candidate_queries, select_rules
from entails.inference.rules.rewrites import generate_premise_free_proofs, generate_rewrites
from entails.inference.uniform_cost import search_uniform_cost
from entails.inference.verdict import defeats_proof
from entails.logic.algebra import negate_tree
from entails.logic.fact import Node, NodeType, get_semantic_key, list_nodes
from entails_api.results import Basis

MAX_DEPTH = 64
"""Of goals within goals. A search that reaches it is incomplete."""
MAX_DISCOURSE_SENTENCE_COUNT = 50
"""In one document of at most this size, two mentions of a noun are by default the same entity."""
TERMS_PER_STEP = 64
"""Aligning one candidate is a step. A look-up in the index is one, and one more for each so many terms."""
FIRST_PAGE_SIZE = 32
NEXT_PAGE_COST = 0.75
"""The next page of candidates is fetched after the proofs from this page that cost less."""
CONTRARY_COST_MARGIN = 1.25
"""A contrary proof that costs this much more than a proof is too far-fetched to count against it."""
MAX_LEARNED_DEPTH = 1
"""A learned step proves a subgoal of the claim (depth 0), or a subgoal of one of those."""
_LEARNABLE_MUTATIONS = (Mutation.CONJUNCTION, Mutation.CONDITION, Mutation.QUANTIFIER, Mutation.GENERIC)


class OutOfBudget(Exception):
    pass


class _State(NamedTuple):
    edits: tuple[Edit, ...]
    open_goal: Node | None
    """The mutated goal, while no premise is chosen for it."""
    candidate_offset: int = 0
    """How many of its candidates have been tried."""
    premise: StoredFact | None = None
    pending: tuple[Node, ...] = ()
    support: tuple[Derivation, ...] = ()
    bindings: ReferentBindings = frozenset()
    remaining_cost: float = 0.0
    """What the rest of the proof may still cost."""


class Solver:
    """Searches one truth state of one claim."""

    def __init__(
        self,
        premises: PremiseIndex,
        taxonomy: Taxonomy,
        costs: Costs,
        *,
        proves_claim: bool,
        strict: bool,
        threshold: float,
        budget: int,
        cancelled: Cancelled = None,
        backoff: Backoff | None = None,
        edge_sources: Sequence[EdgeSource] = DEFAULT_EDGE_SOURCES,
        rules: Sequence[InferenceRule] = RULES,
    ) -> None:
        self._premises, self._taxonomy = premises, taxonomy
        self._proves_claim, self._strict, self._threshold = proves_claim, strict, threshold
        self._single_document = is_single_discourse(premises)
        self._aligner = Aligner(costs, proves_claim, taxonomy, self._single_document, edge_sources)
        self._queries = QueryBuilder(premises, taxonomy, edge_sources)
        self._rules = [rule for rule in rules if not strict or rule.basis is Basis.LOGIC]
        self._context = ContextChecker(premises)
        self.ambiguous_sentences: list[int] = []
        """The sentences that would prove a goal if the claim gave a full name."""
        self._is_too_deep = False
        self._cancelled, self._backoff = cancelled, backoff
        self.has_learnable_subgoal = False
        """A subgoal that `backoff` could prove had no symbolic proof."""
        self.steps_left = budget
        self._proved: dict[Hashable, Derivation] = {}
        self._failed: dict[Hashable, float] = {}
        """The cost within which each goal is known to have no proof."""
        self._active: dict[Hashable, bool] = {}
        """The goals being searched, and whether a goal below has come back to each."""

    def generate_derivations(
        self,
        goal: Node,
        starts: Iterable[Edits] = ([],),
        bindings: ReferentBindings = frozenset(),
        limit: float | None = None,
        known_candidates: Sequence[StoredFact] | None = None,
    ) -> Iterator[Derivation]:
        """Yield the proofs of `goal`, cheapest first.

        Each item of `starts` is a list of rewrites of `goal`. `known_candidates` replaces the index lookup
        for `goal`.
        """
        outermost = not self._active
        seen: set[Hashable] = set()
        is_out_of_budget = False

        def expand_state(state: _State) -> Iterable[tuple[float, _State]]:
            if state.open_goal is None:
                return self._prove_next_subgoal(state)
            if not state.candidate_offset:
                if (key := get_semantic_key(state.open_goal)) in seen:
                    return ()
                seen.add(key)
            return self._expand_goal(
                state, state.open_goal, outermost, known_candidates if state.open_goal is goal else None
            )

        def generate_successors(state: _State) -> Iterator[tuple[float, _State]]:
            nonlocal is_out_of_budget
            try:
                yield from (
                    (cost, reached) for cost, reached in expand_state(state) if reached.remaining_cost >= 0
                )
            except OutOfBudget:
                if not outermost:
                    raise
                is_out_of_budget = True  # The proofs that are already whole still come out.

        limit = self._threshold if limit is None else limit
        first = _State((), goal, bindings=bindings, remaining_cost=limit)
        opened = [
            self._apply_edits(first, edits, open_goal=edits[-1].replacement if edits else goal)
            for edits in starts
            if self._allows_edits(edits)
        ]
        affordable = [(cost, state) for cost, state in opened if state.remaining_cost >= 0]
        for _, state in search_uniform_cost(affordable, generate_successors, _is_proved, math.inf):
            cost = self._aligner.compute_cost(state.edits) + sum(proof.cost for proof in state.support)
            yield Derivation(
                goal, state.edits, state.premise, state.support, state.bindings, cost, self._proves_claim
            )
        if is_out_of_budget or (outermost and self._is_too_deep):
            self._is_too_deep = False
            raise OutOfBudget

    def _expand_goal(
        self, state: _State, goal: Node, outermost: bool, known_candidates: Sequence[StoredFact] | None
    ) -> Iterator[tuple[float, _State]]:
        qualifiers = list_qualifiers(state.edits)
        if not state.candidate_offset:
            rewrites = list(generate_rewrites(goal))
            if len(qualifiers) < MAX_QUALIFIERS and not self._strict:
                rewrites += self._context.generate_rewrites(goal)
            for edits in filter(self._allows_edits, rewrites):
                yield self._apply_edits(state, edits, open_goal=edits[0].replacement)
            # Only a premise has a context that can supply `qualifiers`.
            for edits in filter(
                self._allows_edits, () if qualifiers else generate_premise_free_proofs(self._aligner, goal)
            ):
                yield self._apply_edits(state, edits)
        rules = select_rules(goal, outermost, self._rules)
        if known_candidates is None:
            candidates, next_offset = self._fetch_candidates(goal, state.candidate_offset, rules, qualifiers)
        else:
            candidates, next_offset = list(known_candidates), 0
        for stored in candidates:
            self._consume_budget(1)
            self._aligner.sentence = stored.sentence
            for edits in apply_rules(self._aligner, stored.fact.tree, goal, rules):
                if (assumptions := self._check_premise(stored, goal, qualifiers, edits, outermost)) is None:
                    continue
                own_bindings = extract_bindings(stored, edits) | bind_ambiguous_names(stored, self._taxonomy)
                bindings = merge_bindings(state.bindings, own_bindings)
                if bindings is not None and self._allows_edits(edits := edits + assumptions):
                    yield self._apply_edits(state._replace(bindings=bindings), edits, premise=stored)
        # A subgoal must not spend the budget that the claim's own candidates need.
        if next_offset and (outermost or self._taxonomy.is_exhaustive):
            yield NEXT_PAGE_COST, state._replace(candidate_offset=next_offset)

    def _check_premise(
        self, stored: StoredFact, goal: Node, qualifiers: list[Node], edits: Edits, outermost: bool
    ) -> Edits | None:
        """Return the assumptions for applying `stored` to `goal`, or None if it does not apply."""
        if violates_domain_restriction(
            stored.fact, goal, edits, self._single_document, self._taxonomy.is_large_corpus
        ):
            return None
        applicability = self._context.check_premise(stored, goal, qualifiers, edits)
        if applicability is Applicability.OUT_OF_CONTEXT:
            return None
        if any(is_ambiguous_short_name(edit, self._taxonomy) for edit in edits):
            if (
                outermost
                and not list_subgoals(edits)
                and self._aligner.compute_cost(edits) <= CONTRARY_COST_MARGIN
            ):
                self.ambiguous_sentences.append(stored.sentence)
            return None
        assumptions = _list_reader_assumptions(stored)
        if applicability is Applicability.APPLIES_BY_DEFAULT:
            assumptions.append(Edit(Mutation.UNSTATED_QUALIFIER, Action.ASSUME, goal, goal))
        return assumptions

    def _fetch_candidates(
        self, goal: Node, offset: int, rules: Sequence[InferenceRule], qualifiers: list[Node]
    ) -> tuple[list[StoredFact], int]:
        """Return the page of candidates at `offset`, and the next offset (0 after the last page)."""
        if not list_conclusions(goal) or (goal.kind == NodeType.AND and not goal.operator):
            return [], 0
        queries = build_candidate_queries(self._queries, goal, rules)
        if context_groups := [
            group for qualifier in qualifiers for group in build_context_groups(collect_words(qualifier))
        ]:
            queries = [[*query, *context_groups] for query in queries]
        self._consume_budget(
            len(queries) + sum(len(terms) for query in queries for terms in query) // TERMS_PER_STEP
        )
        raise_if_cancelled(self._cancelled)
        limit = min(offset * 4 or FIRST_PAGE_SIZE, offset + self.steps_left + 1)
        matches = self._premises.match_facts(queries, limit + 1)
        candidates = [stored for match in matches for stored in match[offset:limit]]
        more = any(len(match) > limit for match in matches)
        if more and not offset:
            candidates = (
                self._premises.match_facts([build_literal_query(goal)], FIRST_PAGE_SIZE)[0] + candidates
            )
        return candidates, limit if more else 0

    def _prove_next_subgoal(self, state: _State) -> Iterator[tuple[float, _State]]:
        proof = self._prove_subgoal(state.pending[0], state.bindings, state.remaining_cost)
        if proof is None and _is_learnable(state, depth=len(self._active)):
            self.has_learnable_subgoal = True
            proof = self._prove_by_backoff(state.pending[0], state.bindings)
        if proof is None or (state.premise and self._crosses_documents(state.premise, proof)):
            return
        if (bindings := merge_bindings(state.bindings, proof.bindings)) is not None:
            rest = state._replace(pending=state.pending[1:], remaining_cost=state.remaining_cost - proof.cost)
            yield proof.cost, rest._replace(support=(*state.support, proof), bindings=bindings)

    def _prove_by_backoff(self, goal: Node, bindings: ReferentBindings) -> Derivation | None:
        """Return the learned step that proves `goal`, unless the symbolic search refutes `goal`."""
        if self._backoff is None or self._prove_subgoal(negate_tree(goal), bindings, self._threshold):
            return None
        edge = self._backoff(goal)
        return edge and make_learned_derivation(goal, edge, self._proves_claim)

    def _crosses_documents(self, rule: StoredFact, condition: Derivation) -> bool:
        """Return True if a domain-restricted `rule` has its `condition` proved from another document."""
        if not (self._taxonomy.is_large_corpus and is_domain_restricted(rule.fact.tree)):
            return False
        return any(stored.document != rule.document for stored in condition.list_premises())

    def _prove_subgoal(self, goal: Node, bindings: ReferentBindings, limit: float) -> Derivation | None:
        bindings = filter_bindings(goal, bindings)
        key = get_semantic_key(goal), bindings
        if key in self._active:
            self._active[key] = True
            return None
        if key in self._proved or self._failed.get(key, -1.0) >= limit:
            return self._proved.get(key)
        if len(self._active) >= MAX_DEPTH:
            self._is_too_deep = True
            return None
        self._active[key] = False
        try:
            proof = next(self.generate_derivations(goal, bindings=bindings, limit=limit), None)
            if proof is not None and self._is_overruled(proof, bindings):
                proof = None
        finally:
            revisited = self._active.pop(key)
        if proof is None:
            self._failed[key] = limit
            return None
        if revisited:  # Goals below this one failed on the assumption that it does.
            self._failed.clear()
        self._proved[key] = proof
        return proof

    def _is_overruled(self, proof: Derivation, bindings: ReferentBindings) -> bool:
        """Return True if the text makes an exception to a goal that holds by default."""
        if proof.goal.kind != NodeType.CLAUSE or not any(
            e.mutation in (Mutation.INHERITANCE, Mutation.WORDNET_ALONE) for e in proof.edits
        ):
            return False
        limit = min(proof.cost + CONTRARY_COST_MARGIN, self._threshold)
        denial = next(
            self.generate_derivations(negate_tree(proof.goal), bindings=bindings, limit=limit), None
        )
        return denial is not None and not defeats_proof(proof, denial, self._taxonomy)

    def _apply_edits(
        self, state: _State, edits: Edits, open_goal: Node | None = None, premise: StoredFact | None = None
    ) -> tuple[float, _State]:
        pending = (*state.pending, *[goal for edit in edits for goal in edit.goals])
        cost, done = self._aligner.compute_cost(edits), (*state.edits, *edits)
        return cost, _State(
            done, open_goal, 0, premise, pending, state.support, state.bindings, state.remaining_cost - cost
        )

    def _allows_edits(self, edits: Edits) -> bool:
        return not self._strict or all(BASES[edit.mutation] is Basis.LOGIC for edit in edits)

    def _consume_budget(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise OutOfBudget


def is_single_discourse(premises: PremiseIndex) -> bool:
    """Return True if `premises` is one short document, whose sentences describe one situation."""
    return premises.is_single_document() and premises.count_sentences() <= MAX_DISCOURSE_SENTENCE_COUNT


def _is_proved(state: _State) -> bool:
    return state.open_goal is None and not state.pending


def _is_learnable(state: _State, depth: int) -> bool:
    """Return True if the next subgoal of `state` is a conjunct or a condition that reads as a sentence."""
    goal = state.pending[0]
    mutation = next(edit.mutation for edit in state.edits if any(own is goal for own in edit.goals))
    if depth > MAX_LEARNED_DEPTH or mutation not in _LEARNABLE_MUTATIONS:
        return False
    has_variable = any(child.kind == NodeType.GAP for child in goal.children)
    return not has_variable and all(node.operator != "that" for node in list_nodes(goal))


def _list_reader_assumptions(stored: StoredFact) -> Edits:
    """Return the edits that price the reader's assumptions about `stored`."""
    fact, edits = stored.fact, []
    if fact.origin or fact.default:
        edits.append(
            Edit(
                Mutation.LIKELY_CLAUSE if fact.default else Mutation.CLAUSE,
                Action.ASSUME,
                fact.tree,
                fact.tree,
            )
        )
    if fact.resolutions:
        edits.append(Edit(Mutation.REFERENCE, Action.ASSUME, fact.tree, fact.tree))
    return edits
