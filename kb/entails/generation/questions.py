"""Turns a multiple-choice question into claims: "What do cats eat?" and "mice" give "Cats eat mice."."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from entails.documents.segmentation import segment_sentences
from entails.generation.inversion import QuestionTokens
from entails.generation.statements import (
    GappedStatement,
    find_finite_verb,
    find_question_word,
    iter_gapped_statements,
)
from entails.syntax.parse import Parse
from entails.syntax.parser import DEFAULT_PARSER, Parser

_BLANK = re.compile(r"_{2,}|(?<!\w)_(?!\w)|\[blank\]|\.{3,}$|…$")
_EXCEPT = re.compile(
    r"[\s,]*\b(except( for)?|aside from|apart from)( which( one)?( of these)?)?[\s_.:?]*$", re.I
)
_ALL_OF_THESE = re.compile(
    r"\b(all|each)( of)? (the following|these|those)( \w+s(?= (are|have|can)\b))?", re.I
)
_WHICH_IS_FALSE = re.compile(r"\b(is|are) (false|incorrect|untrue)\b", re.I)


@dataclass(frozen=True, slots=True)
class MultipleChoiceClaims:
    context: tuple[str, ...]
    """The sentences before and after the interrogative one."""
    focus: str
    """The interrogative sentence."""
    options: tuple[str, ...]
    claims: tuple[str, ...]
    inverted: bool
    """The question asks for the option whose claim does not hold."""


def split_question(question: str) -> tuple[tuple[str, ...], str]:
    """Return the context sentences of `question`, and its interrogative sentence."""
    sentences = [" ".join(question[start:end].split()) for start, end in segment_sentences(question)] or [
        question
    ]
    interrogative = [s for s in sentences if _BLANK.search(s)] or [s for s in sentences if s.endswith("?")]
    focus = (interrogative or sentences)[-1]
    return tuple(s for s in sentences if s != focus and not s.endswith("?")), focus


def build_option_claims(
    question: str, options: Sequence[str], parser: Parser = DEFAULT_PARSER
) -> MultipleChoiceClaims:
    context, focus = split_question(question)
    parsed_focus, *parsed_options = parser.parse_sentences([focus, *options])
    statement, is_inverted = _convert_stem(parsed_focus)
    claims = tuple(map(statement.fill_gap, parsed_options))
    return MultipleChoiceClaims(context, focus, tuple(options), claims, is_inverted)


def _convert_stem(stem: Parse) -> tuple[GappedStatement, bool]:
    """Return the affirmative statement of `stem`, and whether the question asks where that fails."""
    text = stem.text
    if exception := _EXCEPT.search(text):
        statement = text[: exception.start()]
        gap = _ALL_OF_THESE.search(statement) or re.search(r"\b(all|everything)$|$", statement)
        assert gap is not None
        return GappedStatement(statement[: gap.start()], statement[gap.end() :]), True
    if blank := _BLANK.search(text):
        return GappedStatement(text[: blank.start()], text[blank.end() :]), False
    question_word = find_question_word(stem)
    if question_word is None:
        return GappedStatement(text.rstrip(" :?")), False
    tokens = QuestionTokens(stem, shift_person=False)
    if (negation := _find_negation(stem, question_word)) is not None:
        tokens.replacements[negation] = ""
    is_inverted = negation is not None or bool(_WHICH_IS_FALSE.search(text))
    return next(iter_gapped_statements(tokens, question_word)), is_inverted


def _find_negation(stem: Parse, question_word: int) -> int | None:
    """Return the index of the "not" or "least" with which "Which ...?" asks for the exception."""
    verb = find_finite_verb(stem, question_word)
    if verb is None or stem.norms[question_word] not in ("what", "which", "who"):
        return None
    main_verb = stem.heads[verb] if stem.deps[verb].startswith("aux") else verb
    for index in range(verb + 1, len(stem.norms)):
        if stem.norms[index] in ("not", "never") and (index == verb + 1 or stem.heads[index] == main_verb):
            return index
        if stem.norms[index : index + 2] == ["least", "likely"]:
            return index
    return None
