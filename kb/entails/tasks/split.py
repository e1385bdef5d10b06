"""Splits text into the atomic clauses that it entails, each with its Open IE triple.

Candidates come from the reader's facts and from the dependency parse. A fitted model ranks them, and a clause
is returned only if it is parsed again as a claim and proved from its own sentence.
"""

from collections.abc import Iterator, Sequence
from itertools import batched

from entails.documents.limits import MAX_SENTENCE_CHARACTERS, SENTENCE_TOO_LONG
from entails.documents.segmentation import segment_sentences
from entails.semantics.reader import SentenceAnalysis, read_parse
from entails.syntax.parser import DEFAULT_PARSER, Parser
from entails.tasks.common import check_text
from entails.tasks.splitting.candidates import collect_candidates
from entails.tasks.splitting.ranker import load_ranker
from entails.tasks.splitting.selection import select_clauses
from entails_api.errors import LimitExceeded
from entails_api.limits import CLAIM_CHARACTERS
from entails_api.results import Clause

MAX_TEXT_CHARACTERS = 1_000_000
BATCH_SENTENCES = 200


def split(text: str, short: bool = False, parser: Parser = DEFAULT_PARSER) -> list[Clause]:
    """Return the clauses of each sentence in turn. With `short`, also their forms without modifiers."""
    check_text(text, "the text", MAX_TEXT_CHARACTERS, allow_blank=True)
    spans = segment_sentences(text)
    if any(end - start > MAX_SENTENCE_CHARACTERS for start, end in spans):
        raise LimitExceeded(SENTENCE_TOO_LONG)
    batches = batched(spans, BATCH_SENTENCES, strict=False)
    return [clause for batch in batches for clause in _split_batch(text, batch, short, parser)]


def read_assertions(sentences: Sequence[str], parser: Parser) -> dict[int, SentenceAnalysis]:
    """Return, by index, the analysis of each of `sentences` that is an assertion with a reliable parse."""
    # Pronouns stay unresolved, so that every node is one of the sentence's own words.
    analyses = {
        index: read_parse(parse, {})
        for index, parse in enumerate(parser.parse_sentences(sentences))
        if not parse.is_doubtful
    }
    return {index: analysis for index, analysis in analyses.items() if not analysis.skipped}


def _split_batch(
    text: str, spans: Sequence[tuple[int, int]], short: bool, parser: Parser
) -> Iterator[Clause]:
    analyses = read_assertions([text[start:end] for start, end in spans], parser)
    sentences = [(analysis, collect_candidates(analysis, short=short)) for analysis in analyses.values()]
    for index, selected in zip(analyses, select_clauses(sentences, load_ranker(), parser), strict=True):
        parse, offset = analyses[index].parse, spans[index][0]
        for realization, probability in selected:
            if len(realization.text) <= CLAIM_CHARACTERS:
                first, last = realization.tokens[0], realization.tokens[-1]
                yield Clause(
                    realization.text,
                    realization.triple.texts if realization.triple else None,
                    round(parse.confidence if probability is None else probability, 3),
                    parse.text,
                    offset + parse.starts[first],
                    offset + parse.starts[last] + len(parse.words[last]),
                )
