"""Replay a derivation: each line must imply the one above it, and the last must be the premise."""

import dataclasses
from collections import Counter
from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from entails.index.protocol import StoredFact
from entails.logic.algebra import is_argument, negate_tree
from entails.logic.fact import Fact, Node, NodeType, get_semantic_key, list_nodes
from entails.logic.operators import EVERY, EXISTENTIAL, RIGID, get_operator_name
from entails.logic.relations import Relation
from entails.semantics.paraphrase_templates import compute_claim_digests
from entails.verification.basis import find_assumption
from entails.verification.calculus import Calculus
from entails.verification.citations import (
    Citations,
    find_learned_step_error,
    follows_by_context,
    follows_by_definition,
)
from entails.verification.monotonicity import collect_fronted_conditions
from entails.verification.rules import follows_in_one_step, is_tautology
from entails_api.results import Basis

if TYPE_CHECKING:
    from entails.inference.derivation import AppliedEdit, Derivation
    from entails.semantics.reader import SentenceAnalysis

_WITH_IMPORT = ("all", "every", "each", "no", "neither")


class InvalidProof(Exception):
    """A step that does not hold: `tree` was to give `goal`."""

    def __init__(self, reason: str, goal: Node, tree: Node) -> None:
        super().__init__(reason)
        self.goal, self.tree = goal, tree


def check_proof(proof: Derivation, claim: SentenceAnalysis, citations: Citations | None = None) -> None:
    """Raise `InvalidProof` unless `proof` proves or refutes `claim`, on the basis that it states.

    Without `citations`, a step by context, by a definition or by the classifier is rejected.
    """
    basis = proof.basis
    goal = claim.tree if proof.proves_claim else negate_tree(claim.tree)
    if get_semantic_key(proof.goal) != get_semantic_key(goal):
        raise InvalidProof("the proof is of another claim", goal, proof.goal)
    if (
        proof.proves_claim
        and proof.premise
        and not proof.learned_edge
        and _matches_verbatim(proof.premise.fact, claim, basis is not Basis.LOGIC)
    ):
        return
    if basis is Basis.LOGIC and any(fact.default for fact in claim.facts[:1]):
        raise InvalidProof("the claim's tree is only a likely reading of its sentence", goal, proof.goal)
    # To refute what the claim asserts along the way is to refute the claim.
    consequences = (
        [] if proof.proves_claim else [negate_tree(fact.tree) for fact in claim.facts if not fact.default]
    )
    _replay_derivation(proof, basis, citations or {}, consequences)


def _matches_verbatim(fact: Fact, claim: SentenceAnalysis, allows_defaults: bool) -> bool:
    """Return True if `fact` has the words of `claim` or, by default, an equivalent template."""
    paraphrased = allows_defaults and any(
        digest in fact.template_hashes for digest in compute_claim_digests(claim.parse)
    )
    return paraphrased or fact.text_hash == claim.text_hash


def _replay_derivation(proof: Derivation, basis: Basis, citations: Citations, sufficient: list[Node]) -> None:
    """Check each step of `proof`. A line may give one of the `sufficient` trees in place of the goal."""
    if proof.learned_edge or any(edit.mutation == "learned" for edit in proof.edits):
        error = (
            find_learned_step_error(proof, citations)
            if basis is Basis.LEARNED
            else f"a learned step has the basis {basis}"
        )
        if error:
            raise InvalidProof(error, proof.goal, proof.goal)
        return
    for part in proof.support:
        _replay_derivation(part, basis, citations, [])
    premise, allows_defaults = proof.premise, basis is not Basis.LOGIC
    calculus = Calculus(
        allows_defaults,
        [part.goal for part in proof.support],
        allows_witness=basis in (Basis.WITNESS, Basis.LEARNED),
    )
    if premise:
        calculus = dataclasses.replace(
            calculus,
            asserted=list(_iter_asserted_phrases(premise.fact.tree, calculus)),
            sentence=premise.sentence,
            fronted_conditions=collect_fronted_conditions(premise.fact.tree),
        )
    line = proof.goal
    for step in proof.iter_applied_edits():
        holds = any(follows_in_one_step(goal, step.after, calculus) for goal in (line, *sufficient))
        if not holds and not (allows_defaults and _follows_by_citation(line, step, premise, citations)):
            raise InvalidProof(f"the step '{step.edit.mutation}' does not hold", line, step.after)
        # A step with subproofs rests on those, and not on the class of a word.
        if not (allows_defaults or step.support) and (assumption := find_assumption(line, step.after)):
            raise InvalidProof(f"the step '{step.edit.mutation}' assumes {assumption}", line, step.after)
        line = step.after
    if premise is not None:
        _check_premise(premise.fact, line, allows_defaults)
    elif not is_tautology(line, calculus):
        raise InvalidProof("the proof ends without a premise", proof.goal, line)


def _follows_by_citation(
    line: Node, step: AppliedEdit, premise: StoredFact | None, citations: Citations
) -> bool:
    """Return True if `step` holds by the context of `premise`, or by a definition that it cites."""
    own = citations.get(premise.sentence) if premise else None
    if own and follows_by_context(line, step.after, own):
        return True
    definitions = [citations.get(part.premise.sentence) for part in step.support if part.premise]
    return any(
        definition and follows_by_definition(line, step.after, definition) for definition in definitions
    )


def _check_premise(fact: Fact, last: Node, allows_defaults: bool) -> None:
    relation = Calculus(allows_defaults).compute_relation(fact.tree, last)
    # A quantifier that a step put in stands last, wherever the premise has it.
    reordered = relation is Relation.FORWARD and _count_nodes(last) == _count_nodes(fact.tree)
    if relation is not Relation.EQUIVALENT and not reordered:
        raise InvalidProof("the last line is not the premise", last, fact.tree)
    if not allows_defaults and (fact.default or fact.resolutions):
        raise InvalidProof("the premise is only a likely reading of its sentence", last, fact.tree)


def _count_nodes(tree: Node) -> Counter[Hashable]:
    return Counter(get_semantic_key(replace(node, children=())) for node in list_nodes(tree))


def _iter_asserted_phrases(tree: Node, calculus: Calculus) -> Iterator[Node]:
    """Yield the noun phrases to which a premise gives members: none under "or" or an open "if"."""
    if tree.kind == NodeType.AND:
        for part in tree.children:
            yield from _iter_asserted_phrases(part, calculus)
    elif (tree.kind, tree.lemma, tree.negated) == (NodeType.SUBORDINATION, "if", False):
        if calculus.is_proved(tree.children[0]):
            yield from (
                phrase for phrase in _iter_asserted_phrases(tree.children[1], calculus) if phrase.dual
            )
    elif tree.kind == NodeType.CLAUSE:
        outermost = True
        for phrase in filter(is_argument, tree.children):
            outermost = outermost and get_operator_name(phrase) in (*RIGID, *EXISTENTIAL, "bare")
            # "No" has import only as a subject: who admires no parrot needs none to exist.
            universal = get_operator_name(phrase) == EVERY and (
                phrase is tree.children[0] or not tree.negated
            )
            if outermost or (universal and phrase.determiner.startswith(_WITH_IMPORT)):
                yield phrase
