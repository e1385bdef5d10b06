"""Conversion of blocks to documents. Each piece of text is stored, as a sentence or context, or reported."""

from collections.abc import Iterable, Iterator
from itertools import islice

from entails.documents import reasons
from entails.documents.blocks import Block
from entails.documents.segments import Segment, SegmentReader, SegmentType, clean_label
from entails.documents.types import MAX_PART_SENTENCES, Document, Metadata, Sentence
from entails_api.results import Skipped

_MAX_UNUSED_CONTEXT = 1_000
"""Older headings and labels that no sentence has used are reported early, which bounds the memory."""
_MAX_PARTIAL_MATCHES = 20


def build_documents(
    blocks: Iterable[Block],
    source: str,
    unit: str = "line",
    *,
    title: str = "",
    record: str = "",
    metadata: Metadata | None = None,
    location: int = 0,
) -> Iterator[Document | Skipped]:
    """Yield the parts of the one document that `blocks` form, and the text that is not stored.

    A nonzero `location` is the line or row of all its sentences.
    """
    reader = SegmentReader(unit, title=title, location=location)
    part = Document([], record=clean_label(record), metadata=metadata or {})
    unused: dict[str, Segment] = {}
    for segment in reader.read_segments(blocks):
        if segment.type is SegmentType.SENTENCE:
            part.sentences.append(segment.sentence)
            if unused:
                _remove_used_context(unused, segment.sentence)
            if len(part.sentences) == MAX_PART_SENTENCES:
                # All parts of a document have the title of its first part.
                yield (part := part if part.continues else part._replace(title=reader.title))
                part = part._replace(sentences=[], continues=True)
        elif segment.type in (SegmentType.SKIPPED, SegmentType.ERROR):
            yield _create_skipped(source, segment)
        else:
            unused.setdefault(segment.sentence.text.rstrip(":"), segment)
            if len(unused) > _MAX_UNUSED_CONTEXT:
                yield _create_skipped(source, unused.pop(next(iter(unused))))
    if not part.continues:
        part = part._replace(title=reader.title)
    if part.sentences:
        yield part
    for segment in unused.values():
        if segment.sentence.text != part.title or not (part.sentences or part.continues):
            yield _create_skipped(source, segment)


def _remove_used_context(unused: dict[str, Segment], sentence: Sentence) -> None:
    """Remove from `unused`, whose keys are texts, what the context of `sentence` holds."""
    labels = (*sentence.headings, sentence.lead_in, sentence.column)
    for label in labels:
        unused.pop(label.rstrip(":"), None)
    # A nested lead-in, or a header of several rows, is only a part of a label.
    context = "\n".join(labels)
    for text in list(islice(reversed(unused), _MAX_PARTIAL_MATCHES)):
        if text in context:
            del unused[text]


def _create_skipped(source: str, segment: Segment) -> Skipped:
    reason = segment.reason or reasons.UNUSED_CONTEXT
    return Skipped(
        source, segment.sentence.line, reason, segment.type is SegmentType.ERROR, segment.sentence.text
    )
