"""The methods of the gRPC service, as read from its descriptor."""

from typing import NamedTuple

from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.descriptor_pb2 import MethodOptions
from google.protobuf.message import Message

from entails_api.v1 import reasoner_pb2

SERVICE = reasoner_pb2.DESCRIPTOR.services_by_name["ReasonerService"]

_SHORT_TIMEOUT_METHODS = {"Ask", "Analyze", "Choose", "Find", "GetStats", "ListSources"}
SHORT_TIMEOUT_SECONDS = 30.0
LONG_TIMEOUT_SECONDS = 600.0


class Rpc(NamedTuple):
    name: str
    path: str
    request: type[Message]
    response: type[Message]
    writes: bool
    streams: bool
    timeout: float | None
    """The default deadline, in seconds. A stream has none: it takes as long as its files do."""


def _describe_method(method: MethodDescriptor) -> Rpc:
    timeout = SHORT_TIMEOUT_SECONDS if method.name in _SHORT_TIMEOUT_METHODS else LONG_TIMEOUT_SECONDS
    return Rpc(
        name=method.name,
        path=f"/{SERVICE.full_name}/{method.name}",
        request=getattr(reasoner_pb2, method.input_type.name),
        response=getattr(reasoner_pb2, method.output_type.name),
        writes=method.GetOptions().idempotency_level != MethodOptions.NO_SIDE_EFFECTS,
        streams=method.client_streaming,
        timeout=None if method.client_streaming else timeout,
    )


RPCS = {method.name: _describe_method(method) for method in SERVICE.methods}
