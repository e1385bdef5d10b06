"""The attributes of a document, which a `where` filter matches: its metadata, id and title.

Values are compared as text, since CSV has no types: 2026, 2026.0 and "2026" are equal.
"""

import json
from collections.abc import Iterable, Mapping

type Filter = tuple[tuple[str, tuple[str, ...]], ...]
"""For each key that a document must have, the values that it may have."""

ID_KEY, TITLE_KEY = "id", "title"


def list_attributes(record: str, title: str, metadata: Mapping[str, object]) -> set[tuple[str, str]]:
    labels = [(key, value) for key, value in ((ID_KEY, record), (TITLE_KEY, title)) if value]
    return {(_format_value(key), _format_value(value)) for key, value in (*labels, *metadata.items())}


def build_filter(where: Mapping[str, Iterable[object]] | None) -> Filter:
    """Return the hashable form of a validated `where`."""
    return tuple(
        (_format_value(key), tuple(map(_format_value, values))) for key, values in (where or {}).items()
    )


def matches_filter(attributes: set[tuple[str, str]], where: Filter) -> bool:
    return all(any((key, value) in attributes for value in values) for key, values in where)


def _format_value(value: object) -> str:
    if isinstance(value, str):
        return value.encode(errors="backslashreplace").decode()
    return json.dumps(int(value) if isinstance(value, float) and value.is_integer() else value)
