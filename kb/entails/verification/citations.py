"""Steps that rest on the words of a cited sentence: context, definitions and learned steps."""

import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from entails.index.context_terms import normalize_words
from entails.logic.fact import Node, NodeType, is_name, list_nodes
from entails.semantics.context import render_statement
from entails_api.results import Premise

if TYPE_CHECKING:
    from entails.inference.derivation import Derivation

type Citations = Mapping[int, Premise]
"""The sentences that a proof cites, by id."""


def _normalize_all(texts: Iterable[str]) -> frozenset[str]:
    return normalize_words(" ".join(texts))


def _collect_tree_words(tree: Node) -> frozenset[str]:
    return _normalize_all(node.text for node in list_nodes(tree) if node.kind != NodeType.SUBORDINATION)


def _collect_context_words(premise: Premise) -> frozenset[str]:
    return _normalize_all([premise.title, *premise.headings, premise.row, premise.column, premise.lead_in])


def follows_by_context(goal: Node, tree: Node, premise: Premise) -> bool:
    """Return True if `tree` is `goal` without some words, all of which are in the context of `premise`."""
    main = goal.children[-1] if goal.kind == NodeType.SUBORDINATION and tree.kind != goal.kind else goal
    if (main.lemma, main.negated, main.operator, main.dual, main.form) != (
        tree.lemma,
        tree.negated,
        tree.operator,
        tree.dual,
        tree.form,
    ):
        return False
    goal_words, tree_words = _collect_tree_words(goal), _collect_tree_words(tree)
    return len(list_nodes(tree)) < len(
        list_nodes(goal)
    ) and tree_words <= goal_words <= tree_words | _collect_context_words(premise)


def follows_by_definition(goal: Node, tree: Node, definition: Premise) -> bool:
    """Return True if `goal` and `tree` differ, and only in words of the sentence `definition`."""
    goal_words, tree_words = _collect_tree_words(goal), _collect_tree_words(tree)
    changed_words = goal_words ^ tree_words
    is_definition = "(" in definition.text or not _normalize_all([definition.text]).isdisjoint(
        ["mean", "stand", "refer", "short", "define"]
    )
    return (
        is_definition
        and goal.negated == tree.negated
        and bool(changed_words)
        and changed_words <= normalize_words(definition.text)
    )


def find_learned_step_error(proof: Derivation, citations: Citations) -> str:
    """Describe what is wrong with the record of the learned step `proof`, or return ""."""
    edge = proof.learned_edge
    if edge is None or not edge.sentences or not all(sentence in citations for sentence in edge.sentences):
        return "a learned step cites no stored sentence"
    premises = [citations[sentence] for sentence in edge.sentences]
    if len({(premise.source, premise.record, premise.title) for premise in premises}) > 1:
        return "a learned step cites several documents"
    if not 0 < edge.confidence <= 1 or not math.isclose(proof.cost, -math.log(edge.confidence), abs_tol=1e-9):
        return f"a learned step has the confidence {edge.confidence} and the cost {proof.cost}"
    statements = [text for premise in premises for text in (premise.text, render_statement(premise))]
    cited_words = _normalize_all(statements).union(*map(_collect_context_words, premises))
    if not normalize_words(edge.premise_words) or not normalize_words(edge.premise_words) <= cited_words:
        return "the premise words of a learned step are not in its sentences"
    nodes = [node for node in list_nodes(proof.goal) if node.start >= 0 and not node.alias]
    if not _normalize_all(node.text for node in nodes if is_name(node) or node.amount) <= normalize_words(
        edge.claim_words
    ):
        return "the claim words of a learned step omit a name or a figure of its goal"
    # A refutation may rest on another name in the same role. A proof needs each of its names.
    names = [normalize_words(node.text) for node in nodes if is_name(node)] if proof.proves_claim else []
    if any(words and words.isdisjoint(cited_words) for words in names):
        return "a learned step proves a goal about a name that its sentences lack"
    return ""
