"""Find proofs as `ask` does, and verify them with the checker."""

from typing import NamedTuple

from entails import KnowledgeBase
from entails.evidence.model import get_default_model
from entails.generation.realizer import realize_sentence
from entails.inference.prover import Outcome, prove_claim
from entails.semantics.reader import SentenceAnalysis, read_claims
from entails.verification import InvalidProof, check_proof


class SearchedClaim(NamedTuple):
    claim: SentenceAnalysis
    outcome: Outcome
    citations: dict


def prove_claims(premises, claims, *, title="", **options):
    """Search each of `claims` among `premises`, passing `options` to the prover."""
    costs, results = get_default_model().costs, []
    with KnowledgeBase() as kb:
        if premises:
            kb.add(list(premises), title=title)
        with kb.view() as index:
            for claim in read_claims(claims):
                outcome = prove_claim(index, claim, costs, **options)
                sentences = [
                    stored.sentence for proof in list_derivations(outcome) for stored in proof.list_premises()
                ]
                citations = dict(zip(sentences, index.get_premises(sentences), strict=True))
                results.append(SearchedClaim(claim, outcome, citations))
    return results


def list_derivations(outcome):
    """Return the proof and the refutation of `outcome`, including one that an exception defeated."""
    return [proof for proof in (outcome.support, outcome.refutation) if proof]


def list_checker_errors(result):
    """Return the checker's error messages for the derivations of `result`, a `SearchedClaim`."""
    errors = []
    for proof in list_derivations(result.outcome):
        try:
            check_proof(proof, result.claim, result.citations)
        except InvalidProof as error:
            lines = f"'{realize_sentence(error.goal)}' from '{realize_sentence(error.tree)}'"
            errors.append(f"{result.claim.text} {error}: {lines}")
    return errors
