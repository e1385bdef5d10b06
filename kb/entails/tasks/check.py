"""Check: split a text into claims, ask each, and account for every part that is no claim."""

import dataclasses
from functools import partial

from entails.evidence.model import Model
from entails.index.protocol import PremiseIndex
from entails.inference.cancellation import Cancelled
from entails.logic.fact import Node
from entails.semantics.context import render_statement
from entails.semantics.reader import SentenceAnalysis, read_claims
from entails.semantics.rendering.surface_cues import split_words
from entails.syntax.parser import DEFAULT_PARSER, Parser
from entails.tasks.ask import ask_analyzed_claims
from entails.tasks.checking.claims import Claim, extract_claims
from entails.tasks.checking.lost_words import has_lost_words, make_opaque
from entails.tasks.checking.spans import locate_phrases
from entails.tasks.checking.statements import extract_statements
from entails.tasks.common import check_text, is_third_person
from entails_api.limits import check_batch
from entails_api.results import Answer, Basis, CheckedClaim, CheckResult, StopReason, Verdict

MAX_TEXT_CHARACTERS = 100_000
_CONTENT_TAGS = ("NN", "VB", "JJ", "RB", "CD", "MD")
_NEGATIONS = ("no", "not", "never", "without")


def check(
    premises: PremiseIndex,
    text: str,
    *,
    strict: bool = False,
    allow_learned: bool = True,
    min_confidence: float | None = None,
    model: Model | None = None,
    parser: Parser = DEFAULT_PARSER,
    cancelled: Cancelled = None,
) -> CheckResult:
    """Return the claims of `text` in order, each with its answer, and the parts that assert nothing."""
    check_text(text, "the text", MAX_TEXT_CHARACTERS)
    check_batch([], None, min_confidence)
    ask_claims = partial(
        ask_analyzed_claims,
        premises,
        strict=strict,
        allow_learned=allow_learned,
        min_confidence=min_confidence,
        model=model,
        cancelled=cancelled,
        parser=parser,
    )
    statements, non_claims = extract_statements(text, parser)
    claims = extract_claims(statements, parser)
    analyses = read_claims([claim.text for claim in claims], parser=parser)
    checked: list[CheckedClaim] = []
    for claim, analysis, answer in zip(claims, analyses, ask_claims(analyses), strict=True):
        if _is_proved_symbolically(answer) and has_lost_words(analysis):
            [answer] = ask_claims([make_opaque(analysis)])
        if checked and _has_unlinked_pronoun(analysis.tree, answer, checked[-1].answer):
            answer = _mark_ambiguous(answer)
        checked.append(_build_checked_claim(text, claim, analysis, answer))
    return CheckResult(checked, non_claims)


def _is_proved_symbolically(answer: Answer) -> bool:
    return answer.verdict is Verdict.TRUE and answer.proofs[0].basis is not Basis.LEARNED


def _has_unlinked_pronoun(claim: Node, answer: Answer, previous: Answer) -> bool:
    """Return True if the subject of `claim` is a pronoun, and the previous claim has other documents."""
    if not answer.proofs or not any(map(is_third_person, claim.children[:1] or [claim])):
        return False
    cited, previously_cited = (
        {(p.source, p.record, p.title) for proof in each.proofs for p in proof.premises}
        for each in (answer, previous)
    )
    if not previous.proofs and answer.proofs[0].basis is Basis.LEARNED:
        previously_cited = {
            (e.premise.source, e.premise.record, e.premise.title) for e in previous.evidence if e.bm25
        }
    return cited.isdisjoint(previously_cited)


def _mark_ambiguous(answer: Answer) -> Answer:
    cited = tuple(premise for proof in answer.proofs for premise in proof.premises)
    return Answer(answer.claim, Verdict.UNKNOWN, 0.5, 0.5, (), answer.evidence, StopReason.AMBIGUOUS, cited)


def _build_checked_claim(text: str, claim: Claim, analysis: SentenceAnalysis, answer: Answer) -> CheckedClaim:
    claim_text = claim.text.removesuffix(".")
    proofs = tuple(dataclasses.replace(proof, claim=claim_text) for proof in answer.proofs)
    answer = dataclasses.replace(answer, claim=claim_text, proofs=proofs)
    phrases = (
        answer.unsupported if answer.verdict is Verdict.UNKNOWN else _list_refuted_words(analysis, answer)
    )
    spans = locate_phrases(text, claim.start, claim.end, phrases)
    return CheckedClaim(claim_text, claim.start, claim.end, answer, spans)


def _list_refuted_words(analysis: SentenceAnalysis, answer: Answer) -> list[str]:
    """Return the content words of a claim that the sentences which refute it do not contain."""
    refuting = [p for proof in answer.proofs if proof.verdict is Verdict.FALSE for p in proof.premises]
    cited_words = {word for p in refuting for word in split_words(f"{p.text} {render_statement(p)}")}
    parse = analysis.parse
    return [
        word
        for word, norm, lemma, tag in zip(parse.words, parse.norms, parse.lemmas, parse.tags, strict=True)
        if refuting and (tag.startswith(_CONTENT_TAGS) or norm in _NEGATIONS) and lemma not in ("be", "do")
        if cited_words.isdisjoint((norm, lemma, f"{lemma}s"))
        and not cited_words.issuperset(split_words(word))
    ]
