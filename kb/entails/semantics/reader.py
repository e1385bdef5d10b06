"""Convert sentences to facts. Premises and claims go through the same steps."""

import dataclasses
from collections.abc import Sequence

from entails.documents.types import Document, Sentence
from entails.generation.yes_no import convert_yes_no_question
from entails.semantics.analysis import (
    SentenceAnalysis,
    analyze_parse,
    get_skip_reason,
    read_parse,
)
from entails.semantics.coreference import resolve_referents
from entails.semantics.coreference.names import retag_names
from entails.semantics.discourse import analyze_document, parse_in_context
from entails.semantics.rendering.directives import render_directive, render_parsed_directive
from entails.semantics.rendering.labels import strip_discourse_label
from entails.semantics.senses import annotate_senses
from entails.syntax.parse import Parse
from entails.syntax.parser import DEFAULT_PARSER, Parser

__all__ = [
    "SentenceAnalysis",
    "get_skip_reason",
    "read_claims",
    "read_documents",
    "read_parse",
    "read_sentences",
]


def read_sentences(
    sentences: Sequence[str],
    title: str = "",
    lead_ins: Sequence[str] = (),
    *,
    parser: Parser = DEFAULT_PARSER,
) -> list[SentenceAnalysis]:
    """Read the consecutive sentences of one document that has no headings or tables."""
    items = [Sentence(text, 1, lead_in=lead_ins[n] if lead_ins else "") for n, text in enumerate(sentences)]
    return read_documents([Document(items, title)], parser=parser)[0]


def read_documents(
    documents: Sequence[Document], *, parser: Parser = DEFAULT_PARSER
) -> list[list[SentenceAnalysis]]:
    """Return one analysis for each sentence of `documents`, read in its context. Parses in one batch."""
    parsed = iter(
        parse_in_context([sentence for document in documents for sentence in document.sentences], parser)
    )
    grouped = [[next(parsed) for _ in document.sentences] for document in documents]
    for sentences in grouped:
        retag_names([sentence.parse for sentence in sentences])
    annotate_senses(sentence.parse for sentences in grouped for sentence in sentences)
    return [
        analyze_document(sentences, document.title, parser)
        for sentences, document in zip(grouped, documents, strict=True)
    ]


def read_claims(claims: Sequence[str], *, parser: Parser = DEFAULT_PARSER) -> list[SentenceAnalysis]:
    """Read each claim alone. A yes/no question is read as its statement, and an imperative as a directive."""
    parses = parser.parse_sentences(claims)
    rewrites = {index: rewrite for index, parse in enumerate(parses) if (rewrite := _rewrite_claim(parse))}
    reparsed = parser.parse_sentences([statement for statement, _ in rewrites.values()])
    rewritten = {
        index: dataclasses.replace(
            _analyze_claim(parse), source_text=claims[index], is_directive=is_directive
        )
        for (index, (_, is_directive)), parse in zip(rewrites.items(), reparsed, strict=True)
    }
    return [rewritten.get(index) or _analyze_claim(parse) for index, parse in enumerate(parses)]


def _rewrite_claim(parse: Parse) -> tuple[str, bool] | None:
    """Return a claim as a plain statement, and whether it is a directive. None if it already is one."""
    if not parse.words:
        return None
    if statement := convert_yes_no_question(parse):
        return statement, False
    text = strip_discourse_label(parse.text)
    if directive := render_directive(text) or render_parsed_directive(parse):
        return directive, True
    return None if text == parse.text else (text, False)


def _analyze_claim(parse: Parse) -> SentenceAnalysis:
    return analyze_parse(parse, resolve_referents([parse])[0] if parse.words else {})
