"""The verdict for a claim that has a proof, a refutation, or both."""

from collections.abc import Iterable
from typing import NamedTuple

from entails.inference.bindings import filter_bindings, merge_bindings
from entails.inference.context import is_different_scope
from entails.inference.derivation import Derivation
from entails.inference.edges import lexical
from entails.inference.edges.taxonomy import Taxonomy
from entails.inference.mutations import Mutation
from entails.logic.classes import EPISODIC
from entails.logic.fact import Node, NodeType
from entails_api.results import Basis, StopReason, Verdict

_INHERITED = (Mutation.INHERITANCE,)
_RANKS = (
    (Mutation.LEARNED,),
    (Mutation.WITNESS, Mutation.SAME_INDIVIDUAL, Mutation.DESCRIPTION),
    (Mutation.UNSTATED_QUALIFIER,),
    (Mutation.EXCLUSION, Mutation.ANTONYM),
    _INHERITED,
)
"""A proof is as weak as the first of these that it uses. A direct statement defeats them all."""
_LEXICAL_GUESSES = (
    Mutation.TAUGHT_KNOWN_WORD,
    Mutation.WORD_SENSE,
    Mutation.VERB_SENSE,
    Mutation.EXCLUSION,
    Mutation.OTHER_NAME,
)


class SearchResult(NamedTuple):
    """The result of searching one truth state."""

    best: Derivation | None
    is_complete: bool
    """The search ended within its budget and limits."""


class Decision(NamedTuple):
    verdict: Verdict
    stop_reason: StopReason
    derivations: tuple[Derivation, ...] = ()
    """The proofs of the verdict, or the opposed proofs of an ambiguous claim."""


def decide_verdict(
    claim: Node, proving: SearchResult, refuting: SearchResult, taxonomy: Taxonomy
) -> Decision:
    """Combine the search for a proof of `claim` with the search for its refutation."""
    support, refutation = proving.best, refuting.best
    if (
        support
        and refutation
        and (
            _has_conflicting_bindings(claim, support, refutation)
            or _is_section_dependent(claim, support, refutation, taxonomy)
        )
    ):
        return Decision(Verdict.UNKNOWN, StopReason.AMBIGUOUS, (support, refutation))
    for verdict, proof, opposing in ((Verdict.TRUE, support, refuting), (Verdict.FALSE, refutation, proving)):
        opposing_proofs = [opposing.best] if opposing.best else []
        if proof and is_undefeated(
            proof, opposing_proofs, opposing.is_complete or bool(opposing.best), taxonomy
        ):
            return Decision(verdict, StopReason.PROVED, (proof,))
    if support and refutation and support.list_premises() and refutation.list_premises():
        return Decision(Verdict.CONFLICT, StopReason.PROVED, (support, refutation))
    is_complete = bool(support and refutation) or (proving.is_complete and refuting.is_complete)
    return Decision(Verdict.UNKNOWN, StopReason.EXHAUSTED if is_complete else StopReason.OUT_OF_BUDGET)


def is_undefeated(
    proof: Derivation, refutations: Iterable[Derivation], is_complete: bool, taxonomy: Taxonomy
) -> bool:
    """Return True if `proof` gives a verdict despite `refutations`, the proofs of its negation.

    `is_complete` is False if the search for `refutations` stopped early. Only a proof by logic from the text
    gives a verdict then, because a default may have an exception among the unsearched facts.
    """
    if not is_complete and not (proof.basis is Basis.LOGIC and proof.list_premises()):
        return False
    return all(defeats_proof(proof, refutation, taxonomy) for refutation in refutations)


def _has_conflicting_bindings(claim: Node, support: Derivation, refutation: Derivation) -> bool:
    """Return True if the proofs bind a referent of `claim`, such as "the company", to two documents."""
    first, second = (filter_bindings(claim, proof.bindings) for proof in (support, refutation))
    return merge_bindings(first, second) is None


def _is_section_dependent(
    claim: Node, support: Derivation, refutation: Derivation, taxonomy: Taxonomy
) -> bool:
    """Return True if the proofs rest on rules of different sections, and `claim` names neither section."""
    if not (support.premise and refutation.premise) or claim.form in EPISODIC:
        return False
    if any(
        proof.uses_mutation(Mutation.CONTEXT, Mutation.INHERITANCE, Mutation.UNSTATED_QUALIFIER)
        for proof in (support, refutation)
    ):
        return False
    return is_different_scope(
        *taxonomy.premises.get_premises([support.premise.sentence, refutation.premise.sentence])
    )


def defeats_proof(proof: Derivation, opposing: Derivation, taxonomy: Taxonomy) -> bool:
    """Return True if `proof` takes precedence over `opposing`, a proof of its negation."""
    if not opposing.list_premises():
        return bool(proof.list_premises()) and _is_stated_directly(proof)
    if not proof.list_premises():
        # WordNet's "a jaguar is a cat" does not yield to its own "a car is no cat".
        return opposing.uses_mutation(Mutation.EXCLUSION) and not proof.uses_mutation(Mutation.EXCLUSION)
    own, other = _rank_proof(proof), _rank_proof(opposing)
    if not own == other == _RANKS.index(_INHERITED):
        return own > other
    kind, opposing_kind = _find_generic_subject(proof), _find_generic_subject(opposing)
    return _is_narrower(kind, opposing_kind, taxonomy) and not _is_narrower(opposing_kind, kind, taxonomy)


def _is_stated_directly(proof: Derivation) -> bool:
    """Return True if `proof` rests on the text without lexical guesses, so that it overrides WordNet."""
    return not proof.uses_mutation(*_LEXICAL_GUESSES) and not (
        proof.uses_mutation(Mutation.INHERITANCE) and proof.uses_mutation(Mutation.HYPERNYM)
    )


def _rank_proof(proof: Derivation) -> int:
    return next(
        (rank for rank, mutations in enumerate(_RANKS) if proof.uses_mutation(*mutations)), len(_RANKS)
    )


def _find_generic_subject(proof: Derivation) -> Node:
    """Return the subject of the generic that `proof` inherits from."""
    edit = next(
        edit
        for part in proof.list_subderivations()
        for edit in part.edits
        if edit.mutation == Mutation.INHERITANCE
    )
    return edit.target if edit.is_downward else edit.replacement


def _is_narrower(first: Node, second: Node, taxonomy: Taxonomy) -> bool:
    if first.lemma == second.lemma:
        return len(first.children) > len(second.children)
    if second.kind != NodeType.NOUN or (second.children and not first.children):
        return False
    in_wordnet = (
        second.lemma == "thing" or lexical.find_lexical_path(first.senses, second.senses, False) is not None
    )
    return in_wordnet or taxonomy.has_path(first, second)
