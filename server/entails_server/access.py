"""Authentication and authorization: bearer tokens and the TLS certificate."""

import hmac
import ssl
from os import PathLike
from pathlib import Path

from entails_api.errors import InvalidInput, NotFound, Unauthenticated
from entails_server.options import Options


class Access:
    def __init__(self, options: Options) -> None:
        self._writers = _load_tokens(options.token, options.token_file)
        self._readers = _load_tokens(options.read_token, options.read_token_file)
        self._read_only = options.read_only
        self.needs_token = bool(self._writers or self._readers)

    def authenticate_header(self, authorization: str | None) -> str:
        """Validate an `authorization` header. Return the reason that writes are denied, or "" if allowed."""
        denial_reason = "the server is read-only" if self._read_only else ""
        if not self.needs_token:
            return denial_reason
        scheme, _, token = (authorization or "").partition(" ")
        if scheme.lower() != "bearer":
            raise Unauthenticated("the server needs a token")
        offered = token.strip().encode(errors="replace")
        if any(hmac.compare_digest(offered, known) for known in self._readers):
            return denial_reason or "the token is read-only"
        if any(hmac.compare_digest(offered, known) for known in self._writers):
            return denial_reason
        raise Unauthenticated("the server does not know this token")


def load_certificate(options: Options) -> tuple[bytes, bytes] | None:
    """Return the private key and the certificate chain, or None if TLS is off."""
    if options.tls_key is None or options.tls_cert is None:
        return None
    pair = _read_file(options.tls_key), _read_file(options.tls_cert)
    try:
        # For an invalid pair, gRPC would only report that it cannot bind.
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(options.tls_cert, options.tls_key, "")
    except ssl.SSLError:
        raise InvalidInput(
            f"{options.tls_cert} and {options.tls_key} are not a certificate and its unencrypted key, in PEM"
        ) from None
    return pair


def _load_tokens(token: str | None, file: str | PathLike[str] | None) -> list[bytes]:
    lines = [] if token is None else [token]
    if file is not None:
        lines += _read_file(file).decode("utf-8-sig", errors="replace").strip().splitlines() or [""]
    tokens = [line.strip() for line in lines if line.strip()]
    if lines and not tokens:
        raise InvalidInput(f"the token{f' file {file}' if file else ''} is empty")
    if not all(token.isascii() and token.isprintable() and " " not in token for token in tokens):
        raise InvalidInput("a token must be printable ASCII without spaces")
    return [token.encode() for token in tokens]


def _read_file(path: str | PathLike[str]) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise NotFound(f"cannot read {path}: {error.strerror}") from None
