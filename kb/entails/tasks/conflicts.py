"""Conflicts: stored sentences that contradict each other.

Each fact's contradictory is a goal for the search, which the logic index leads to the few facts that could
prove it. The steps for a fact are bounded, so the time grows with the facts and not with their pairs.
The learned step then judges the pairs that retrieval proposes.
"""

import dataclasses
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from entails.evidence.model import Model, get_default_model
from entails.index.protocol import PremiseIndex, StoredFact
from entails.inference.bindings import extract_bindings, is_document_local
from entails.inference.cancellation import Cancelled, raise_if_cancelled
from entails.inference.costs import Costs, format_feature_name
from entails.inference.derivation import Derivation
from entails.inference.edges.taxonomy import Taxonomy
from entails.inference.mutations import Mutation
from entails.inference.rendering import render_proof
from entails.inference.search import OutOfBudget, Solver
from entails.logic.algebra import negate_tree
from entails.logic.fact import Node, NodeType, get_child, list_nodes
from entails.logic.operators import EXISTENTIAL
from entails.syntax.parser import DEFAULT_PARSER, Parser
from entails.tasks.common import check_page, is_third_person
from entails.tasks.conflict_pairs import can_conflict, iter_learned_pairs
from entails_api.results import Conflict

SEARCH_BUDGET = 500
"""The search steps for one fact. They are granted again after each new conflicting sentence."""
_FACTS_PER_TAXONOMY = 20_000
"""A taxonomy caches its lookups, so it is shared, and replaced to bound its memory."""
CONTRADICTION, EXCEPTION, POSSIBLE = "contradiction", "exception", "possible"


def conflicts(
    premises: PremiseIndex,
    facts: Iterable[StoredFact],
    *,
    exceptions: bool = False,
    limit: int | None = None,
    offset: int = 0,
    allow_learned: bool = True,
    model: Model | None = None,
    parser: Parser = DEFAULT_PARSER,
    cancelled: Cancelled = None,
) -> list[Conflict]:
    """Return each pair with one of `facts` once: those that the search proves, then the learned ones."""
    check_page(limit, offset)
    finder = _ConflictFinder(premises, model or get_default_model(), parser, cancelled)
    found = chain(
        finder.iter_proved_conflicts(facts), finder.iter_learned_conflicts() if allow_learned else ()
    )
    listed = (conflict for conflict in found if exceptions or conflict.kind != EXCEPTION)
    return list(islice(listed, offset, None if limit is None else offset + limit))


class _ConflictFinder:
    def __init__(self, premises: PremiseIndex, model: Model, parser: Parser, cancelled: Cancelled) -> None:
        self._premises, self._model, self._parser, self._cancelled = premises, model, parser, cancelled
        self._sentences: dict[int, None] = {}
        """The sentences of the facts that were searched, in order."""
        self._reported: set[frozenset[int]] = set()
        self._compatible: set[frozenset[int]] = set()
        """Pairs that have a refutation and yet no conflict, which the learned step must not report."""

    def iter_proved_conflicts(self, facts: Iterable[StoredFact]) -> Iterator[Conflict]:
        premises, costs = self._premises, _build_symmetric_costs(self._model)
        for number, stored in enumerate(facts):
            raise_if_cancelled(self._cancelled)
            self._sentences[stored.sentence] = None
            if number % _FACTS_PER_TAXONOMY == 0:
                taxonomy = Taxonomy(premises)
            for refutation in _find_refutations(premises, taxonomy, stored, costs):
                others = [fact for fact in refutation.list_premises() if fact.sentence != stored.sentence]
                if not others or (pair := frozenset([stored.sentence, others[0].sentence])) in self._reported:
                    continue
                first, second = premises.get_premises([stored.sentence, others[0].sentence])
                kind = _classify_pair(stored, others[0], refutation)
                if not kind or not can_conflict(first, second):
                    self._compatible.add(pair)
                    continue
                self._reported.add(pair)
                yield Conflict(first, second, render_proof(refutation, first.text, premises, costs), kind)

    def iter_learned_conflicts(self) -> Iterator[Conflict]:
        seen = self._reported | self._compatible
        pairs = iter_learned_pairs(
            self._premises, list(self._sentences), seen, self._model, self._parser, self._cancelled
        )
        for first, second, proof in pairs:
            first_facts, second_facts = self._premises.get_facts([first, second])
            if (
                first_facts
                and second_facts
                and (kind := _classify_learned_pair(first_facts[0], second_facts[0]))
            ):
                cited, other = self._premises.get_premises([first, second])
                yield Conflict(cited, other, dataclasses.replace(proof, claim=cited.text), kind)


def _build_symmetric_costs(model: Model) -> Costs:
    """Return costs with the lower of each mutation's two weights, since neither sentence is the claim."""
    table = model.costs.table
    weights = {
        format_feature_name(name, is_downward, proves_claim): min(
            cost, table[name, is_downward, not proves_claim]
        )
        for (name, is_downward, proves_claim), cost in table.items()
    }
    return Costs(weights, model.get_cost_threshold(None))


def _find_refutations(
    premises: PremiseIndex, taxonomy: Taxonomy, stored: StoredFact, costs: Costs
) -> list[Derivation]:
    tree = stored.fact.tree
    if tree.kind == NodeType.OPAQUE or any(map(is_third_person, tree.children)):
        return []
    solver = Solver(
        premises,
        taxonomy,
        costs,
        proves_claim=False,
        strict=False,
        threshold=costs.threshold,
        budget=SEARCH_BUDGET,
    )
    refutations: list[Derivation] = []
    cited = {stored.sentence}
    with suppress(OutOfBudget):
        for refutation in solver.generate_derivations(negate_tree(tree)):
            refutations.append(refutation)
            sentences = {fact.sentence for fact in refutation.list_premises()}
            if not sentences <= cited:
                cited |= sentences
                solver.steps_left = SEARCH_BUDGET
    return refutations


def _classify_pair(stored: StoredFact, opposing: StoredFact, refutation: Derivation) -> str:
    """Return the conflict kind of the pair, or "" if the facts are compatible."""
    first, second = stored.fact.tree, opposing.fact.tree
    own = {lemma for lemma, _ in extract_bindings(stored)}
    foreign = {lemma for lemma, document in refutation.bindings if document != stored.document}
    # Another document's "the process" is not just any process.
    if opposing.document != stored.document and (
        _has_unshared_referent(first, second) or _has_unshared_referent(second, first)
    ):
        return ""
    if (
        refutation.uses_mutation(Mutation.INHERITANCE)
        or _is_exception(first, second)
        or _is_exception(second, first)
    ):
        return EXCEPTION
    return POSSIBLE if own & foreign else CONTRADICTION


def _classify_learned_pair(stored: StoredFact, other: StoredFact) -> str:
    """Return the conflict kind of a pair that the classifier calls contradictory, or "" if it is none."""
    first, second = stored.fact.tree, other.fact.tree
    subjects = [
        tree.children[0] for tree in (first, second) if tree.kind == NodeType.CLAUSE and tree.children
    ]
    if any(map(is_third_person, subjects)):
        return ""
    if len(subjects) == 2 and all(
        subject.determiner in ("a", "an", "some") and subject.operator in EXISTENTIAL for subject in subjects
    ):
        return ""  # "A man is singing" and "A man is not singing" may be about two men.
    if _is_exception(first, second) or _is_exception(second, first):
        return EXCEPTION
    if stored.document == other.document:
        return CONTRADICTION
    if _has_unshared_referent(first, second) or _has_unshared_referent(second, first):
        return ""
    return POSSIBLE if extract_bindings(stored) else CONTRADICTION


def _has_unshared_referent(denial: Node, other: Node) -> bool:
    """Return True if `denial` is about a document-local referent that `other` does not mention."""
    named = {node.lemma for node in list_nodes(other)}
    return denial.negated and any(
        is_document_local(node) and node.lemma not in named for node in denial.children[:1]
    )


def _is_exception(generic: Node, specific: Node) -> bool:
    """Return True if `generic` is a generic and `specific` quantifies over only part of its subject."""
    if not generic.children or generic.children[0].operator not in ("generic", "typical"):
        return False
    counterpart = get_child(specific, generic.children[0].role)
    return bool(
        counterpart
        and counterpart.determiner
        and not counterpart.dual
        and counterpart.operator in (*EXISTENTIAL, "many")
    )
