"""The server lifecycle: validate options, start workers, open ports, and drain on a signal."""

import asyncio
import errno
import os
import signal
import socket
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, AsyncExitStack, contextmanager, nullcontext, suppress
from pathlib import Path

from loky import cpu_count
from prometheus_client import start_http_server

from entails_api import addresses
from entails_api.errors import InvalidInput, Unavailable
from entails_server import grpc_server
from entails_server.access import Access, load_certificate
from entails_server.options import Addresses, Options
from entails_server.service import Service
from entails_server.telemetry import Metrics, log
from entails_server.workers.messages import Setup
from entails_server.workers.pool import Pool
from entails_server.workers.prefetch import prefetch_models


def run_server(options: Options, ready: Callable[[Addresses], object] | None) -> None:
    options.check()
    log.level = options.log_level
    with tempfile.TemporaryDirectory(prefix="entails-") as temporary_directory:
        with _start_shard_hosts(options), suppress(asyncio.CancelledError):
            asyncio.run(_serve_until_cancelled(options, temporary_directory, ready))
        log("stopped")


def _start_shard_hosts(options: Options) -> AbstractContextManager[None]:
    if options.kb is None or not any(Path(options.kb).expanduser().glob("shard-*")):
        return nullcontext()
    # Imported here, so that the engine stays out of this process otherwise.
    from entails.storage.cluster.deployment import serve_shards

    return serve_shards(options.kb)


async def _serve_until_cancelled(
    options: Options, temporary_directory: str, ready: Callable[[Addresses], object] | None
) -> None:
    task = asyncio.current_task()
    assert task is not None
    for number in (signal.SIGTERM, signal.SIGINT):
        # The first signal starts the drain, and a second aborts it.
        asyncio.get_running_loop().add_signal_handler(number, task.cancel)

    access, pair, metrics = Access(options), load_certificate(options), Metrics()
    _check_ports(options)
    await prefetch_models(include_classifier=options.allow_learned)
    async with AsyncExitStack() as stack:
        writer = _create_pool(options, temporary_directory, metrics, writer=True)
        readers = _create_pool(options, temporary_directory, metrics, writer=False)
        stack.push_async_callback(lambda: asyncio.gather(writer.stop_workers(), readers.stop_workers()))
        await writer.start_workers()  # First, since it creates or upgrades the knowledge base.
        await readers.start_workers()
        service = Service(access, readers, writer, metrics, temporary_directory, options.log_text)

        metrics_address = stack.enter_context(_serve_metrics(metrics, options))
        http_port, grpc_port = (
            AsyncExitStack(),
            AsyncExitStack(),
        )  # Separate, so that they drain concurrently.
        stack.push_async_callback(lambda: asyncio.gather(http_port.aclose(), grpc_port.aclose()))
        http_address = None
        if options.http_port is not None:
            from entails_server import http  # Slow to import, and most servers do not need it.

            http_address = await http_port.enter_async_context(http.serve_http(service, options))
        address = await grpc_port.enter_async_context(grpc_server.serve_grpc(service, options, pair, readers))

        bound_addresses = Addresses(address, http_address, metrics_address)
        log(
            "serving",
            **bound_addresses._asdict(),
            workers=readers.size,
            read_only=options.read_only,
            tls=bool(pair),
        )
        if ready:
            ready(bound_addresses)
        try:
            await asyncio.Future()
        finally:
            log("draining", seconds=options.drain)


def _create_pool(options: Options, temporary_directory: str, metrics: Metrics, writer: bool) -> Pool:
    kb = Path(temporary_directory, "temporary.kb") if options.kb is None else options.kb
    model, grammar_file = (
        os.fsencode(path) if path else None for path in (options.model, options.grammar_file)
    )
    size = int(not options.read_only) if writer else options.workers or cpu_count()
    return Pool(
        Setup(os.fsencode(kb), model, grammar_file, writer, options.log_text, options.allow_learned),
        size,
        options.queue,
        temporary_directory,
        metrics,
    )


def _check_ports(options: Options) -> None:
    """Raise `Unavailable` for a port in use, before the workers spend seconds starting."""
    endpoints = [(options.host, options.port), (options.host, options.http_port)]
    endpoints.append((options.metrics_host, options.metrics_port))
    ports = [port for _, port in endpoints if port]
    if len(set(ports)) < len(ports):
        raise InvalidInput("gRPC, HTTP and the metrics each need a port of their own")
    for host, port in endpoints:
        if port is not None:
            with _translate_bind_errors(host, port):
                family, *_, socket_address = socket.getaddrinfo(
                    host.strip("[]"), port, type=socket.SOCK_STREAM
                )[0]
                with socket.socket(family) as probe:
                    probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                    probe.bind(socket_address)


@contextmanager
def _translate_bind_errors(host: str, port: int) -> Iterator[None]:
    try:
        yield
    except (OSError, UnicodeError) as error:
        in_use = getattr(error, "errno", None) == errno.EADDRINUSE
        reason = "the port is in use; choose another" if in_use else getattr(error, "strerror", error)
        raise Unavailable(f"cannot listen on {addresses.format_address(host, port)}: {reason}") from None


@contextmanager
def _serve_metrics(metrics: Metrics, options: Options) -> Iterator[str | None]:
    if options.metrics_port is None:
        yield None
        return
    with _translate_bind_errors(options.metrics_host, options.metrics_port):
        server, _ = start_http_server(
            options.metrics_port, options.metrics_host.strip("[]"), metrics.registry
        )
    with server:
        try:
            yield addresses.format_address(options.metrics_host, server.server_port)
        finally:
            server.shutdown()
