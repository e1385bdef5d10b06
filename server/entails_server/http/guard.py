"""Protection against cross-site requests and DNS rebinding.

A site has two ways in. It can point its own name at this address (DNS rebinding), which shows in `Host`.
Or it can send a request across origins, which shows in `Origin` or `Sec-Fetch-Site`.
"""

import ipaddress
import re
from collections.abc import Iterable, Mapping

_AUTHORITY = re.compile(r"(?:\[(?P<literal>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::\d+)?")


class Guard:
    def __init__(self, allowed: Iterable[str]) -> None:
        """`allowed` holds the names under which users reach the server, each with or without a port."""
        self.authorities = {authority.lower() for authority in allowed}
        self.names = {"localhost", *filter(None, map(_get_host_name, self.authorities))}

    def get_denial_reason(self, path: str, headers: Mapping[str, str]) -> str:
        """Return the reason to reject a request, or "" if it is allowed."""
        host = headers.get("host", "").lower()
        name = _get_host_name(host)
        if name not in self.names and not _is_address(name):
            return f"this server does not answer to the name {name!r}; start it with --allowed-host"
        if (origin := headers.get("origin")) is not None:
            # A proxy may have put its own `Host` in place of the public name.
            authority = origin.lower().partition("://")[2]
            foreign = authority != host and authority not in self.authorities
        else:
            # A link from another site to the page itself is harmless.
            foreign = path != "/" and headers.get("sec-fetch-site") in ("cross-site", "same-site")
        return "requests from other web sites are refused" if foreign else ""


def _get_host_name(authority: str) -> str:
    match = _AUTHORITY.fullmatch(authority)
    return (match["literal"] or match["name"]) if match else ""


def _is_address(name: str) -> bool:
    """Return True if `name` is an IP address, which DNS rebinding cannot redirect."""
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
