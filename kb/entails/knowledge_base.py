"""The embedded knowledge base: the one class that users of the library need.

Each task is imported when it is first called, so that opening and listing do not wait for the parser.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from copy import copy
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from entails.ingestion.export import export
from entails.ingestion.feeds import ReadOptions
from entails.ingestion.operations import Loader, check_names
from entails.ingestion.passages import CallStoreBuilder
from entails.ingestion.upgrade import Upgrader
from entails.ingestion.worker import get_reader_version
from entails.storage.attributes import build_filter
from entails.storage.cluster.deployment import create_store_and_workers, may_upgrade, open_database
from entails.storage.union import Union
from entails.storage.view import IndexPart
from entails.syntax.parser import DEFAULT_PARSER, Parser
from entails_api.errors import InvalidInput
from entails_api.inputs import list_inputs
from entails_api.interface import Given, Paths, Progress, Reasoner, Texts
from entails_api.passages import Scalar, Where, normalize_premises, validate_metadata, validate_where
from entails_api.results import (
    Analysis,
    Answer,
    CheckResult,
    Choice,
    Clause,
    Conflict,
    FindResult,
    Report,
    Source,
    Stats,
)

if TYPE_CHECKING:
    from entails.evidence.model import Model
    from entails.inference.edges.sources import EdgeSource

type Location = str | os.PathLike[str]


class KnowledgeBase(Reasoner):
    """English sentences, in memory or in a directory, of which claims can be asked. Thread-safe.

    Every query reads one snapshot. `premises` are texts, passages and files (as path objects) that hold
    for that call alone. `sources` names the only stored sources to search, and `where` filters stored
    records and passages by their metadata. With `allow_learned=False` the classifier is never loaded.
    """

    def __init__(
        self,
        path: Location | None = None,
        *,
        read_only: bool = False,
        create: bool = True,
        model: Model | Location | None = None,
        workers: int | None = None,
        cancelled: Callable[[], bool] | None = None,
        shards: int | None = None,
        ray: str | None = None,
        parser: Parser | None = None,
        edge_sources: Sequence[EdgeSource] = (),
    ) -> None:
        """
        `model` is a trained model or its file. `workers` is the number of processes for a large load, by
        default one per core. `cancelled` is polled during long calls, which raise `DeadlineExceeded` once
        it returns true. `shards` is the shard count of a new directory. `ray` is the address of a Ray
        cluster, or "local", that analyzes loaded text and serves the shards. `parser` must be picklable.
        `edge_sources` supply word entailments to `ask` and `ask_many`, before the built-in ones.
        """
        if workers is not None and workers < 1:
            raise InvalidInput("`workers` must be at least 1")
        if isinstance(model, str | os.PathLike):
            from entails.evidence.model import Model

            model = Model.load(Path(model))
        self.path = None if path is None else _resolve_path(path)
        self._model = model
        self._cancelled = cancelled
        self._edge_sources = tuple(edge_sources)
        self._parser = parser or DEFAULT_PARSER
        reader = get_reader_version(self._parser)
        database = open_database(self.path, read_only=read_only, create=create, shards=shards)
        self._store, pool = create_store_and_workers(database, reader, workers, ray)
        create_loader = partial(Loader, parser=self._parser, workers=pool, cancelled=cancelled)
        self._call_stores = CallStoreBuilder(reader, create_loader)
        self._loader = create_loader(self._store)
        self._upgrader = Upgrader(self._store, create_loader, in_place=may_upgrade(database))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"KnowledgeBase({str(self.path)!r})" if self.path else "KnowledgeBase()"

    def close(self) -> None:
        self._upgrader.close()
        self._store.close()

    def using(self, model: Model) -> Self:
        """Return a handle on the same store that answers with `model`. Closing either closes both."""
        other = copy(self)
        other._model = model
        return other

    # Sources

    def add(
        self,
        texts: Texts,
        source: str = "added",
        *,
        title: str = "",
        request_id: str = "",
        record_id: str = "",
        metadata: Mapping[str, Scalar] | None = None,
    ) -> Report:
        """Append `texts` to `source` as one document, which replaces any record with the id `record_id`.

        A call that repeats a `request_id` has no effect, and returns the first call's report.
        """
        texts, metadata = _to_strings(texts, "texts"), validate_metadata(metadata)
        self._upgrade_for_writing()
        return self._loader.add(
            texts, source, title=title, record=record_id, metadata=metadata, request=request_id
        )

    def load(
        self,
        paths: Paths,
        *,
        layout: str | None = None,
        format: str | None = None,
        column: str | None = None,
        progress: Progress | None = None,
        source: str | None = None,
        replace: bool = False,
        keep_missing: bool = False,
    ) -> Report:
        """Load files, directories, glob patterns or "-". Each file is a source, and replaces its old version.

        `source` is the name to store the only file under. `replace` lets an export replace stored sources.
        A source whose file has left a loaded directory becomes inactive, unless `keep_missing` is set.
        """
        inputs = list_inputs(paths, self.sources())
        self._upgrade_for_writing()
        options = ReadOptions(layout, format, column)
        return self._loader.load(
            inputs, options, progress, source=source, replace=replace, keep_missing=keep_missing
        )

    def sources(self) -> list[Source]:
        """Return the sources, sorted by name."""
        return self._store.list_sources()

    def remove(self, source: Location, *, record_id: str | None = None) -> Source:
        """Delete `source`, or only its record `record_id`, and return the counts of what was deleted."""
        [name] = _to_source_names([source])
        if record_id is not None:
            check_names(record_id=record_id)
            self._upgrade_for_writing()
        with self._store.lock_writer():
            return (
                self._store.remove(name) if record_id is None else self._store.remove_record(name, record_id)
            )

    def deactivate(self, sources: Texts) -> Report:
        """Mark `sources` as missing: they stay stored and listed, and prove nothing until loaded again."""
        return self._loader.deactivate(_to_source_names(sources))

    def stats(self) -> Stats:
        return self._store.stats()

    def is_outdated(self) -> bool:
        """Return True if some sources have another reader version, and must be reindexed."""
        return self._store.is_outdated()

    def upgrade(self, *, progress: Progress | None = None) -> None:
        """Reindex the outdated sources now, as the first query or load otherwise would."""
        self._upgrader.get_current_store(progress)

    def _upgrade_for_writing(self) -> None:
        if self._upgrader.in_place:
            self.upgrade()

    def reindex(self, *, progress: Progress | None = None) -> Report:
        """Analyze the outdated sources again or, if there are none, all sources."""
        return self._loader.reindex(progress)

    def export(self, path: Location, *, overwrite: bool = False) -> int:
        """Write the active sources as JSON Lines that `load` restores. Return the sentence count."""
        return export(self._store, _resolve_path(path), overwrite=overwrite)

    def backup(self, path: Location) -> None:
        """Copy the knowledge base to a new directory, even while it is in use."""
        self._store.backup(_resolve_path(path))

    # Queries

    def ask_many(
        self,
        claims: Iterable[str],
        premises: Given = (),
        sources: Texts | None = None,
        strict: bool = False,
        *,
        budget: int | None = None,
        min_confidence: float | None = None,
        allow_learned: bool = True,
        where: Where | None = None,
        nearest_evidence: bool = False,
    ) -> list[Answer]:
        """An answer to each claim, in order. `strict` admits valid logic alone."""
        from entails.inference.edges.sources import DEFAULT_EDGE_SOURCES
        from entails.tasks.ask import ask_many

        claims = _to_strings(claims, "claims")
        with self.view(premises, sources, where) as view:
            return ask_many(
                view,
                claims,
                strict=strict,
                allow_learned=allow_learned,
                budget=budget,
                nearest_evidence=nearest_evidence,
                min_confidence=min_confidence,
                model=self._model,
                cancelled=self._cancelled,
                parser=self._parser,
                edge_sources=(*self._edge_sources, *DEFAULT_EDGE_SOURCES),
            )

    def choose(
        self,
        question: str,
        options: Sequence[str],
        premises: Given = (),
        sources: Texts | None = None,
        *,
        allow_learned: bool = True,
    ) -> Choice:
        """Answer a multiple-choice question."""
        from entails.tasks.choose import choose, extract_context

        with self.view([*normalize_premises(premises), *extract_context(question)], sources) as view:
            return choose(
                view,
                question,
                options,
                allow_learned=allow_learned,
                model=self._model,
                parser=self._parser,
                cancelled=self._cancelled,
            )

    def check(
        self,
        text: str,
        premises: Given = (),
        sources: Texts | None = None,
        strict: bool = False,
        *,
        allow_learned: bool = True,
        where: Where | None = None,
        min_confidence: float | None = None,
    ) -> CheckResult:
        """Ask each clause of a text."""
        from entails.tasks.check import check

        with self.view(premises, sources, where) as view:
            return check(
                view,
                text,
                strict=strict,
                allow_learned=allow_learned,
                min_confidence=min_confidence,
                model=self._model,
                parser=self._parser,
                cancelled=self._cancelled,
            )

    def find(
        self,
        question: str,
        premises: Given = (),
        sources: Texts | None = None,
        *,
        limit: int = 20,
        offset: int = 0,
        strict: bool = False,
        allow_learned: bool = True,
        where: Where | None = None,
    ) -> FindResult:
        """The proved answers to a question such as "What do cats eat?"."""
        from entails.tasks.find import find

        with self.view(premises, sources, where) as view:
            return find(
                view,
                question,
                limit,
                offset,
                strict=strict,
                allow_learned=allow_learned,
                model=self._model,
                parser=self._parser,
                cancelled=self._cancelled,
            )

    def conflicts(
        self,
        source: str | None = None,
        *,
        exceptions: bool = False,
        limit: int | None = None,
        offset: int = 0,
        allow_learned: bool = True,
    ) -> list[Conflict]:
        """Stored sentences that contradict each other, or those of which one is in `source`."""
        from entails.tasks.conflicts import conflicts

        names = None if source is None else _to_source_names([source])
        with self._upgrader.get_current_store().open_views(None, names) as (view, chosen):
            return conflicts(
                view,
                chosen.scan_facts(),
                exceptions=exceptions,
                limit=limit,
                offset=offset,
                allow_learned=allow_learned,
                model=self._model,
                parser=self._parser,
                cancelled=self._cancelled,
            )

    def split(self, text: str, *, short: bool = False) -> list[Clause]:
        """The clauses that a text entails."""
        from entails.tasks.split import split

        return split(text, short=short, parser=self._parser)

    def analyze(self, sentence: str) -> Analysis:
        """How a sentence is read: the polarity and sense of each word, and its facts."""
        from entails.tasks.analyze import analyze

        return analyze(sentence, self._parser)

    @contextmanager
    def view(
        self, premises: Given = (), sources: Texts | None = None, where: Where | None = None
    ) -> Iterator[IndexPart]:
        """Yield the `PremiseIndex` of one snapshot, for custom tasks."""
        names = None if sources is None else _to_source_names(sources)
        given, metadata_filter = normalize_premises(premises), build_filter(validate_where(where))
        with ExitStack() as stack:
            parts: list[IndexPart] = []
            if given:
                store = stack.enter_context(closing(self._call_stores.build_store(given, metadata_filter)))
                parts += stack.enter_context(store.open_views(None, where=metadata_filter))
            snapshot = stack.enter_context(ExitStack())
            store = self._upgrader.get_current_store()
            [stored] = snapshot.enter_context(store.open_views(names, where=metadata_filter))
            if stored.count_documents() or not parts:
                parts.append(stored)
            else:
                snapshot.close()  # The snapshot of an in-memory store would block other threads.
            yield Union(parts) if len(parts) > 1 else parts[0]


def _resolve_path(path: Location) -> Path:
    if not isinstance(path, str | os.PathLike) or not os.fspath(path) or "\0" in os.fspath(path):
        raise InvalidInput(f"{path!r} is not a path")
    return Path(path).expanduser().resolve()


def _to_list(items: object, parameter_name: str) -> list[Any]:
    if isinstance(items, str | os.PathLike):
        return [items]
    if isinstance(items, bytes) or not isinstance(items, Iterable):
        raise InvalidInput(
            f"{parameter_name} must be a string or an iterable of strings, not {type(items).__name__}"
        )
    return list(items)


def _to_strings(items: object, parameter_name: str) -> list[str]:
    strings = []
    for item in _to_list(items, parameter_name):
        if not isinstance(item, str):
            raise InvalidInput(f"{parameter_name} must be strings, not {type(item).__name__}")
        strings.append(item)
    return strings


def _to_source_names(sources: object) -> list[str]:
    listed = _to_list(sources, "sources")
    return _to_strings(
        [os.fspath(name) if isinstance(name, os.PathLike) else name for name in listed], "sources"
    )
