"""Ask: is each claim true, false or unknown? The learned step follows the symbolic search."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import batched

from entails.entailment.prover import LearnedProver
from entails.evidence.evaluation import Assessment, assess_claims, list_unaligned_phrases
from entails.evidence.model import Model, get_default_model
from entails.index.protocol import PremiseIndex
from entails.inference.cancellation import Cancelled, raise_if_cancelled
from entails.inference.edges.sources import DEFAULT_EDGE_SOURCES, EdgeSource
from entails.inference.edges.taxonomy import Taxonomy
from entails.inference.learned import Backoff
from entails.inference.prover import Outcome, prove_claim
from entails.semantics.reader import SentenceAnalysis, read_claims
from entails.syntax.parser import DEFAULT_PARSER, Parser
from entails_api.limits import check_batch, get_claim_error
from entails_api.results import Answer, Proof, StopReason, Verdict

BATCH_SIZE = 256
"""The number of claims that are parsed together."""
_DECIDED = (Verdict.TRUE, Verdict.FALSE)


def ask_many(
    premises: PremiseIndex,
    claims: Sequence[str],
    *,
    strict: bool = False,
    allow_learned: bool = True,
    budget: int | None = None,
    min_confidence: float | None = None,
    nearest_evidence: bool = False,
    model: Model | None = None,
    cancelled: Cancelled = None,
    parser: Parser = DEFAULT_PARSER,
    edge_sources: Sequence[EdgeSource] = DEFAULT_EDGE_SOURCES,
) -> list[Answer]:
    """Return an answer for each claim. One that cannot be asked gets an answer with an `error`."""
    check_batch(claims, budget, min_confidence)
    answers: list[Answer] = []
    for batch in batched(claims, BATCH_SIZE, strict=False):
        raise_if_cancelled(cancelled)
        errors = [get_claim_error(claim) for claim in batch]
        valid_answers = iter(
            ask_analyzed_claims(
                premises,
                read_claims(
                    [claim for claim, error in zip(batch, errors, strict=True) if not error], parser=parser
                ),
                strict=strict,
                allow_learned=allow_learned,
                budget=budget,
                min_confidence=min_confidence,
                nearest_evidence=nearest_evidence,
                model=model,
                cancelled=cancelled,
                parser=parser,
                edge_sources=edge_sources,
            )
        )
        answers += [
            Answer.from_error(claim, error) if error else next(valid_answers)
            for claim, error in zip(batch, errors, strict=True)
        ]
    return answers


def ask_analyzed_claims(
    premises: PremiseIndex,
    readings: Sequence[SentenceAnalysis],
    *,
    strict: bool = False,
    allow_learned: bool = True,
    budget: int | None = None,
    min_confidence: float | None = None,
    nearest_evidence: bool = False,
    model: Model | None = None,
    cancelled: Cancelled = None,
    parser: Parser = DEFAULT_PARSER,
    edge_sources: Sequence[EdgeSource] = DEFAULT_EDGE_SOURCES,
) -> list[Answer]:
    """Return an answer for each claim that has been parsed and analyzed."""
    model = model or get_default_model()
    asker = _Asker(
        premises, Taxonomy(premises), model, strict, budget, min_confidence, cancelled, parser, edge_sources
    )
    outcomes = [asker.search_claim(reading) for reading in readings]
    assessments = assess_claims(premises, readings, outcomes, model, nearest_evidence)
    answers = []
    for reading, outcome, assessment in zip(readings, outcomes, assessments, strict=True):
        answer = _build_answer(reading, outcome, assessment)
        if allow_learned and not strict and admits_learned_step(outcome):
            answer = asker.apply_learned_step(reading, outcome, answer)
        answers.append(answer)
    return answers


def admits_learned_step(outcome: Outcome) -> bool:
    """Return True unless the search decided the claim, or found proofs on both sides."""
    is_open = outcome.stop_reason in (StopReason.EXHAUSTED, StopReason.OUT_OF_BUDGET)
    return is_open and not (outcome.support and outcome.refutation)


@dataclass(frozen=True, slots=True)
class _Asker:
    premises: PremiseIndex
    taxonomy: Taxonomy
    model: Model
    strict: bool
    budget: int | None
    min_confidence: float | None
    cancelled: Cancelled
    parser: Parser
    edge_sources: Sequence[EdgeSource]

    def search_claim(self, reading: SentenceAnalysis, backoff: Backoff | None = None) -> Outcome:
        raise_if_cancelled(self.cancelled)
        return prove_claim(
            self.premises,
            reading,
            self.model.costs,
            strict=self.strict,
            budget=self.budget,
            threshold=self.model.get_cost_threshold(self.min_confidence),
            cancelled=self.cancelled,
            taxonomy=self.taxonomy,
            backoff=backoff,
            edge_sources=self.edge_sources,
            parser=self.parser,
        )

    def apply_learned_step(self, reading: SentenceAnalysis, outcome: Outcome, answer: Answer) -> Answer:
        """Classify the whole claim and, if that leaves it unknown, the subgoals of its search."""
        prover = LearnedProver(self.premises, self.model, self.min_confidence, self.cancelled)
        result = prover.judge_claim(reading)
        if result.probability is None:
            return answer
        opposing = outcome.refutation if result.verdict is Verdict.TRUE else outcome.support
        if result.proofs and not opposing:
            return _replace_verdict(
                answer, result.verdict, result.confidence, result.probability, result.proofs
            )
        if outcome.has_learnable_subgoal and not result.candidates:
            mixed = self.search_claim(reading, prover.prove_goal)
            confidence = self.model.compute_confidence(mixed.cost) * math.prod(
                map(_multiply_confidences, mixed.proofs)
            )
            if mixed.verdict in _DECIDED and confidence >= self.model.get_learned_threshold(
                mixed.verdict, self.min_confidence
            ):
                probability = confidence if mixed.verdict is Verdict.TRUE else 1 - confidence
                return _replace_verdict(answer, mixed.verdict, confidence, probability, mixed.proofs)
        return replace(
            answer,
            confidence=1 - result.probability,
            probability=result.probability,
            stop_reason=StopReason.AMBIGUOUS if result.candidates else answer.stop_reason,
            candidates=result.candidates,
            unsupported=result.unsupported,
        )


def _multiply_confidences(proof: Proof) -> float:
    return math.prod(
        step.confidence * math.prod(map(_multiply_confidences, step.proofs)) for step in proof.steps
    )


def _replace_verdict(
    answer: Answer, verdict: Verdict, confidence: float, probability: float, proofs: tuple[Proof, ...]
) -> Answer:
    return Answer(answer.claim, verdict, confidence, probability, proofs, answer.evidence, StopReason.PROVED)


def _build_answer(reading: SentenceAnalysis, outcome: Outcome, assessment: Assessment) -> Answer:
    is_unknown = outcome.verdict is Verdict.UNKNOWN
    return Answer(
        reading.text,
        outcome.verdict,
        assessment.confidence,
        assessment.probability,
        outcome.proofs,
        assessment.evidence,
        outcome.stop_reason,
        outcome.candidates,
        unsupported=list_unaligned_phrases(reading, assessment.evidence) if is_unknown else (),
    )
