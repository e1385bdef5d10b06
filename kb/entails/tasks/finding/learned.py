"""Answers that need the learned step: spans of retrieved sentences and table rows, verified as claims."""

import dataclasses
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from entails.entailment.answer_extractor import get_answer_extractor
from entails.entailment.prover import LearnedProver
from entails.evidence.model import Model
from entails.evidence.words import extract_content_words
from entails.generation.statements import AnswerType
from entails.index.protocol import PremiseIndex
from entails.inference.cancellation import Cancelled, raise_if_cancelled
from entails.semantics.reader import read_claims
from entails.tasks.ask import ask_analyzed_claims
from entails.tasks.finding.answer_claims import render_claims
from entails.tasks.finding.questions import Question
from entails.tasks.finding.retrieval import RetrievedSentence, compute_coverage, retrieve_sentences
from entails_api.results import Answer, Evidence, FindResult, Match, StopReason, Verdict

EVIDENCE_COUNT = 3
READ_SENTENCES = 6
"""The number of retrieved sentences that the answer extractor reads."""
VERIFIED_CANDIDATES = 3
MIN_RELEVANCE = 0.3
MIN_MARGIN = -5.0
"""A span whose logit is further below that of "no answer" is no candidate."""
RELEVANCE_WEIGHT = 20.0
"""Converts a sentence's relevance to the scale of the extractor's margin."""
MAX_SCORE_GAP = 8.0
"""A candidate that scores this far below the best is no answer, even if the best is not verified."""
MIN_ENTAILMENT = 0.7
"""The classifier's least probability for the claim of a candidate."""


class _Candidate(NamedTuple):
    text: str
    source: RetrievedSentence
    sentences: tuple[int, ...]
    margin: float

    @property
    def score(self) -> float:
        return self.margin + RELEVANCE_WEIGHT * self.source.relevance


def find_learned_matches(
    index: PremiseIndex, question: Question, model: Model, cancelled: Cancelled
) -> FindResult:
    """Return the verified answers, best first, or the most relevant sentences if there are none."""
    retrieved = retrieve_sentences(index, question, READ_SENTENCES)
    candidates = sorted(
        _iter_candidates(question, retrieved, cancelled), key=lambda candidate: -candidate.score
    )
    matches: list[Match] = []
    for candidate in candidates[:VERIFIED_CANDIDATES]:
        is_repeated = any(overlaps_answer(candidate.text, match.text) for match in matches)
        if is_repeated or candidate.score < candidates[0].score - MAX_SCORE_GAP:
            continue
        matches += _verify_candidate(index, question, candidate, model, cancelled)
    evidence = [Evidence(item.premise, max(item.relevance, 0.0)) for item in retrieved[:EVIDENCE_COUNT]]
    return FindResult(matches, () if matches else evidence)


def _iter_candidates(
    question: Question, retrieved: Sequence[RetrievedSentence], cancelled: Cancelled
) -> Iterator[_Candidate]:
    # A classifier overlooks the absence of a word that it does not know, such as a product code.
    terms = [word for word in question.list_content_words() if not word.senses and word.vector is None]
    statement = question.list_statements(shift_person=False)[0]
    noun = statement.noun if statement.answer_type is AnswerType.THING else ""
    for item in retrieved:
        # The margin of a span rarely exceeds 15, so a much less relevant sentence cannot rank first.
        if item.relevance < max(MIN_RELEVANCE, retrieved[0].relevance - 0.3):
            return
        if compute_coverage(terms, f"{item.context} {item.statement}") < (1 if terms else 0):
            continue
        raise_if_cancelled(cancelled)
        span = get_answer_extractor().extract_answer(
            question.render_in_second_person(), item.context and f"{item.context}.", item.statement
        )
        if span is None or span.margin < MIN_MARGIN:
            continue
        # The extractor omits a noun that the question has: "Which law?", "California".
        has_noun = noun and item.statement[span.end :].lower().startswith(f" {noun.lower()}")
        text = _balance_brackets(item.statement[span.start : span.end + (len(noun) + 1 if has_noun else 0)])
        is_repeated = compute_coverage(extract_content_words(text), question.parse.text) == 1
        if is_repeated and statement.answer_type is not AnswerType.AGENT:  # "Who funds Acme Labs?", "Acme"
            continue
        sentences: tuple[int, ...] = (item.sentence,)
        if item.row_cells:
            cell = next(((number, cell) for number, cell in item.row_cells if text in cell.text), None)
            if cell is None:
                continue
            question_words = question.list_content_words()
            key, _ = max(
                item.row_cells,
                key=lambda other: (other != cell, compute_coverage(question_words, other[1].text)),
            )
            sentences = tuple(dict.fromkeys((cell[0], key)))
        yield _Candidate(text, item, sentences, span.margin)


def _verify_candidate(
    index: PremiseIndex, question: Question, candidate: _Candidate, model: Model, cancelled: Cancelled
) -> list[Match]:
    """Return the match of `candidate` if its sentences prove its claim and the search does not refute it."""
    for claim in read_claims(
        render_claims(question, candidate.text, candidate.source.statement), parser=question.parser
    ):
        prover = LearnedProver(index, model, None, cancelled)
        result = prover.confirm_candidate(claim, candidate.sentences, MIN_ENTAILMENT)
        if result.verdict is not Verdict.TRUE:
            continue
        [answer] = ask_analyzed_claims(index, [claim], allow_learned=False, model=model, cancelled=cancelled)
        if answer.verdict in (Verdict.FALSE, Verdict.CONFLICT) or answer.stop_reason is StopReason.AMBIGUOUS:
            return []
        if answer.verdict is not Verdict.TRUE or not answer.proofs[0].premises:
            evidence = tuple(Evidence(premise, result.confidence) for premise in result.proofs[0].premises)
            answer = Answer(
                "",
                Verdict.TRUE,
                result.confidence,
                result.confidence,
                result.proofs,
                evidence,
                StopReason.PROVED,
            )
        text = claim.text.removesuffix(".")
        proofs = tuple(dataclasses.replace(proof, claim=text) for proof in answer.proofs)
        return [Match(candidate.text, dataclasses.replace(answer, claim=text, proofs=proofs))]
    return []


def _balance_brackets(text: str) -> str:
    text = re.sub(r'["“”]', "", text) if re.match(r'[^"“]*”', text) or text.count('"') % 2 else text
    if text.count("(") > text.count(")"):
        return text[: text.rindex("(")].strip() or text[1:]
    return text.replace(")", "", text.count(")") - text.count("("))


def overlaps_answer(first: str, second: str) -> bool:
    first_words, second_words = (
        set(re.findall(r"\w+", text.lower())) - {"a", "an", "the"} for text in (first, second)
    )
    return first_words <= second_words or second_words <= first_words
