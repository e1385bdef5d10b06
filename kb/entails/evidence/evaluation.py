"""The evaluation function: how well the nearest premises support a claim. It never gives a verdict.

Two logistic models are stacked. The first scores one premise by its alignment with the claim. The second
gives the claim's probability from the scores of all its premises and from how far the search came. Every
feature describes evidence, so that claims without any all get the same probability.
"""

from collections.abc import Sequence
from itertools import compress
from math import log1p, sqrt
from typing import TYPE_CHECKING, NamedTuple

from entails.evidence.alignment import (
    Keyphrase,
    Pair,
    align_keyphrases,
    compute_alignment_features,
    extract_keyphrases,
    render_alignment,
)
from entails.evidence.linear import Features, compute_score, sigmoid
from entails.evidence.model import Model
from entails.evidence.words import extract_content_words, get_common_hypernyms
from entails.index.protocol import PremiseIndex
from entails.index.term_extraction import extract_keywords
from entails.lexicon.embeddings import embed_sentences
from entails.logic.fact import SUBJECT, get_child, list_nodes
from entails_api.results import Evidence, Verdict

if TYPE_CHECKING:
    from entails.inference.derivation import Derivation
    from entails.inference.prover import Outcome
    from entails.semantics.reader import SentenceAnalysis

RETRIEVED_PER_QUERY = 3
"""Premises for each query."""
REPORTED_EVIDENCE_COUNT = 3
NEGATIVE_FEATURES = frozenset(
    [
        "claim unaligned",
        "roles crossed",
        "subject unaligned",
        "subject alone aligned",
        "unsettled refutation",
        "antonym",
        "opposite polarity",
        "opposite polarity, well aligned",
        "verdict false",
    ]
)
"""The features that count against a claim. All others count for it."""
_MIN_CONFIDENCE = 0.51
"""However dear its proof, a proved claim is more likely true than not."""


class Assessment(NamedTuple):
    probability: float
    confidence: float
    evidence: tuple[Evidence, ...]


class PremiseFeatures(NamedTuple):
    """The inputs of the two logistic models for one premise."""

    bm25: float
    cosine: float
    alignment: Features


class Candidate(NamedTuple):
    """A retrieved sentence, aligned with the claim."""

    sentence: int
    keyphrases: Sequence[Keyphrase]
    pairs: list[Pair]
    signals: PremiseFeatures


def assess_claims(
    premises: PremiseIndex,
    readings: Sequence[SentenceAnalysis],
    outcomes: Sequence[Outcome],
    model: Model,
    nearest_evidence: bool = False,
) -> list[Assessment]:
    """Assess each claim. One with a proof cites that proof's sentences, unless `nearest_evidence` is set."""
    is_retrieved = [nearest_evidence or not outcome.proofs for outcome in outcomes]
    retrieved = iter(retrieve_candidates(premises, list(compress(readings, is_retrieved))))
    assessments = []
    for reading, outcome, retrieves in zip(readings, outcomes, is_retrieved, strict=True):
        claim_candidates = (
            next(retrieved) if retrieves else _build_proof_candidates(premises, reading, outcome.derivations)
        )
        signals = [candidate.signals for candidate in claim_candidates]
        if outcome.verdict is Verdict.UNKNOWN:
            probability = sigmoid(
                compute_score(
                    model.probability, summarize_evidence(signals, model) | compute_search_features(outcome)
                )
            )
            confidence = 1 - probability
        else:
            confidence = _get_proof_confidence(outcome.cost, model)
            probability = {Verdict.TRUE: confidence, Verdict.FALSE: 1 - confidence}.get(outcome.verdict, 0.5)
        assessments.append(
            Assessment(
                probability,
                confidence,
                cite_evidence(premises, claim_candidates, model, REPORTED_EVIDENCE_COUNT),
            )
        )
    return assessments


def assess_proof(
    premises: PremiseIndex, reading: SentenceAnalysis, proof: Derivation, model: Model
) -> Assessment:
    """A proved claim, with the proof's own sentences as its evidence, so that nothing is retrieved."""
    confidence = _get_proof_confidence(proof.cost, model)
    claim_candidates = _build_proof_candidates(premises, reading, [proof])
    return Assessment(
        confidence, confidence, cite_evidence(premises, claim_candidates, model, REPORTED_EVIDENCE_COUNT)
    )


def _build_proof_candidates(
    premises: PremiseIndex, reading: SentenceAnalysis, proofs: Sequence[Derivation]
) -> list[Candidate]:
    sentences = {stored.sentence: 0.0 for proof in proofs for stored in proof.list_premises()}
    return build_candidates(premises, reading, sentences, {})


def list_unaligned_phrases(reading: SentenceAnalysis, evidence: Sequence[Evidence]) -> tuple[str, ...]:
    """Return the phrases of a claim that are aligned with no sentence of `evidence`."""
    aligned = {pair.claim for item in evidence for pair in item.alignment if pair.premise}
    phrases = dict.fromkeys(phrase.text for phrase in extract_keyphrases(reading.facts))
    return tuple(phrase for phrase in phrases if phrase not in aligned)


def _get_proof_confidence(cost: float, model: Model) -> float:
    return max(model.compute_confidence(cost), _MIN_CONFIDENCE)


def retrieve_candidates(
    premises: PremiseIndex, readings: Sequence[SentenceAnalysis]
) -> list[list[Candidate]]:
    """For each claim, the nearest sentences by BM25 and by FAISS, and those nearest to its generalisation."""
    if not readings:
        return []
    parses = [reading.parse for reading in readings]
    queries = [extract_keywords(parse) for parse in parses]
    by_keyword = premises.search_keywords(queries, RETRIEVED_PER_QUERY)
    by_vector = premises.search_vectors(embed_sentences(parses), RETRIEVED_PER_QUERY)
    by_kind = premises.search_keywords(
        list(map(_build_hypernym_query, readings, queries, strict=True)), RETRIEVED_PER_QUERY
    )
    return [
        build_candidates(
            premises, reading, {hit.sentence: 0.0 for hit in general} | dict(bm25), dict(cosines)
        )
        for reading, bm25, cosines, general in zip(readings, by_keyword, by_vector, by_kind, strict=True)
    ]


def _build_hypernym_query(reading: SentenceAnalysis, query: list[str]) -> list[str]:
    """Return `query` with the subject's keywords replaced by its common hypernyms ("wren" by "bird")."""
    subject = get_child(reading.tree, SUBJECT)
    if subject is None or not subject.senses or not (kinds := get_common_hypernyms(subject.senses[0][0])):
        return []
    own = {
        lemma
        for node in list_nodes(subject)
        for word in extract_content_words(node.text)
        for lemma in word.lemmas
    }
    predicate = [keyword for keyword in query if keyword not in own]
    return [*predicate, *kinds] if predicate else []


def build_candidates(
    premises: PremiseIndex, reading: SentenceAnalysis, bm25: dict[int, float], cosines: dict[int, float]
) -> list[Candidate]:
    """Align a claim with each sentence that has either score."""
    claim = extract_keyphrases(reading.facts)
    sentences = list(bm25 | cosines)
    claim_candidates = []
    for sentence, facts in zip(sentences, premises.get_facts(sentences), strict=True):
        premise = extract_keyphrases(stored.fact for stored in facts)
        pairs = align_keyphrases(claim, premise)
        signals = PremiseFeatures(
            bm25.get(sentence, 0.0), cosines.get(sentence, 0.0), compute_alignment_features(pairs, premise)
        )
        claim_candidates.append(Candidate(sentence, premise, pairs, signals))
    return claim_candidates


def compute_support(signals: PremiseFeatures, model: Model) -> float:
    """The probability that a premise supports the claim."""
    return sigmoid(compute_score(model.evidence, signals.alignment)) if signals.alignment else 0.0


def summarize_evidence(signals: Sequence[PremiseFeatures], model: Model) -> Features:
    """The features of a claim's evidence as a whole."""
    aligned = [premise for premise in signals if premise.alignment]
    if not aligned:
        return {}
    ranked = sorted((compute_support(premise, model) for premise in aligned), reverse=True)
    return {
        "claim unaligned": min(premise.alignment["claim unaligned"] for premise in aligned),
        "inherited": max(premise.alignment["predicate inherited"] for premise in aligned),
        "best premise": ranked[0],
        "best premise, square root": sqrt(ranked[0]),
        "next premises": sum(ranked[1:4]) / 3,
        "bm25": log1p(max(premise.bm25 for premise in aligned)),
        "cosine": max(premise.cosine for premise in aligned),
    }


def compute_search_features(outcome: Outcome) -> Features:
    """Return features of a search without a verdict, which may have a proof with unresolved exceptions."""
    sides = {"unsettled proof": outcome.support, "unsettled refutation": outcome.refutation}
    return {name: 1 / (1 + proof.cost) for name, proof in sides.items() if proof}


def cite_evidence(
    premises: PremiseIndex, claim_candidates: list[Candidate], model: Model, count: int
) -> tuple[Evidence, ...]:
    """Return the best `count` premises, and the best of each index, from which `eval` takes
    its baselines.
    """
    if not claim_candidates:
        return ()
    ranked = sorted(
        ((compute_support(c.signals, model), c) for c in claim_candidates), key=lambda scored: -scored[0]
    )
    firsts = [
        max(claim_candidates, key=key).sentence
        for key in (lambda c: c.signals.bm25, lambda c: c.signals.cosine)
    ]
    shown = [scored for rank, scored in enumerate(ranked) if rank < count or scored[1].sentence in firsts]
    cited = premises.get_premises([candidate.sentence for _, candidate in shown])
    return tuple(
        Evidence(premise, value, render_alignment(c.pairs, c.keyphrases), c.signals.bm25, c.signals.cosine)
        for premise, (value, c) in zip(cited, shown, strict=True)
    )
