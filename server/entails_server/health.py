"""The standard gRPC health service. Its `Watch` streams end at shutdown, so that they do not delay it."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import Any

import grpc
from grpc_health.v1 import health_pb2_grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse

from entails_api.rpcs import SERVICE

_SERVICE_NAMES = ("", SERVICE.full_name)


class HealthService(health_pb2_grpc.HealthServicer):
    def __init__(self, is_ready: Callable[[], bool]) -> None:
        self._is_ready = is_ready
        self._is_stopping = False
        self._changed = asyncio.Event()

    def notify_watchers(self) -> None:
        """Make every `Watch` stream read the status again."""
        self._changed.set()
        self._changed = asyncio.Event()

    def start_shutdown(self) -> None:
        """Report `NOT_SERVING` from now on, and end every `Watch` stream after it has sent that."""
        self._is_stopping = True
        self.notify_watchers()

    async def Check(self, request: HealthCheckRequest, context: Any) -> HealthCheckResponse:
        if request.service not in _SERVICE_NAMES:
            await context.abort(grpc.StatusCode.NOT_FOUND)
        return self._get_status(request.service)

    async def Watch(self, request: HealthCheckRequest, context: Any) -> AsyncIterator[HealthCheckResponse]:
        last_sent = None
        while True:
            # Both are read before the write, so that a change during it is not missed.
            changed, is_last = self._changed, self._is_stopping
            if (response := self._get_status(request.service)) != last_sent:
                yield (last_sent := response)
            if is_last:
                return
            await changed.wait()

    def _get_status(self, service: str) -> HealthCheckResponse:
        if service not in _SERVICE_NAMES:
            return HealthCheckResponse(status="SERVICE_UNKNOWN")
        is_serving = self._is_ready() and not self._is_stopping
        return HealthCheckResponse(status="SERVING" if is_serving else "NOT_SERVING")
