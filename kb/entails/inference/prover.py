"""Decide a claim: search for a proof and a refutation, then combine them into a verdict."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import islice

from msgspec.structs import replace

from entails.index.protocol import PremiseIndex
from entails.inference.alignment.reference import make_subject_definite
from entails.inference.cancellation import Cancelled
from entails.inference.context import ContextChecker
from entails.inference.costs import Costs
from entails.inference.derivation import Derivation
from entails.inference.edges.definitions import Substitution, generate_substitutions
from entails.inference.edges.sources import DEFAULT_EDGE_SOURCES, EdgeSource
from entails.inference.edges.taxonomy import Taxonomy
from entails.inference.edits import Action, Edit, Edits, make_rewrite
from entails.inference.exact_match import find_exact_match, find_paraphrase
from entails.inference.learned import Backoff
from entails.inference.mutations import Mutation
from entails.inference.rendering import render_proof
from entails.inference.search import CONTRARY_COST_MARGIN, OutOfBudget, Solver, is_single_discourse
from entails.inference.verdict import Decision, SearchResult, decide_verdict, defeats_proof
from entails.logic.algebra import map_clauses, negate_tree
from entails.logic.fact import Node, NodeType, is_plain, replace_child
from entails.logic.relations import Relation
from entails.semantics.reader import SentenceAnalysis, read_claims
from entails.syntax.parser import DEFAULT_PARSER, Parser
from entails_api.limits import DEFAULT_BUDGET
from entails_api.results import Premise, Proof, StopReason, Verdict

_CONSEQUENCES = frozenset(
    ["complement", "main clause", "subordinate clause", "upper bound", "relative clause"]
)
"""The origins of the facts that a claim entails, so that to refute one is to refute the claim."""
_SEARCH_COUNT = 3
"""They share the budget: for the claim, against it, and for it again within reach of a refutation."""
_MAX_ALTERNATIVE_PROOFS = 8
"""How many dearer proofs are looked at for one that beats the other side's."""
_EXCEPTION_BUDGET_FACTOR = 4
"""The exhaustive search for exceptions to a default gets this many times the steps of one search."""
_MAX_SUBSTITUTIONS = 4
"""How many definitions are substituted in one claim."""
_MAX_CANDIDATES = 16
"""How many sentences an ambiguous answer lists."""

type _Results = tuple[SearchResult, SearchResult]


@dataclass(frozen=True, slots=True)
class Outcome:
    verdict: Verdict
    stop_reason: StopReason
    proofs: tuple[Proof, ...] = ()
    cost: float = 0.0
    candidates: tuple[Premise, ...] = ()
    support: Derivation | None = None
    """The best proof of the claim that was found, whatever the verdict."""
    refutation: Derivation | None = None
    has_learnable_subgoal: bool = False
    """A search with a `backoff` could prove a conjunct or a condition that this one could not."""
    derivations: Sequence[Derivation] = ()
    """One for each of `proofs`."""


class _ProofStream:
    """The lazily computed proofs of one truth state."""

    def __init__(self, proofs: Iterator[Derivation]) -> None:
        self._proofs = proofs
        self.is_complete = True
        self.best = self.fetch_next()

    @property
    def result(self) -> SearchResult:
        return SearchResult(self.best, self.is_complete)

    def fetch_next(self) -> Derivation | None:
        try:
            return next(self._proofs, None)
        except OutOfBudget:
            self.is_complete = False
            return None

    def find_stronger_proof(self, opposing: Derivation, taxonomy: Taxonomy) -> None:
        """Replace `best` by a costlier proof if that one is more specific than it."""
        for _ in range(_MAX_ALTERNATIVE_PROOFS):
            if (
                self.best is None
                or defeats_proof(self.best, opposing, taxonomy)
                or (other := self.fetch_next()) is None
            ):
                return
            if defeats_proof(other, self.best, taxonomy):
                self.best = other


def prove_claim(
    premises: PremiseIndex,
    reading: SentenceAnalysis,
    costs: Costs,
    *,
    strict: bool = False,
    budget: int | None = None,
    threshold: float | None = None,
    cancelled: Cancelled = None,
    taxonomy: Taxonomy | None = None,
    backoff: Backoff | None = None,
    edge_sources: Sequence[EdgeSource] = DEFAULT_EDGE_SOURCES,
    parser: Parser = DEFAULT_PARSER,
) -> Outcome:
    """Decide the claim that `reading` analyzes.

    Calls on the same `premises` may share a `taxonomy`, which caches lookups. If the symbolic search is
    exhausted without a proof or a refutation, `backoff` may prove conjuncts and conditions of rules.
    """
    taxonomy = taxonomy or Taxonomy(premises)
    limit = costs.threshold if threshold is None else threshold
    make_solver = partial(
        Solver,
        premises,
        costs=costs,
        strict=strict,
        threshold=limit,
        cancelled=cancelled,
        edge_sources=edge_sources,
    )
    search_budget = (budget or DEFAULT_BUDGET) // _SEARCH_COUNT
    search = _ClaimSearch(taxonomy, costs, make_solver, search_budget, limit, strict)
    results = search.search_both_states(reading)
    decision = decide_verdict(reading.tree, *results, search.taxonomy)
    sentences = [stored.sentence for proof in decision.derivations for stored in proof.list_premises()]
    if (
        decision.stop_reason is StopReason.EXHAUSTED
        and not any(result.best for result in results)
        and not strict
    ):
        sentences = search.find_ambiguous_sentences(reading.tree)
        if sentences:
            decision = Decision(Verdict.UNKNOWN, StopReason.AMBIGUOUS)
        for other_results in () if sentences else search.generate_fallback_results(reading, backoff, parser):
            other_decision = decide_verdict(reading.tree, *other_results, search.taxonomy)
            if other_decision.verdict in (Verdict.TRUE, Verdict.FALSE):
                decision, results = other_decision, other_results
                break
    (verdict, reason, derivations), (proving, refuting) = decision, results
    if reason is StopReason.AMBIGUOUS:
        candidates = tuple(premises.get_premises(list(dict.fromkeys(sentences))[:_MAX_CANDIDATES]))
        return Outcome(verdict, reason, (), 0.0, candidates, proving.best, refuting.best)
    proofs = tuple(render_proof(proof, reading.text, premises, costs) for proof in derivations)
    cost = max((proof.cost for proof in derivations), default=0.0)
    return Outcome(
        verdict,
        reason,
        proofs,
        cost,
        (),
        proving.best,
        refuting.best,
        search.has_learnable_subgoal,
        derivations,
    )


@dataclass
class _ClaimSearch:
    """The searches for the proof and the refutation of one claim."""

    taxonomy: Taxonomy
    costs: Costs
    make_solver: Callable[..., Solver]
    budget: int
    """The steps for one search of one truth state."""
    limit: float
    strict: bool
    solvers: list[Solver] = field(default_factory=list)

    def search_both_states(self, reading: SentenceAnalysis, backoff: Backoff | None = None) -> _Results:
        """Return the results of the proving search and of the refuting search."""
        search_state = partial(self._search_state, reading, backoff=backoff)
        verbatim_proof = _match_verbatim(self.taxonomy.premises, reading, self.costs, self.strict)
        if verbatim_proof and verbatim_proof.cost <= self.limit:
            proving = _ProofStream(iter([verbatim_proof]))
        else:
            proving = search_state(True, None)
        refuting = search_state(False, proving.best)
        if (
            refuting.best
            and not proving.is_complete
            and refuting.best.cost + CONTRARY_COST_MARGIN < self.limit
        ):
            proving = search_state(True, refuting.best)
        if proving.best and not refuting.best:
            refuting = self._search_exceptions(reading, proving.best) or refuting
        elif refuting.best and not proving.best:
            proving = self._search_exceptions(reading, refuting.best) or proving
        if proving.best and refuting.best:
            proving.find_stronger_proof(refuting.best, self.taxonomy)
            refuting.find_stronger_proof(proving.best, self.taxonomy)
        return proving.result, refuting.result

    @property
    def has_learnable_subgoal(self) -> bool:
        return any(solver.has_learnable_subgoal for solver in self.solvers)

    def find_ambiguous_sentences(self, claim: Node) -> list[int]:
        """Return the sentences that would decide `claim` if it named their restriction or a full name."""
        sentences = [sentence for solver in self.solvers for sentence in solver.ambiguous_sentences]
        context = ContextChecker(self.taxonomy.premises)
        candidates = context.find_restricted_facts(claim) + context.find_case_specific_facts(claim)
        for proves_claim, goal in ((True, claim), (False, negate_tree(claim))) if candidates else ():
            solver = self.make_solver(self.taxonomy, proves_claim=proves_claim, budget=self.budget)
            with suppress(OutOfBudget):
                for proof in solver.generate_derivations(goal, known_candidates=candidates):
                    # A claim with a qualifier of its own is not ambiguous: the text does not cover it.
                    is_qualified = any(
                        edit.action is Action.DELETE and edit.is_downward for edit in proof.edits
                    )
                    if proof.premise in candidates and not is_qualified:
                        sentences += [stored.sentence for stored in proof.list_premises()[:1]]
        return sentences

    def generate_fallback_results(
        self, reading: SentenceAnalysis, backoff: Backoff | None, parser: Parser
    ) -> Iterator[_Results]:
        """Search with each applicable definition substituted in the claim, and then with `backoff`."""
        # A task may ask a tree that is not what its sentence's words say. It then has no text hash.
        substitutions = (
            generate_substitutions(self.taxonomy.premises, reading.statement) if reading.text_hash else ()
        )
        for substitution in islice(substitutions, _MAX_SUBSTITUTIONS):
            proving, refuting = self.search_both_states(read_claims([substitution.text], parser=parser)[0])
            yield (
                self._prepend_definition(proving, reading.tree, substitution),
                self._prepend_definition(refuting, negate_tree(reading.tree), substitution),
            )
        if backoff and self.has_learnable_subgoal:
            yield self.search_both_states(reading, cache(backoff))

    def _prepend_definition(
        self, result: SearchResult, goal: Node, substitution: Substitution
    ) -> SearchResult:
        """Turn a result for the substituted claim into a result for `goal`."""
        proof, source = result.best, substitution.source
        if proof is None:
            return result
        edit = make_rewrite(
            Mutation.DEFINITION, goal, proof.goal, source.fact.tree, relation=Relation.EQUIVALENT
        )
        cost = proof.cost + self.costs.compute_cost([edit], proof.proves_claim)
        documents = {stored.document for stored in proof.list_premises()}
        if cost > self.limit or (substitution.is_local and documents - {source.document}):
            return result._replace(best=None)
        citation = Derivation(source.fact.tree, (), source, (), frozenset(), 0.0, proof.proves_claim)
        edits, support = (edit, *proof.edits), (citation, *proof.support)
        return result._replace(best=proof._replace(goal=goal, edits=edits, support=support, cost=cost))

    def _search_exceptions(self, reading: SentenceAnalysis, proof: Derivation) -> _ProofStream | None:
        """Search exhaustively for an exception, if `proof` inherits from a generic in a large corpus."""
        if self.taxonomy.is_exhaustive or not proof.uses_mutation(Mutation.INHERITANCE):
            return None
        taxonomy = Taxonomy(self.taxonomy.premises, seeks_exceptions=True)
        exhaustive = dataclasses.replace(
            self, taxonomy=taxonomy, budget=self.budget * _EXCEPTION_BUDGET_FACTOR
        )
        exceptions = exhaustive._search_state(reading, not proof.proves_claim, proof, backoff=None)
        exceptions.is_complete &= not taxonomy.is_truncated
        if exceptions.best:
            self.taxonomy = taxonomy
        return exceptions

    def _search_state(
        self,
        reading: SentenceAnalysis,
        proves_claim: bool,
        opposing: Derivation | None,
        backoff: Backoff | None,
    ) -> _ProofStream:
        """Search one truth state, up to the cost at which a proof would still count against `opposing`."""
        goal = reading.tree if proves_claim else negate_tree(reading.tree)
        starts = [[]] if proves_claim else _generate_refutation_goals(reading, self.taxonomy.premises)
        if any(fact.default for fact in reading.facts[:1]):
            assumption = Edit(Mutation.UNCERTAIN_PARSE, Action.ASSUME, goal, goal)
            starts = [[assumption, *edits] for edits in starts]
        limit = min(opposing.cost + CONTRARY_COST_MARGIN, self.limit) if opposing else self.limit
        solver = self.make_solver(
            self.taxonomy, proves_claim=proves_claim, budget=self.budget, backoff=backoff
        )
        self.solvers.append(solver)
        return _ProofStream(solver.generate_derivations(goal, starts, limit=limit))


def _match_verbatim(
    premises: PremiseIndex, reading: SentenceAnalysis, costs: Costs, strict: bool
) -> Derivation | None:
    if not reading.text_hash:  # A task may ask a tree that is not what its sentence's words say.
        return None
    return find_exact_match(premises, reading) or (
        None if strict else find_paraphrase(premises, reading, costs)
    )


def _generate_refutation_goals(reading: SentenceAnalysis, premises: PremiseIndex) -> Iterator[Edits]:
    """Yield the goals that refute a claim, each as a rewrite of its negation."""
    claim = reading.tree
    denial = negate_tree(claim)
    yield []
    for fact in reading.facts:
        unnamed = any(member.kind == NodeType.NAME and member.pos == "p" for member in fact.tree.children[:1])
        if fact.origin in _CONSEQUENCES and not fact.default and not unnamed:
            yield [make_rewrite(Mutation.CLAUSE, denial, negate_tree(fact.tree))]
    if claim.kind == NodeType.CLAUSE and (uncounted := _remove_count(claim)):
        yield [make_rewrite(Mutation.CLAUSE, denial, negate_tree(uncounted))]
    if is_single_discourse(premises) and (specific := map_clauses(claim, make_subject_definite)) != claim:
        yield [make_rewrite(Mutation.SAME_INDIVIDUAL, denial, negate_tree(specific))]


def _remove_count(claim: Node) -> Node | None:
    """Return "has moons" for "has two moons": a refutation of the result refutes `claim`."""
    for member in claim.children[1:] if is_plain(claim) else ():
        if member.operator == "exactly" and not member.dual and member.amount and member.amount[0] > 0:
            return replace_child(claim, member, replace(member, operator="some", determiner="", amount=None))
    return None
