"""The asyncio client."""

import asyncio
from collections.abc import Iterator
from typing import Self

import grpc

from entails_api.rpcs import Rpc
from entails_client.base import Calls, Connection


class AsyncClient(Connection, Calls):
    """A server's knowledge base, for one event loop. Cancelling a call stops the server's search."""

    _library = grpc.aio

    async def close(self) -> None:
        if channel := self._endpoint.release_channel():
            await channel.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _call_unary(self, rpc: Rpc, request: bytes, timeout: float | None) -> bytes:
        method = self._endpoint.get_method(rpc.name)
        response: bytes = await method(request, timeout=timeout, metadata=self._endpoint.metadata)
        return response

    async def _receive_response(self, responses: Iterator[bytes]) -> bytes | None:
        return await asyncio.to_thread(next, responses, None)

    async def _wait_seconds(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
