"""The JSON Lines format of `export`: one sentence per line, with its source, location and context."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any

import msgspec

from entails.documents import limits
from entails.documents.records import Record
from entails.documents.types import MAX_PART_SENTENCES, Document, Sentence
from entails_api.results import Premise, Skipped


class _ExportedSentence(msgspec.Struct, omit_defaults=True):
    text: Annotated[str, msgspec.Meta(min_length=1, max_length=limits.MAX_SENTENCE_CHARACTERS)]
    source: Annotated[str, msgspec.Meta(min_length=1)]
    document: int
    line: Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
    unit: str
    title: str = ""
    record: str = ""
    headings: tuple[str, ...] = ()
    lead_in: str = ""
    row: str = ""
    column: str = ""
    paragraph: Annotated[int, msgspec.Meta(ge=0, lt=2**31)] = 0
    metadata: dict[str, str | int | float | bool | None] = {}
    is_added: bool = False


def encode_sentence(premise: Premise, document: int, paragraph: int = 0, is_added: bool = False) -> bytes:
    """Return one JSON line for `premise`. Consecutive sentences of a document share the `document` number."""
    given: dict[str, Any] = {"document": document, "paragraph": paragraph, "is_added": is_added}
    fields: dict[str, Any] = {
        name: getattr(premise, name) for name in _ExportedSentence.__struct_fields__ if name not in given
    }
    return msgspec.json.encode(_ExportedSentence(**fields | given)) + b"\n"


def is_exported(record: Record) -> bool:
    return isinstance(record.value, Mapping) and all(
        key in record.value for key in _ExportedSentence.__struct_fields__[:5]
    )


def read_exported_records(records: Iterable[Record], source: str) -> Iterator[Document | Skipped]:
    part = Document([])
    current = None
    for record in records:
        try:
            line = msgspec.json.decode(msgspec.json.encode(record.value), type=_ExportedSentence)
        except (msgspec.ValidationError, UnicodeError) as error:
            yield Skipped(
                source, record.location, record.error or f"not an exported sentence: {error}", error=True
            )
            continue
        continues = (line.source, line.document) == current
        if not continues or len(part.sentences) == MAX_PART_SENTENCES:
            if part.sentences:
                yield part
            part, current = (
                Document([], line.title, line.record, continues, line.source, line.metadata, line.is_added),
                (line.source, line.document),
            )
        part.sentences.append(Sentence(*(getattr(line, name) for name in Sentence._fields)))
    if part.sentences:
        yield part
