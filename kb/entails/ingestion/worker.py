"""Entry points to `analysis`. They import it lazily, so that opening a knowledge base does not."""

import gc
from collections.abc import Sequence

from entails.documents import DOCUMENT_READER_VERSION
from entails.ingestion.events import Chunk, ChunkAnalysis
from entails.lexicon.wordnet import wordnet
from entails.semantics.version import VERSION
from entails.syntax.parser import Parser


def get_reader_version(parser: Parser) -> str:
    """Return the version of everything that determines stored facts."""
    return (
        f"reader {VERSION}, lexicon {wordnet().version}, parser {parser.version}, "
        f"documents {DOCUMENT_READER_VERSION}"
    )


def analyze_chunks(chunks: Sequence[Chunk], parser: Parser) -> list[ChunkAnalysis]:
    if not chunks:
        return []
    from entails.ingestion import analysis

    return analysis.analyze_chunks(chunks, parser)


def run_job(chunks: Sequence[Chunk], parser: Parser) -> list[ChunkAnalysis]:
    """Analyze `chunks` in a worker process."""
    # A job allocates many objects and few cycles, so the default threshold collects far too often.
    gc.set_threshold(200_000)
    return analyze_chunks(chunks, parser)
