"""Write analyzed jobs to the store, and build the report."""

from collections import Counter
from hashlib import blake2b

from entails.documents import Sentence
from entails.ingestion.events import (
    Abort,
    Chunk,
    ChunkAnalysis,
    FileDone,
    Finish,
    Position,
    Start,
    Unchanged,
)
from entails.ingestion.pipeline import AnalyzedJob
from entails.storage.catalog import SourceEntry
from entails.storage.ids import make_sentence_id
from entails.storage.records import Row, Section
from entails.storage.store import Store
from entails.storage.transaction import Transaction
from entails_api.results import Premise, Report, Skipped, Source

MAX_EXAMPLES_PER_REASON = 5
MAX_EXAMPLES = 200
MAX_ERRORS = 10_000
MAX_SKIPPED_CHARACTERS = 200
DUPLICATE_WINDOW = 1_000_000
"""Duplicates are detected within windows of this many sentences of a document, which bounds the memory."""


class DuplicateDetector:
    """Detects a sentence that repeats an earlier one of its document, with the same facts and context.

    The context includes the paragraph: the two are in the same one, or each is the first of its own.
    """

    def __init__(self) -> None:
        self._seen: set[tuple[bytes, int | None]] = set()
        self._paragraph: int | None = None

    def check_sentence(self, sentence: Sentence | Premise, paragraph: int, facts: bytes) -> bool:
        """Register the document's next sentence, and return True if it is a duplicate."""
        fields = sentence.text, sentence.headings, sentence.lead_in, sentence.row, sentence.column
        digest = blake2b(repr(fields).encode() + facts, digest_size=12).digest()
        key = digest, paragraph if paragraph == self._paragraph else None
        is_duplicate = key in self._seen
        self._seen.update([key, (digest, paragraph)])
        self._paragraph = paragraph
        return is_duplicate


class BatchWriter:
    def __init__(self, store: Store) -> None:
        self.sentences = self.facts = self.duplicates = self.done = 0
        self._store = store
        self._sources: list[Source] = []
        self._unchanged: list[str] = []
        self._replaced: list[str] = []
        self._replaced_records: list[str] = []
        self._deactivated: list[str] = []
        self._reactivated: list[str] = []
        self._skipped: list[Skipped] = []
        self._skip_counts: Counter[str] = Counter()
        self._listed_counts: Counter[bool] = Counter()  # By whether they are errors.
        # The state of the current source:
        self._start = Start("")
        self._entry: SourceEntry | None = None
        self._size = self._line_offset = 0
        self._counts_before = 0, 0, 0
        self._errors: list[Skipped] = []
        self._detector: DuplicateDetector | None = None

    def build_report(self) -> Report:
        return Report(
            self.sentences,
            self.facts,
            self.duplicates,
            tuple(self._sources),
            tuple(self._unchanged),
            tuple(self._skipped),
            self._skip_counts.total(),
            replaced=tuple(self._replaced),
            replaced_records=tuple(self._replaced_records),
            deactivated=tuple(self._deactivated),
            reactivated=tuple(self._reactivated),
        )

    def write_job(self, transaction: Transaction, job: AnalyzedJob) -> None:
        analyses = iter(job.analyses)
        for event in job.events:
            match event:
                case Start():
                    self.start_source(transaction, event)
                case Chunk():
                    self._append_chunk(transaction, event, next(analyses))
                case Skipped():
                    self.record_skip(event)
                case Finish():
                    self.finish_source(transaction, event)
                case Abort():
                    self._cancel_source(transaction)
                case Unchanged():
                    self._record_unchanged(transaction, event)
                case FileDone():
                    transaction.delete_pending_file(event.name)
                case Position():
                    self.done = event.done

    def start_source(self, transaction: Transaction, start: Start, line_offset: int = 0) -> None:
        """A new source is visible as it grows. One that replaces another is a draft until it is complete."""
        self._entry = start.resumed_entry or transaction.create_source(
            start.name, start.fingerprint, draft=transaction.find_entry(start.name) is not None
        )
        if start.directory != self._entry.directory and start.directory:
            transaction.update_source(self._entry.id, directory=start.directory)
        self._start, self._size, self._line_offset = start, start.stored_count, line_offset
        self._errors, self._detector = [], None
        self._counts_before = self.sentences, self.facts, self.duplicates

    def finish_source(self, transaction: Transaction, finish: Finish) -> None:
        assert self._entry
        old = transaction.find_entry(self._entry.name) or self._entry
        entry = transaction.complete_source(self._entry.id, finish.layout, finish.fingerprint, self._errors)
        if self._start.is_reindex:
            entry = transaction.update_source(entry.id, active=old.active, complete=finish.is_complete)
        else:
            if old.id != entry.id:
                self._replaced.append(entry.name)
            if not old.active:
                entry = transaction.update_source(entry.id, active=True)
                self._reactivated.append(entry.name)
        self._sources.append(entry.to_source())
        self._entry = None

    def finish_append(self, transaction: Transaction) -> None:
        """End an addition to an existing source, which keeps the fingerprint and errors of its file."""
        assert self._entry
        transaction.cancel_resume(self._entry)
        self._sources.append(transaction.get_entry(self._entry.id).to_source())
        self._entry = None

    def set_active(self, transaction: Transaction, entry: SourceEntry, *, active: bool) -> None:
        if bool(entry.active) != active:
            transaction.set_active(entry, active=active)
            (self._reactivated if active else self._deactivated).append(entry.name)

    def record_skip(self, skip: Skipped) -> None:
        # A reason may quote the text, so reasons are counted separately only while examples are listed.
        is_required = skip.error or not skip.line  # Every error, and every file that was not read.
        is_listed = self._listed_counts[is_required] < (MAX_ERRORS if is_required else MAX_EXAMPLES)
        self._skip_counts[skip.reason if is_listed else ""] += 1
        if is_listed and (is_required or self._skip_counts[skip.reason] <= MAX_EXAMPLES_PER_REASON):
            self._listed_counts[is_required] += 1
            self._skipped.append(skip)
        if skip.error and len(self._errors) < MAX_ERRORS:
            self._errors.append(skip)

    def _cancel_source(self, transaction: Transaction) -> None:
        if self._entry:
            entry = transaction.get_entry(self._entry.id)
            if entry.status == "draft" or not entry.size:
                transaction.mark_dead(entry)
                self.sentences, self.facts, self.duplicates = self._counts_before
            else:
                self._sources.append(entry.to_source())
        self._entry = None

    def _record_unchanged(self, transaction: Transaction, event: Unchanged) -> None:
        entry = event.entry
        self._unchanged.append(entry.name)
        for error in self._store.get_errors(entry):
            self.record_skip(error)
        if draft := transaction.find_entry(entry.name, "draft"):
            transaction.mark_dead(draft)
        if event.directory not in ("", entry.directory):
            transaction.update_source(entry.id, directory=event.directory)
        self.set_active(transaction, entry, active=True)

    def _append_chunk(self, transaction: Transaction, chunk: Chunk, analysis: ChunkAnalysis) -> None:
        assert self._entry
        replaces_record = chunk.is_added and chunk.record and chunk.position == 0
        if replaces_record and transaction.delete_record(self._entry.id, chunk.record):
            self._replaced_records.append(chunk.record)
        rows: list[Row] = []
        for index, (sentence, result) in enumerate(zip(chunk.sentences, analysis, strict=True)):
            position, line = chunk.position + index, self._line_offset + sentence.line
            if position % DUPLICATE_WINDOW == 0:
                self._detector = DuplicateDetector()
            elif self._detector is None:
                self._detector = self._restore_detector(self._entry, position)
            content = result.content
            if result.skip_reason:
                text = sentence.text[:MAX_SKIPPED_CHARACTERS]
                self.record_skip(Skipped(self._entry.name, line, result.skip_reason, result.is_error, text))
            if self._detector.check_sentence(sentence, sentence.paragraph, content.facts if content else b""):
                self.duplicates += not result.skip_reason
                content = None
            elif content and content.terms:
                self.sentences += 1
                self.facts += len(content.terms)
            section = Section(
                sentence.unit,
                chunk.title,
                chunk.record,
                sentence.headings,
                sentence.lead_in,
                sentence.row,
                sentence.column,
                sentence.paragraph,
            )
            offset = self._size + index
            rows.append(
                Row(offset, position, sentence.text, line, section, content, chunk.metadata, chunk.is_added)
            )
        transaction.append_rows(self._entry.id, rows)
        self._size += len(rows)

    def _restore_detector(self, entry: SourceEntry, position: int) -> DuplicateDetector:
        """Rebuild the detector when a load resumes at `position` of a document."""
        detector, end = DuplicateDetector(), make_sentence_id(entry.id, self._size)
        for stored in self._store.iter_sentences([(end - position % DUPLICATE_WINDOW, end)]):
            detector.check_sentence(stored.premise, stored.paragraph, stored.facts or b"")
        return detector
