"""Turns statements into claims: self-contained sentences, each with its span in the checked text."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from entails.semantics.coreference.mentions import PRONOUNS
from entails.semantics.rendering.surface_cues import format_sentence
from entails.syntax.parse import Parse, Referent
from entails.syntax.parser import DEFAULT_PARSER, Parser
from entails.tasks.checking.clauses import Clause, split_clauses
from entails.tasks.checking.pronouns import find_referents, render_referent
from entails.tasks.checking.spans import locate_clauses
from entails.tasks.checking.statements import Statement


class Claim(NamedTuple):
    text: str
    start: int
    end: int


def extract_claims(statements: Sequence[Statement], parser: Parser = DEFAULT_PARSER) -> list[Claim]:
    parses = parser.parse_sentences([statement.text for statement in statements])
    return [
        claim
        for statement, parse, referents in zip(statements, parses, find_referents(parses), strict=True)
        for claim in _iter_claims(statement, parse, referents)
    ]


def _iter_claims(statement: Statement, parse: Parse, referents: Mapping[int, Referent]) -> Iterator[Claim]:
    clauses = split_clauses(parse)
    spans = locate_clauses(statement.source, parse, [clause.own for clause in clauses])
    if spans is None:  # A conjunct lies in the lead-in, so it has no span of its own.
        clauses = [Clause(range(0), range(len(parse.words)))]
        spans = [(statement.source.offsets[0], statement.source.offsets[-1] + 1)]
    for clause, span in zip(clauses, spans, strict=True):
        yield Claim(_render_clause(parse, clause, referents), *span)


def _render_clause(parse: Parse, clause: Clause, referents: Mapping[int, Referent]) -> str:
    """Return the clause, with the first mention of each outside referent replaced by its phrase."""
    tokens = [*clause.shared, *clause.own]
    mentioned = {(id(parse), index) for index in tokens}
    words: list[str] = []
    for index in tokens:
        start = parse.starts[index]
        is_spaced = index == clause.own.start or parse.text[start - 1 : start].isspace()
        word, referent = parse.words[index], referents.get(index)
        if referent and (key := (id(referent.parse), referent.head)) not in mentioned:
            is_description = parse.tags[index] == "NN" and parse.norms[index - 1] == "the"
            is_replaced = is_description or parse.norms[index] in PRONOUNS
            mentioned.add(key)
            if is_replaced and (phrase := render_referent(referent, parse, index)):
                word = phrase
                if is_description and words:
                    is_spaced = words.pop().startswith(" ")
        elif (
            words and word.startswith(("'", "’")) and index - 1 in referents and parse.tags[index][0] in "VM"
        ):
            word, is_spaced = {"'s": "is"}.get(parse.norms[index], parse.norms[index]), True  # "They're"
        words.append(" " * is_spaced + word)
    return format_sentence("".join(words))
