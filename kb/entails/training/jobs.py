"""Worker functions of training: search and retrieval for a batch of labelled examples."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from entails.entailment.alignment import AnalyzedSentence
from entails.entailment.cascade import Judgment
from entails.entailment.prover import MAX_PASSAGES
from entails.entailment.selection import PassageSelector
from entails.evidence import evaluation
from entails.evidence.examples import NOT_TRUE, Case, Question
from entails.evidence.model import Model
from entails.generation.questions import build_option_claims
from entails.index.protocol import PremiseIndex
from entails.inference.prover import prove_claim
from entails.semantics.reader import SentenceAnalysis, read_claims
from entails.tasks.ask import admits_learned_step
from entails.tasks.choose import evaluate_options, extract_context
from entails.tasks.evaluate.metrics import Prediction
from entails.tasks.evaluate.running import predict_batch
from entails.training.estimation import Attempt, QuestionFeatures, SearchResult
from entails.training.gate import PairExample, label_pairs
from entails_api.interface import Reasoner
from entails_api.results import Verdict

_EXTENDED_THRESHOLD_RATIO = 1.5
"""How far past the threshold the search looks for proofs that are priced too high."""
_MAX_NEUTRAL_PROBABILITY = 0.9


class Trainable(Reasoner, Protocol):
    """An embedded knowledge base."""

    def view(
        self, premises: Sequence[str | dict[str, str]], sources: Sequence[str] | None
    ) -> AbstractContextManager[PremiseIndex]: ...

    def using(self, model: Model) -> Trainable: ...


def search_cases(
    model: Model, kb: Trainable, cases: Sequence[Case], wider: bool = False, evidence: bool = False
) -> list[SearchResult]:
    searched = []
    for case, reading in zip(cases, read_claims([case.claim for case in cases]), strict=True):
        with kb.view(case.passages, () if case.premises else None) as premises:
            outcome = further = prove_claim(premises, reading, model.costs)
            if wider and outcome.verdict is Verdict.UNKNOWN:
                further = prove_claim(
                    premises,
                    reading,
                    model.costs,
                    threshold=_EXTENDED_THRESHOLD_RATIO * model.default_threshold,
                )
            proofs = {
                Verdict.TRUE: outcome.support or further.support,
                Verdict.FALSE: outcome.refutation or further.refutation,
            }
            attempts = tuple(Attempt(verdict, proof.features) for verdict, proof in proofs.items() if proof)
            signals = (
                [c.signals for c in evaluation.retrieve_candidates(premises, [reading])[0]]
                if evidence
                else []
            )
        searched.append(
            SearchResult(
                case,
                outcome.verdict,
                outcome.cost,
                attempts,
                signals,
                evaluation.compute_search_features(outcome),
            )
        )
    return searched


def classify_cases(model: Model, kb: Trainable, cases: Sequence[Case]) -> list[list[PairExample]]:
    """Return the labelled pairs of each case. A case that the search decides has none."""
    examples = []
    for case, reading in zip(cases, read_claims([case.claim for case in cases]), strict=True):
        with kb.view(case.passages, () if case.premises else None) as premises:
            outcome = prove_claim(premises, reading, model.costs)
            is_open = admits_learned_step(outcome)
            judgments = classify_passages(premises, reading, model) if is_open else []
        examples.append(label_pairs([judgment.features for judgment in judgments], case.label))
    return examples


def classify_passages(premises: PremiseIndex, reading: SentenceAnalysis, model: Model) -> list[Judgment]:
    """Run the classifiers without consulting the gates. Plainly neutral rivals skip the large one."""
    claim = AnalyzedSentence(reading)
    passages = PassageSelector(premises, reading.parse).select_passages(MAX_PASSAGES)
    judgments = [Judgment.from_pair(passage, claim, model) for passage in passages]
    for rank, judgment in enumerate(judgments):
        judgment.run_next_stage()
        if rank == 0 or judgment.neutral_probability < _MAX_NEUTRAL_PROBABILITY:
            judgment.run_next_stage()
    return [judgment for judgment in judgments if not judgment.is_too_long]


def align_options(kb: Trainable, questions: Sequence[Question]) -> list[list[SearchResult]]:
    """The claims of the right option and of the next one, as examples for the evaluation function."""
    aligned = []
    for question in questions:
        claims = build_option_claims(question.stem, question.options).claims
        labelled = {claims[question.answer - 1]: NOT_TRUE, claims[question.answer]: Verdict.TRUE.value}
        with kb.view((), None) as premises:
            retrieved = evaluation.retrieve_candidates(premises, read_claims(list(labelled)))
        aligned.append(
            [
                SearchResult(Case((), *example), Verdict.UNKNOWN, 0.0, (), [c.signals for c in found], {})
                for example, found in zip(labelled.items(), retrieved, strict=True)
            ]
        )
    return aligned


def extract_option_features(
    model: Model, kb: Trainable, questions: Sequence[Question]
) -> list[QuestionFeatures]:
    examined = []
    for question in questions:
        with kb.view(extract_context(question.stem), None) as premises:
            _, options, inverted = evaluate_options(
                premises, question.stem, question.options, model, allow_learned=False, classify_options=True
            )
        examined.append(QuestionFeatures(options, question.answer, inverted))
    return examined


def predict_with(model: Model, kb: Trainable, batch: Sequence[Case | Question]) -> list[Prediction]:
    return predict_batch(kb.using(model), batch)
