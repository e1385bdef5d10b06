"""Passages given with a call, their metadata, and the `where` filter on metadata."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from os import PathLike
from typing import Any

from entails_api.errors import InvalidInput

type Scalar = str | int | float | bool | None
type Where = Mapping[str, Scalar | Iterable[Scalar]]
"""A metadata filter. Every key must match; a list of values matches any of them."""
type MetadataFilter = dict[str, tuple[Scalar, ...]]
"""A validated `Where`."""


@dataclass(frozen=True, slots=True)
class Passage:
    """A text that is a document of its own for one call. Citations return `id`, `title` and `metadata`."""

    text: str
    id: str = ""
    title: str = ""
    metadata: Mapping[str, Scalar] = field(default_factory=dict, hash=False)


_PASSAGE_KEYS = tuple(passage_field.name for passage_field in fields(Passage))


def normalize_premises(premises: object) -> list[Passage | PathLike[str]]:
    """Validate the `premises` argument of a call, and convert each string and mapping to a `Passage`."""
    if isinstance(premises, str | PathLike | Mapping | Passage):
        premises = [premises]
    if isinstance(premises, bytes) or not isinstance(premises, Iterable):
        raise InvalidInput(f"premises must be strings, passages or paths, not {type(premises).__name__}")
    return [
        item if isinstance(item, PathLike) else _to_passage(item, f"premises[{index}]")
        for index, item in enumerate(premises)
    ]


def _to_passage(item: object, name: str) -> Passage:
    if isinstance(item, str):
        return Passage(item)
    if isinstance(item, Passage):
        item = {key: getattr(item, key) for key in _PASSAGE_KEYS}
    if not isinstance(item, Mapping):
        raise InvalidInput(f"{name} must be a string, a passage or a path, not {type(item).__name__}")
    if unknown_keys := [key for key in item if key not in _PASSAGE_KEYS]:
        raise InvalidInput(
            f"{name} has the unknown key {unknown_keys[0]!r}; a passage has {', '.join(_PASSAGE_KEYS)}"
        )
    if "text" not in item:
        raise InvalidInput(f"{name} has no key 'text'")
    values: dict[str, Any] = {"id": "", "title": ""}
    values |= {key: value for key, value in item.items() if value is not None or key == "text"}
    if type(values["id"]) is int:  # Row ids of a database or a vector store are often integers.
        values["id"] = str(values["id"])
    metadata = validate_metadata(values.pop("metadata", None), f"{name}.metadata")
    for key, value in values.items():
        if not isinstance(value, str):
            raise InvalidInput(f"{name}.{key} must be a string, not {type(value).__name__}")
    return Passage(**values, metadata=metadata)


def validate_metadata(metadata: object, name: str = "metadata") -> dict[str, Scalar]:
    """Return `metadata` as a dict of JSON scalars. None is empty. `name` labels it in an error."""
    return {key: _validate_scalar(value, f"{name}[{key!r}]") for key, value in _list_items(metadata, name)}


def validate_where(where: object) -> MetadataFilter | None:
    """Return the accepted values for each key of `where`, or None if it filters nothing."""
    metadata_filter = {}
    for key, value in _list_items(where, "where"):
        values = value if isinstance(value, list | tuple | set | frozenset) else [value]
        metadata_filter[key] = tuple(_validate_scalar(each, f"where[{key!r}]") for each in values)
    return metadata_filter or None


def _list_items(mapping: object, name: str) -> list[tuple[str, object]]:
    if mapping is None:
        return []
    if not isinstance(mapping, Mapping):
        raise InvalidInput(f"{name} must be a mapping, not {type(mapping).__name__}")
    for key in mapping:
        if not isinstance(key, str):
            raise InvalidInput(f"the keys of {name} must be strings, not {type(key).__name__}")
    return list(mapping.items())


def _validate_scalar(value: object, name: str) -> Scalar:
    if isinstance(value, float) and not math.isfinite(value):
        raise InvalidInput(f"{name} must be a finite number, not {value}")
    if value is None or isinstance(value, str | int | float):
        return value
    raise InvalidInput(f"{name} must be a string, number, boolean or None, not {type(value).__name__}")
