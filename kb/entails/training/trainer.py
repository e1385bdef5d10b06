"""Train a model on labelled suites: alternate search and fit, then fit the evaluation function."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from dataclasses import replace as changed
from functools import partial
from itertools import chain
from typing import Any

from msgspec.structs import replace

from entails.evidence.examples import Case, Question, Suite
from entails.evidence.model import Model, get_default_model
from entails.tasks.evaluate.metrics import Evaluation
from entails.tasks.evaluate.pool import Pool
from entails.tasks.evaluate.running import run_suite
from entails.training import estimation, jobs
from entails.training.estimation import SearchResult
from entails.training.gate import fit_gates
from entails.training.jobs import Trainable
from entails_api.errors import InvalidInput
from entails_api.limits import CLAIM_CHARACTERS

type Progress = Callable[[str, int, int], None]

HOLDOUT_INTERVAL = 5
"""Every fifth example of a suite is never trained on."""
_MAX_BACKTRACKS = 3
"""How often new costs are taken halfway back before they are dropped."""
_AUXILIARY_WEIGHT = 0.15
"""The weight of a case with its own premises, or of an option, beside a claim asked of the knowledge base."""


@dataclass(frozen=True, slots=True)
class Training:
    model: Model
    before: list[Evaluation]
    after: list[Evaluation]
    """The starting model, and the new one, on the held-back part of each suite."""
    notes: list[str] = field(default_factory=list)

    def summary(self) -> dict[str, Any]:
        def summarize_evaluations(evaluations: list[Evaluation]) -> list[dict[str, Any]]:
            return [{k: v for k, v in e.summary().items() if k != "misses"} for e in evaluations]

        return {
            "before": summarize_evaluations(self.before),
            "after": summarize_evaluations(self.after),
            "notes": self.notes,
        }


def train(
    suites: Sequence[Suite],
    kb: Trainable,
    *,
    start: Model | None = None,
    keep: Sequence[Suite] = (),
    sample: int | None = None,
    rounds: int = 2,
    workers: int = 1,
    reopen: Callable[[], Trainable] | None = None,
    progress: Progress | None = None,
) -> Training:
    """Learn from `start`, by default the shipped model. What the suites do not bear on stays as it is there.

    Cases of the `keep` suites that `start` gets right stay right. At most `sample` examples of each suite are
    trained on. `workers` and `reopen` are as for `evaluate`.
    """
    _validate_arguments(suites, keep, rounds, sample)
    start = start or get_default_model()
    trained, holdout = zip(*(_split_suite(suite, sample) for suite in suites), strict=True)
    with Pool(kb, trained, workers, reopen) as pool:
        trainer = Trainer(pool, start, progress or (lambda *_: None))
        cases = [case for suite in trained for case in suite.cases]
        questions = [question for suite in trained for question in suite.questions]
        model = start
        if cases:
            model = trainer.train_costs(cases, [case for suite in keep for case in suite.cases], rounds)
            model = trainer.train_evaluation(model, cases, questions)
            model = trainer.train_gates(model, cases)
        if questions:
            model = trainer.train_choice(model, trained)
        sizes = ", ".join(f"{suite.name} ({len(suite.cases or suite.questions)})" for suite in trained)
        model = replace(model, description=f"Trained on {sizes}.")
        before, after = (trainer.evaluate_model(scored, holdout) for scored in (start, model))
    return Training(model, before, after, trainer.notes)


def _validate_arguments(
    suites: Sequence[Suite], keep: Sequence[Suite], rounds: int, sample: int | None
) -> None:
    if not suites or rounds < 1 or (sample is not None and sample < 1):
        raise InvalidInput("training needs a suite, and at least 1 round and 1 example of each suite")
    if any(suite.questions for suite in keep):
        raise InvalidInput("only suites of claims can be kept, not of questions")
    for suite in (*suites, *keep):
        for case in suite.cases:
            if len(case.claim) > CLAIM_CHARACTERS:
                raise InvalidInput(
                    f"{suite.name}, line {case.line}: the claim is over {CLAIM_CHARACTERS:,} characters"
                )


def _split_suite(suite: Suite, sample: int | None) -> tuple[Suite, Suite]:
    """Return the training part and the holdout part of `suite`."""

    def select_part[Item](items: Sequence[Item], held: bool) -> tuple[Item, ...]:
        chosen = [n for n in range(len(items)) if (n % HOLDOUT_INTERVAL == HOLDOUT_INTERVAL - 1) == held]
        size = len(chosen) if sample is None else -(-sample // (HOLDOUT_INTERVAL - 1)) if held else sample
        return tuple(items[n] for n in sorted(random.Random(0).sample(chosen, min(size, len(chosen)))))

    trained, holdout = (
        changed(suite, cases=select_part(suite.cases, held), questions=select_part(suite.questions, held))
        for held in (False, True)
    )
    return trained, holdout


def _merge_attempts(searched: SearchResult, earlier: SearchResult) -> SearchResult:
    lost = (attempt for attempt in earlier.attempts if attempt not in searched.attempts)
    return searched._replace(attempts=(*searched.attempts, *lost))


class Trainer:
    def __init__(self, pool: Pool[Trainable], start: Model, progress: Progress) -> None:
        self._pool, self._start, self._progress = pool, start, progress
        self._kept: list[SearchResult] = []
        self.notes: list[str] = []

    def train_costs(self, cases: list[Case], keep: list[Case], rounds: int) -> Model:
        model = self._start
        self._kept = self._search_cases("Searching the kept cases", model, keep, wider=True)
        self._kept = [searched for searched in self._kept if searched.case.accepts_verdict(searched.verdict)]
        searched: list[SearchResult] = []
        for number in range(1, rounds + 1):
            found = self._search_cases(f"Searching, round {number} of {rounds}", model, cases, wider=True)
            # A wrong proof that is now priced out of reach must still count, or its price would fall again.
            searched = list(map(_merge_attempts, found, searched or found, strict=True))
            model = self._backtrack_costs(
                estimation.fit_costs(model, self._start, searched, self._kept), model
            )
        moved = sum(cost != self._start.costs.weights.get(name) for name, cost in model.costs.weights.items())
        self.notes.append(f"{moved} of {len(model.costs.weights)} edge costs changed.")
        return model

    def _backtrack_costs(self, model: Model, safe: Model) -> Model:
        """Return `model` with its costs moved halfway to those of `safe` until every kept case
        is correct.
        """
        for _ in range(_MAX_BACKTRACKS):
            searched = self._search_cases(
                "Checking the kept cases", model, [kept.case for kept in self._kept]
            )
            if all(s.case.accepts_verdict(s.verdict) for s in searched):
                return model
            halfway = {n: round((c + safe.costs.weights[n]) / 2, 3) for n, c in model.costs.weights.items()}
            model = estimation.replace_costs(model, halfway)
        self.notes.append("A round's costs were dropped, since they spoiled a kept case.")
        return safe

    def train_evaluation(self, model: Model, cases: list[Case], questions: list[Question]) -> Model:
        searched = self._search_cases("Gathering evidence", model, cases, evidence=True)
        # The threshold and the confidences are for the knowledge base, if any claim is asked of it.
        stored = [s for s in searched if not s.case.premises] or searched
        floor = max((kept.cost for kept in self._kept), default=0.0)
        model = estimation.set_threshold(estimation.calibrate_confidence(model, stored), stored, floor)
        self.notes.append(estimation.describe_threshold(model, stored))
        weighted = [(s, _AUXILIARY_WEIGHT if s.case.premises else 1.0) for s in searched]
        options = self._map_items("Aligning options", jobs.align_options, questions)
        model = estimation.fit_evidence(model, weighted + [(s, _AUXILIARY_WEIGHT) for s in chain(*options)])
        return estimation.fit_probability(model, weighted)

    def train_gates(self, model: Model, cases: list[Case]) -> Model:
        """Fit the gates on the cases that the search, with its new costs, leaves to the learned step."""
        found = self._map_items("Classifying", partial(jobs.classify_cases, model), cases)
        examples = list(chain(*found))
        self.notes.append(f"The gates were fitted on {len(examples):,} pairs.")
        return fit_gates(model, examples) if examples else model

    def train_choice(self, model: Model, suites: Sequence[Suite]) -> Model:
        """Each suite counts the same, whatever its size."""
        asked = [suite for suite in suites if suite.questions]
        mean = sum(len(suite.questions) for suite in asked) / len(asked)
        weighted = [
            (examined, mean / len(suite.questions))
            for suite in asked
            for examined in self._map_items(
                f"Weighing {suite.name}", partial(jobs.extract_option_features, model), suite.questions
            )
        ]
        return estimation.fit_choice(model, weighted)

    def evaluate_model(self, model: Model, suites: Sequence[Suite]) -> list[Evaluation]:
        stage = "before" if model is self._start else "after"
        return [
            run_suite(
                suite,
                self._pool,
                partial(jobs.predict_with, model),
                partial(self._progress, f"{suite.name}, {stage}"),
            )
            for suite in suites
            if suite.cases or suite.questions
        ]

    def _search_cases(
        self, stage: str, model: Model, cases: Sequence[Case], wider: bool = False, evidence: bool = False
    ) -> list[SearchResult]:
        return self._map_items(
            stage, partial(jobs.search_cases, model, wider=wider, evidence=evidence), cases
        )

    def _map_items[Item, Result](
        self, stage: str, function: Callable[[Trainable, Sequence[Item]], list[Result]], items: Sequence[Item]
    ) -> list[Result]:
        return self._pool.map(function, items, partial(self._progress, stage))
