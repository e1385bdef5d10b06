"""The inference rules, and their application to a goal and one candidate premise."""

from collections.abc import Iterator, Sequence

from entails.index.protocol import Query
from entails.index.queries import (
    QueryBuilder,
    build_literal_query,
)
from entails.inference.alignment.clauses import Aligner
from entails.inference.edges import lexical
from entails.inference.edits import Edits, list_subgoals, make_rewrite, uses_mutation
from entails.inference.mutations import Mutation
from entails.inference.node_tests import (
    get_predicate_noun,
    is_link,
)
from entails.inference.rules import (
    attachment,
    comparatives,
    conditionals,
    exclusion,
    existence,
    possession,
    uniqueness,
)
from entails.inference.rules.base import InferenceRule
from entails.logic.fact import (
    Node,
    NodeType,
    list_nodes,
)

RULES = (
    conditionals.MODUS_TOLLENS,
    conditionals.DISJUNCTIVE_SYLLOGISM,
    conditionals.CHAINING,
    conditionals.CONTRAPOSITION,
    attachment.REATTACHMENT,
    exclusion.EXCLUSION,
    uniqueness.OTHER_PLACE,
    uniqueness.OTHER_BEARER,
    comparatives.TRANSITIVITY,
    comparatives.COUNT_COMPARISON,
    possession.MERONYMY,
    possession.TRANSFER,
    existence.EXISTENCE,
    existence.WITNESS,
)


def select_rules(goal: Node, is_claim: bool, rules: Sequence[InferenceRule] = RULES) -> list[InferenceRule]:
    """Return the `rules` whose pattern matches `goal`, which is the claim or one of its subgoals."""
    return [rule for rule in rules if (is_claim or not rule.is_claim_only) and rule.matches(goal)]


def build_candidate_queries(builder: QueryBuilder, goal: Node, rules: Sequence[InferenceRule]) -> list[Query]:
    """Return the queries for every premise from which alignment or one of `rules` may prove `goal`."""
    if goal.kind == NodeType.CLAUSE and any(child.kind == NodeType.OPAQUE for child in goal.children):
        return [build_literal_query(goal)]  # An opaque phrase prevents every other word from changing.
    queries = builder.build_direct_queries(goal)
    return queries + [
        query for rule in rules if rule.build_queries for query in rule.build_queries(builder, goal)
    ]


def generate_edit_sequences(aligner: Aligner, premise: Node, goal: Node, is_claim: bool) -> Iterator[Edits]:
    """Yield the edit sequences from `goal` to `premise`, by alignment and by all matching rules."""
    return apply_rules(aligner, premise, goal, select_rules(goal, is_claim))


def apply_rules(
    aligner: Aligner, premise: Node, goal: Node, rules: Sequence[InferenceRule]
) -> Iterator[Edits]:
    """Yield the edit sequences from `goal` to `premise`, by alignment, by modus ponens and by `rules`."""
    if (direct := aligner.align_premise(premise, goal)) is not None:
        if _is_semantic_drift(premise, goal, direct) or _is_role_confusion(premise, direct):
            return
        yield direct
        if not list_subgoals(direct):
            return
    # Modus ponens is no member of `rules`, because any of them may apply to the consequent.
    if goal.kind == NodeType.CLAUSE and is_link(premise, "if") and not premise.negated:
        condition, main = premise.children
        consequent_rules = [rule for rule in rules if not rule.is_claim_only]
        for part in main.children if main.kind == NodeType.AND else [main]:
            for edits in apply_rules(aligner, part, goal, consequent_rules):
                yield [*edits, make_rewrite(Mutation.CONDITION, part, premise, condition)]
    for rule in rules:
        yield from rule.apply(aligner, premise, goal)


def _is_semantic_drift(premise: Node, goal: Node, edits: Edits) -> bool:
    """Return True if a loose "X is a Y" is stretched to make a kind what WordNet says it cannot be."""
    if goal.negated or (kind := get_predicate_noun(goal)) is None:
        return False
    member = goal.children[0]
    loose = premise.children[0].operator == "generic" and member.kind == NodeType.NOUN
    stretched = uses_mutation(edits, Mutation.INHERITANCE, Mutation.HYPERNYM, Mutation.WORD_SENSE)
    return loose and stretched and lexical.is_disjoint_pair(member.senses[:1], kind.senses[:1])


def _is_role_confusion(premise: Node, edits: Edits) -> bool:
    """Return True if `edits` guess that one noun of `premise` is of a kind that another of its nouns names.

    In "bought a toy for a dog", the toy is not the dog, although WordNet has a breed of that name.
    """
    guesses = (
        edit
        for edit in edits
        if edit.mutation in (Mutation.WORD_SENSE, Mutation.DESCRIPTION) and not edit.is_downward
    )
    lemmas = {edit.target.lemma for edit in guesses if edit.target.lemma != edit.replacement.lemma}
    return bool(lemmas) and any(
        node.kind == NodeType.NOUN and node.lemma in lemmas for node in list_nodes(premise)
    )
