"""Multiple choice: make each option a claim, ask it, and rank the options by their proofs and evidence."""

from collections.abc import Sequence
from dataclasses import replace

from entails.entailment.classifier import LOGIT_SCALE, get_classifier
from entails.entailment.download import LARGE_MODEL
from entails.evidence.evaluation import build_candidates, cite_evidence
from entails.evidence.linear import Features
from entails.evidence.model import Model, get_default_model
from entails.evidence.ranking import collect_option_evidence, rank_options
from entails.generation.questions import build_option_claims, split_question
from entails.index.protocol import PremiseIndex
from entails.inference.cancellation import Cancelled, raise_if_cancelled
from entails.semantics.reader import read_claims
from entails.syntax.parser import DEFAULT_PARSER, Parser
from entails.tasks.ask import ask_analyzed_claims
from entails.tasks.common import check_text
from entails_api.errors import InvalidInput, LimitExceeded
from entails_api.limits import CLAIM_CHARACTERS
from entails_api.results import Answer, Basis, Choice, Option, Verdict

MAX_OPTIONS = 26
MAX_QUESTION_CHARACTERS = 5_000


def extract_context(question: str) -> tuple[str, ...]:
    """Return the sentences that precede the interrogative in `question`. They are premises for `choose`."""
    check_text(question, "the question", MAX_QUESTION_CHARACTERS)
    return split_question(question)[0]


def choose(
    premises: PremiseIndex,
    question: str,
    options: Sequence[str],
    *,
    allow_learned: bool = True,
    model: Model | None = None,
    parser: Parser = DEFAULT_PARSER,
    cancelled: Cancelled = None,
) -> Choice:
    """Score each of `options` by the probability that it is correct. A tie goes to the first.

    Where the question asks for the exception ("Which is not ...?"), an option's answer is still that of the
    plain claim, and the least supported option wins.
    """
    model = model or get_default_model()
    answers, features, inverted = evaluate_options(
        premises,
        question,
        options,
        model,
        cancelled,
        allow_learned=allow_learned,
        classify_options=allow_learned,
        parser=parser,
    )
    verdicts = list(map(_get_symbolic_verdict, answers))
    scores = rank_options(model.choice, features, verdicts, inverted)
    return Choice(scores.index(max(scores)), tuple(map(Option, options, scores, answers, strict=True)))


def evaluate_options(
    premises: PremiseIndex,
    question: str,
    options: Sequence[str],
    model: Model,
    cancelled: Cancelled = None,
    *,
    allow_learned: bool,
    classify_options: bool,
    parser: Parser = DEFAULT_PARSER,
) -> tuple[list[Answer], list[Features], bool]:
    """Return each option's answer and features, and whether the question asks for the exception.

    `allow_learned` applies to the answers, and `classify_options` adds the classifier's scores as features.
    """
    check_text(question, "the question", MAX_QUESTION_CHARACTERS)
    _check_options(options)
    option_claims = build_option_claims(question, options, parser)
    for number, claim in enumerate(option_claims.claims, 1):
        check_text(claim, f"the claim that option {number} makes with the question", CLAIM_CHARACTERS)
    readings = read_claims(option_claims.claims, parser=parser)
    initial_answers = ask_analyzed_claims(
        premises,
        readings,
        allow_learned=allow_learned,
        nearest_evidence=True,
        parser=parser,
        model=model,
        cancelled=cancelled,
    )
    raise_if_cancelled(cancelled)
    answers, features = [], []
    for answer, reading, option_evidence in zip(
        initial_answers, readings, collect_option_evidence(premises, option_claims, parser), strict=True
    ):
        candidates = build_candidates(premises, reading, option_evidence.bm25, option_evidence.cosines)
        answers.append(replace(answer, evidence=cite_evidence(premises, candidates, model, len(candidates))))
        features.append(
            option_evidence.features
            | {
                "evaluation function": max((evidence.score for evidence in answer.evidence), default=0.0),
                f"verdict {_get_symbolic_verdict(answer)}": 1.0,
            }
        )
        if classify_options and option_evidence.text:
            raise_if_cancelled(cancelled)
            features[-1] |= _classify_option(option_evidence.text, reading.statement)
    return answers, features, option_claims.inverted


def _get_symbolic_verdict(answer: Answer) -> Verdict:
    """Return `unknown` for a learned verdict, since the ranking has the classifier's scores as features."""
    return Verdict.UNKNOWN if any(proof.basis is Basis.LEARNED for proof in answer.proofs) else answer.verdict


def _classify_option(premise: str, claim: str) -> Features:
    logits = get_classifier(LARGE_MODEL).classify_pair(premise, claim)
    if logits is None:
        return {}
    return {
        "entailment over neutral": (logits.entailment - logits.neutral) / LOGIT_SCALE,
        "entailment over contradiction": (logits.entailment - logits.contradiction) / LOGIT_SCALE,
    }


def _check_options(options: Sequence[str]) -> None:
    if isinstance(options, str | bytes) or not isinstance(options, Sequence) or len(options) < 2:
        raise InvalidInput("a question needs a list of two options or more")
    if len(options) > MAX_OPTIONS:
        raise LimitExceeded(f"{len(options):,} options are over the limit of {MAX_OPTIONS}")
    for number, option in enumerate(options, 1):
        check_text(option, f"option {number}", CLAIM_CHARACTERS)
