"""Posting lists: read from a full-text index once, kept in memory, and intersected in NumPy.

FTS5 opens a cursor for every term of a query and steps through them all, which takes milliseconds for the
dozens of terms that name a word's ancestors. Those terms come back in query after query.
"""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

import apsw
import numpy as np
from msgspec import json
from numpy.typing import NDArray

from entails.storage.cache import Cache
from entails.storage.catalog import Catalog
from entails.storage.ids import Range, get_source_range, make_sentence_id, to_index_range
from entails.storage.ranges import Bounds, contains_ids, to_ranges

type Postings = NDArray[np.int64]
"""The rows of a full-text index that have a term, in rising order."""

CACHED_ROWS = 16 << 20
CACHED_GROUP_ROWS = 4 << 20
ENTRY_OVERHEAD_ROWS = 128
"""The weight of a cache entry in addition to its rows, so that rare terms cannot fill the memory."""
TERM_OVERHEAD_ROWS = 8
MAX_HISTORY_VERSIONS = 256
SHORT_LIST_ROWS = 512
"""Lists shorter than this are merged before they are searched."""
ROWS_PER_SLICE = 16
"""A list with more rows than this for each boundary of a scope is filtered by slicing, not by a mask."""

_EMPTY_RANGE: Range = (1 << 57, 0)
_FULL_RANGE: Range = (0, 1 << 57)
_EMPTY: Postings = np.empty(0, np.int64)
_UNREAD = (-1, _EMPTY)


class PostingGroup(NamedTuple):
    """The union of several terms' rows."""

    row_count: int
    lists: list[Postings]
    """None is empty, and the short ones are merged."""


class _History(NamedTuple):
    catalog: Catalog
    """The newest that was seen."""
    changed: dict[int, Range]
    """For each recent version, a range of sentences that holds every change since."""


class PostingCache:
    """A write does not empty it: of each list, only the range of sentences that changed is read again."""

    def __init__(self, index: str) -> None:
        self._index = index
        self._entries: Cache[tuple[int, Postings]] = Cache(CACHED_ROWS)
        """Each term's rows, after the version at which they were read."""
        self._groups: Cache[PostingGroup] = Cache(CACHED_GROUP_ROWS)
        self._history: _History | None = None

    def get_postings(
        self, connection: apsw.Connection, catalog: Catalog, terms: Iterable[str]
    ) -> dict[str, Postings]:
        """Each term's rows in one snapshot, for all sources."""
        found: dict[str, Postings] = {}
        stale: dict[int, list[str]] = {}
        for term in terms:
            version, found[term] = self._entries.get(term) or _UNREAD
            if version != catalog.version:
                stale.setdefault(version, []).append(term)
        for version, outdated in stale.items():
            span = self._get_changed_ranges(catalog).get(version, _FULL_RANGE)
            for term, fresh in zip(
                outdated, _read_postings(connection, self._index, outdated, span), strict=True
            ):
                rows = found[term] = _replace_range(found[term], fresh, span)
                self._entries.put(term, (catalog.version, rows), len(rows) + ENTRY_OVERHEAD_ROWS)
        return found

    def get_group(self, connection: apsw.Connection, catalog: Catalog, terms: Sequence[str]) -> PostingGroup:
        """Return the rows with any of `terms`. A search repeats its groups, such as a word's hypernyms."""
        key = catalog.version, *terms
        if group := self._groups.get(key):
            return group
        lists = [rows for rows in self.get_postings(connection, catalog, terms).values() if len(rows)]
        group = PostingGroup(sum(map(len, lists)), _merge_short_lists(lists))
        return self._groups.put(
            key, group, group.row_count + ENTRY_OVERHEAD_ROWS + TERM_OVERHEAD_ROWS * len(terms)
        )

    def _get_changed_ranges(self, catalog: Catalog) -> dict[int, Range]:
        history = self._history
        if history is None or history.catalog.version < catalog.version:
            changed = {}
            if history:
                latest = _compute_changed_range(history.catalog, catalog)
                recent = list(history.changed.items())[-MAX_HISTORY_VERSIONS:]
                changed = {version: _get_enclosing_range([span, latest]) for version, span in recent}
            history = self._history = _History(catalog, changed | {catalog.version: _EMPTY_RANGE})
        return history.changed if history.catalog.version == catalog.version else {}


def _compute_changed_range(old: Catalog, new: Catalog) -> Range:
    """A shard uses the ids of uncommitted sentences again, and then their source has another nonce."""
    before, after = ({(e.id, e.nonce): e.size for e in catalog.entries} for catalog in (old, new))
    gone = [get_source_range(source) for source, _ in before.keys() - after.keys()]
    resized = [
        (make_sentence_id(source, min(size, was)), get_source_range(source)[1])
        for (source, nonce), size in after.items()
        if size != (was := before.get((source, nonce), 0))
    ]
    return _get_enclosing_range([_EMPTY_RANGE, *gone, *resized])


def _get_enclosing_range(spans: Sequence[Range]) -> Range:
    return min(first for first, _ in spans), max(end for _, end in spans)


def _read_postings(connection: apsw.Connection, index: str, terms: list[str], span: Range) -> list[Postings]:
    # One string crosses into Python much faster than a row for each posting.
    sql = f"""SELECT (
            SELECT group_concat(rowid) FROM {index} WHERE {index} MATCH value AND rowid >= ?2 AND rowid < ?3
        ) FROM carray(?1)"""
    quoted = tuple('"' + term.replace('"', '""') + '"' for term in terms)  # Never parsed as operators.
    return [
        np.array(json.decode(f"[{rows}]"), np.int64) if rows else _EMPTY
        for (rows,) in connection.execute(sql, (apsw.carray(quoted), *to_index_range(span)))
    ]


def _replace_range(rows: Postings, fresh: Postings, span: Range) -> Postings:
    if not len(rows):
        return fresh
    first, end = rows.searchsorted(to_index_range(span))
    return rows if first >= end and not len(fresh) else np.concatenate([rows[:first], fresh, rows[end:]])


def filter_rows(rows: Postings, bounds: Bounds) -> Postings:
    """Return the `rows` within `bounds`."""
    if not len(bounds) or not len(rows):
        return _EMPTY
    if len(bounds) == 2:
        first, end = rows.searchsorted(bounds).tolist()
        return rows[first:end]
    if len(bounds) * ROWS_PER_SLICE > len(rows):
        return rows[contains_ids(bounds, rows)]
    return np.concatenate([rows[first:end] for first, end in to_ranges(rows.searchsorted(bounds))])


def contains_rows(rows: Postings, candidates: Postings) -> NDArray[np.bool_]:
    found: NDArray[np.bool_] = rows.take(rows.searchsorted(candidates), mode="clip") == candidates
    return found


def merge_postings(lists: Sequence[Postings]) -> Postings:
    if len(lists) == 1:
        return lists[0]
    rows = np.concatenate(lists)
    rows.sort()
    distinct = np.ones(len(rows), np.bool_)
    np.not_equal(rows[1:], rows[:-1], out=distinct[1:])
    return rows[distinct]


def intersect_postings(groups: Sequence[PostingGroup], bounds: Bounds, limit: int) -> list[int]:
    """Return the first `limit` rows within `bounds` that are in each of the non-empty `groups`."""
    rarest, *others = sorted(groups, key=attrgetter("row_count"))
    rows = filter_rows(merge_postings(rarest.lists), bounds)
    found: list[int] = []
    size = SHORT_LIST_ROWS
    while len(rows) and len(found) < limit:
        block, rows, size = rows[:size], rows[size:], size * 4
        for _, (first, *rest) in others:
            if not len(block):
                break
            kept = contains_rows(first, block)
            for postings in rest:
                kept |= contains_rows(postings, block)
            block = block[kept]
        found += block[: limit - len(found)].tolist()
    return found


def _merge_short_lists(group: Sequence[Postings]) -> list[Postings]:
    short, long = (
        [rows for rows in group if len(rows) < SHORT_LIST_ROWS],
        [rows for rows in group if len(rows) >= SHORT_LIST_ROWS],
    )
    return [merge_postings(short), *long] if short else long
