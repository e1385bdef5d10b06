"""Conversion between the dataclasses of `results` and the messages of the same names.

It is driven by the dataclasses' type hints, so a new field needs no code here: only its line in
`results.py` and in `results.proto`.
"""

import dataclasses
import json
from collections.abc import Callable, Mapping
from enum import StrEnum
from functools import cache, partial
from types import UnionType
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from entails_api.errors import InvalidInput
from entails_api.v1 import results_pb2

type _Converter = Callable[[Any], Any]


class _FieldCodec(NamedTuple):
    name: str
    encode: _Converter | None
    decode: _Converter | None
    """Both are None where the dataclass and the message hold the same value."""
    optional: bool = False


def to_fields(result: Any) -> dict[str, Any]:
    """Return `result` as the nested dictionary that message constructors accept in place of a message."""
    return {
        name: getattr(result, name) if encode is None else encode(getattr(result, name))
        for name, encode, _, _ in _get_field_codecs(result.__class__)
    }


def from_message[T](result_type: type[T], message: Message) -> T:
    values: list[Any] = []
    for name, _, decode, optional in _get_constructor_codecs(result_type):  # type: ignore[arg-type]
        if optional and not message.HasField(name):
            values.append(None)
        else:
            value = getattr(message, name)
            values.append(value if decode is None else decode(value))
    return result_type(*values)


def encode_mapping(mapping: Mapping[str, Any] | None) -> str:
    """Return `mapping` as JSON text, which keeps large integers exact where a `Struct` would round them."""
    return json.dumps(mapping) if mapping else ""


def decode_mapping(text: str, name: str = "metadata") -> dict[str, Any]:
    """Parse the JSON object in `text`; an empty string is an empty object. `name` labels it in an error."""
    try:
        mapping = json.loads(text) if text else {}
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"{name} is not valid JSON: {error}") from None
    if not isinstance(mapping, dict):
        raise InvalidInput(f"{name} must be a JSON object")
    return mapping


@cache
def _get_field_codecs(result_type: type) -> tuple[_FieldCodec, ...]:
    descriptors = results_pb2.DESCRIPTOR.message_types_by_name[result_type.__name__].fields_by_name
    hints = get_type_hints(result_type)
    return tuple(_build_field_codec(hint, descriptors[name]) for name, hint in hints.items())


@cache
def _get_constructor_codecs(result_type: type) -> tuple[_FieldCodec, ...]:
    parameters = {field.name for field in dataclasses.fields(result_type) if field.init}
    return tuple(codec for codec in _get_field_codecs(result_type) if codec.name in parameters)


def _apply_unless_none(function: _Converter, value: Any) -> Any:
    return None if value is None else function(value)


def _build_field_codec(hint: Any, field: FieldDescriptor) -> _FieldCodec:
    name, arguments = field.name, get_args(hint)
    if get_origin(hint) is UnionType:
        _, encode, decode, _ = _build_field_codec(arguments[0], field)
        return _FieldCodec(name, encode and partial(_apply_unless_none, encode), decode, optional=True)
    if get_origin(hint) is dict:
        return _FieldCodec(name, encode_mapping, decode_mapping)
    if get_origin(hint) is tuple and arguments[-1] is ...:
        _, encode, decode, _ = _build_field_codec(arguments[0], field)
        if encode is None or decode is None:
            return _FieldCodec(name, None, tuple)
        return _FieldCodec(
            name, lambda items: list(map(encode, items)), lambda items: tuple(map(decode, items))
        )
    if get_origin(hint) is tuple:
        # A tuple of fixed length is a message with one field for each element.
        assert field.message_type is not None
        field_names = [element.name for element in field.message_type.fields]
        return _FieldCodec(
            name,
            lambda value: dict(zip(field_names, value, strict=True)),
            lambda message: tuple(getattr(message, field_name) for field_name in field_names),
        )
    if issubclass(hint, StrEnum):
        assert field.enum_type is not None
        prefix = field.enum_type.values[0].name.removesuffix("UNSPECIFIED")
        numbers = {member: field.enum_type.values_by_name[prefix + member.name].number for member in hint}
        members = {number: member for member, number in numbers.items()}
        return _FieldCodec(name, numbers.__getitem__, members.__getitem__)
    if field.message_type is not None:
        return _FieldCodec(name, to_fields, partial(from_message, hint))
    return _FieldCodec(name, None, None)
