"""Exit statuses, and the error that leads to each."""

from enum import IntEnum

from entails_api import errors


class Exit(IntEnum):
    DONE = 0
    UNEXPECTED_VERDICT = 1
    BAD_INPUT = 2
    PARTLY_LOADED = 3
    STORE = 4
    UNAVAILABLE = 5
    DENIED = 6
    INTERNAL = 70
    INTERRUPTED = 130
    BROKEN_PIPE = 141


_STATUSES: tuple[tuple[type[BaseException], Exit], ...] = (
    (errors.InvalidInput, Exit.BAD_INPUT),
    (errors.NotFound, Exit.BAD_INPUT),
    (errors.StoreError, Exit.STORE),
    (errors.ModelUnavailable, Exit.UNAVAILABLE),
    (errors.Unavailable, Exit.UNAVAILABLE),
    (errors.DeadlineExceeded, Exit.UNAVAILABLE),
    (errors.PermissionDenied, Exit.DENIED),
    (FileNotFoundError, Exit.BAD_INPUT),
    (IsADirectoryError, Exit.BAD_INPUT),
    (OSError, Exit.STORE),
)


def get_exit_status(error: BaseException) -> Exit:
    return next((status for kind, status in _STATUSES if isinstance(error, kind)), Exit.INTERNAL)
