"""Baseline scores of simpler methods.

Each baseline is a score read off an answer, whose evidence always includes the best premise by BM25 and
the best by cosine. So one run gives them all, from a server as well as from an embedded knowledge base.
"""

import re
from collections.abc import Callable, Sequence
from itertools import groupby

from entails.tasks.evaluate.metrics import Prediction, Rate
from entails_api.results import Answer, Choice, Verdict


def _tokenize_words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _score_exact_match(answer: Answer) -> float:
    """Return 1.0 if the claim is stored verbatim, else 0.0."""
    cited = [e.premise for e in answer.evidence] + [p for proof in answer.proofs for p in proof.premises]
    return float(any(_tokenize_words(premise.text) == _tokenize_words(answer.claim) for premise in cited))


_SCORES: dict[str, Callable[[Answer], float]] = {
    "lookup": _score_exact_match,
    "BM25": lambda answer: max((e.bm25 for e in answer.evidence), default=0.0),
    "dense retrieval": lambda answer: max((e.cosine for e in answer.evidence), default=0.0),
    "evaluation function alone": lambda answer: max((e.score for e in answer.evidence), default=0.0),
    "search alone": lambda answer: {Verdict.TRUE: 1.0, Verdict.FALSE: -1.0}.get(answer.verdict, 0.0),
}
_BINARY_BASELINES = ("lookup", "search alone")


def compute_claim_signals(answer: Answer) -> dict[str, float]:
    return {name: score(answer) for name, score in _SCORES.items()}


def compute_question_signals(choice: Choice, correct_index: int) -> dict[str, float]:
    """Return each baseline's probability of choosing `correct_index`, with ties broken at random."""
    signals = {}
    for name, score in _SCORES.items():
        scores = [score(option.answer) for option in choice.options]
        signals[name] = (scores[correct_index] == max(scores)) / scores.count(max(scores))
    return signals


def compute_question_baselines(predictions: Sequence[Prediction]) -> dict[str, Rate]:
    return {name: Rate.from_outcomes(p.signals[name] for p in predictions) for name in _SCORES}


def compute_claim_baselines(predictions: Sequence[Prediction]) -> dict[str, Rate]:
    """Return each baseline's accuracy. A graded score uses its best threshold on `predictions`, an upper
    bound.
    """
    return {
        name: Rate.from_outcomes((p.signals[name] > 0) == p.truth for p in predictions)
        if name in _BINARY_BASELINES
        else _compute_best_accuracy([(p.signals[name], p.truth) for p in predictions])
        for name in _SCORES
    }


def _compute_best_accuracy(scored: list[tuple[float, bool]]) -> Rate:
    best = hits = sum(not truth for _, truth in scored)
    for _, tied in groupby(sorted(scored, reverse=True), key=lambda pair: pair[0]):
        hits += sum(1 if truth else -1 for _, truth in tied)
        best = max(best, hits)
    return Rate(best, len(scored))
