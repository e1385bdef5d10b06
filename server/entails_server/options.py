"""The server's options. The command sets them from its flags and `ENTAILS_*` variables."""

from dataclasses import dataclass, field
from os import PathLike
from typing import NamedTuple

from entails_api.addresses import DEFAULT_PORT, is_loopback
from entails_api.errors import InvalidInput

type _Path = str | PathLike[str]
LOG_LEVELS = ("debug", "info", "warning", "error")


@dataclass(frozen=True, kw_only=True)
class Options:
    kb: _Path | None = None
    """The knowledge base's directory, created if necessary. None is a temporary one, deleted at the end."""
    model: _Path | None = None
    grammar_file: _Path | None = None
    read_only: bool = False
    allow_learned: bool = True
    """If False, no call uses the entailment classifier, and it is neither downloaded nor loaded."""

    host: str = "127.0.0.1"
    port: int = DEFAULT_PORT
    """For this and the other ports, 0 picks a free one."""
    http_port: int | None = None
    allowed_hosts: tuple[str, ...] = ()
    """Further names by which browsers may reach the HTTP gateway."""
    metrics_port: int | None = None
    metrics_host: str = "127.0.0.1"
    """Metrics need no token, so they do not listen on `host`."""

    token: str | None = field(default=None, repr=False)
    read_token: str | None = field(default=None, repr=False)
    token_file: _Path | None = None
    read_token_file: _Path | None = None
    """A token file holds one token a line, so that an old and a new one can overlap."""
    tls_cert: _Path | None = None
    tls_key: _Path | None = None
    behind_proxy: bool = False
    """The operator's assertion that a proxy provides TLS and authentication."""

    workers: int | None = None
    """Processes that answer queries. None is one a core."""
    queue: int = 256
    """The most queries, and the most writes, that may be waiting or running at once."""
    drain: float = 30.0
    """Seconds that running calls get to finish after SIGTERM."""

    log_level: str = "info"
    log_text: bool = False
    """Put claims and error messages, which quote users' text, in the log."""

    def check(self) -> None:
        """Raise `InvalidInput` for options that are inconsistent, or that would expose the knowledge base."""
        for port in (self.port, self.http_port, self.metrics_port):
            if port is not None and not 0 <= port <= 65535:
                raise InvalidInput(f"there is no port {port}: give one from 1 to 65535, or 0 for any")
        if self.workers is not None and self.workers < 1:
            raise InvalidInput("--workers must be at least 1")
        if self.queue < 1:
            raise InvalidInput("--queue must be at least 1")
        if not self.drain >= 0:
            raise InvalidInput("--drain must be 0 seconds or more")
        if self.log_level not in LOG_LEVELS:
            raise InvalidInput(f"--log-level must be one of {', '.join(LOG_LEVELS)}")
        if self.read_only and self.kb is None:
            raise InvalidInput("--read-only needs --kb: a temporary knowledge base would stay empty")
        if (self.tls_cert is None) != (self.tls_key is None):
            raise InvalidInput("TLS needs both --tls-cert and --tls-key")
        has_token = any((self.token, self.read_token, self.token_file, self.read_token_file))
        if not (is_loopback(self.host) or self.behind_proxy or (has_token and self.tls_cert)):
            raise InvalidInput(
                f"listening on {self.host!r} needs a token (--token-file or ENTAILS_TOKEN) and TLS "
                "(--tls-cert, --tls-key), or --behind-proxy if a proxy provides both"
            )


class Addresses(NamedTuple):
    """Where a server listens, each as "host:port"."""

    grpc: str
    http: str | None
    metrics: str | None
