"""Convert documents to chunks, and stored sentences back to documents."""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby

from entails.documents import Document, Sentence
from entails.documents.types import MAX_PART_SENTENCES
from entails.ingestion.events import Chunk
from entails.storage.sentences import StoredSentence
from entails_api.results import Skipped

CONTEXT_SENTENCES = 8


def split_into_chunks(
    items: Iterable[Document | Skipped], stored_count: int = 0
) -> Iterator[Chunk | Skipped]:
    """Yield a chunk for each document part of one source, omitting its first `stored_count` sentences."""
    position = 0
    context: list[Sentence] = []
    for document in items:
        if isinstance(document, Skipped):
            yield document
            continue
        if not document.continues:
            position, context = 0, []
        omitted = min(stored_count, len(document.sentences))
        if sentences := document.sentences[omitted:]:
            yield Chunk(
                sentences,
                position + omitted,
                document.title,
                document.record,
                (context + document.sentences[:omitted])[-CONTEXT_SENTENCES:],
                json.dumps(dict(document.metadata)) if document.metadata else "",
                document.is_added,
            )
        stored_count -= omitted
        position += len(document.sentences)
        context = document.sentences[-CONTEXT_SENTENCES:]


def group_into_documents(sentences: Iterable[StoredSentence]) -> Iterator[Document]:
    """Yield the documents of stored `sentences`, in the parts in which they were loaded."""

    def get_part_key(stored: StoredSentence) -> tuple[int, int]:
        return stored.sentence - stored.position, stored.position // MAX_PART_SENTENCES

    for (_, part_index), group in groupby(sentences, get_part_key):
        part = list(group)
        first = part[0].premise
        yield Document(
            list(map(_to_sentence, part)),
            first.title,
            first.record,
            continues=part_index > 0,
            metadata=first.metadata,
            is_added=part[0].is_added,
        )


def _to_sentence(stored: StoredSentence) -> Sentence:
    premise = stored.premise
    return Sentence(
        premise.text,
        premise.line,
        premise.unit,
        premise.headings,
        premise.lead_in,
        row=premise.row,
        column=premise.column,
        paragraph=stored.paragraph,
    )
