"""Generates answer candidates for a question from stored facts, most likely first."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from entails.index.protocol import PremiseIndex, Query, StoredFact
from entails.index.queries import QueryBuilder, build_literal_query
from entails.index.term_extraction import extract_keywords
from entails.index.terms import list_conclusions
from entails.inference.alignment.clauses import Aligner
from entails.inference.cancellation import Cancelled, raise_if_cancelled
from entails.inference.costs import Costs
from entails.inference.edges.taxonomy import Taxonomy
from entails.inference.rules.premise_rules import generate_edit_sequences
from entails.logic.algebra import list_clauses, make_is_a_clause
from entails.logic.fact import SUBJECT, Node, NodeType, get_child, replace_child
from entails.tasks.finding.fillers import (
    build_query_pattern,
    extract_fillers,
    get_filler_key,
    is_general,
    is_referring,
)
from entails.tasks.finding.questions import QuestionPattern

FACT_BATCH_LIMITS = (64, 512, 4096)
"""Cumulative sizes of the batches of facts. A batch is fetched only if the page needs it."""
MAX_FACTS_PER_DIRECT_CANDIDATE = 50
"""A search fetches its next batch only if one fact in this many gave an unconditional candidate."""
CHANCE_MATCH_FACT_COUNT, MAX_COST_AMONG_MANY_FACTS = 32, 1.1
"""Above this fact count, chance matches are likely, so a proof's cost is capped."""
_WILDCARD = Node(NodeType.NOUN, "thing", pos="p", operator="some")


class Candidate(NamedTuple):
    pattern: QuestionPattern
    filler: Node
    stored: StoredFact
    """The fact from which the candidate's claim must be proved."""
    estimated_cost: float = 0.0
    """The cost of the mutations that lead to `stored`, plus an estimate for each of their subgoals."""
    is_unconditional: bool = False
    """True if those mutations have no subgoal."""

    @property
    def is_kind(self) -> bool:
        """Return True if the claim is a generic, which the members of `filler` may inherit."""
        path = self.pattern.path
        return is_general(self.filler) and bool(path) and path[-1] is self.pattern.tree.children[0]


class _Search(NamedTuple):
    pattern: QuestionPattern
    query: Query


class CandidateGenerator:
    def __init__(
        self, premises: PremiseIndex, taxonomy: Taxonomy, costs: Costs, cancelled: Cancelled
    ) -> None:
        self._premises, self._queries, self._cancelled = premises, QueryBuilder(premises, taxonomy), cancelled
        self._aligner = Aligner(costs, True, taxonomy, premises.is_single_document())
        self._threshold = costs.threshold
        self._examined_fact_count = 0
        self._seen: set[tuple[int, StoredFact]] = set()
        self._expanded: set[tuple[int, str, int]] = set()

    @property
    def max_proof_cost(self) -> float:
        """The maximum cost of a match's proof, given the number of facts examined."""
        return (
            self._threshold
            if self._examined_fact_count <= CHANCE_MATCH_FACT_COUNT
            else min(self._threshold, MAX_COST_AMONG_MANY_FACTS)
        )

    def generate_stated(self, patterns: list[QuestionPattern]) -> Iterator[Candidate]:
        """Yield candidates from literal matches of `patterns` and from all matches, in alternate batches."""
        literal_searches, general_searches = [], []
        for pattern in patterns:
            query_tree = (
                pattern.tree if pattern.kind and not pattern.kind.dual else build_query_pattern(pattern)
            )
            queries = self._queries.build_direct_queries(query_tree)
            literal_searches.append(_Search(pattern, [*queries[0], *build_literal_query(query_tree)]))
            general_searches += [_Search(pattern, query) for query in queries]
        for offset, size in pairwise((0, *FACT_BATCH_LIMITS)):
            candidates, literal_searches, _ = self._search_batch(
                literal_searches, offset, size, persist=not offset
            )
            yield from candidates
            candidates, general_searches, has_more_facts = self._search_batch(
                general_searches, offset, size, persist=False
            )
            yield from candidates
            if has_more_facts and not offset:
                yield from self._search_keywords(patterns)

    def generate_members(self, kind: Candidate) -> Iterator[Candidate]:
        """Yield the members of the class `kind`, to which the same fact may apply."""
        key = id(kind.pattern), get_filler_key(kind.filler), kind.stored.sentence
        if key in self._expanded:
            return
        self._expanded.add(key)
        # To "Which birds need water?", "Animals need water" suggests the birds that the text names.
        goals = _build_membership_goals(kind.filler) + (
            _build_membership_goals(kind.pattern.kind) if kind.pattern.kind else []
        )
        queries = [self._queries.build_direct_queries(goal)[0] for goal in goals]
        for facts in self._premises.match_facts(queries, FACT_BATCH_LIMITS[0]):
            self._examined_fact_count += len(facts)
            for clause in (clause for stored in facts for clause in list_conclusions(stored.fact.tree)):
                if (member := get_child(clause, SUBJECT)) and is_referring(member):
                    yield Candidate(kind.pattern, member, kind.stored)

    def _search_batch(
        self, searches: list[_Search], offset: int, size: int, persist: bool
    ) -> tuple[list[Candidate], list[_Search], bool]:
        """Return the next batch's candidates, the searches to continue, and whether any has more facts."""
        matched = self._premises.match_facts([search.query for search in searches], size)
        candidates, remaining_searches = [], []
        for search, facts in zip(searches, matched, strict=True):
            search_candidates = list(self._extract_candidates(search.pattern, facts[offset:]))
            candidates += search_candidates
            if len(facts) == size and (
                persist
                or sum(c.is_unconditional for c in search_candidates) * MAX_FACTS_PER_DIRECT_CANDIDATE
                >= size - offset
            ):
                remaining_searches.append(search)
        return _rank_candidates(candidates), remaining_searches, size in map(len, matched)

    def _search_keywords(self, patterns: list[QuestionPattern]) -> list[Candidate]:
        """Return candidates by BM25, because the logic index has no terms for modifiers."""
        [hits] = self._premises.search_keywords(
            [extract_keywords(patterns[0].reading.parse)], FACT_BATCH_LIMITS[0]
        )
        keyword_facts = [
            stored for facts in self._premises.get_facts([hit.sentence for hit in hits]) for stored in facts
        ]
        return _rank_candidates(
            candidate
            for pattern in patterns
            for candidate in self._extract_candidates(pattern, keyword_facts)
        )

    def _extract_candidates(self, pattern: QuestionPattern, facts: list[StoredFact]) -> Iterator[Candidate]:
        unseen_facts = [stored for stored in facts if (id(pattern), stored) not in self._seen]
        self._seen.update((id(pattern), stored) for stored in unseen_facts)
        self._examined_fact_count += len(unseen_facts)
        for stored in unseen_facts:
            raise_if_cancelled(self._cancelled)
            tree = stored.fact.tree
            for filler in (f for clause in list_conclusions(tree) for f in extract_fillers(pattern, clause)):
                edits = self._aligner.select_cheapest(
                    generate_edit_sequences(self._aligner, tree, pattern.fill_gap(filler), False)
                )
                if edits is not None and self._aligner.compute_cost(edits) <= self.max_proof_cost:
                    is_unconditional = not any(edit.goals for edit in edits)
                    yield Candidate(
                        pattern, filler, stored, self._aligner.estimate_total_cost(edits), is_unconditional
                    )


def _rank_candidates(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Sort by cost. Among equal costs a full name comes first, so that it replaces its surname."""
    return sorted(
        candidates,
        key=lambda c: (
            round(c.estimated_cost, 1),
            c.filler.kind == NodeType.NAME and " " not in c.filler.lemma,
        ),
    )


def _build_membership_goals(kind: Node) -> list[Node]:
    """Return the clause stating that something is a `kind`, or satisfies the condition of `kind`."""
    if kind.pos != "p":
        return [make_is_a_clause(_WILDCARD, replace(kind, children=()), "present")]
    conditions = [
        part for member in kind.children for part in list_clauses(member) if part.kind == NodeType.CLAUSE
    ]
    return [replace_child(first, first.children[0], _WILDCARD) for first in conditions[:1] if first.children]
