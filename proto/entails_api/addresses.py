"""Network address parsing and formatting, shared by the server and the clients."""

from ipaddress import ip_address

DEFAULT_PORT = 50051


def is_loopback(host: str) -> bool:
    """Return True if `host` is a loopback address or "localhost". No DNS lookup is made."""
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def format_address(host: str, port: int) -> str:
    host = host.strip("[]")
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
