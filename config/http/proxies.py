"""Taking the client's address and scheme from a trusted proxy's X-Forwarded headers."""

from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any, TypeAlias

from django.conf import settings

IPAddress: TypeAlias = IPv4Address | IPv6Address

_SCHEMES_BY_SCOPE_TYPE = {
    "http": {"http": "http", "https": "https"},
    "websocket": {"http": "ws", "https": "wss", "ws": "ws", "wss": "wss"},
}


def proxy_headers_middleware(application: Any) -> Any:
    async def middleware(scope: Any, receive: Any, send: Any) -> None:
        if settings.TEAHOUSE_PROXIES and scope.get("client"):
            scope = _apply_forwarded_headers(scope)
        await application(scope, receive, send)

    return middleware


def _apply_forwarded_headers(scope: Any) -> Any:
    client = _parse_address(scope["client"][0])
    if client is None or not _is_trusted_proxy(client):
        return scope
    # Each proxy appends its peer's address. Those before the last untrusted one may be forged.
    for hop in map(_parse_address, reversed(_get_header_values(scope, b"x-forwarded-for"))):
        if hop is None:
            break
        client = hop
        if not _is_trusted_proxy(hop):
            break
    scope = {**scope, "client": (str(client), 0)}
    protocol = _get_header_values(scope, b"x-forwarded-proto")[-1].lower()
    if scheme := _SCHEMES_BY_SCOPE_TYPE[scope["type"]].get(protocol):
        scope["scheme"] = scheme
    return scope


def _get_header_values(scope: Any, header: bytes) -> list[str]:
    lines = b",".join(value for name, value in scope["headers"] if name == header)
    return [value.strip() for value in lines.decode("latin-1").split(",")]


def _parse_address(text: str) -> IPAddress | None:
    """Return the address, without the port that some proxies add: [2001:db8::1]:4711."""
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def _is_trusted_proxy(address: IPAddress) -> bool:
    return any(address in network for network in settings.TEAHOUSE_PROXIES)
