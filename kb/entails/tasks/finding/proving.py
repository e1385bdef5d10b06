"""Proves the candidate claims of one question, which share their subgoals and their budget.

A large corpus has many rules and descriptions that match a claim if a further subgoal is proved. Few of
those subgoals succeed, so the steps that a question spends on failed searches are bounded.
"""

from collections.abc import Sequence
from functools import partial
from itertools import islice

from entails.index.protocol import PremiseIndex, StoredFact
from entails.index.queries import QueryBuilder
from entails.inference.cancellation import Cancelled
from entails.inference.costs import Costs
from entails.inference.derivation import Derivation
from entails.inference.edges.taxonomy import Taxonomy
from entails.inference.search import CONTRARY_COST_MARGIN, OutOfBudget, Solver
from entails.inference.verdict import is_undefeated
from entails.logic.algebra import negate_tree
from entails.logic.fact import Node

SEARCH_BUDGET = 400
"""The steps for one search."""
FAILED_SEARCH_BUDGET = 4_000
"""The steps that a question may spend on searches that give no match."""
EXHAUSTED_SEARCH_PENALTY = 2_000
"""The steps charged for a search that exhausts its budget, which indicates a large, noisy corpus."""
MAX_REFUTATIONS = 8
"""The number of cheapest refutations that a proof must defeat."""


class CandidateProver:
    def __init__(
        self, premises: PremiseIndex, taxonomy: Taxonomy, costs: Costs, strict: bool, cancelled: Cancelled
    ) -> None:
        self._premises, self._taxonomy, self._threshold = premises, taxonomy, costs.threshold
        self._queries = QueryBuilder(premises, taxonomy)
        create_solver = partial(
            Solver,
            premises,
            taxonomy,
            costs,
            strict=strict,
            threshold=costs.threshold,
            budget=SEARCH_BUDGET,
            cancelled=cancelled,
        )
        self._proving_solver, self._refuting_solver = (
            create_solver(proves_claim=True),
            create_solver(proves_claim=False),
        )
        self._remaining_budget = FAILED_SEARCH_BUDGET

    @property
    def is_budget_exhausted(self) -> bool:
        return self._remaining_budget <= 0

    def find_proof(
        self, claim: Node, candidate_facts: Sequence[StoredFact] | None, limit: float
    ) -> Derivation | None:
        """Return the cheapest proof of `claim` within `limit`, from `candidate_facts` if they are given."""
        proofs, is_finished = _search_proofs(self._proving_solver, claim, 1, limit, candidate_facts)
        if not proofs:
            self._remaining_budget -= (
                SEARCH_BUDGET - self._proving_solver.steps_left if is_finished else EXHAUSTED_SEARCH_PENALTY
            )
        return proofs[0] if proofs else None

    def is_undefeated(self, proof: Derivation, candidate_facts: Sequence[StoredFact] | None = None) -> bool:
        """Return True if `proof` defeats every refutation of its goal, as it must for `ask` to say true."""
        max_cost = min(proof.cost + CONTRARY_COST_MARGIN, self._threshold)
        refutations, is_complete = _search_proofs(
            self._refuting_solver, negate_tree(proof.goal), MAX_REFUTATIONS, max_cost, candidate_facts
        )
        is_proved = is_undefeated(proof, refutations, is_complete, self._taxonomy)
        if not (is_complete or is_proved):
            self._remaining_budget -= EXHAUSTED_SEARCH_PENALTY
        return is_proved

    def prove_membership(self, claim: Node, limit: float) -> bool:
        """Return True if WordNet or the text proves the is-a `claim`, and no sentence denies it."""
        proof = self.find_proof(claim, [], self._threshold) or (
            None if self.is_budget_exhausted else self.find_proof(claim, None, limit)
        )
        if proof is None:
            return False
        denials = self._premises.match_facts(
            self._queries.build_direct_queries(negate_tree(claim)), SEARCH_BUDGET
        )
        return self.is_undefeated(proof, [stored for facts in denials for stored in facts])


def _search_proofs(
    solver: Solver, goal: Node, count: int, limit: float, candidate_facts: Sequence[StoredFact] | None
) -> tuple[list[Derivation], bool]:
    """Return the first `count` proofs of `goal`, and False if the search exhausted its budget."""
    solver.steps_left = SEARCH_BUDGET
    proofs: list[Derivation] = []
    try:
        proofs.extend(
            islice(solver.generate_derivations(goal, limit=limit, known_candidates=candidate_facts), count)
        )
    except OutOfBudget:
        return proofs, False
    return proofs, True
