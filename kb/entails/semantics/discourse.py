"""The sentences of one document, read with their layout, their neighbors and the document's parties."""

import dataclasses
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from entails.documents.types import Sentence
from entails.generation.yes_no import convert_yes_no_question
from entails.logic.algebra import list_clauses, negate_tree
from entails.logic.fact import Fact, Node, NodeType, list_nodes
from entails.semantics import parties
from entails.semantics.analysis import SentenceAnalysis, analyze_parse, build_skipped_analysis, read_parse
from entails.semantics.composition.composer import Composer
from entails.semantics.composition.exceptions import extract_exceptions
from entails.semantics.context import Rendering, apply_restrictions, render_sentence
from entails.semantics.coreference import resolve_referents
from entails.semantics.coreference.document import ParseFunction, parse_noun_phrase
from entails.semantics.extraction.clauses import extract_alternations, extract_facts
from entails.semantics.quotations import find_quoted_sentences
from entails.semantics.rendering.directives import render_parsed_directive
from entails.semantics.rendering.labels import clean_label
from entails.semantics.rendering.surface_cues import format_sentence, split_words
from entails.semantics.word_classes import GRAMMAR
from entails.syntax.parse import Parse
from entails.syntax.parser import Parser

_SHORT_ANSWER = re.compile(r"(?:A: )?(?:(?P<yes>Yes[.!]?$)|No(?:[.!]?$|, ))")
_PERSON_SHIFT = {"i": "you", "me": "you", "my": "your", "am": "are", "you": "we", "your": "our"}
"""The words of a reader's question, as the document would say them."""
_PARTY_PRONOUNS = frozenset(["we", "us", "our", "ourselves", "you", "your", "yourself"])


class ParsedSentence(NamedTuple):
    sentence: Sentence
    rendering: Rendering
    parse: Parse
    paraphrases: list[Parse]


def parse_in_context(sentences: Sequence[Sentence], parser: Parser) -> list[ParsedSentence]:
    """Parse the statements of each sentence, and again those that the parse shows to be imperatives."""
    renderings = _render_sentences(sentences)
    texts = [
        [apply_restrictions(statement, rendering.restrictions) for statement in rendering.statements]
        or [sentence.text]
        for sentence, rendering in zip(sentences, renderings, strict=True)
    ]
    parses = iter(parser.parse_sentences([text for statements in texts for text in statements]))
    parsed = [
        ParsedSentence(sentence, rendering, next(parses), [next(parses) for _ in statements[1:]])
        for sentence, rendering, statements in zip(sentences, renderings, texts, strict=True)
    ]
    directives = {
        index: directive
        for index, (_, rendering, parse, _) in enumerate(parsed)
        if rendering.statements and (directive := render_parsed_directive(parse, rendering.force))
    }
    for index, parse in zip(directives, parser.parse_sentences(list(directives.values())), strict=True):
        rendering = parsed[index].rendering._replace(is_default=True, is_directive=True)
        parsed[index] = parsed[index]._replace(rendering=rendering, parse=parse)
    return parsed


def _render_sentences(sentences: Sequence[Sentence]) -> list[Rendering]:
    """Render each sentence. A table row starts with its label, whose column is the header of the labels."""
    renderings, label = [], None
    for sentence in sentences:
        if sentence.row == sentence.text:
            label = sentence
        row_header = label.column if label and label.row == sentence.row else ""
        renderings.append(render_sentence(sentence, row_header))
    return renderings


def analyze_document(
    sentences: Sequence[ParsedSentence], title: str, parser: Parser
) -> list[SentenceAnalysis]:
    """Return the analysis of each of a document's consecutive `sentences`."""
    parses = [sentence.parse for sentence in sentences]
    organization, addressee = parties.find_organization(parses, title), parties.find_addressee(parses, title)
    if organization and (organization.sentence_index is not None or parties.is_document_title(title)):
        topic = f"{organization.phrase} (company)"
    else:
        topic = "" if parties.is_document_title(title) else title
    analyses = _analyze_sequence(sentences, topic, parser)
    for index, (analysis, parsed) in enumerate(zip(analyses, sentences, strict=True)):
        facts = list(analysis.facts)
        if facts:
            facts += [fact for parse in parsed.paraphrases for fact in analyze_parse(parse, {}).facts]
        facts = _filter_restricted(facts, parsed)
        if parsed.rendering.is_default or parsed.rendering.restrictions:
            facts = [replace(fact, default=True) for fact in facts]
        answer = _extract_answer(parsed.sentence, sentences[index - 1].sentence if index else None, parser)
        answer = [] if parsed.rendering.restrictions else answer
        facts += answer
        facts += extract_alternations(facts)
        groups = [restriction.group for restriction in parsed.rendering.restrictions if restriction.group]
        if (
            groups
            or addressee
            or answer
            or parsed.paraphrases
            or not _PARTY_PRONOUNS.isdisjoint(parsed.parse.norms)
        ):
            readers = parties.Party(groups[-1]) if groups else addressee
            facts = _resolve_parties(facts, index, organization, readers, parser, is_group=bool(groups))
        analyses[index] = dataclasses.replace(
            analysis,
            facts=tuple(facts),
            skipped="" if facts else analysis.skipped,
            source_text=parsed.sentence.text,
            is_directive=parsed.rendering.is_directive,
        )
    return analyses


def _filter_restricted(facts: list[Fact], parsed: ParsedSentence) -> list[Fact]:
    """Remove the facts that lack a restriction of their sentence, such as a clause after a semicolon."""
    spans, start = [], 0
    for restriction in parsed.rendering.restrictions:
        spans.append(range(start, start + len(restriction.adjunct)))
        start += len(restriction.adjunct) + len(", ")

    def is_restricted(fact: Fact) -> bool:
        offsets = [{node.start for node in list_nodes(clause)} for clause in list_clauses(fact.tree)]
        return all(not starts.isdisjoint(span) for starts in offsets for span in spans)

    if not spans or not facts:
        return facts
    first, *rest = facts
    if not is_restricted(first):
        first = Fact(
            Node(NodeType.OPAQUE, first.text_hash, text=parsed.parse.text, start=0), text_hash=first.text_hash
        )
    return [first, *filter(is_restricted, rest)]


def _analyze_sequence(
    sentences: Sequence[ParsedSentence], topic: str, parser: Parser
) -> list[SentenceAnalysis]:
    """Analyze consecutive sentences, resolving ellipsis and exceptions against the previous sentence."""
    parses = [sentence.parse for sentence in sentences]
    referents, in_quotation = resolve_referents(parses, topic, parser), find_quoted_sentences(parses)
    analyses: list[SentenceAnalysis] = []
    for index, (sentence, rendering, parse, _) in enumerate(sentences):
        if index in in_quotation:
            analyses.append(build_skipped_analysis(parse, "a quotation"))
        elif not rendering.statements:
            reason = (
                "a table's row label"
                if sentence.row == sentence.text
                else "a cell or item that asserts nothing"
            )
            analyses.append(build_skipped_analysis(parse, reason))
        else:
            analysis = read_parse(parse, referents[index], analyses[-1].predicate if index else None)
            if index and not analyses[-1].skipped and (exceptions := extract_exceptions(analysis.tree)):
                analyses[-1] = analyze_parse(parses[index - 1], referents[index - 1], exceptions=exceptions)
            analyses.append(analysis)
    return analyses


def _extract_answer(sentence: Sentence, previous: Sentence | None, parser: Parser) -> list[Fact]:
    """Return the facts of a "Yes." or "No." to the question in its heading, row or previous sentence."""
    answer = _SHORT_ANSWER.match(sentence.text)
    if answer is None or not GRAMMAR["answer qualifier"].isdisjoint(split_words(sentence.text)):
        return []
    follows = previous is not None and previous.headings == sentence.headings
    label = sentence.row or (previous.text if previous and follows else "".join(sentence.headings[-1:]))
    question = clean_label(label).removeprefix("Q: ")
    if not question.endswith("?") or not GRAMMAR["question qualifier"].isdisjoint(
        split_words(question.replace("n't", " not"))
    ):
        return []
    statement = convert_yes_no_question(parser.parse_sentences([question])[0])
    if statement is None:
        return []
    shifted = re.sub(r"\w+", lambda word: _PERSON_SHIFT.get(word[0].lower(), word[0]), statement)
    analysis = analyze_parse(parser.parse_sentences([format_sentence(shifted)])[0], {})
    if analysis.tree.kind == NodeType.OPAQUE or (analysis.tree.kind != NodeType.CLAUSE and not answer["yes"]):
        return []
    tree = analysis.tree if answer["yes"] else negate_tree(analysis.tree)
    antecedents = (1,) if follows and not sentence.row else ()
    return [
        replace(fact, antecedents=antecedents) for fact in extract_facts([Fact(tree, "answer", default=True)])
    ]


def _resolve_parties(
    facts: list[Fact],
    index: int,
    organization: parties.Party | None,
    readers: parties.Party | None,
    parser: Parser,
    *,
    is_group: bool,
) -> list[Fact]:
    """Return the `facts` of the sentence at `index`, and variants with the parties for "we" and "you"."""

    def cite_definition(fact: Fact, party: parties.Party) -> Fact:
        if party.sentence_index is None or party.sentence_index >= index:
            return fact
        return replace(fact, antecedents=tuple(sorted({*fact.antecedents, index - party.sentence_index})))

    if organization and organization.sentence_index != index:
        name = Node(
            NodeType.NAME, organization.phrase.lower(), text=organization.phrase, pos="n", operator="name"
        )
        variants = [parties.substitute_organization(fact, name) for fact in facts]
        facts = facts + [cite_definition(variant, organization) for variant in variants if variant]
    if readers and (group := _compose_group(readers.phrase, parser.parse_sentences)):
        variants = [
            parties.substitute_addressee(fact, group, include_reader_nouns=is_group) for fact in facts
        ]
        variants += [] if is_group else [parties.substitute_you(fact, group) for fact in facts]
        facts = facts + [cite_definition(variant, readers) for variant in variants if variant]
    return [parties.add_party_aliases(fact) for fact in facts]


@lru_cache(256)
def _compose_group(phrase: str, parse_sentences: ParseFunction) -> Node | None:
    parse = parse_noun_phrase(phrase[:1].upper() + phrase[1:], parse_sentences)
    node = Composer(parse).compose_noun_phrase(parse.root) if parse else None
    return replace(node, text=node.text.lower()) if node and node.kind == NodeType.NOUN else None
