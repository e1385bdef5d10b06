"""Deadlines, retries and loading, as coroutines that both clients share."""

import copy
import itertools
import random
import time
from abc import abstractmethod
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from os import PathLike
from types import ModuleType
from typing import Self

import grpc

from entails_api.errors import InvalidInput, Unavailable
from entails_api.inputs import list_inputs
from entails_api.interface import Paths, Progress
from entails_api.remote import RemoteReasoner
from entails_api.results import Report
from entails_api.rpcs import RPCS, Rpc
from entails_client.endpoint import Endpoint
from entails_client.upload import Upload

_INITIAL_BACKOFF_SECONDS = 0.1
_MAX_BACKOFF_SECONDS = 2.0
_MAX_TIMEOUT_SECONDS = 1e8
"""gRPC's clock overflows on deadlines much further off, such as `math.inf`."""


class Connection:
    _library: ModuleType

    def __init__(
        self,
        address: str = "localhost:50051",
        *,
        token: str | None = None,
        tls: bool | None = None,
        ca_file: str | PathLike[str] | None = None,
        timeout: float | None = None,
        retries: int = 12,
    ) -> None:
        """Make a client. It connects at its first call, and again whenever it has to.

        TLS is on unless the address is loopback and no `ca_file` is given; `tls` overrides that.
        `timeout` is the deadline of each call in seconds, retries included; None is the method's default.
        A call is tried again up to `retries` times while the server is unavailable or overloaded.
        The default number takes about 17 seconds, which outlasts a restart of the server.
        """
        if retries < 0:
            raise InvalidInput("the number of retries cannot be negative")
        self._endpoint = Endpoint(self._library, address, token, tls, ca_file)
        self._timeout, self._retries = _validate_timeout(timeout), retries

    def with_timeout(self, seconds: float | None) -> Self:
        """Return a client on the same connection whose calls have the deadline `seconds`."""
        other = copy.copy(self)
        other._timeout = _validate_timeout(seconds)
        return other

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._endpoint.address!r})"


def _validate_timeout(timeout: float | None) -> float | None:
    if timeout is not None and not timeout > 0:
        raise InvalidInput("the timeout must be over 0 seconds")
    return timeout and min(timeout, _MAX_TIMEOUT_SECONDS)


class Calls(RemoteReasoner):
    """The methods of a client. A subclass waits by blocking, or by yielding to the event loop."""

    _endpoint: Endpoint
    _timeout: float | None
    _retries: int

    @abstractmethod
    async def _call_unary(self, rpc: Rpc, request: bytes, timeout: float | None) -> bytes: ...

    @abstractmethod
    async def _receive_response(self, responses: Iterator[bytes]) -> bytes | None: ...

    @abstractmethod
    async def _wait_seconds(self, seconds: float) -> None: ...

    async def _send_request(self, rpc: Rpc, request: bytes) -> bytes:
        # Every call is safe to repeat: a query changes nothing, and a write carries its id.
        return await self._call_with_retries(
            rpc, lambda timeout: self._call_unary(rpc, request, timeout), self._retries
        )

    async def load(
        self,
        paths: Paths,
        *,
        layout: str | None = None,
        format: str | None = None,
        column: str | None = None,
        progress: Progress | None = None,
        source: str | None = None,
        replace: bool = False,
        keep_missing: bool = False,
    ) -> Report:
        """Read files, directories and patterns on this machine and stream them to the server."""
        options = {
            "layout": layout,
            "format": format,
            "column": column,
            "source": source,
            "replace": replace,
            "keep_missing": keep_missing,
        }
        sources = await self.sources()
        inputs = list_inputs(paths, sources)
        upload = Upload(inputs, options, progress)
        retries = self._retries if upload.repeatable else 0
        await self._call_with_retries(RPCS["Load"], partial(self._stream_upload, upload), retries)
        # A file that an interrupted load never reached is listed, but has nothing to deactivate.
        active_sources = [
            each for each in sources if each.status != "missing" and (each.layout or each.sentences)
        ]
        missing_names = [each.name for each in inputs.find_missing(active_sources)]
        if keep_missing or not missing_names:
            return upload.report
        return upload.report + await self.deactivate(missing_names)

    async def _stream_upload(self, upload: Upload, timeout: float | None) -> None:
        # Both clients stream on a blocking channel. When a call fails while it is writing, `grpc.aio`
        # reports an internal error in place of the server's status.
        with self._endpoint.open_channel(grpc) as channel:
            method = channel.stream_stream(RPCS["Load"].path)
            responses = method(upload.generate_requests(), timeout=timeout, metadata=self._endpoint.metadata)
            while (response := await self._receive_response(responses)) is not None:
                upload.handle_response(response)

    async def _call_with_retries[T](
        self, rpc: Rpc, attempt: Callable[[float | None], Awaitable[T]], retries: int
    ) -> T:
        timeout = self._timeout or rpc.timeout
        deadline = timeout and time.monotonic() + timeout
        for failures in itertools.count():
            try:
                return await attempt(deadline and deadline - time.monotonic())
            except grpc.RpcError as failure:
                error = self._endpoint.translate_error(failure)
            backoff_seconds = min(
                _INITIAL_BACKOFF_SECONDS * 2 ** min(failures, 10), _MAX_BACKOFF_SECONDS
            ) * random.uniform(0.75, 1.25)
            too_late = deadline and time.monotonic() + backoff_seconds >= deadline
            if not isinstance(error, Unavailable) or failures >= retries or too_late:
                break
            await self._wait_seconds(backoff_seconds)
        raise error
