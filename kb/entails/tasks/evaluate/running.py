"""Runs a labelled suite against a reasoner."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import groupby

from entails.evidence.examples import Case, Question, Suite
from entails.tasks.evaluate import baselines
from entails.tasks.evaluate.metrics import Evaluation, Prediction
from entails.tasks.evaluate.pool import Pool
from entails_api.errors import InvalidInput
from entails_api.interface import Given, Reasoner
from entails_api.limits import check_claim
from entails_api.results import Answer, Verdict


def evaluate(
    suite: Suite,
    reasoner: Reasoner,
    *,
    strict: bool = False,
    allow_learned: bool = True,
    min_confidence: float | None = None,
    with_stored: bool = False,
    workers: int = 1,
    reopen: Callable[[], Reasoner] | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Evaluation:
    """Score `reasoner` on `suite`. A case with premises is asked of them alone, unless `with_stored`.

    `workers` threads share `reasoner`, which suits a client of a server. An embedded knowledge base needs
    processes to use several cores: give `reopen`, a picklable function that opens it again in each.
    """
    ask = partial(
        predict_batch,
        strict=strict,
        allow_learned=allow_learned,
        min_confidence=min_confidence,
        with_stored=with_stored,
    )
    with Pool(reasoner, [suite], workers, reopen) as pool:
        return run_suite(suite, pool, ask, progress)


def run_suite[Target](
    suite: Suite,
    pool: Pool[Target],
    predictor: Callable[[Target, Sequence[Case | Question]], list[Prediction]],
    progress: Callable[[int, int], None] | None = None,
) -> Evaluation:
    started = time.perf_counter()
    items: list[Case | Question] = [*suite.cases, *suite.questions]
    predictions = pool.map(predictor, items, progress)
    compare = baselines.compute_claim_baselines if suite.cases else baselines.compute_question_baselines
    return Evaluation(
        suite.name,
        "claims" if suite.cases else "questions",
        tuple(predictions),
        compare(predictions),
        time.perf_counter() - started,
        suite.skipped,
    )


def predict_batch(
    reasoner: Reasoner,
    batch: Sequence[Case | Question],
    *,
    strict: bool = False,
    allow_learned: bool = True,
    min_confidence: float | None = None,
    with_stored: bool = False,
) -> list[Prediction]:
    def ask_claims(claims: list[str], premises: Given) -> list[Answer]:
        sources = () if premises and not with_stored else None
        return reasoner.ask_many(
            claims,
            premises,
            sources,
            strict,
            allow_learned=allow_learned,
            min_confidence=min_confidence,
            nearest_evidence=True,  # The baselines are computed from it.
        )

    predictions = [
        _predict_question(reasoner, item, allow_learned) for item in batch if isinstance(item, Question)
    ]
    cases = (item for item in batch if isinstance(item, Case))
    for _, sharing in groupby(cases, key=lambda case: case.passages):
        predictions += _predict_cases(ask_claims, list(sharing))
    return predictions


def _predict_cases(
    ask: Callable[[list[str], Given], list[Answer]], cases: list[Case]
) -> Iterator[Prediction]:
    """Ask cases that have the same premises in one call."""
    for case in cases:
        with _prefix_line(case.line):
            check_claim(case.claim)
    with _prefix_line(cases[0].line):
        answers = ask([case.claim for case in cases], cases[0].passages)
    for case, answer in zip(cases, answers, strict=True):
        yield Prediction(
            text=case.claim,
            premises=case.premises,
            expected=case.label,
            predicted=answer.verdict.value,
            right=case.accepts_verdict(answer.verdict),
            tag=case.tag,
            line=case.line,
            answer=answer,
            probability=answer.probability,
            truth=case.label == Verdict.TRUE,
            signals=baselines.compute_claim_signals(answer),
        )


def _predict_question(reasoner: Reasoner, question: Question, allow_learned: bool) -> Prediction:
    with _prefix_line(question.line):
        choice = reasoner.choose(question.stem, question.options, allow_learned=allow_learned)
    chosen = choice.options[choice.index]
    return Prediction(
        text=question.stem,
        premises=(),
        expected=question.options[question.answer],
        predicted=chosen.text,
        right=choice.index == question.answer,
        tag=question.tag,
        line=question.line,
        answer=chosen.answer,
        probability=chosen.score,
        truth=choice.index == question.answer,
        signals=baselines.compute_question_signals(choice, question.answer),
        id=question.id,
    )


@contextmanager
def _prefix_line(line: int) -> Iterator[None]:
    """Add the suite's `line` to the message of an input error."""
    try:
        yield
    except InvalidInput as error:
        raise type(error)(f"line {line}: {error}") from None
