"""Results and errors are the same after a trip through their messages and statuses."""

import dataclasses
import inspect
import typing
from enum import StrEnum
from types import UnionType

import grpc
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entails_api import errors, results, status
from entails_api.convert import from_message, to_fields
from entails_api.v1 import results_pb2

KINDS = [kind for kind in vars(results).values() if isinstance(kind, type) and dataclasses.is_dataclass(kind)]
ERRORS = [kind for _, kind in inspect.getmembers(errors, inspect.isclass)]
SCALARS = {
    str: st.text(st.characters(exclude_categories=["Cs"]), max_size=3),
    int: st.integers(-5, 2**31 - 1),
    float: st.floats(allow_nan=False),
    bool: st.booleans(),
}


def build_strategy(hint, depth=0):
    arguments = typing.get_args(hint)
    if hint in SCALARS:
        return SCALARS[hint]
    if typing.get_origin(hint) is dict:
        return st.dictionaries(
            SCALARS[str], st.one_of(st.none(), st.integers(), *SCALARS.values()), max_size=2
        )
    if typing.get_origin(hint) is UnionType:
        return st.none() | build_strategy(arguments[0], depth)
    if arguments and arguments[-1] is ...:
        return (
            st.lists(build_strategy(arguments[0], depth + 1), max_size=2).map(tuple)
            if depth < 3
            else st.just(())
        )
    if arguments:
        return st.tuples(*map(build_strategy, arguments))
    if issubclass(hint, StrEnum):
        return st.sampled_from(hint)
    hints = typing.get_type_hints(hint)
    names = [field.name for field in dataclasses.fields(hint) if field.init]
    return st.builds(hint, **{name: build_strategy(hints[name], depth) for name in names})


@pytest.mark.parametrize("kind", KINDS)
def test_a_result_survives_its_message(kind):
    message = getattr(results_pb2, kind.__name__)
    assert set(message.DESCRIPTOR.fields_by_name) == {field.name for field in dataclasses.fields(kind)}

    @settings(max_examples=10, derandomize=True, deadline=None, database=None)
    @given(build_strategy(kind))
    def check_round_trip(result):
        sent = message(**to_fields(result)).SerializeToString()
        assert from_message(kind, message.FromString(sent)) == result

    check_round_trip()


@pytest.mark.parametrize("kind", ERRORS)
def test_an_error_survives_its_status(kind):
    error = kind("why")
    assert status.get_grpc_code(error) in grpc.StatusCode.__members__
    assert 400 <= status.get_http_status(error) < 600
    received = status.to_error("why", status.get_error_name(error), status.get_grpc_code(error))
    assert type(received) is kind


def test_an_error_of_an_unknown_class_is_taken_by_its_code():
    assert type(status.to_error("why", "FromANewerServer", "INVALID_ARGUMENT")) is errors.InvalidInput
    assert type(status.to_error("why", code="DATA_LOSS")) is errors.EntailsError


def test_reports_add_up():
    first = results.Report(sentences=1, unchanged=("a",))
    second = results.Report(sentences=2, facts=3, unchanged=("b",))
    assert first + second == results.Report(sentences=3, facts=3, unchanged=("a", "b"))
