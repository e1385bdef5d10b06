"""Reads a wh-question as logical forms with a gap: "What do otters eat?" is "Otters do eat something".

Every declarative order of the question is read, and those that form a complete clause are kept.
"""

from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from entails.evidence.words import Word, extract_content_words
from entails.generation.inversion import QuestionTokens, format_sentence, join_words
from entails.generation.statements import (
    AnswerType,
    GappedStatement,
    find_question_word,
    iter_gapped_statements,
)
from entails.generation.yes_no import convert_yes_no_question
from entails.logic.algebra import to_dual
from entails.logic.fact import Node, NodeType, append_children, get_semantic_key, list_nodes, replace_child
from entails.semantics.reader import SentenceAnalysis, read_claims
from entails.syntax.parse import Parse
from entails.syntax.parser import DEFAULT_PARSER, Parser
from entails.tables import read_classes
from entails_api.errors import InvalidInput

CLASSES = read_classes("tasks/finding")
MAX_WORD_ORDERS = 10
"""The number of declarative orders that are read for one question."""
_NOMINAL_TYPES = (AnswerType.THING, AnswerType.AGENT, AnswerType.AMOUNT)


class Question(NamedTuple):
    parse: Parse
    question_word: int
    """The index of the interrogative word."""
    parser: Parser
    """The parser for the statements that are made from the question."""

    def list_statements(self, *, shift_person: bool, keep_do: bool = False) -> list[GappedStatement]:
        tokens = QuestionTokens(self.parse, shift_person=shift_person)
        statements = iter_gapped_statements(tokens, self.question_word, keep_do=keep_do)
        return list(islice(statements, MAX_WORD_ORDERS))

    def render_in_second_person(self) -> str:
        """Return the question with "you" for "I", as a document addresses its reader."""
        return QuestionTokens(self.parse, shift_person=True).render(0, len(self.parse.words))

    def list_content_words(self) -> tuple[Word, ...]:
        """Return the words that a sentence with the answer should contain: not the "long" of "how long"."""
        words, start = self.parse.words, self.question_word
        is_degree = self.parse.norms[start] == "how" and self.parse.tags[start + 1].startswith(("JJ", "RB"))
        return extract_content_words(" ".join([*words[:start], *words[start + 1 + is_degree :]]))


class QuestionPattern(NamedTuple):
    """A question as a logical form, with "something" or "some birds" in its gap."""

    reading: SentenceAnalysis
    tree: Node
    statement: GappedStatement
    path: tuple[Node, ...]
    """From a child of the clause down to the gap. Empty if the answer is a location or a time."""

    @property
    def answer_type(self) -> AnswerType:
        return self.statement.answer_type or AnswerType.THING

    @property
    def kind(self) -> Node | None:
        """The "birds" of "which birds"."""
        return self.path[-1] if self.answer_type is AnswerType.THING and self.path[-1].pos != "p" else None

    def fill_gap(self, phrase: Node) -> Node:
        if self.path:
            return _replace_at_path(self.tree, self.path, phrase)
        return append_children(self.tree, phrase)


def parse_question(text: str, parser: Parser = DEFAULT_PARSER) -> Question:
    """Parse a wh-question, with or without its question mark."""
    [parse] = parser.parse_sentences([text.strip().rstrip("?.! ") + "?"])
    question_word = find_question_word(parse)
    if question_word is None or convert_yes_no_question(parse):
        raise InvalidInput(
            "a question for `find` needs who, whose, what, which, where, when, why or how; "
            "use `ask` for a yes/no question"
        )
    if len(parse.words) < 3:
        raise InvalidInput('the question is incomplete; put it as one clause, like "What do otters eat?"')
    return Question(parse, question_word, parser)


def build_question_patterns(question: Question) -> list[QuestionPattern]:
    """Return the distinct logical forms of `question`. There are none for "why", "whose" and most "how"."""
    # A parser reads "Otters do eat something" best, but takes the "flow" of "The Nile does flow" for a noun.
    texts = {
        text: (statement, gap)
        for shift_person in (False, True)
        for statement, with_do in zip(
            *(question.list_statements(shift_person=shift_person, keep_do=keep) for keep in (False, True)),
            strict=True,
        )
        if statement.answer_type in _NOMINAL_TYPES
        or (statement.is_adjunct and statement.answer_type in (AnswerType.PLACE, AnswerType.TIME))
        for text, gap in map(_insert_placeholder, [with_do, statement] if statement.is_adjunct else [with_do])
    }
    patterns: dict[object, QuestionPattern] = {}
    readings = read_claims(list(texts), parser=question.parser)
    for (statement, gap), reading in zip(texts.values(), readings, strict=True):
        if pattern := _build_pattern(reading, statement, gap):
            patterns.setdefault((pattern.answer_type, get_semantic_key(pattern.tree)), pattern)
    fully_read = [
        p for p in patterns.values() if all(node.kind != NodeType.OPAQUE for node in list_nodes(p.tree))
    ]
    return fully_read or list(patterns.values())


def _insert_placeholder(statement: GappedStatement) -> tuple[str, range]:
    """Return the statement with an indefinite in its gap, and the character offsets of the indefinite."""
    placeholder = "" if statement.is_adjunct else f"some {statement.noun}" if statement.noun else "something"
    start = len(statement.before) + bool(statement.before)
    text = format_sentence([join_words(statement.before, placeholder, statement.after)])
    return text, range(start, start + len(placeholder))


def _build_pattern(
    reading: SentenceAnalysis, statement: GappedStatement, gap: range
) -> QuestionPattern | None:
    tree = reading.tree
    if tree.kind != NodeType.CLAUSE or not tree.children:
        return None
    if not gap:
        return QuestionPattern(reading, tree, statement, ())
    path = _find_path(tree, gap)
    if not path or any(child.start < gap.start for child in path[-1].children):
        return None
    # In "eat something in winter" the last words modify the verb, wherever the parser attached them.
    children = path[-1].children
    adjuncts = [to_dual(child) if tree.negated else child for child in children if child.start >= gap.stop]
    placeholder = replace(path[-1], children=tuple(child for child in children if child.start < gap.stop))
    tree = append_children(_replace_at_path(tree, path, placeholder), *adjuncts)
    return QuestionPattern(reading, tree, statement, _find_path(tree, gap))


def _replace_at_path(tree: Node, path: tuple[Node, ...], phrase: Node) -> Node:
    return replace_child(tree, path[0], _replace_at_path(path[0], path[1:], phrase)) if path else phrase


def _find_path(node: Node, gap: range) -> tuple[Node, ...]:
    for child in node.children:
        if child.start in gap and child.kind in (NodeType.NOUN, NodeType.NAME):
            return (child,)
    return next(((child, *path) for child in node.children if (path := _find_path(child, gap))), ())
