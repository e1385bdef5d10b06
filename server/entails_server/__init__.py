"""The server: a gRPC service and an HTTP gateway in front of worker processes."""

from collections.abc import Callable

from entails_server.options import Addresses, Options

__all__ = ["Addresses", "Options", "serve"]


def serve(options: Options, ready: Callable[[Addresses], object] | None = None) -> None:
    """Run a server until SIGTERM or SIGINT. Call it from the main thread.

    The ports open, and `ready` is called, once it can answer.
    """
    # Imported here: workers and `--help` import this package, and need no gRPC.
    from entails_server.lifecycle import run_server

    run_server(options, ready)
