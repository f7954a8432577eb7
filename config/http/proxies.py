"""Who is really calling, when the call comes through one of the host's proxies."""

from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any, TypeAlias

from django.conf import settings

Address: TypeAlias = IPv4Address | IPv6Address

_SCHEMES = {
    "http": {"http": "http", "https": "https"},
    "websocket": {"http": "ws", "https": "wss", "ws": "ws", "wss": "wss"},
}


def trust_proxies(application: Any) -> Any:
    async def forwarded(scope: Any, receive: Any, send: Any) -> None:
        if settings.TEAHOUSE_PROXIES and scope.get("client"):
            scope = _as_forwarded(scope)
        await application(scope, receive, send)

    return forwarded


def _as_forwarded(scope: Any) -> Any:
    caller = _address(scope["client"][0])
    if caller is None or not _is_proxy(caller):
        return scope
    # Each proxy appends its own caller, so all that is left of the first stranger is hearsay.
    for hop in map(_address, reversed(_values(scope, b"x-forwarded-for"))):
        if hop is None:
            break
        caller = hop
        if not _is_proxy(hop):
            break
    scope = {**scope, "client": (str(caller), 0)}
    if scheme := _SCHEMES[scope["type"]].get(_values(scope, b"x-forwarded-proto")[-1].lower()):
        scope["scheme"] = scheme
    return scope


def _values(scope: Any, header: bytes) -> list[str]:
    lines = b",".join(value for name, value in scope["headers"] if name == header)
    return [value.strip() for value in lines.decode("latin-1").split(",")]


def _address(text: str) -> Address | None:
    """Some proxies add the port: 192.0.2.1:4711 or [2001:db8::1]:4711."""
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def _is_proxy(address: Address) -> bool:
    return any(address in network for network in settings.TEAHOUSE_PROXIES)
