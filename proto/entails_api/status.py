"""The gRPC status code and HTTP status of each error class."""

from typing import NamedTuple

from entails_api import errors
from entails_api.errors import EntailsError

ERROR_TRAILER = "entails-error"
"""Names the error's class, since several share a status code."""


class Status(NamedTuple):
    grpc: str
    http: int


# Of the classes that share a gRPC code, the first is used if the trailer is absent.
_STATUSES: dict[type[EntailsError], Status] = {
    errors.EntailsError: Status("INTERNAL", 500),
    errors.InvalidInput: Status("INVALID_ARGUMENT", 400),
    errors.LimitExceeded: Status("INVALID_ARGUMENT", 413),
    errors.NotFound: Status("NOT_FOUND", 404),
    errors.StoreError: Status("FAILED_PRECONDITION", 500),
    errors.Busy: Status("ABORTED", 409),
    errors.ModelUnavailable: Status("FAILED_PRECONDITION", 503),
    errors.Unavailable: Status("UNAVAILABLE", 503),
    errors.Overloaded: Status("RESOURCE_EXHAUSTED", 429),
    errors.DeadlineExceeded: Status("DEADLINE_EXCEEDED", 504),
    errors.PermissionDenied: Status("PERMISSION_DENIED", 403),
    errors.Unauthenticated: Status("UNAUTHENTICATED", 401),
}
_BY_NAME = {kind.__name__: kind for kind in _STATUSES}
_BY_CODE = {status.grpc: kind for kind, status in reversed(_STATUSES.items())}


def get_error_name(error: EntailsError) -> str:
    """Return the name of the closest base class of `error` that clients know."""
    return next(error_type.__name__ for error_type in type(error).__mro__ if error_type in _STATUSES)


def get_grpc_code(error: EntailsError) -> str:
    return _STATUSES[_BY_NAME[get_error_name(error)]].grpc


def get_http_status(error: EntailsError) -> int:
    return _STATUSES[_BY_NAME[get_error_name(error)]].http


def to_error(message: str, name: str = "", code: str = "") -> EntailsError:
    """Return an error of the class `name` or, if that is unknown, of the class for the gRPC `code`."""
    return (_BY_NAME.get(name) or _BY_CODE.get(code, EntailsError))(message)
