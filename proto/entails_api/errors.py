"""The errors of every interface. Each message is one line that gives the cause and the remedy."""


class EntailsError(Exception):
    """Base of all errors that entails raises intentionally."""


class InvalidInput(EntailsError, ValueError):
    """A claim, text, file or option cannot be used as given."""


class LimitExceeded(InvalidInput):
    """Input exceeds a stated limit of size or count."""


class NotFound(EntailsError, LookupError):
    """A file, source or knowledge base does not exist."""


class StoreError(EntailsError):
    """A knowledge base cannot be opened or written."""


class Busy(StoreError):
    """Another writer holds the knowledge base."""


class ModelUnavailable(EntailsError):
    """A model is not installed and cannot be downloaded."""


class Unavailable(EntailsError):
    """A server, worker or shard does not answer."""


class Overloaded(Unavailable):
    """The server's queue is full; the call may be tried again later."""


class DeadlineExceeded(EntailsError, TimeoutError):
    """The call's deadline passed, or it was cancelled, before the answer was ready."""


class PermissionDenied(EntailsError):
    """The caller may not do this: the token or the knowledge base is read-only, or the token is not valid."""


class Unauthenticated(PermissionDenied):
    """The token is missing or wrong."""
