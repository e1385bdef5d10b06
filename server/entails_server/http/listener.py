"""Runs the web application on uvicorn, inside the server's own event loop."""

import asyncio
import math
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn

from entails_api import addresses
from entails_api.errors import Unavailable
from entails_server.http.gateway import create_application
from entails_server.options import Options
from entails_server.service import Service

MAX_CONNECTIONS = 512


class _EmbeddedServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # The enclosing server handles signals.


@asynccontextmanager
async def serve_http(service: Service, options: Options) -> AsyncIterator[str]:
    """Serve HTTP while the block runs, then let open calls finish. Yields "host:port"."""
    config = uvicorn.Config(
        create_application(service, options.allowed_hosts),
        ssl_certfile=options.tls_cert,
        ssl_keyfile=options.tls_key,
        timeout_graceful_shutdown=math.ceil(options.drain),
        limit_concurrency=MAX_CONNECTIONS,
        interface="asgi3",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        # The service logs each call itself, without the users' text that a URL may hold.
        access_log=False,
        log_config=None,
        log_level="error",
    )
    config.load()
    with _create_listener(options.host, options.http_port or 0) as listener:
        server = _EmbeddedServer(config)
        running = asyncio.create_task(server.serve([listener]))
        try:
            yield addresses.format_address(options.host, listener.getsockname()[1])
        finally:
            server.should_exit = True
            await running


def _create_listener(host: str, port: int) -> socket.socket:
    host = host.strip("[]")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except OSError as error:
        raise Unavailable(
            f"cannot listen on {addresses.format_address(host, port)}: {error.strerror}"
        ) from None
    # Connections inherit this. Without it each small reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
