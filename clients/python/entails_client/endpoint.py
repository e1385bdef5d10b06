"""A server endpoint: its address, its channel, and the translation of gRPC errors."""

import re
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import Any

import grpc

from entails_api import addresses
from entails_api.errors import DeadlineExceeded, EntailsError, InvalidInput, NotFound, Unavailable
from entails_api.rpcs import RPCS
from entails_api.status import ERROR_TRAILER, to_error

_ADDRESS = re.compile(r"(?P<host>\[[0-9A-Fa-f:.]+\]|[\w.-]+)(?::(?P<port>[0-9]{1,5}))?")
_SETTINGS = (
    ("grpc.max_receive_message_length", -1),
    # Reconnect soon after a server restart, and share no backoff state between clients.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1_000),
    ("grpc.use_local_subchannel_pool", 1),
    # A load has no deadline, so only keepalive pings detect a dead server.
    ("grpc.keepalive_time_ms", 60_000),
    ("grpc.http2.max_pings_without_data", 0),
)


class Endpoint:
    """Opens its channel at the first call, so that an asyncio client belongs to the loop that uses it."""

    def __init__(
        self,
        library: ModuleType,
        address: str,
        token: str | None,
        tls: bool | None,
        ca_file: str | PathLike[str] | None,
    ) -> None:
        parts = _ADDRESS.fullmatch(address)
        port = int(parts["port"] or addresses.DEFAULT_PORT) if parts else 0
        if not parts or not 0 < port < 65536:
            raise InvalidInput(f"{address!r} is not a valid address: use HOST:PORT, such as localhost:50051")
        token = token and token.strip()
        if token and not (token.isascii() and token.isprintable()):
            raise InvalidInput("a token must be printable ASCII")
        if tls is False and ca_file is not None:
            raise InvalidInput("`ca_file` cannot be combined with `tls=False`")
        self.address = addresses.format_address(parts["host"], port)
        self.metadata = (("authorization", f"Bearer {token}"),) if token else None
        self._library = library
        self._local = addresses.is_loopback(parts["host"])
        self.tls = (ca_file is not None or not self._local) if tls is None else tls
        self._authorities = None if ca_file is None else _read_authorities(ca_file)
        self._channel: Any = None
        self._methods: dict[str, Any] = {}
        self._closed = False

    def get_method(self, name: str) -> Any:
        """Return the callable of the unary method `name`, which takes and returns serialized messages."""
        if not self._methods:
            self._channel = channel = self.open_channel(self._library)
            self._methods = {rpc.name: channel.unary_unary(rpc.path) for rpc in RPCS.values()}
        return self._methods[name]

    def open_channel(self, library: ModuleType) -> Any:
        """Return a new channel of `library`, which is `grpc` or `grpc.aio`."""
        if self._closed:
            raise InvalidInput("the client is closed")
        settings = (*_SETTINGS, ("grpc.enable_http_proxy", int(not self._local)))
        target = f"dns:///{self.address}"
        if self.tls:
            credentials = grpc.ssl_channel_credentials(self._authorities)
            return library.secure_channel(target, credentials, settings)
        return library.insecure_channel(target, settings)

    def release_channel(self) -> Any:
        """Refuse further calls, and return the open channel, if any, for the caller to close."""
        self._closed, self._methods = True, {}
        return self._channel

    def translate_error(self, failure: Any) -> EntailsError:
        """Return the `EntailsError` for the `grpc.RpcError` `failure`."""
        code, details = failure.code().name, " ".join((failure.details() or "").split())
        if name := dict(tuple(failure.trailing_metadata() or ())).get(ERROR_TRAILER):
            return to_error(details, name, code)
        if code == "DEADLINE_EXCEEDED":
            return DeadlineExceeded(f"{self.address} gave no answer before the deadline")
        if code == "UNIMPLEMENTED":
            return EntailsError(f"{self.address} is not an entails server, or its version lacks this method")
        if code not in ("UNAVAILABLE", "CANCELLED"):
            return to_error(f"{self.address}: {details}", code=code)
        if "Connection refused" in details:
            return Unavailable(f"no server is listening at {self.address}; start one with `entails serve`")
        if "Failed parsing HTTP/2" in details:
            return Unavailable(
                f"{self.address} does not speak gRPC; give the server's --port, not its --http"
            )
        manner = "with" if self.tls else "without"
        return Unavailable(f"no answer from {self.address}, called {manner} TLS: {details}")


def _read_authorities(path: str | PathLike[str]) -> bytes:
    try:
        authorities = Path(path).read_bytes()
    except OSError as error:
        raise NotFound(f"cannot read {path}: {error.strerror}") from None
    if b"-----BEGIN CERTIFICATE-----" not in authorities:
        raise InvalidInput(f"{path} holds no certificate in PEM")
    return authorities
