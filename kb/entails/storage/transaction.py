"""The changes that can be made to a store, all within one transaction."""

import dataclasses
import json
import secrets
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import apsw
from msgspec import msgpack

from entails.storage.attributes import ID_KEY, list_attributes
from entails.storage.catalog import SourceEntry, select_entries
from entails.storage.ids import (
    LOW_BITS,
    LOW_MASK,
    MAX_SOURCE_SENTENCES,
    Range,
    get_source_range,
    make_sentence_id,
    to_index_range,
)
from entails.storage.ranges import from_ranges, merge_bounds, pack_bounds, unpack_bounds
from entails.storage.records import Row
from entails_api.errors import InvalidInput, LimitExceeded
from entails_api.results import Report, Skipped

FULL_TEXT_TABLES = ("logic", "words")
MAX_STORED_REQUESTS = 100_000


class Counts(NamedTuple):
    """The counters of a row of `sources` or `documents`."""

    documents: int
    sentences: int
    prose: int
    facts: int
    keywords: int

    def __neg__(self) -> Counts:
        return Counts(*(-count for count in self))


_ADD_COUNTS = ", ".join(f"{name} = {name} + ?" for name in Counts._fields)


class Transaction:
    def __init__(self, connection: apsw.Connection, reader: str) -> None:
        self._connection = connection
        self._execute = connection.execute
        self._reader = reader

    # Sources

    def find_entry(self, name: str, status: str = "live") -> SourceEntry | None:
        return find_entry(self._connection, name, status)

    def get_entry(self, source: int) -> SourceEntry:
        return select_entries(self._connection, "id = ?", source)[0]

    def create_source(self, name: str, fingerprint: str = "", *, draft: bool = False) -> SourceEntry:
        """Create an empty source. It replaces any earlier draft of the same name."""
        if stale := self.find_entry(name, "draft"):
            self.mark_dead(stale)
        source = self._execute("UPDATE state SET next_source = next_source + 1 RETURNING next_source - 1").get
        self._execute(
            "INSERT INTO sources (id, name, status, reader, nonce, fingerprint) VALUES (?, ?, ?, ?, ?, ?)",
            (source, name, "draft" if draft else "live", self._reader, secrets.randbits(62), fingerprint),
        )
        return self.get_entry(source)

    def copy_source_entry(self, entry: SourceEntry) -> None:
        """Create an empty draft of another store's source under the same id, unless it exists."""
        self._execute(
            """INSERT OR IGNORE INTO sources (id, name, status, reader, nonce, fingerprint)
            VALUES (?, ?, 'draft', ?, ?, '')""",
            (entry.id, entry.name, entry.reader, entry.nonce),
        )

    def update_source(self, source: int, **columns: str | bytes | bool | None) -> SourceEntry:
        assignments = ", ".join(f"{column} = ?" for column in columns)
        self._execute(f"UPDATE sources SET {assignments} WHERE id = ?", (*columns.values(), source))
        return self.get_entry(source)

    def complete_source(
        self, source: int, layout: str, fingerprint: str, errors: Sequence[Skipped] = ()
    ) -> SourceEntry:
        """Mark `source` as complete. A draft atomically replaces the source of the same name."""
        entry = self.get_entry(source)
        if entry.status == "draft" and (old := self.find_entry(entry.name)):
            self.mark_dead(old)
        packed = msgpack.encode(errors) if errors else None
        return self.update_source(
            source, status="live", complete=True, layout=layout, fingerprint=fingerprint, errors=packed
        )

    def set_active(self, entry: SourceEntry, *, active: bool) -> None:
        self.update_source(entry.id, active=active)
        self._count_unsaved(entry.sentences + entry.prose)

    def mark_dead(self, entry: SourceEntry) -> None:
        """Hide a source permanently. Its rows are deleted later, in batches."""
        self.update_source(entry.id, status="dead")
        self._count_unsaved(entry.sentences + entry.prose)

    def cancel_resume(self, entry: SourceEntry) -> None:
        """Make an interrupted load start over: after an edit, the row count is no valid offset."""
        if not entry.complete:
            self.update_source(entry.id, fingerprint="")
        if draft := self.find_entry(entry.name, "draft"):
            self.update_source(draft.id, fingerprint="")

    def list_pending_files(self) -> list[str]:
        return [name for (name,) in self._execute("SELECT name FROM pending_files")]

    def add_pending_files(self, names: Iterable[str]) -> None:
        self._connection.executemany("INSERT OR IGNORE INTO pending_files VALUES (?)", zip(names))

    def delete_pending_file(self, name: str) -> bool:
        """Return True if `name` was pending."""
        self._execute("DELETE FROM pending_files WHERE name = ?", (name,))
        return self._connection.changes() > 0

    # Sentences

    def append_rows(self, source: int, rows: Sequence[Row]) -> None:
        """Append consecutive sentences of one document to `source`."""
        if rows[-1].offset >= MAX_SOURCE_SENTENCES:
            raise LimitExceeded(f"a source holds at most {MAX_SOURCE_SENTENCES:,} sentences; split the file")
        contents = [row.content for row in rows if row.content]
        with_facts = sum(bool(content.terms) for content in contents)
        counts = Counts(
            documents=int(rows[0].position == 0),
            sentences=with_facts,
            prose=len(contents) - with_facts,
            facts=sum(len(content.terms) for content in contents),
            keywords=sum(min(content.keyword_count, LOW_MASK) for content in contents),
        )
        size = rows[-1].offset + 1
        self._execute(f"UPDATE sources SET size = ?, {_ADD_COUNTS} WHERE id = ?", (size, *counts, source))
        self._count_unsaved(len(contents))
        self._extend_document(source, rows[-1], counts)
        self._insert_rows(source, rows)

    def _extend_document(self, source: int, last: Row, counts: Counts) -> None:
        end = make_sentence_id(source, last.offset + 1)
        document, section = end - 1 - last.position, last.section
        if not counts.documents:
            self._execute(
                f"UPDATE documents SET end_id = ?, {_ADD_COUNTS} WHERE id = ?", (end, *counts, document)
            )
            if self._connection.changes():
                return
        self._execute(
            "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (document, end, section.record, last.is_added, *counts, last.metadata),
        )
        attributes = list_attributes(section.record, section.title, json.loads(last.metadata or "{}"))
        self._connection.executemany(
            "INSERT INTO attributes VALUES (?, ?, ?)", [(*attribute, document) for attribute in attributes]
        )

    def _insert_rows(self, source: int, rows: Sequence[Row]) -> None:
        base, insert = make_sentence_id(source), self._connection.executemany
        runs = groupby(rows, attrgetter("section"))
        insert(
            "INSERT INTO sections VALUES (?, ?)",
            [(base + next(run).offset, msgpack.encode(section)) for section, run in runs],
        )
        insert(
            "INSERT INTO sentences VALUES (?, ?, ?, ?, ?, ?)",
            [_to_sentence_columns(base, row) for row in rows],
        )
        contents = [(base + row.offset, row.content) for row in rows if row.content]
        insert(
            "INSERT OR IGNORE INTO links VALUES (?, ?, ?)",
            [(*link, sentence) for sentence, content in contents for link in content.links],
        )
        insert(
            "INSERT INTO logic (rowid, terms) VALUES (?, ?)",
            [
                fact
                for sentence, content in contents
                for fact in enumerate(content.terms, sentence << LOW_BITS)
            ],
        )
        insert(
            "INSERT INTO words (rowid, terms) VALUES (?, ?)",
            [
                (sentence << LOW_BITS | min(content.keyword_count, LOW_MASK), content.keyword_terms)
                for sentence, content in contents
            ],
        )

    def delete_record(self, source: int, record: str) -> Counts | None:
        """Delete the documents of `source` whose id is `record`. Return their counts, if any exist."""
        rows = self._execute(
            """SELECT id, end_id FROM attributes JOIN documents ON id = document
            WHERE key = ?1 AND value = ?2 AND document >= ?3 AND document < ?4 AND record = ?2
            ORDER BY document""",
            (ID_KEY, record, *get_source_range(source)),
        )
        spans: list[Range] = list(rows)
        return self.delete_documents(source, spans) if spans else None

    def delete_documents(self, source: int, spans: Sequence[Range]) -> Counts:
        """Delete the documents within the sorted id ranges `spans`. Their ids are never used again."""
        sql = f"SELECT {', '.join(Counts._fields)} FROM documents WHERE id >= ? AND id < ?"
        rows = [(0,) * len(Counts._fields), *self._connection.executemany(sql, spans)]
        counts = Counts(*map(sum, zip(*rows, strict=True)))
        for span in spans:
            self.delete_range(span)
        self._execute(f"UPDATE sources SET {_ADD_COUNTS} WHERE id = ?", (*-counts, source))
        self._count_unsaved(counts.sentences + counts.prose)
        deleted = merge_bounds(unpack_bounds(self.get_entry(source).deleted), from_ranges(spans))
        self.update_source(source, deleted=pack_bounds(deleted))
        return counts

    def truncate_source(self, entry: SourceEntry, size: int) -> None:
        """Delete all but the first `size` sentences. The new nonce invalidates what readers have cached."""
        first, end = make_sentence_id(entry.id, size), entry.range[1]
        self._execute(
            f"UPDATE sources SET size = ?, nonce = random(), {_ADD_COUNTS} WHERE id = ?",
            (size, *-self._count_range((first, end)), entry.id),
        )
        sql = "SELECT id, end_id FROM documents WHERE id < ? ORDER BY id DESC LIMIT 1"
        document, document_end = self._execute(sql, (first,)).get or (0, 0)
        if document_end > first:
            self._execute(
                f"UPDATE documents SET end_id = ?, {_ADD_COUNTS} WHERE id = ?",
                (first, *-self._count_range((first, document_end)), document),
            )
        self.delete_range((first, end))

    def delete_range(self, span: Range) -> None:
        """Delete a range of sentences from every table."""
        for table, key in (
            ("sections", "id"),
            ("sentences", "id"),
            ("links", "sentence"),
            ("documents", "id"),
            ("attributes", "document"),
        ):
            self._execute(f"DELETE FROM {table} WHERE {key} >= ? AND {key} < ?", span)
        for index in FULL_TEXT_TABLES:
            self._execute(f"DELETE FROM {index} WHERE rowid >= ? AND rowid < ?", to_index_range(span))

    def merge_segments(self, index: str, pages: int) -> bool:
        """Merge up to `pages` pages of a full-text index's segments. Return True if any were merged."""
        before = self._connection.total_changes()
        self._execute(f"INSERT INTO {index} ({index}, rank) VALUES ('merge', ?)", (pages,))
        return self._connection.total_changes() - before > 1

    def _count_range(self, span: Range) -> Counts:
        sql = f"""SELECT count(*) FILTER (WHERE position = 0), count(facts), count(vector) - count(facts),
                (SELECT count(*) FROM logic WHERE rowid >= ?3 AND rowid < ?4),
                (SELECT ifnull(sum(rowid & {LOW_MASK}), 0) FROM words WHERE rowid >= ?3 AND rowid < ?4)
            FROM sentences WHERE id >= ?1 AND id < ?2"""
        return Counts(*self._execute(sql, (*span, *to_index_range(span))).get)

    def _count_unsaved(self, vector_count: int) -> None:
        self._execute("UPDATE state SET unsaved = unsaved + ?", (vector_count,))

    # Idempotent requests

    def find_request_report(self, request: str, digest: bytes) -> Report | None:
        """Return the report of an earlier request with the id `request`."""
        row = self._execute("SELECT digest, report FROM requests WHERE request = ?", (request,)).get
        if row and row[0] != digest:
            raise InvalidInput(
                f"the request id {request!r} was used for other text; give each request its own"
            )
        return msgpack.decode(row[1], type=Report) if row else None

    def save_request_report(self, request: str, digest: bytes, source: str, report: Report) -> None:
        self._execute(
            """INSERT INTO requests (request, digest, source, report) VALUES (?, ?, ?, ?);
            DELETE FROM requests WHERE id <= last_insert_rowid() - ?""",
            (request, digest, source, msgpack.encode(report), MAX_STORED_REQUESTS),
        )

    def strip_request_reports(self, source: str) -> None:
        """Remove the skipped text of `source` from saved reports. A repeated request still has no effect."""
        rows = list(self._execute("SELECT id, report FROM requests WHERE source = ?", (source,)))
        for request, packed in rows:
            report = dataclasses.replace(msgpack.decode(packed, type=Report), skipped=())
            self._execute(
                "UPDATE requests SET source = '', report = ? WHERE id = ?", (msgpack.encode(report), request)
            )


def find_entry(connection: apsw.Connection, name: str, status: str) -> SourceEntry | None:
    return next(iter(select_entries(connection, "name = ? AND status = ?", name, status)), None)


def _to_sentence_columns(base: int, row: Row) -> tuple[int, int, int, bytes | None, bytes | None, str]:
    vector, facts = (row.content.vector, row.content.facts or None) if row.content else (None, None)
    return base + row.offset, row.position, row.line, vector, facts, row.text
