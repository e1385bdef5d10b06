"""Retrieves the sentences and table cells that may answer a question."""

from collections.abc import Sequence
from typing import NamedTuple

from entails.evidence.encoder import get_encoder
from entails.evidence.words import Mutation, Word, extract_content_words
from entails.index.protocol import PremiseIndex
from entails.index.term_extraction import extract_keywords
from entails.lexicon.embeddings import embed_sentences
from entails.semantics.context import render_statement
from entails.tasks.finding.questions import Question
from entails_api.results import Premise

KEYWORD_HITS = 40
VECTOR_HITS = 15
RERANKED_SENTENCES = 16
"""The number of sentences that the sentence encoder reads."""
CONTEXT_WEIGHT = 0.6
"""The weight of a question word that occurs only in a sentence's title or headings."""
MAX_ROW_CELLS = 12


class RetrievedSentence(NamedTuple):
    sentence: int
    premise: Premise
    statement: str
    relevance: float
    """From 0 to 1: the mean of the question's word coverage and the encoder's cosine."""
    row_cells: tuple[tuple[int, Premise], ...] = ()
    """For a table cell, all the cells of its row."""

    @property
    def context(self) -> str:
        return _get_context(self.premise)


def retrieve_sentences(index: PremiseIndex, question: Question, count: int) -> list[RetrievedSentence]:
    """Return the `count` most relevant sentences, best first. A table row counts as one sentence."""
    [keyword_hits] = index.search_keywords([extract_keywords(question.parse)], KEYWORD_HITS)
    [vector_hits] = index.search_vectors(embed_sentences([question.parse]), VECTOR_HITS)
    sentences = list(dict.fromkeys(hit.sentence for hit in (*keyword_hits, *vector_hits)))
    words = question.list_content_words()
    retrieved, seen = [], set[int]()
    for sentence, premise in zip(sentences, index.get_premises(sentences), strict=True):
        if sentence in seen or premise.text.endswith("?"):
            continue
        cells = _get_row_cells(index, sentence, premise)
        seen.update(cell for cell, _ in cells)
        statement = " ".join(
            f"The {cell.column.lower()} is {cell.text.rstrip('.')}." for _, cell in cells
        ) or render_statement(premise)
        if statement:
            coverage = compute_coverage(words, statement, _get_context(premise))
            retrieved.append(RetrievedSentence(sentence, premise, statement, coverage, cells))
    retrieved.sort(key=lambda item: -item.relevance)
    if not retrieved:
        return []
    encoder = get_encoder()
    question_vector = encoder.encode(question.parse.text).sentence
    reranked = [
        item._replace(relevance=(item.relevance + float(vector @ question_vector)) / 2)
        for item in retrieved[:RERANKED_SENTENCES]
        for vector in [encoder.encode(f"{item.context}: {item.statement}").sentence]
    ]
    return sorted(reranked, key=lambda item: -item.relevance)[:count]


def compute_coverage(words: Sequence[Word], text: str, context: str = "") -> float:
    """Return the share of `words`, weighted by rarity, that `text` or its `context` matches."""
    text_words, context_words = extract_content_words(text), extract_content_words(context)
    covered = sum(
        word.weight * max(match_words(word, text_words), CONTEXT_WEIGHT * match_words(word, context_words))
        for word in words
    )
    return covered / sum(word.weight for word in words) if words else 0.0


def match_words(word: Word, others: Sequence[Word]) -> float:
    """Return the similarity of `word` to the most similar of `others`, from 0 to 1."""
    matches = map(word.match_word, others)
    return max(
        (score if mutation >= Mutation.SYNONYM else score / 2 for mutation, score in matches), default=0.0
    )


def _get_context(premise: Premise) -> str:
    return ", ".join(dict.fromkeys(filter(None, (premise.title, *premise.headings, premise.lead_in))))


def _get_row_cells(index: PremiseIndex, sentence: int, premise: Premise) -> tuple[tuple[int, Premise], ...]:
    if not premise.row:
        return ()
    sentences = sorted({sentence, *index.get_neighbors(sentence, MAX_ROW_CELLS, MAX_ROW_CELLS)})
    return tuple(
        (cell, cell_premise)
        for cell, cell_premise in zip(sentences, index.get_premises(sentences), strict=True)
        if (cell_premise.row, cell_premise.line) == (premise.row, premise.line)
    )
