"""Records of any format: find the text, title, id and metadata among the fields, and read the text."""

import datetime
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import chain, islice
from math import isfinite, isnan
from typing import NamedTuple

from entails.documents import limits
from entails.documents.builder import build_documents
from entails.documents.formats import ReadOptions, ReadResults
from entails.documents.segments import clean_text
from entails.documents.strings import parse_string
from entails.documents.tables import is_statement
from entails.documents.types import Metadata
from entails.tables import read_classes
from entails_api.errors import InvalidInput
from entails_api.results import Skipped

COLUMN_NAMES = read_classes("documents/columns")
LABEL_NAMES = COLUMN_NAMES["title"] | COLUMN_NAMES["id"] | COLUMN_NAMES["index"]
_SAMPLE_RECORDS = 20
_MAX_LISTED_NAMES = 30


class Record(NamedTuple):
    location: int
    value: object = None
    """A mapping from column to value, or the text itself."""
    error: str = ""


class Columns(NamedTuple):
    text: str
    title: str = ""
    id: str = ""


@lru_cache(1_024)
def normalize_column_name(name: str) -> str:
    """Return `name` without the differences of case and spacing."""
    return re.sub(r"[\s_-]+", "_", name.strip().strip("\ufeff").casefold())


def find_text_columns(names: Iterable[str], column: str | None) -> list[str]:
    """Return the `names` that match `column`, or if that is None, a usual name of a text column."""
    groups = [{normalize_column_name(column)}] if column else [COLUMN_NAMES["text"], COLUMN_NAMES["prose"]]
    matches = ([name for name in names if normalize_column_name(name) in group] for group in groups)
    return next(filter(None, matches), [])


def choose_columns(names: Sequence[str], column: str | None) -> Columns:
    def find_column(*classes: str) -> str:
        pairs = (
            (name, COLUMN_NAMES[name_class]) for name_class in classes for name in names if [name] != texts
        )
        return next((name for name, usual_names in pairs if normalize_column_name(name) in usual_names), "")

    texts = [column] if column and column in names else find_text_columns(names, column)
    if not texts and not column:
        texts = [name for name in names if name and normalize_column_name(name) not in LABEL_NAMES]
    if len(texts) != 1:
        raise create_column_error(names, f"it has no column {column!r}" if column and not texts else "")
    return Columns(texts[0], find_column("title", "name"), find_column("id", "address"))


def create_column_error(names: Sequence[str], cause: str = "") -> InvalidInput:
    listed = ", ".join(repr(name[:40]) for name in names[:_MAX_LISTED_NAMES])
    return InvalidInput(f"{cause or 'the text column is not clear'}; name one with --column: {listed}")


def convert_records(records: Iterator[Record], options: ReadOptions, unit: str) -> ReadResults:
    """Yield a document for each of `records`, and what is skipped."""
    sample = list(islice(records, _SAMPLE_RECORDS))
    columns = _infer_columns([r.value for r in sample if isinstance(r.value, Mapping)], options.column)
    reserved_names = {*map(normalize_column_name, columns), *COLUMN_NAMES["index"]}
    source = options.source
    reported_names: set[str] = set()
    for record in chain(sample, records):
        fields = record.value if isinstance(record.value, Mapping) else {columns.text: record.value}
        text = _get_field(fields, columns.text)
        if isinstance(text, list) and all(isinstance(part, str) for part in text):
            text = "\n\n".join(text)
        if error := record.error or _get_text_error(text, columns.text):
            yield Skipped(source, record.location, error, True, _format_excerpt(record.value))
            continue
        other_fields = {k: v for k, v in fields.items() if normalize_column_name(k) not in reserved_names}
        for name, value in other_fields.items():
            if name not in reported_names and _is_prose(value):
                reported_names.add(name)
                reason = f"the column {name[:40]!r} is not read as text in any record; --column selects it"
                yield Skipped(source, record.location, reason, False, _format_excerpt(value))
        if not isinstance(text, str) or not text.strip():
            yield Skipped(source, record.location, "the record's text is empty", False)
            continue
        results = build_documents(
            parse_string(text, options.layout),
            source,
            unit,
            title=_format_label(_get_field(fields, columns.title)),
            record=_format_label(_get_field(fields, columns.id)),
            metadata=_extract_metadata(other_fields),
            location=record.location,
        )
        yield next(results, Skipped(source, record.location, "the record holds no sentence", False))
        yield from results


def _infer_columns(sample: list[Mapping[str, object]], column: str | None) -> Columns:
    """Return the columns of the commonest set of fields in `sample`."""
    if not sample:
        return Columns(column or "text", "title", "id")
    shapes = Counter(map(tuple, sample))
    named = Counter({shape: count for shape, count in shapes.items() if find_text_columns(shape, column)})
    [(names, _)] = (named or shapes).most_common(1)
    columns = choose_columns(names, column)
    # The only remaining column may hold years or prices, in a file that lacks its text.
    values = "".join(str(fields.get(columns.text) or "") for fields in sample).strip()
    if not named and values and not any(map(str.isalpha, values)):
        raise create_column_error(names)
    return columns


def _get_field(fields: Mapping[str, object], name: str) -> object:
    """Return the value of the field `name`, or `...` if the record lacks it."""
    if name in fields or not name:
        return fields[name] if name else ...
    name = normalize_column_name(name)
    return next((value for key, value in fields.items() if normalize_column_name(key) == name), ...)


def _get_text_error(text: object, column: str) -> str:
    if text is ...:
        return f"the record has no {column!r}"
    if isinstance(text, str):
        return limits.RECORD_TOO_LONG if len(text) > limits.MAX_RECORD_CHARACTERS else ""
    return "" if text is None else f"the record's {column!r} is not text"


def _is_prose(value: object) -> bool:
    return isinstance(value, str) and (len(value) > limits.MAX_METADATA_CHARACTERS or is_statement(value))


def _extract_metadata(fields: Mapping[str, object]) -> Metadata:
    """Return the scalar `fields`, and those of a nested object named "metadata", as JSON scalars."""
    nested = fields.get("metadata")
    metadata: dict[str, str | int | float | bool | None] = {}
    for name, value in chain(fields.items(), nested.items() if isinstance(nested, Mapping) else ()):
        name = clean_text(name)
        match value:
            case _ if not name:
                pass
            case int() if abs(value) < 2**63:
                metadata[name] = value
            case float() | Decimal() if isfinite(value):
                metadata[name] = float(value)
            case str() | int() | datetime.date() if 0 < len(str(value)) <= limits.MAX_METADATA_CHARACTERS:
                metadata[name] = clean_text(str(value))
    return metadata


def _format_label(value: object) -> str:
    if isinstance(value, float | Decimal):
        # A spreadsheet's whole number, or a data frame's missing value.
        return "" if isnan(value) else str(value).removesuffix(".0")
    return str(value) if isinstance(value, str | int) else ""


def _format_excerpt(value: object) -> str:
    return "" if value is None else clean_text(str(value)[: limits.MAX_SENTENCE_CHARACTERS])
