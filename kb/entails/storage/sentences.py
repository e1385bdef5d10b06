"""Read stored sentences with their context."""

import json
from typing import NamedTuple

import apsw
from msgspec import msgpack

from entails.storage.ids import FIRST_SOURCE, OFFSET_BITS, Range
from entails.storage.migrations import get_format_version
from entails.storage.records import Section
from entails_api.results import Premise

_SECTION = msgpack.Decoder(Section)
_SELECT = f"""SELECT s.id, position, s.facts, text, line,
    (SELECT name FROM sources WHERE id = s.id >> {OFFSET_BITS}),
    (SELECT section FROM sections WHERE id <= s.id ORDER BY id DESC LIMIT 1)"""
_SELECT_RANGE = f"""{_SELECT}, metadata, is_added
    FROM sentences s LEFT JOIN documents d ON d.id = s.id - position WHERE s.id >= ? AND s.id < ?"""
_SELECT_RANGE_FORMAT_1 = f"{_SELECT}, '', false FROM sentences s WHERE s.id >= ? AND s.id < ?"


class StoredSentence(NamedTuple):
    sentence: int
    position: int
    """In its document."""
    premise: Premise
    facts: bytes | None
    paragraph: int
    is_added: bool


def read_sentences(connection: apsw.Connection, spans: list[Range]) -> list[StoredSentence]:
    """Return the sentences within `spans`, whether or not they have facts."""
    sql = _SELECT_RANGE_FORMAT_1 if get_format_version(connection) == 1 else _SELECT_RANGE
    sentences = []
    for sentence, position, facts, text, line, source, packed, metadata, is_added in connection.executemany(
        sql, spans
    ):
        section = _SECTION.decode(packed)
        premise = Premise(
            text,
            source,
            line,
            section.unit,
            section.title,
            section.record,
            section.headings,
            section.lead_in,
            row=section.row,
            column=section.column,
            metadata=json.loads(metadata) if metadata else {},
            origin="passage" if sentence >> OFFSET_BITS < FIRST_SOURCE else "stored",
        )
        sentences.append(
            StoredSentence(sentence, position, premise, facts, section.paragraph, bool(is_added))
        )
    return sentences
