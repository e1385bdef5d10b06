"""The service over gRPC, with standard health checking and reflection."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, NoReturn

import grpc
from grpc_health.v1 import health, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from entails_api import addresses, limits
from entails_api.errors import EntailsError, Unavailable
from entails_api.rpcs import RPCS, SERVICE, Rpc
from entails_api.status import ERROR_TRAILER, get_error_name, get_grpc_code
from entails_server.health import HealthService
from entails_server.options import Options
from entails_server.service import Service, parse_request
from entails_server.workers.pool import Pool

_SETTINGS = (
    ("grpc.so_reuseport", 0),  # Otherwise two servers could silently share a port.
    ("grpc.max_receive_message_length", limits.REQUEST_BYTES),
    # Keepalive pings detect dead connections, in both directions.
    ("grpc.keepalive_time_ms", 60_000),
    ("grpc.http2.min_ping_interval_without_data_ms", 10_000),
)
_MESSAGE_CHARACTERS = 600
"""A status message is a header, of which clients take 8 KiB; a character can need 12 bytes there."""


@asynccontextmanager
async def serve_grpc(
    service: Service, options: Options, certificate: tuple[bytes, bytes] | None, readers: Pool
) -> AsyncIterator[str]:
    """Listen and yield the address. On exit, reject new calls and drain running ones."""
    server = grpc.aio.server(options=_SETTINGS)
    handlers = {name: _create_method_handler(service, rpc) for name, rpc in RPCS.items()}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(SERVICE.full_name, handlers)])
    health_service = HealthService(lambda: readers.live > 0)
    readers.on_change = health_service.notify_watchers
    health_pb2_grpc.add_HealthServicer_to_server(health_service, server)
    reflection.enable_server_reflection(
        (SERVICE.full_name, health.SERVICE_NAME, reflection.SERVICE_NAME), server
    )

    address = addresses.format_address(options.host, options.port)
    try:
        if certificate:
            port = server.add_secure_port(address, grpc.ssl_server_credentials([certificate]))
        else:
            port = server.add_insecure_port(address)
    except RuntimeError:
        raise Unavailable(f"cannot listen on {address}: the port is in use") from None

    await server.start()
    try:
        yield addresses.format_address(options.host, port)
    finally:
        health_service.start_shutdown()
        await server.stop(options.drain)


def _create_method_handler(service: Service, rpc: Rpc) -> Any:
    """Return the handler of `rpc`. It has no serializers, so requests and responses are bytes."""

    async def handle_unary(request: bytes, context: Any) -> bytes:
        try:
            return await service.handle_call(rpc, request, _get_authorization(context))
        except EntailsError as error:
            await _abort_call(context, error)

    async def handle_stream(requests: AsyncIterator[bytes], context: Any) -> None:
        chunks = (parse_request(rpc, request) async for request in requests)
        try:
            await service.load(
                chunks,
                lambda response: context.write(response.SerializeToString()),
                _get_authorization(context),
            )
        except EntailsError as error:
            await _abort_call(context, error)

    if rpc.streams:
        return grpc.stream_stream_rpc_method_handler(handle_stream)
    return grpc.unary_unary_rpc_method_handler(handle_unary)


def _get_authorization(context: Any) -> str | None:
    return next((value for key, value in context.invocation_metadata() if key == "authorization"), None)


async def _abort_call(context: Any, error: EntailsError) -> NoReturn:
    trailers = ((ERROR_TRAILER, get_error_name(error)),)
    await context.abort(grpc.StatusCode[get_grpc_code(error)], str(error)[:_MESSAGE_CHARACTERS], trailers)
    raise AssertionError("abort always raises")
