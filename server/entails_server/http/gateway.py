"""The ASGI application: JSON endpoints that call the service, and the page's static files."""

import asyncio
from codecs import BOM_UTF8
from collections.abc import AsyncIterator, Awaitable, Iterable, Mapping
from functools import partial
from importlib.resources import files
from pathlib import PurePath
from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from entails_api import limits
from entails_api.details import to_details
from entails_api.errors import DeadlineExceeded, EntailsError, InvalidInput, LimitExceeded
from entails_api.files import FORMATS
from entails_api.status import get_error_name, get_http_status
from entails_server.http.guard import Guard
from entails_server.http.openapi import build_openapi_document
from entails_server.http.operations import OPERATIONS, Access, Failure, Operation, Status
from entails_server.service import Service

READ_TIMEOUT_SECONDS = 60
"""How long a client may pause in the middle of its request."""
HEADERS = {
    # The page runs its own files and nothing else, so even a bug in it could not run users' text.
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def create_application(service: Service, allowed_hosts: Iterable[str]) -> ASGIApp:
    routes = [
        *(Route(op.path, partial(_handle_operation, service, op), methods=[op.method]) for op in OPERATIONS),
        _create_static_route(
            "/openapi.json", msgspec.json.encode(build_openapi_document()), "application/json"
        ),
        *_create_page_routes(),
    ]
    handlers = dict.fromkeys((EntailsError, HTTPException, ClientDisconnect, Exception), _handle_error)
    routed = Starlette(routes=routes, exception_handlers=handlers)
    routed.router.redirect_slashes = False
    guard = Guard(allowed_hosts)

    async def dispatch_request(scope: Scope, receive: Receive, send: Send) -> None:
        denial_reason = guard.get_denial_reason(scope["path"], Request(scope).headers)
        app = (
            _create_json_response(Failure("PermissionDenied", denial_reason), 403)
            if denial_reason
            else routed
        )
        await app(scope, receive, send)

    return dispatch_request


async def _handle_operation(service: Service, operation: Operation, request: Request) -> Response:
    session = service.create_session(request.headers.get("authorization"))
    arguments = await _parse_arguments(operation, request)
    match operation.name:
        case "access":
            return _create_json_response(Access(service.needs_token, session.can_write))
        case "status":
            write_count = service.write_count  # Read first: a write in between then shows at the next poll.
            return _create_json_response(Status(await session.stats(), write_count, FORMATS))
        case "load":
            name, body = arguments.pop("name"), _stream_body(request, limits.UPLOAD_BYTES)
            return _create_json_response(await session.upload_file(name, body, **arguments))
        case "sources":
            return _create_json_response(
                (await session.sources())[arguments["offset"] :][: arguments["limit"]]
            )
        case method:
            has_details = arguments.pop("details", False)
            result = await _run_while_connected(request, getattr(session, method)(**arguments))
            return _create_json_response(to_details(result) if has_details else result)


async def _parse_arguments(operation: Operation, request: Request) -> dict[str, Any]:
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        # The form's boundaries and headers would be stored as if they were the file's sentences.
        raise InvalidInput("send the content itself as the body, not a form: with curl, --data-binary @FILE")
    try:
        if operation.has_json_body:
            body = b"".join([chunk async for chunk in _stream_body(request, limits.REQUEST_BYTES)])
            arguments = msgspec.json.decode(body.removeprefix(BOM_UTF8) or b"{}", type=operation.arguments)
        else:
            arguments = msgspec.convert(dict(request.query_params), operation.arguments, strict=False)
    except (msgspec.MsgspecError, UnicodeDecodeError) as error:
        raise InvalidInput(f"{error}; /openapi.json describes the request") from None
    return dict(msgspec.to_builtins(arguments))


async def _stream_body(request: Request, limit: int) -> AsyncIterator[bytes]:
    too_large = LimitExceeded(f"the request is over {limit:,} bytes; send it in parts")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    chunks, size = request.stream(), 0
    while True:
        try:
            async with asyncio.timeout(READ_TIMEOUT_SECONDS):
                chunk = await anext(chunks, None)
        except TimeoutError:
            raise DeadlineExceeded(f"nothing more of the request came for {READ_TIMEOUT_SECONDS} s") from None
        except ClientDisconnect:
            raise DeadlineExceeded("the client disconnected before the end of the request") from None
        if chunk is None:
            return
        if (size := size + len(chunk)) > limit:
            raise too_large
        yield chunk


async def _run_while_connected(request: Request, call: Awaitable[Any]) -> Any:
    """Await `call`, and cancel it if the client disconnects first."""

    async def wait_for_disconnect() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    work, watch = asyncio.ensure_future(call), asyncio.ensure_future(wait_for_disconnect())
    try:
        await asyncio.wait((work, watch), return_when=asyncio.FIRST_COMPLETED)
        if not work.done():
            raise ClientDisconnect
        return work.result()
    finally:
        work.cancel()
        watch.cancel()


async def _handle_error(request: Request, error: Exception) -> Response:
    match error:
        case EntailsError():
            status = get_http_status(error)
            advice = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}
            return _create_json_response(
                Failure(get_error_name(error), str(error)), status, advice.get(status)
            )
        case HTTPException():
            kind = "NotFound" if error.status_code == 404 else "InvalidInput"
            message = f"{error.detail}; /openapi.json lists the operations"
            return _create_json_response(Failure(kind, message), error.status_code, error.headers)
        case ClientDisconnect():
            return Response(status_code=400)  # It is never delivered.
        case _:
            return _create_json_response(
                Failure("EntailsError", "internal error; the server's log has the cause"), 500
            )


def _create_json_response(
    result: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(msgspec.json.encode(result), status, {**HEADERS, **(headers or {})}, "application/json")


def _create_page_routes() -> list[Route]:
    """Return a route for each file of the page, so that no request names a path on disk."""
    return [
        _create_static_route(
            "/" if file.name == "index.html" else f"/{file.name}", file.read_bytes(), media_type
        )
        for file in files(__package__).joinpath("page").iterdir()
        if (media_type := MEDIA_TYPES.get(PurePath(file.name).suffix))
    ]


def _create_static_route(path: str, content: bytes, media_type: str) -> Route:
    async def send_content(request: Request) -> Response:
        return Response(content, headers=HEADERS, media_type=media_type)

    return Route(path, send_content)
