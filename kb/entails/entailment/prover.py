"""The learned step: the backoff of the search (Angeli, Nayak and Manning, ACL 2016)."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from entails.entailment.alignment import AnalyzedSentence, analyze_text
from entails.entailment.cascade import Judgment
from entails.entailment.quantities import Comparison, compare_quantity
from entails.entailment.selection import Passage, PassageSelector
from entails.entailment.vetoes import list_vetoes
from entails.evidence.gate import Stage
from entails.evidence.model import Model
from entails.generation.realizer import realize_sentence
from entails.index.protocol import PremiseIndex
from entails.inference.cancellation import Cancelled, raise_if_cancelled
from entails.inference.derivation import make_learned_derivation
from entails.inference.learned import LearnedEdge
from entails.inference.rendering import render_proof
from entails.logic.algebra import negate_tree
from entails.logic.fact import Node
from entails.semantics.reader import SentenceAnalysis
from entails_api.results import Premise, Proof, Verdict

MAX_PASSAGES = 3
MAX_CALLS = {Stage.SCREEN: 8, Stage.SMALL: 4}
"""How often one claim, with its subgoals, may pass from each stage to the next, which calls a classifier."""
_MAX_CANDIDATE_CONFIDENCE = 0.9
_MIN_CONTRARY_CONFIDENCE = 0.6
_COVERAGE_TOLERANCE = 0.05


class LearnedResult(NamedTuple):
    verdict: Verdict
    confidence: float
    """In `verdict`, or 0 if it is `unknown`."""
    probability: float | None
    """That the claim is true, or None if no passage covers enough of it."""
    proofs: tuple[Proof, ...] = ()
    candidates: tuple[Premise, ...] = ()
    """The sentences of different sections that disagree about the claim."""
    unsupported: tuple[str, ...] = ()


class _Decision(NamedTuple):
    verdict: Verdict
    judgments: tuple[Judgment, ...]
    """Those that give the verdict. For `unknown`, none, or two that disagree."""


class LearnedProver:
    """Decides one claim and its subgoals, within `MAX_CALLS`."""

    def __init__(
        self,
        index: PremiseIndex,
        model: Model,
        min_confidence: float | None = None,
        cancelled: Cancelled = None,
    ) -> None:
        self._index, self._model, self._cancelled = index, model, cancelled
        self._min_confidence = min_confidence
        self._remaining_calls = dict(MAX_CALLS)

    def judge_claim(self, claim: SentenceAnalysis) -> LearnedResult:
        """Decide `claim` by the passages that retrieval finds."""
        passages = PassageSelector(self._index, claim.parse).select_passages(MAX_PASSAGES)
        return self._build_result(claim, passages)

    def judge_sentences(self, claim: SentenceAnalysis, sentences: Sequence[int]) -> LearnedResult:
        """Decide `claim` by `sentences` alone, which are read as one passage."""
        passage = PassageSelector(self._index, claim.parse).build_passage(sentences)
        return self._build_result(claim, [passage] if passage else [])

    def confirm_candidate(
        self, claim: SentenceAnalysis, sentences: Sequence[int], min_entailment: float
    ) -> LearnedResult:
        """Decide whether `sentences` prove a `claim` that another model has extracted from them.

        The gate is fitted on arbitrary claims, and most such candidates are true. The verdict is therefore
        `true` if no veto applies and the large classifier's entailment is at least `min_entailment`.
        """
        passage = PassageSelector(self._index, claim.parse).build_passage(sentences)
        if passage is None:
            return LearnedResult(Verdict.UNKNOWN, 0.0, None)
        judgment = Judgment.from_pair(passage, AnalyzedSentence(claim), self._model)
        while judgment.stage is not Stage.LARGE:
            if judgment.is_too_long or list_vetoes(judgment.features, Verdict.TRUE):
                return LearnedResult(Verdict.UNKNOWN, 0.0, None)
            raise_if_cancelled(self._cancelled)
            judgment.run_next_stage()
        entailment = judgment.features[f"{Stage.LARGE} entailment"]
        if entailment < min_entailment:
            return LearnedResult(Verdict.UNKNOWN, 0.0, entailment)
        confidence = min(entailment, _MAX_CANDIDATE_CONFIDENCE)
        edge = self._build_edge(judgment)._replace(confidence=confidence)
        derivation = make_learned_derivation(claim.tree, edge, True)
        proof = render_proof(derivation, claim.text, self._index, self._model.costs)
        return LearnedResult(Verdict.TRUE, confidence, confidence, (proof,))

    def prove_goal(self, goal: Node) -> LearnedEdge | None:
        """Return the edge that proves a subgoal of the search. This is the search's `Backoff`."""
        if not self._remaining_calls[Stage.SCREEN]:
            return None
        sentence = analyze_text(realize_sentence(goal))
        passages = PassageSelector(self._index, sentence.parse).select_passages(MAX_PASSAGES)
        decision = self._decide_verdict(self._run_cascade(sentence, passages))
        return self._build_edge(decision.judgments[0]) if decision.verdict is Verdict.TRUE else None

    def _run_cascade(self, claim: AnalyzedSentence, passages: Sequence[Passage]) -> list[Judgment]:
        """Judge each passage. One that can only repeat an accepted verdict skips the large model."""
        judgments = [Judgment.from_pair(passage, claim, self._model) for passage in passages]
        for stage in MAX_CALLS:
            for judgment in judgments:
                is_redundant = any(
                    self._is_accepted(other) and other.best[1] is judgment.best[1] for other in judgments
                )
                is_needed = judgment.needs_next_stage() and not (is_redundant and stage is Stage.SMALL)
                if judgment.stage is stage and is_needed and self._remaining_calls[stage]:
                    raise_if_cancelled(self._cancelled)
                    self._remaining_calls[stage] -= 1
                    judgment.run_next_stage()
            judgments.sort(key=lambda judgment: -judgment.best[0])
        for judgment in judgments:
            if self._is_accepted(judgment) and judgment.refutes_denial():
                raise_if_cancelled(self._cancelled)
                judgment.classify_affirmative()
        return judgments

    def _is_accepted(self, judgment: Judgment) -> bool:
        confidence, verdict = judgment.best
        if judgment.stage is Stage.SCREEN or judgment.needs_next_stage() or verdict is Verdict.UNKNOWN:
            return False
        return confidence >= self._model.get_learned_threshold(verdict, self._min_confidence)

    def _decide_verdict(self, judgments: Sequence[Judgment]) -> _Decision:
        """Weigh the accepted judgment that covers the claim best against contrary evidence."""
        accepted = [judgment for judgment in judgments if self._is_accepted(judgment)]
        if not accepted:
            return _Decision(Verdict.UNKNOWN, ())
        leader = max(accepted, key=lambda j: (j.coverage, -len(j.passage.sentences)))
        verdict = leader.best[1]
        for rival in judgments:
            confidence, rival_verdict = rival.best
            is_contrary = rival_verdict is not verdict and confidence >= _MIN_CONTRARY_CONFIDENCE
            is_as_specific = rival.coverage >= leader.coverage - _COVERAGE_TOLERANCE
            if is_contrary and (is_as_specific or verdict is Verdict.FALSE):
                if not (self._is_accepted(rival) and is_as_specific):
                    return _Decision(Verdict.UNKNOWN, ())
                pair = (leader, rival) if verdict is Verdict.TRUE else (rival, leader)
                is_same_scope = _get_scope(leader.passage) == _get_scope(rival.passage)
                return _Decision(Verdict.CONFLICT if is_same_scope else Verdict.UNKNOWN, pair)
        return _Decision(verdict, (leader,))

    def _build_result(self, claim: SentenceAnalysis, passages: Sequence[Passage]) -> LearnedResult:
        if not passages:
            return LearnedResult(Verdict.UNKNOWN, 0.0, None)
        judgments = self._run_cascade(AnalyzedSentence(claim), passages)
        verdict, decisive = self._decide_verdict(judgments)
        if verdict is Verdict.UNKNOWN:
            nearest = max(judgments, key=lambda judgment: judgment.probability)
            candidates = tuple(judgment.passage.premises[0] for judgment in decisive)
            probability = 0.5 if decisive else nearest.probability
            return LearnedResult(verdict, 0.0, probability, (), candidates, _list_unsupported(nearest))
        proofs = tuple(self._render_proof(claim, judgment) for judgment in decisive)
        probability = 0.5 if verdict is Verdict.CONFLICT else decisive[0].distribution.true
        return LearnedResult(verdict, min(judgment.best[0] for judgment in decisive), probability, proofs)

    def _build_edge(self, judgment: Judgment) -> LearnedEdge:
        passage = judgment.passage
        facts = [fact for facts in self._index.get_facts(passage.sentences) for fact in facts]
        document = facts[0].document if facts else passage.sentences[0]
        claim_words = judgment.alignment.claim.parse.text
        return LearnedEdge(passage.sentences, document, passage.excerpt, claim_words, judgment.best[0])

    def _render_proof(self, claim: SentenceAnalysis, judgment: Judgment) -> Proof:
        proves_claim = judgment.best[1] is Verdict.TRUE
        goal = claim.tree if proves_claim else negate_tree(claim.tree)
        derivation = make_learned_derivation(goal, self._build_edge(judgment), proves_claim)
        return render_proof(derivation, claim.text, self._index, self._model.costs)


def _get_scope(passage: Passage) -> tuple[object, ...]:
    main = passage.premises[0]
    return main.title, main.headings, main.row, main.column


def _list_unsupported(judgment: Judgment) -> tuple[str, ...]:
    """Return the runs of the claim's words that the passage does not cover, as they stand in the claim."""
    alignment, claim = judgment.alignment, judgment.alignment.claim
    stated = [quantity for sentence in alignment.premises for quantity in sentence.quantities]
    tokens = set(alignment.list_uncovered())
    for quantity in claim.quantities:
        if compare_quantity(quantity, stated) not in (Comparison.EQUAL, Comparison.SATISFIED):
            tokens.update(quantity.tokens)
    parse = claim.parse
    runs = [
        list(run)
        for is_uncovered, run in groupby(range(len(parse.words)), tokens.__contains__)
        if is_uncovered
    ]
    return tuple(
        parse.text[parse.starts[run[0]] : parse.starts[run[-1]] + len(parse.words[run[-1]])] for run in runs
    )
