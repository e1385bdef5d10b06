"""Partitions a text into self-contained statements, and the parts that assert nothing."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from entails.documents import reasons
from entails.documents.passage import PassageSentence, SkippedSpan, parse_passage
from entails.documents.types import Sentence
from entails.generation.statements import FINITE_TAGS
from entails.semantics.context import apply_restrictions, render_sentence
from entails.semantics.rendering.directives import render_directive
from entails.semantics.rendering.labels import is_myth_label
from entails.semantics.rendering.surface_cues import (
    convert_label_case,
    has_auxiliary,
    is_base_verb,
    is_gerund,
    is_mostly_verb,
    is_sentence,
    split_words,
)
from entails.syntax.parse import Parse
from entails.syntax.parser import DEFAULT_PARSER, Parser
from entails.tasks.checking.chat_phrases import extract_assertion, extract_list_description
from entails.tasks.checking.clauses import SUBJECT_LABELS
from entails_api.results import NonClaim

_QUESTION_END = re.compile(r"\?[\"'”’)!]*$")
_UNVERIFIED_REASONS = (
    reasons.ALTERNATIVE,
    reasons.HIDDEN,
    reasons.NAVIGATION,
    reasons.NO_WORDS,
    reasons.QUIZ,
    reasons.UNCHECKED_TASK,
)
_SHORT_REASONS = {reasons.CODE: "code", reasons.LABEL: "label", reasons.UNUSED_CONTEXT: "heading"}
_MAX_TOPIC_WORDS = 3
"""A label of this length is a topic, whatever its parse, unless it has an unambiguous verb."""
_CONDITION_WORDS = frozenset(
    ["if", "when", "unless", "only", "not", "never", "no", "myths", "false", "untrue"]
)
_PLACEHOLDERS = frozenset(["the", "following", "follows", "as", "these", "do", "any", "all", "each", "of"])


class Statement(NamedTuple):
    text: str
    """With its lead-in, table labels and restrictions, and without attributions."""
    source: PassageSentence


def extract_statements(text: str, parser: Parser = DEFAULT_PARSER) -> tuple[list[Statement], list[NonClaim]]:
    """Return the statements and the non-claims of `text`, each in text order."""
    passage = parse_passage(text)
    parts: list[Statement | NonClaim] = []
    row_header = ""
    for sentence in (part for whole in passage.sentences for part in _split_inline_label(parser, whole)):
        row_header = sentence.column if sentence.text == sentence.row else row_header
        parts.append(_classify_sentence(parser, text, sentence, row_header if sentence.row else ""))
    for index, part in enumerate(parts):
        if isinstance(part, Statement) and _is_joined_lead_in(part, parts[index + 1 : index + 3]):
            parts[index] = _build_non_claim(text, part.source, "lead-in")
    parts += [_classify_skipped_span(parser, text, span) for span in passage.skipped]
    statements = [part for part in parts if isinstance(part, Statement)]
    non_claims = [part for part in parts if isinstance(part, NonClaim)]
    return sorted(statements, key=lambda part: part.source.offsets[0]), sorted(
        non_claims, key=lambda part: part.start
    )


def _split_inline_label(parser: Parser, sentence: PassageSentence) -> list[PassageSentence]:
    """Split "Check the latch: It often sticks." into its label and a sentence with that label as its key."""
    label, separator, rest = sentence.text.partition(": ")
    if not separator or sentence.column or sentence.is_heading or not rest[:1].isupper() or '"' in label:
        return [sentence]
    if not extract_assertion(f"{label}:")[0] or (_is_clause(parser, label) and not render_directive(label)):
        return [sentence]  # "Step 1: ...", "Ann said: ..."
    if not (_is_clause(parser, extract_assertion(rest)[0]) or render_directive(rest)):
        return [sentence]
    end = len(label) + 1
    return [
        sentence._replace(text=sentence.text[:end], offsets=sentence.offsets[:end]),
        sentence._replace(
            text=rest, offsets=sentence.offsets[end + 1 :], column="" if render_directive(label) else label
        ),
    ]


def _select_lead_in(parser: Parser, lead_in: str, item: str) -> str:
    """Return the words that `item` is to be joined with, which are none if it is complete by itself."""
    assertion, _ = extract_assertion(lead_in)
    if description := extract_list_description(lead_in):
        return "" if _is_clause(parser, item) or render_directive(item) else f"The {description} include:"
    words = split_words(assertion)
    is_unconditional = not _CONDITION_WORDS.intersection(words)
    return "" if "following" in words and is_unconditional and _is_clause(parser, item) else assertion


def _is_clause(parser: Parser, text: str) -> bool:
    [parse] = parser.parse_sentences([text])
    return bool(parse.words) and _has_finite_clause(parse)


def _classify_sentence(
    parser: Parser, text: str, sentence: PassageSentence, row_header: str = ""
) -> Statement | NonClaim:
    if _QUESTION_END.search(sentence.text):
        return _build_non_claim(text, sentence, "question")
    is_cell = bool(sentence.row or sentence.column)
    assertion, reason = extract_assertion(sentence.text)
    if is_cell and not assertion and reason == "short answer":
        assertion = sentence.text
    if not assertion:
        return _build_non_claim(text, sentence, "heading" if sentence.is_heading else reason)
    row, column = sentence.row, sentence.column
    if sentence.is_heading or sentence.is_lead_in or sentence.text == row or sentence.text.endswith(":"):
        assertion, row, column = _convert_label(parser, assertion), "", ""
        if not assertion:
            reason = "heading" if sentence.is_heading else "label" if is_cell else "lead-in"
            return _build_non_claim(text, sentence, reason)
    lead_in = _select_lead_in(parser, sentence.lead_in, assertion) if sentence.lead_in else ""
    if column and not extract_assertion(f"{column}:")[0]:  # "Step 1", "Answer"
        column = ""
    rendering = render_sentence(
        Sentence(assertion, 1, "line", sentence.headings, lead_in, row, column), row_header
    )
    if rendering.statements:
        return Statement(apply_restrictions(rendering.statements[0], rendering.restrictions), sentence)
    if is_myth_label(column or lead_in or "".join(sentence.headings[-1:])):
        return _build_non_claim(text, sentence, reasons.UNTRUE)
    # The layout has no reading as prose. Its content must still be verified, so it stays a claim.
    return Statement(": ".join(filter(None, (lead_in.rstrip(": "), row, column, assertion))), sentence)


def _classify_skipped_span(parser: Parser, text: str, span: SkippedSpan) -> Statement | NonClaim:
    """Return text that is not stored from a source as a statement, unless it clearly asserts nothing."""
    written = text[span.start : span.end]
    offsets = [offset for offset in range(span.start, span.end) if text[offset] not in "*`"]
    sentence = PassageSentence("".join(text[offset] for offset in offsets).replace("\n", " "), "", offsets)
    if span.reason in _UNVERIFIED_REASONS and any(map(str.isalnum, written)):
        return _classify_sentence(parser, text, sentence)
    if span.reason == reasons.LABEL and (
        assertion := _convert_label(parser, extract_assertion(sentence.text)[0])
    ):
        return Statement(render_directive(assertion) or assertion, sentence)
    return NonClaim(written, span.start, span.end, _SHORT_REASONS.get(span.reason, span.reason))


def _convert_label(parser: Parser, label: str) -> str:
    """Return a heading or a lead-in as a sentence, or "" if it has no finite clause and is no directive."""
    is_title_case = all(word[0].isupper() for word in label.split() if len(word) > 4 and word[0].isalpha())
    text = (convert_label_case(label) if is_title_case else label).rstrip(":. ")
    text = f"{text[:1].upper()}{text[1:]}."
    [parse] = parser.parse_sentences([text])
    if len(parse.words) < 3 or parse.tags[0].startswith("W"):  # "How otters hunt"
        return ""
    words = split_words(text)
    if len(words) <= _MAX_TOPIC_WORDS and not (has_auxiliary(words) or _has_agreeing_verb(words)):
        return ""  # "Remote work", "Password reset steps"
    return text if _has_finite_clause(parse) or render_directive(text) else ""


def _has_agreeing_verb(words: Sequence[str]) -> bool:
    """Return True if the second word is a verb that agrees with the first: "otters fly", "smoking kills"."""
    if len(words) < 2 or not is_mostly_verb(verb := words[1]):
        return False
    if is_base_verb(verb):
        return words[0].endswith("s")
    return verb.endswith("s") or (len(words) > 2 and not is_gerund(verb))  # Not "Documents required".


def _has_finite_clause(parse: Parse) -> bool:
    children = parse.children[parse.root]
    is_finite = any(parse.tags[index] in FINITE_TAGS for index in (parse.root, *children))
    labels = {parse.deps[child] for child in children}
    if is_finite and not labels.isdisjoint(SUBJECT_LABELS):
        return "mark" not in labels
    return not parse.tags[0].startswith(("IN", "TO")) and is_sentence(parse.text)


def _is_joined_lead_in(statement: Statement, following: Sequence[Statement | NonClaim]) -> bool:
    """Return True if the statement of a list's first item contains every word of the lead-in `statement`."""
    if not (statement.source.is_lead_in or statement.source.text.endswith(":")):
        return False
    words = set(split_words(extract_assertion(statement.source.text)[0])) - _PLACEHOLDERS
    items = (part for part in following if isinstance(part, Statement) and part.source.lead_in)
    return any(words <= set(split_words(item.text)) for item in items)


def _build_non_claim(text: str, sentence: PassageSentence, reason: str) -> NonClaim:
    start, end = sentence.offsets[0], sentence.offsets[-1] + 1
    return NonClaim(text[start:end], start, end, reason)
