"""A worker's job: convert chunks to packed facts, index terms and vectors."""

import logging
import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from entails.documents import Document, Sentence
from entails.index.term_extraction import extract_keywords, extract_links, extract_terms
from entails.ingestion.events import READER_FAILED, Chunk, ChunkAnalysis, SentenceResult
from entails.lexicon.embeddings import embed_sentences, embed_words
from entails.lexicon.wordnet import wordnet
from entails.semantics.reader import SentenceAnalysis, read_documents
from entails.storage.keywords import list_index_terms
from entails.storage.records import Content, pack_facts, pack_terms, pack_vectors
from entails.syntax.parser import Parser
from entails.syntax.word_classes import CLASSES
from entails_api.errors import ModelUnavailable

log = logging.getLogger(__name__)

CONTEXT_VECTOR_WEIGHT = 0.4
"""The length of the context's vector, which is added to the sentence's unit vector."""
MAX_LABEL_WORDS = 20
"""The indexed words of one title, heading, row label, column header or lead-in."""

_WORD = re.compile(r"\w+(?:[.,]\d+)*")


def analyze_chunks(chunks: Sequence[Chunk], parser: Parser) -> list[ChunkAnalysis]:
    """Analyze `chunks`. If the reader raises, bisect them so that only the failing sentence is lost."""
    try:
        return _analyze_chunks(chunks, parser)
    except ModelUnavailable, MemoryError:
        raise
    except Exception as error:
        if len(chunks) > 1:
            return [analyze_chunks([chunk], parser)[0] for chunk in chunks]
        [chunk] = chunks
        if len(chunk.sentences) > 1:
            return [[result for half in _split_chunk(chunk) for result in analyze_chunks([half], parser)[0]]]
        if chunk.context:
            return analyze_chunks([chunk._replace(context=[])], parser)
        log.debug("the reader failed on a sentence", exc_info=True)
        return [[SentenceResult(None, f"{READER_FAILED} ({type(error).__name__})", is_error=True)]]


def _split_chunk(chunk: Chunk) -> tuple[Chunk, Chunk]:
    middle = len(chunk.sentences) // 2
    first, second = chunk.sentences[:middle], chunk.sentences[middle:]
    return chunk._replace(sentences=first), chunk._replace(sentences=second, context=[])


def _analyze_chunks(chunks: Sequence[Chunk], parser: Parser) -> list[ChunkAnalysis]:
    documents = [Document(chunk.context + chunk.sentences, chunk.title) for chunk in chunks]
    analyzed = [
        (sentence, chunk.title, analysis)
        for chunk, analyses in zip(chunks, read_documents(documents, parser=parser), strict=True)
        for sentence, analysis in zip(chunk.sentences, analyses[len(chunk.context) :], strict=True)
    ]
    indexed = [item for item in analyzed if _is_indexed(item[2])]
    context_words = [_list_context_words(sentence, title) for sentence, title, _ in indexed]
    vectors = _embed_with_context([analysis for _, _, analysis in indexed], context_words)
    contents = (
        _build_content(*item, words, vector)
        for item, words, vector in zip(indexed, context_words, vectors, strict=True)
    )
    results = (
        SentenceResult(next(contents) if _is_indexed(analysis) else None, analysis.skipped)
        for _, _, analysis in analyzed
    )
    return [[next(results) for _ in chunk.sentences] for chunk in chunks]


def _is_indexed(analysis: SentenceAnalysis) -> bool:
    return bool(analysis.facts) or analysis.is_prose


def _list_labels(sentence: Sentence, title: str) -> tuple[str, ...]:
    return title, *sentence.headings, sentence.row, sentence.column, sentence.lead_in


def _list_context_words(sentence: Sentence, title: str) -> tuple[str, ...]:
    labels = _list_labels(sentence, title)
    return tuple(dict.fromkeys(word for label in labels if label for word in _list_label_words(label)))


@lru_cache(4096)
def _list_label_words(label: str) -> tuple[str, ...]:
    """Return the content words of `label` with their lemmas. A label is no sentence, so it is not tagged."""
    words = [word for word in _WORD.findall(label.lower()) if word not in CLASSES["closed"]]
    lemma = wordnet().lemma
    return tuple(
        form for word in words[:MAX_LABEL_WORDS] for form in (word, lemma(word, "n"), lemma(word, "v"))
    )


def _embed_with_context(
    analyses: list[SentenceAnalysis], context_words: list[tuple[str, ...]]
) -> list[bytes]:
    if not analyses:
        return []
    vectors = embed_sentences([analysis.parse for analysis in analyses])
    if distinct := list(dict.fromkeys(filter(None, context_words))):
        context_vectors = dict(zip(distinct, CONTEXT_VECTOR_WEIGHT * embed_words(distinct), strict=True))
        zeros = np.zeros(vectors.shape[1], np.float32)
        vectors = vectors + np.array([context_vectors.get(words, zeros) for words in context_words])
    return pack_vectors(vectors)


def _build_content(
    sentence: Sentence, title: str, analysis: SentenceAnalysis, context_words: Sequence[str], vector: bytes
) -> Content:
    keywords, labels = extract_keywords(analysis.parse), _list_labels(sentence, title)
    return Content(
        pack_facts(analysis.facts) if analysis.facts else b"",
        pack_terms([extract_terms(fact, sentence.text, labels) for fact in analysis.facts]),
        [(link.child, link.parent) for fact in analysis.facts for link in extract_links(fact)],
        " ".join(list_index_terms(keywords, context_words)),
        len(keywords),
        vector,
    )
