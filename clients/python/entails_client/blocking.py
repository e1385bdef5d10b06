"""The blocking client.

It runs the same coroutines as the asyncio client, but with no event loop: where that one yields, this
one blocks, so each coroutine runs to its end in a single step.
"""

import functools
import time
from collections.abc import Callable, Coroutine, Iterator
from typing import Any, Concatenate, Self, cast

import grpc

from entails_api.rpcs import Rpc
from entails_client.base import Calls, Connection


class _BlockingCalls(Calls):
    def __init__(self, client: Connection) -> None:
        self._endpoint, self._timeout, self._retries = client._endpoint, client._timeout, client._retries

    async def _call_unary(self, rpc: Rpc, request: bytes, timeout: float | None) -> bytes:
        method = self._endpoint.get_method(rpc.name)
        response: bytes = method(request, timeout=timeout, metadata=self._endpoint.metadata)
        return response

    async def _receive_response(self, responses: Iterator[bytes]) -> bytes | None:
        return next(responses, None)

    async def _wait_seconds(self, seconds: float) -> None:
        time.sleep(seconds)


def _make_blocking[**P, T](
    method: Callable[Concatenate[Calls, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate[Client, P], T]:
    @functools.wraps(method)
    def run_coroutine(client: Client, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        try:
            method(_BlockingCalls(client), *arguments, **keywords).send(None)
        except StopIteration as finished:
            return cast(T, finished.value)
        raise AssertionError(f"{method.__name__} waited for an event loop")

    return run_coroutine


class Client(Connection):
    """A server's knowledge base. One client may be shared by many threads."""

    _library = grpc

    add = _make_blocking(Calls.add)
    load = _make_blocking(Calls.load)
    sources = _make_blocking(Calls.sources)
    remove = _make_blocking(Calls.remove)
    deactivate = _make_blocking(Calls.deactivate)
    stats = _make_blocking(Calls.stats)
    ask = _make_blocking(Calls.ask)
    ask_many = _make_blocking(Calls.ask_many)
    split = _make_blocking(Calls.split)
    analyze = _make_blocking(Calls.analyze)
    choose = _make_blocking(Calls.choose)
    check = _make_blocking(Calls.check)
    find = _make_blocking(Calls.find)
    conflicts = _make_blocking(Calls.conflicts)

    def close(self) -> None:
        if channel := self._endpoint.release_channel():
            channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
