"""Find: the phrases that answer a wh-question.

The logic index gives the facts that may answer. The phrase that each has at the question's gap completes a
claim, which is a match if that fact proves it and no refutation defeats the proof. Unless a short sentence
gives such a match, a model also proposes phrases from retrieved sentences, which the learned step verifies.
"""

import dataclasses
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec.structs import replace

from entails.evidence.evaluation import assess_proof, cite_evidence, retrieve_candidates
from entails.evidence.model import Model, get_default_model
from entails.index.protocol import PremiseIndex
from entails.inference.cancellation import Cancelled
from entails.inference.costs import Costs
from entails.inference.derivation import Derivation
from entails.inference.edges.lexical import AMBIGUITY_PENALTY, list_short_names
from entails.inference.edges.taxonomy import Taxonomy
from entails.inference.rendering import render_proof
from entails.logic.algebra import make_is_a_clause
from entails.logic.fact import Fact, Node, NodeType
from entails.semantics.analysis import analyze_parse
from entails.syntax.parser import DEFAULT_PARSER, Parser
from entails.tasks.common import check_page, check_text
from entails.tasks.finding.answer_claims import complete_statement
from entails.tasks.finding.candidates import Candidate, CandidateGenerator
from entails.tasks.finding.fillers import get_filler_key, is_informative, render_filler
from entails.tasks.finding.learned import EVIDENCE_COUNT, find_learned_matches, overlaps_answer
from entails.tasks.finding.proving import CandidateProver
from entails.tasks.finding.questions import Question, QuestionPattern, build_question_patterns, parse_question
from entails_api.errors import InvalidInput, LimitExceeded
from entails_api.limits import CLAIM_CHARACTERS
from entails_api.results import Answer, Evidence, FindResult, Match, StopReason, Verdict

MAX_MATCHES = 1_000
MAX_RELIABLE_WORDS = 15
"""The parse of a longer sentence often truncates a phrase, so extracted answers rank first."""


def find(
    premises: PremiseIndex,
    question: str,
    limit: int = 20,
    offset: int = 0,
    *,
    strict: bool = False,
    allow_learned: bool = True,
    model: Model | None = None,
    parser: Parser = DEFAULT_PARSER,
    cancelled: Cancelled = None,
) -> FindResult:
    """Return one page of the verified answers, best first, or the nearest evidence if there are none."""
    check_text(question, "the question", CLAIM_CHARACTERS)
    if not any(map(str.isalnum, question)):
        raise InvalidInput("the question is empty")
    check_page(limit, offset)
    if limit > MAX_MATCHES:
        raise LimitExceeded(f"a page holds at most {MAX_MATCHES:,} matches")
    model = model or get_default_model()
    costs = dataclasses.replace(model.costs, threshold=model.get_cost_threshold(None))
    parsed = parse_question(question, parser)
    proved = _Finder(premises, costs, strict, cancelled).iter_proved_candidates(
        build_question_patterns(parsed)
    )
    candidates = list(islice(proved, offset + limit))
    learned = FindResult()
    if (
        allow_learned
        and not strict
        and not (candidates and _is_from_short_sentences(premises, candidates[0][1]))
    ):
        learned = find_learned_matches(premises, parsed, model, cancelled)
    if learned:
        candidates = [
            (candidate, proof)
            for candidate, proof in (*candidates, *islice(proved, len(learned)))
            if not any(
                overlaps_answer(render_filler(candidate.pattern, candidate.filler), m.text) for m in learned
            )
        ]
    elif not (candidates or offset):
        return FindResult((), learned.evidence or _retrieve_evidence(premises, parsed, model))
    page = candidates[max(offset - len(learned), 0) : max(offset + limit - len(learned), 0)]
    return FindResult(
        [*learned[offset : offset + limit], *(_build_match(premises, *each, model, parser) for each in page)]
    )


def _is_from_short_sentences(premises: PremiseIndex, proof: Derivation) -> bool:
    cited = premises.get_premises([fact.sentence for fact in proof.list_premises()])
    return all(len(premise.text.split()) <= MAX_RELIABLE_WORDS for premise in cited)


def _retrieve_evidence(premises: PremiseIndex, question: Question, model: Model) -> tuple[Evidence, ...]:
    [candidates] = retrieve_candidates(premises, [analyze_parse(question.parse, {})])
    return cite_evidence(premises, candidates, model, EVIDENCE_COUNT)


class _Finder:
    def __init__(self, premises: PremiseIndex, costs: Costs, strict: bool, cancelled: Cancelled) -> None:
        taxonomy = Taxonomy(premises)
        self._candidates = CandidateGenerator(premises, taxonomy, costs, cancelled)
        self._prover = CandidateProver(premises, taxonomy, costs, strict, cancelled)
        self._matched_keys: set[str] = set()
        self._kinds: deque[Candidate] = deque()

    def iter_proved_candidates(
        self, patterns: list[QuestionPattern]
    ) -> Iterator[tuple[Candidate, Derivation]]:
        """Yield the proved fillers that facts state, then the stated members of those that are kinds."""
        yield from self._verify_candidates(self._candidates.generate_stated(patterns))
        while self._kinds and not self._prover.is_budget_exhausted:
            yield from self._verify_candidates(self._candidates.generate_members(self._kinds.popleft()))

    def _verify_candidates(self, candidates: Iterable[Candidate]) -> Iterator[tuple[Candidate, Derivation]]:
        for candidate in candidates:
            pattern, filler = candidate.pattern, candidate.filler
            if get_filler_key(filler) in self._matched_keys or (
                self._prover.is_budget_exhausted and not candidate.is_unconditional
            ):
                continue
            informative = is_informative(pattern, filler)
            if not (informative or candidate.is_kind):
                continue
            proof = self._prover.find_proof(
                pattern.fill_gap(filler), [candidate.stored], self._candidates.max_proof_cost
            )
            if proof is None or not proof.list_premises():
                continue
            if candidate.is_kind:
                self._kinds.append(candidate)
            if informative and self._is_of_kind(filler, pattern.kind) and self._prover.is_undefeated(proof):
                self._matched_keys.update([get_filler_key(filler), *list_short_names(filler)])
                yield candidate, proof

    def _is_of_kind(self, filler: Node, kind: Node | None) -> bool:
        """Return True if `filler` is an instance of `kind`, the "birds" of "which birds"."""
        if kind is None:
            return True
        # Keep only likely senses: in a rare one, any area is a "country".
        kind = replace(kind, senses=tuple(sense for sense in kind.senses if sense[1] <= AMBIGUITY_PENALTY))
        instance = replace(filler, operator="generic", dual=False) if filler.kind == NodeType.NOUN else filler
        return self._prover.prove_membership(
            make_is_a_clause(instance, kind, "present"), self._candidates.max_proof_cost
        )


def _build_match(
    premises: PremiseIndex, candidate: Candidate, proof: Derivation, model: Model, parser: Parser
) -> Match:
    text = render_filler(candidate.pattern, candidate.filler)
    claim = complete_statement(candidate.pattern.statement, *parser.parse_sentences([text])).removesuffix(".")
    reading = dataclasses.replace(candidate.pattern.reading, tree=proof.goal, facts=(Fact(proof.goal),))
    probability, confidence, evidence = assess_proof(premises, reading, proof, model)
    proofs = (render_proof(proof, claim, premises, model.costs),)
    answer = Answer(claim, Verdict.TRUE, confidence, probability, proofs, evidence, StopReason.PROVED)
    return Match(text, answer)
