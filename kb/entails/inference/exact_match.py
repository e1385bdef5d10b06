"""Proofs by lookup: a stored sentence proves the same token sequence, whatever its parse."""

from collections.abc import Iterable

from entails.index.protocol import PremiseIndex, StoredFact
from entails.index.terms import format_hash_term
from entails.inference.bindings import extract_bindings
from entails.inference.costs import Costs
from entails.inference.derivation import Derivation
from entails.inference.edits import make_rewrite
from entails.inference.mutations import Mutation
from entails.semantics.paraphrase_templates import compute_claim_digests
from entails.semantics.reader import SentenceAnalysis


def find_exact_match(premises: PremiseIndex, reading: SentenceAnalysis) -> Derivation | None:
    is_question = "?" in reading.parse.norms[-2:]
    if is_question or (stored := _find_first_match(premises, [reading.text_hash])) is None:
        return None
    return Derivation(reading.tree, (), stored, (), extract_bindings(stored), 0.0, True)


def find_paraphrase(premises: PremiseIndex, reading: SentenceAnalysis, costs: Costs) -> Derivation | None:
    """Return a proof by a sentence that fills an equivalent template: "is for cutting", "is used to cut"."""
    if (stored := _find_first_match(premises, compute_claim_digests(reading.parse))) is None:
        return None
    edits = (make_rewrite(Mutation.PARAPHRASE, reading.tree, stored.fact.tree),)
    cost = costs.table[Mutation.PARAPHRASE, False, True]
    return Derivation(reading.tree, edits, stored, (), extract_bindings(stored), cost, True)


def _find_first_match(premises: PremiseIndex, digests: Iterable[str]) -> StoredFact | None:
    terms = [format_hash_term(digest) for digest in digests]
    found = premises.match_facts([[terms]], 1)[0] if terms else []
    return found[0] if found else None
