"""Add, load and reindex."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from hashlib import blake2b
from io import BytesIO

from entails.documents import Document, read_file, read_texts
from entails.ingestion.batch_writer import BatchWriter
from entails.ingestion.chunking import split_into_chunks
from entails.ingestion.events import Event, Finish, Start
from entails.ingestion.feeds import FileFeed, ReadOptions
from entails.ingestion.pipeline import AnalyzedJob, analyze_events
from entails.ingestion.pool import Workers
from entails.ingestion.reindex import get_stored_fingerprint, iter_reindex_events
from entails.storage.catalog import SourceEntry
from entails.storage.store import Store
from entails.storage.transaction import Transaction
from entails.syntax.parser import Parser
from entails_api.errors import DeadlineExceeded, InvalidInput, LimitExceeded
from entails_api.inputs import STANDARD_INPUT, Inputs, escape_surrogates
from entails_api.interface import Progress
from entails_api.passages import Scalar
from entails_api.results import Report

SAVE_INTERVAL_SENTENCES = 20_000
"""During a load the FAISS index is saved after this many sentences."""
MIN_MERGE_SENTENCES = 1000
"""After a load of this many sentences, each full-text index is merged."""
MAINTENANCE_GROWTH_DIVISOR = 8
"""Both take time proportional to the store's size, so they also wait until it has grown by an eighth."""
MAX_NAME_CHARACTERS = 1000


class Loader:
    def __init__(
        self,
        store: Store,
        parser: Parser,
        workers: Workers | None,
        cancelled: Callable[[], bool] | None = None,
    ) -> None:
        self._store = store
        self._parser = parser
        self._workers = workers
        self._cancelled = cancelled

    def add(
        self,
        texts: Sequence[str],
        source: str,
        *,
        title: str = "",
        record: str = "",
        metadata: Mapping[str, Scalar] | None = None,
        request: str = "",
    ) -> Report:
        """Atomically append one document to `source`, replacing any document with the id `record`."""
        store = self._store
        store.database.check_writable()
        check_names(source=source, title=title, record_id=record, request_id=request)
        items = read_texts(texts, title=title, source=source)
        items = [
            item._replace(record=record, metadata=metadata or {}, is_added=True)
            if isinstance(item, Document)
            else item
            for item in items
        ]
        if record and not any(isinstance(item, Document) for item in items):
            raise InvalidInput(f"the record {record!r} has no text; use `remove` to delete a record")
        # Analysis is slow, so it precedes the writer lock.
        jobs = list(self.analyze_events(split_into_chunks(items)))
        arguments = (texts, source, title, record, metadata) if record or metadata else (texts, source, title)
        digest = blake2b(ascii(arguments).encode()).digest() if request else b""
        with store.lock_writer():
            with store.open_transaction() as transaction:
                if request and (report := transaction.find_request_report(request, digest)):
                    return report
                if not jobs:
                    return Report()
                report = self._append_jobs(transaction, source, jobs)
                if request:
                    transaction.save_request_report(request, digest, source, report)
            store.try_cleanup()
        return report

    def _append_jobs(self, transaction: Transaction, source: str, jobs: list[AnalyzedJob]) -> Report:
        writer, entry = BatchWriter(self._store), transaction.find_entry(source)
        if entry:
            self._store.check_readers({entry.reader})
            if not entry.active:
                raise InvalidInput(
                    f"the source {source!r} is inactive because its file is missing; "
                    "load the file, remove the source, or add to another source"
                )
        writer.start_source(transaction, Start(source, resumed_entry=entry), self._get_last_line(entry))
        for job in jobs:
            writer.write_job(transaction, job)
        if entry:
            writer.finish_append(transaction)
        else:
            writer.finish_source(transaction, Finish())
        return writer.build_report()

    def _get_last_line(self, entry: SourceEntry | None) -> int:
        spans = entry.list_stored_ranges() if entry else []
        return self._store.read_page((spans[-1][1] - 1, spans[-1][1]))[0].premise.line if spans else 0

    def load(
        self,
        inputs: Inputs,
        options: ReadOptions,
        progress: Progress | None = None,
        *,
        source: str | None = None,
        replace: bool = False,
        keep_missing: bool = False,
    ) -> Report:
        store, files = self._store, inputs.files
        read_file(BytesIO(), **options._asdict())  # Raises for a bad option once, and not for each file.
        if source is not None:
            check_names(source=source)
            if len(files) != 1 or inputs.locations:
                raise InvalidInput("`source` names one source, so give exactly one file or standard input")
        total = sum(file.get_size() for file in files) if all(file.path for file in files) else 0
        writer = BatchWriter(store)
        for skip in inputs.unread:
            writer.record_skip(skip)
        with store.lock_writer():
            self._prepare_load(writer, inputs, source, keep_missing=keep_missing)
            feed = FileFeed(store, files, options, source=source, replace=replace)
            return self._run_pipeline(writer, feed, total, progress)

    def _prepare_load(
        self, writer: BatchWriter, inputs: Inputs, source: str | None, *, keep_missing: bool
    ) -> None:
        """Deactivate the sources of missing files, and mark the files to load as pending."""
        live = self._store.get_catalog().live
        sources = [entry.to_source() for entry in live.values()]
        changed = (inputs.find_within if keep_missing else inputs.find_missing)(sources)
        names = [source] if source else [file.name for file in inputs.files if file.name != STANDARD_INPUT]
        with self._store.open_transaction() as transaction:
            for changed_source in changed:
                writer.set_active(transaction, live[changed_source.name], active=keep_missing)
            # This load supersedes an interrupted one of the same directories.
            for name in filter(inputs.covers_path, transaction.list_pending_files()):
                transaction.delete_pending_file(name)
            transaction.add_pending_files(names)

    def deactivate(self, names: Sequence[str]) -> Report:
        store, writer = self._store, BatchWriter(self._store)
        with store.lock_writer():
            entries = dict.fromkeys(map(store.get_catalog().find_source, names))
            with store.open_transaction() as transaction:
                for entry in entries:
                    writer.set_active(transaction, entry, active=False)
            store.try_cleanup()
        return writer.build_report()

    def reindex(self, progress: Progress | None = None, *, only_outdated: bool = False) -> Report:
        """Analyze again the sources of another reader version or, if there are none, all sources."""
        store = self._store
        with store.lock_writer():
            entries = list(store.get_catalog().live.values())
            outdated = [entry for entry in entries if entry.reader != store.reader]
            return self._reindex_sources(store, outdated if outdated or only_outdated else entries, progress)

    def copy_sources(
        self, original: Store, entries: Sequence[SourceEntry], progress: Progress | None
    ) -> None:
        """Make the store hold exactly `entries` of `original`, analyzing those that are new or changed."""
        with self._store.lock_writer():
            stored = self._store.get_catalog().live
            for name in stored.keys() - {entry.name for entry in entries}:
                self._store.remove(name)
            copied = {entry.fingerprint for entry in stored.values() if entry.complete}
            changed = [entry for entry in entries if get_stored_fingerprint(entry) not in copied]
            self._reindex_sources(original, changed, progress)

    def _reindex_sources(
        self, original: Store, entries: Sequence[SourceEntry], progress: Progress | None
    ) -> Report:
        events = iter_reindex_events(original, entries, self._store)
        total = sum(entry.size for entry in entries)
        return self._run_pipeline(BatchWriter(self._store), events, total, progress)

    def _run_pipeline(
        self, writer: BatchWriter, events: Iterable[Event], total: int, progress: Progress | None
    ) -> Report:
        """Commit each job as it arrives, so that an interrupted run can be resumed."""
        store = self._store
        initial_count = store.get_catalog().full_scope.sentences
        with closing(self.analyze_events(events)) as jobs:
            for job in jobs:
                with store.open_transaction() as transaction:
                    writer.write_job(transaction, job)
                if progress:
                    progress(writer.done, total, writer.sentences)
                growth_limit = (initial_count + writer.sentences) // MAINTENANCE_GROWTH_DIVISOR
                store.run_cleanup(max(SAVE_INTERVAL_SENTENCES, growth_limit))
        if writer.sentences >= max(MIN_MERGE_SENTENCES, initial_count // MAINTENANCE_GROWTH_DIVISOR):
            store.merge_segments()
        store.run_cleanup(0)
        return writer.build_report()

    def analyze_events(self, events: Iterable[Event]) -> Generator[AnalyzedJob]:
        with closing(analyze_events(events, self._parser, self._workers)) as jobs:
            for job in jobs:
                self.check_cancelled()
                yield job

    def check_cancelled(self) -> None:
        if self._cancelled and self._cancelled():
            raise DeadlineExceeded("the call was cancelled before all of its text was stored")


def check_names(**names: str) -> None:
    """Validate the values of the parameters `names`."""
    for parameter, name in names.items():
        if not isinstance(name, str) or escape_surrogates(name) != name:
            raise InvalidInput(f"`{parameter}` must be a string of valid Unicode")
        if len(name) > MAX_NAME_CHARACTERS:
            raise LimitExceeded(f"`{parameter}` is over the limit of {MAX_NAME_CHARACTERS:,} characters")
        if parameter == "source" and not name.strip():
            raise InvalidInput("the source's name is empty")
