"""Build the in-memory store of one call's premises."""

import os
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from entails.documents import Document, read_texts
from entails.ingestion.batch_writer import BatchWriter
from entails.ingestion.chunking import split_into_chunks
from entails.ingestion.events import Chunk, ChunkAnalysis, Finish, Start
from entails.ingestion.feeds import ReadOptions
from entails.ingestion.operations import Loader
from entails.ingestion.pipeline import AnalyzedJob
from entails.storage.attributes import Filter, list_attributes, matches_filter
from entails.storage.cache import Cache
from entails.storage.store import Store
from entails_api.errors import InvalidInput, LimitExceeded
from entails_api.inputs import list_inputs
from entails_api.passages import Passage
from entails_api.results import Report, Skipped

PASSAGE_SOURCE = "premises"
MAX_PREMISE_FILES = 4000
"""Their source ids start at 1, and must stay below `ids.FIRST_SOURCE`."""
CACHED_CHARACTERS = 1 << 20
"""Of passage text whose analysis is kept, since a retriever returns the same passages for many calls."""


class CallStoreBuilder:
    def __init__(self, reader: str, create_loader: Callable[[Store], Loader]) -> None:
        self._reader = reader
        self._create_loader = create_loader
        self._analyses: Cache[ChunkAnalysis] = Cache(CACHED_CHARACTERS)

    def build_store(self, premises: Sequence[Passage | os.PathLike[str]], where: Filter) -> Store:
        """Return a store of `premises`. Unreadable content is an error, since it could change a verdict."""
        inputs = list_inputs([premise for premise in premises if not isinstance(premise, Passage)])
        if len(inputs.files) > MAX_PREMISE_FILES:
            raise LimitExceeded(f"over {MAX_PREMISE_FILES:,} files are given as premises; load them instead")
        passages = [
            passage
            for passage in premises
            if isinstance(passage, Passage)
            and matches_filter(list_attributes(passage.id, passage.title, passage.metadata), where)
        ]
        store = Store.create_for_call(self._reader)
        loader = self._create_loader(store)
        if inputs.files:
            _raise_first_error(loader.load(inputs, ReadOptions()))
        items = split_into_chunks(_read_passages(passages))
        if chunks := [item for item in items if isinstance(item, Chunk)]:
            job = AnalyzedJob(
                [Start(PASSAGE_SOURCE), *chunks, Finish()], self._analyze_chunks(loader, chunks)
            )
            writer = BatchWriter(store)
            with store.open_transaction() as transaction:
                writer.write_job(transaction, job)
            _raise_first_error(writer.build_report())
        return store

    def _analyze_chunks(self, loader: Loader, chunks: list[Chunk]) -> list[ChunkAnalysis]:
        keys = list(map(_get_cache_key, chunks))
        analyses = {key: analysis for key in keys if (analysis := self._analyses.get(key))}
        missing = {key: chunk for key, chunk in zip(keys, chunks, strict=True) if key not in analyses}
        results = (analysis for job in loader.analyze_events(missing.values()) for analysis in job.analyses)
        for (key, chunk), analysis in zip(missing.items(), results, strict=True):
            character_count = sum(len(sentence.text) + 50 for sentence in chunk.sentences)
            analyses[key] = self._analyses.put(key, analysis, character_count)
        return [analyses[key] for key in keys]


def _read_passages(passages: Sequence[Passage]) -> Iterator[Document | Skipped]:
    """Yield each passage as its own document, except that consecutive bare sentences form one.

    Lines restart in a passage with an id, and otherwise continue from the previous passage.
    """
    line_offset = 0
    read = [(passage, _read_passage(passage)) for passage in passages]
    for is_bare, group in groupby(read, lambda pair: _is_bare_sentence(*pair)):
        run = list(group)
        batches = [([passage.text], passage.id, items) for passage, items in run]
        if is_bare and len(run) > 1:
            texts = [passage.text for passage, _ in run]
            batches = [(texts, "", read_texts(texts, source=PASSAGE_SOURCE))]
        for texts, identifier, items in batches:
            for item in items:
                if isinstance(item, Document) and line_offset and not identifier:
                    yield item._replace(
                        sentences=[s._replace(line=s.line + line_offset) for s in item.sentences]
                    )
                else:
                    yield item
            line_offset += sum(len(text.splitlines()) or 1 for text in texts)


def _read_passage(passage: Passage) -> list[Document | Skipped]:
    return [
        item._replace(record=passage.id, metadata=passage.metadata) if isinstance(item, Document) else item
        for item in read_texts([passage.text], title=passage.title, source=PASSAGE_SOURCE)
    ]


def _is_bare_sentence(passage: Passage, items: list[Document | Skipped]) -> bool:
    sentence_count = sum(len(item.sentences) for item in items if isinstance(item, Document))
    return sentence_count <= 1 and not (passage.id or passage.title or passage.metadata)


def _get_cache_key(chunk: Chunk) -> tuple[object, ...]:
    sentences = (sentence._replace(line=0) for sentence in (*chunk.context, *chunk.sentences))
    return chunk.title, len(chunk.context), *sentences


def _raise_first_error(report: Report) -> None:
    if skip := next((skip for skip in report.skipped if skip.error), None):
        raise InvalidInput(f"{skip.source}:{skip.line}: {skip.reason}" if skip.line else skip.reason)
