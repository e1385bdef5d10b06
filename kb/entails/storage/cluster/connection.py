"""Join a Ray cluster, or start one that is bound to the loopback interface."""

import logging
import os
import secrets
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

from entails_api.errors import InvalidInput, Unavailable

LOCAL_CLUSTER_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Despite its name, this is what makes Ray bind to loopback, and not look for a public address, anywhere.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # Whoever can reach a cluster can run code in it, other users of this machine included.
    "RAY_AUTH_MODE": "token",
}
OBJECT_STORE_BYTES = 256 << 20
"""Jobs and their results are small, and Ray would otherwise set aside a third of the memory."""

_lock = threading.Lock()


def connect(address: str) -> bool:
    """Return whether a connection was made. A process has only one, so one that is there is used."""
    with _lock:
        if address == "local" and "ray" not in sys.modules:
            _set_local_environment()  # Some versions of Ray read it at import.
        import ray

        if ray.is_initialized():
            return False
        terminate = signal.getsignal(signal.SIGTERM)
        try:
            _start_local_cluster() if address == "local" else _join_cluster(address)
        except Exception as error:  # Ray raises a bare `Exception` when a node does not start in time.
            raise Unavailable(f"cannot use the Ray cluster {address!r}: {get_first_line(error)}") from error
        finally:
            with suppress(ValueError, TypeError):  # Ray takes the signal over, if this is the main thread.
                signal.signal(signal.SIGTERM, terminate)
        return True


@contextmanager
def open_connection(address: str) -> Iterator[str]:
    """Be connected, and give the address by which other processes can join."""
    made = connect(address)
    import ray

    try:
        yield ray.get_runtime_context().gcs_address if address in ("local", "auto") else address
    finally:
        if made:
            ray.shutdown()


def get_first_line(error: BaseException) -> str:
    return next(iter(str(error).strip().splitlines()), type(error).__name__)


def _set_local_environment() -> None:
    os.environ.update(LOCAL_CLUSTER_ENVIRONMENT)
    os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex(32))


def _start_local_cluster() -> None:
    _set_local_environment()
    from ray._private.authentication.authentication_utils import is_token_auth_enabled

    if not is_token_auth_enabled():
        raise RuntimeError("token authentication is off; set RAY_AUTH_MODE=token before Ray is imported")
    # Even with the dashboard and usage reports off, Ray starts the dashboard's process, which then asks the
    # metadata services of three clouds where it is. There is no option against that: `UsageStatsHead.run`
    # asks before it looks whether reports are on. Should Ray rename what is patched, nothing is started.
    with (
        patch("ray._private.node.Node.start_api_server"),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
    ):
        _init_ray(
            "local",
            include_dashboard=False,
            num_gpus=0,
            resources={"TPU": 0},
            object_store_memory=OBJECT_STORE_BYTES,
        )


def _join_cluster(address: str) -> None:
    if address != "auto":
        # Ray itself would go on trying for minutes.
        parts = urlsplit(address if "://" in address else f"//{address}")
        if not (parts.hostname and parts.port):
            raise InvalidInput('an address is HOST:PORT, "auto" or "local"')
        try:
            socket.create_connection((parts.hostname, parts.port), timeout=5).close()
        except OSError as error:
            raise ConnectionError(error.strerror or "no answer") from error
    _init_ray(address)


def _init_ray(address: str, **options: Any) -> None:
    import ray

    ray.init(address, namespace="entails", logging_level=logging.ERROR, log_to_driver=False, **options)
