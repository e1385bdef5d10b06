"""The transport-independent service: it validates, queues, counts and logs every call."""

import asyncio
import math
import time
from collections.abc import AsyncIterable, AsyncIterator, Iterator
from contextlib import contextmanager
from typing import Any

from google.protobuf.message import DecodeError

from entails_api import limits
from entails_api.convert import from_message
from entails_api.errors import (
    DeadlineExceeded,
    EntailsError,
    InvalidInput,
    Overloaded,
    PermissionDenied,
    Unauthenticated,
)
from entails_api.remote import RemoteReasoner, build_request
from entails_api.results import Report
from entails_api.rpcs import RPCS, Rpc
from entails_api.status import get_grpc_code
from entails_api.v1 import reasoner_pb2 as pb
from entails_server import uploads
from entails_server.access import Access
from entails_server.telemetry import Metrics, describe_fault, log
from entails_server.workers.pool import MAX_BATCH_SIZE, Job, Pool

_CONCURRENT_LOADS = 8
_LOGGED_CHARACTERS = 2_000


class Service:
    def __init__(
        self,
        access: Access,
        readers: Pool,
        writer: Pool,
        metrics: Metrics,
        temporary_directory: str,
        log_text: bool,
    ) -> None:
        self._access, self._readers, self._writer = access, readers, writer
        self._metrics, self._temporary_directory, self._log_text = metrics, temporary_directory, log_text
        self._loads = 0
        self.needs_token = access.needs_token
        self.write_count = 0
        """Writes that have ended since the server started, including those that failed."""

    def create_session(self, authorization: str | None) -> Session:
        """Return an in-process `Reasoner` with the permissions of the `authorization` header."""
        try:
            return Session(self, authorization, can_write=not self._access.authenticate_header(authorization))
        except Unauthenticated as error:
            self._record_call("Session", get_grpc_code(error), 0.0, {})
            raise

    async def handle_call(self, rpc: Rpc, payload: bytes, authorization: str | None) -> bytes:
        """Return the serialized response to the serialized request `payload`."""
        with self._track_call(rpc) as entry:
            self._authorize_call(rpc, authorization)
            request = parse_request(rpc, payload)
            if self._log_text:
                entry["request"] = " ".join(str(request).split())[:_LOGGED_CHARACTERS]
            pool = self._writer if rpc.writes else self._readers
            with pool.acquire_slot():
                if rpc.name == "AskMany":
                    return await self._ask_many(request)
                batch_key = _get_batch_key(request) if rpc.name == "Ask" else None
                return await pool.run_job(Job(rpc.name, payload, batch_key))

    async def load(
        self, pieces: AsyncIterable[pb.LoadRequest], reply: uploads.Reply, authorization: str | None
    ) -> None:
        with self._track_call(RPCS["Load"]):
            self._authorize_call(RPCS["Load"], authorization)
            if self._loads >= _CONCURRENT_LOADS:
                raise Overloaded(f"the server is at its limit of {_CONCURRENT_LOADS} loads; try again later")
            self._loads += 1
            try:
                with self._writer.acquire_slot():
                    await uploads.load(pieces, reply, self._writer, self._temporary_directory)
            finally:
                self._loads -= 1

    def _authorize_call(self, rpc: Rpc, authorization: str | None) -> None:
        denial_reason = self._access.authenticate_header(authorization)
        if rpc.writes and denial_reason:
            raise PermissionDenied(denial_reason)

    async def _ask_many(self, request: pb.AskManyRequest) -> bytes:
        """Distribute the claims in batches, one per worker at a time, so that other calls interleave."""
        claims, workers = list(request.claims), self._readers.size
        _check_batch(claims, request.options)
        request.ClearField("claims")
        shared = request.SerializeToString()
        size = max(1, math.ceil(len(claims) / workers))
        if not (request.scope.premises or request.scope.passages or request.scope.files):
            # Each batch would parse the premises again.
            size = min(size, MAX_BATCH_SIZE)
        starts = range(0, len(claims) or 1, size)
        pending = iter(starts)
        responses: dict[int, bytes] = {}

        async def submit_batches() -> None:
            for start in pending:
                part = pb.AskManyRequest(claims=claims[start : start + size]).SerializeToString()
                responses[start] = await self._readers.run_job(Job("AskMany", shared + part))

        submitters = [asyncio.create_task(submit_batches()) for _ in range(workers)]
        try:
            await asyncio.gather(*submitters)
        finally:
            for submitter in submitters:
                submitter.cancel()
        # Concatenating serialized messages concatenates their repeated fields.
        return b"".join(responses[start] for start in starts)

    @contextmanager
    def _track_call(self, rpc: Rpc) -> Iterator[dict[str, object]]:
        """Count and log a call, and convert any unexpected exception to an `EntailsError`."""
        entry: dict[str, object] = {}
        code, start = "OK", time.perf_counter()
        try:
            yield entry
        except asyncio.CancelledError:
            code = "CANCELLED"
            raise
        except EntailsError as error:
            code = get_grpc_code(error)
            if self._log_text:
                entry["message"] = str(error)
            raise
        except Exception as error:
            code = "INTERNAL"
            log("fault", "error", **describe_fault(error, self._log_text))
            raise EntailsError("internal error; the server's log has the details") from error
        finally:
            self.write_count += rpc.writes and code not in ("UNAUTHENTICATED", "PERMISSION_DENIED")
            seconds = time.perf_counter() - start
            # Deferred to the next event loop iteration, after the reply has been sent.
            asyncio.get_running_loop().call_soon(self._record_call, rpc.name, code, seconds, entry)

    def _record_call(self, method: str, code: str, seconds: float, entry: dict[str, object]) -> None:
        self._metrics.calls.labels(method, code).inc()
        self._metrics.seconds.labels(method).observe(seconds)
        log("call", method=method, code=code, ms=round(seconds * 1000, 2), **entry)


def parse_request(rpc: Rpc, payload: bytes) -> Any:
    try:
        return rpc.request.FromString(payload)
    except DecodeError:
        raise InvalidInput(f"the message is no {rpc.request.__name__}") from None


def _check_batch(claims: list[str], options: pb.AskOptions) -> None:
    budget = options.budget if options.HasField("budget") else None
    limits.check_batch(claims, budget, options.min_confidence)


def _get_batch_key(request: pb.AskRequest) -> bytes | None:
    """Validate a single claim, and return the key shared by requests that may be batched with it."""
    limits.check_claim(request.claim)
    _check_batch([request.claim], request.options)
    if request.options.budget > limits.DEFAULT_BUDGET:
        return None  # A long search would delay its batch, and could not be cancelled alone.
    request.ClearField("claim")
    return request.SerializeToString()


class Session(RemoteReasoner):
    """The service as an asynchronous `Reasoner`, with the clients' default deadlines."""

    def __init__(self, service: Service, authorization: str | None, can_write: bool) -> None:
        self._service, self._authorization = service, authorization
        self.can_write = can_write

    async def _send_request(self, rpc: Rpc, request: bytes) -> bytes:
        try:
            async with asyncio.timeout(rpc.timeout):
                return await self._service.handle_call(rpc, request, self._authorization)
        except TimeoutError:
            raise DeadlineExceeded(f"no answer came within {rpc.timeout:g} s") from None

    async def upload_file(self, name: str, data: AsyncIterable[bytes], **options: object) -> Report:
        """Load one file from its bytes. `options` are the fields of `LoadOptions`."""
        report = Report()

        async def generate_chunks() -> AsyncIterator[Any]:
            yield build_request(RPCS["Load"], name=name, options=options)
            async for chunk in data:
                yield pb.LoadRequest(name=name, data=chunk)
            yield pb.LoadRequest(name=name, last=True)

        async def accumulate_report(response: pb.LoadResponse) -> None:
            nonlocal report
            report += from_message(Report, response.report)

        await self._service.load(generate_chunks(), accumulate_report, self._authorization)
        return report
