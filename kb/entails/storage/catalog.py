"""The sources of a knowledge base, and the scope of a query."""

import os
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import apsw
import numpy as np

from entails.storage.attributes import Filter
from entails.storage.cache import Cache
from entails.storage.ids import LOW_BITS, Range, make_sentence_id
from entails.storage.migrations import get_format_version
from entails.storage.ranges import (
    Bounds,
    contains_ids,
    from_ranges,
    intersect_bounds,
    subtract_bounds,
    to_ranges,
    unpack_bounds,
)
from entails_api.errors import NotFound
from entails_api.inputs import escape_surrogates
from entails_api.results import Source

CACHED_SCOPES = 32
CACHED_LINKS = 50_000


class SourceEntry(NamedTuple):
    """Queries read `live` rows, a `draft` will replace one, and `dead` rows await purging."""

    id: int
    name: str
    status: Literal["live", "draft", "dead"]
    reader: str
    nonce: int
    fingerprint: str
    complete: bool
    layout: str
    size: int
    documents: int
    sentences: int
    facts: int
    keywords: int
    # Format 1 lacks these columns.
    active: bool = True
    directory: str = ""
    prose: int = 0
    deleted: bytes = b""

    @property
    def range(self) -> Range:
        return make_sentence_id(self.id), make_sentence_id(self.id, self.size)

    def list_stored_ranges(self) -> list[Range]:
        """Return the id ranges of the source's sentences, without its deleted records."""
        return to_ranges(subtract_bounds(from_ranges([self.range]), unpack_bounds(self.deleted)))

    def to_source(self, *, is_loading: bool = False) -> Source:
        status = (
            "missing" if not self.active else "incomplete" if is_loading or not self.complete else "active"
        )
        return Source(self.name, self.sentences, self.facts, self.layout, status, self.directory)


def select_entries(connection: apsw.Connection, condition: str, *values: str | int) -> list[SourceEntry]:
    """Return the rows of `sources` that satisfy the SQL `condition`, in id order."""
    columns: tuple[str, ...] = SourceEntry._fields
    if get_format_version(connection) == 1:
        columns = columns[: -len(SourceEntry._field_defaults)]
    sql = f"SELECT {', '.join(columns)} FROM sources WHERE {condition} ORDER BY id"
    return [SourceEntry(*row) for row in connection.execute(sql, values)]


@dataclass(frozen=True, eq=False)
class Scope:
    """The sentence ids that a query may read, with their counts."""

    bounds: Bounds
    documents: int
    sentences: int
    """Those in the keyword and vector indexes, with or without facts."""
    keywords: int

    def __contains__(self, sentence: int) -> bool:
        return bisect_right(self._boundaries, sentence) % 2 == 1

    @cached_property
    def _boundaries(self) -> list[int]:
        boundaries: list[int] = self.bounds.tolist()
        return boundaries

    @cached_property
    def ranges(self) -> list[Range]:
        return to_ranges(self.bounds)

    @cached_property
    def links(self) -> Cache[list[str]]:
        """The results of is-a lookups in this scope."""
        return Cache(CACHED_LINKS)

    @cached_property
    def row_bounds(self) -> Bounds:
        """`bounds` as row ids of the full-text indexes."""
        return self.bounds << LOW_BITS


class Catalog:
    """All the sources at one version of the database."""

    def __init__(self, connection: apsw.Connection, version: int) -> None:
        self.version = version
        self.entries = select_entries(connection, "true")
        self.live = {entry.name: entry for entry in self.entries if entry.status == "live"}
        self.active = [entry for entry in self.live.values() if entry.active]
        self.readers = {entry.reader for entry in self.live.values()}
        self._scopes: Cache[Scope] = Cache(CACHED_SCOPES)

    def find_source(self, name: str) -> SourceEntry:
        for variant in list_name_variants(name):
            if variant in self.live:
                return self.live[variant]
        raise make_unknown_source_error(name)

    def select_sources(self, names: Iterable[str] | None) -> list[SourceEntry]:
        """Return the active sources among `names`, or all of them for None."""
        return self.active if names is None else [e for e in map(self.find_source, names) if e.active]

    @cached_property
    def full_scope(self) -> Scope:
        return self.build_scope({entry.id: entry.size for entry in self.active})

    def get_scope(self, connection: apsw.Connection, names: tuple[str, ...] | None, where: Filter) -> Scope:
        """Return the scope of the documents in the sources `names` that match `where`."""
        if names is None and not where:
            return self.full_scope
        sizes = {entry.id: entry.size for entry in self.select_sources(names)}
        key = tuple(sizes), where
        return self._scopes.get(key) or self._scopes.put(
            key, filter_scope(connection, self.build_scope(sizes), where), 1
        )

    def build_scope(self, sizes: Mapping[int, int]) -> Scope:
        """Return the scope of the first `sizes[id]` sentences of each source, with adjacent ranges merged."""
        ranges: list[Range] = []
        is_adjacent = False
        for entry in self.entries:
            if entry.id in sizes:
                first = ranges.pop()[0] if is_adjacent else make_sentence_id(entry.id)
                ranges.append((first, make_sentence_id(entry.id, min(entry.size, sizes[entry.id]))))
            is_adjacent = sizes.get(entry.id, -1) >= entry.size
        selected = [entry for entry in self.entries if entry.id in sizes]
        deleted = unpack_bounds(b"".join(entry.deleted for entry in selected))
        return Scope(
            subtract_bounds(from_ranges(ranges), deleted),
            sum(entry.documents for entry in selected),
            sum(entry.sentences + entry.prose for entry in selected),
            sum(entry.keywords for entry in selected),
        )


def filter_scope(connection: apsw.Connection, scope: Scope, where: Filter) -> Scope:
    """Return the part of `scope` whose documents match `where`."""
    if not where:
        return scope
    sql = "SELECT document FROM attributes WHERE key = ? AND value = ?"
    matches = (
        {document for (document,) in connection.executemany(sql, [(key, value) for value in values])}
        for key, values in where
    )
    ids = np.array(sorted(set.intersection(*matches)), np.int64)
    ids = ids[contains_ids(scope.bounds, ids)]
    sql = "SELECT id, end_id, documents, sentences + prose, keywords FROM documents WHERE id IN carray(?)"
    rows = sorted(connection.execute(sql, (apsw.carray(ids),))) if len(ids) else []
    bounds = intersect_bounds(scope.bounds, from_ranges((first, end) for first, end, *_ in rows))
    return Scope(bounds, *(sum(row[column] for row in rows) for column in (2, 3, 4)))


def list_name_variants(name: str) -> Iterable[str]:
    """Yield `name` and its absolute path, which is the source name of a loaded file."""
    name = escape_surrogates(name)
    yield name
    if name and "\0" not in name:
        yield escape_surrogates(os.path.realpath(os.path.expanduser(name)))  # noqa: PTH111


def make_unknown_source_error(name: str) -> NotFound:
    return NotFound(f"there is no source named {name!r}; `sources` lists them")
