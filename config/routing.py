"""Which ASGI application gets which connection."""

from typing import Any

from channels.routing import ProtocolTypeRouter, URLRouter
from django.urls import path, re_path

from config.http.body_limit import limit_body
from config.ops import gc_tuning
from config.ops.draining import drain
from config.ops.health import health
from config.ops.metrics import metrics, start_reporting
from game.live.consumer import TableConsumer
from game.live.runtime import get_runtime, stop_runtime
from lobby.consumers import LobbyConsumer

_FOR_MONITORS = {"/healthz": health, "/metrics": metrics}
"""Answered before Django, so under any host name, on plain HTTP and when pages queue."""


def route(pages: Any) -> ProtocolTypeRouter:
    limited_pages = limit_body(pages)

    async def http(scope: Any, receive: Any, send: Any) -> None:
        get_runtime()
        # daphne takes this from a header, which would let a caller choose where our links lead.
        scope = {**scope, "root_path": ""}
        receive = gc_tuning.count_request(receive)
        with drain.held_up():
            await _FOR_MONITORS.get(scope["path"], limited_pages)(scope, receive, send)

    sockets: list[Any] = [
        re_path(r"^ws/tables/(?P<code>[^/]+)/?$", TableConsumer.as_asgi()),  # type: ignore[arg-type]
        path("ws/lobby", LobbyConsumer.as_asgi()),  # type: ignore[arg-type]
        re_path("", no_such_socket),  # type: ignore[arg-type]
    ]
    return ProtocolTypeRouter({"http": http, "websocket": URLRouter(sockets), "lifespan": lifespan})


async def no_such_socket(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    await send({"type": "websocket.close"})


def start_up() -> None:
    gc_tuning.tune(get_runtime())
    start_reporting()


async def lifespan(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    start_up()
    await send({"type": "lifespan.startup.complete"})
    await receive()
    await stop_runtime()
    await send({"type": "lifespan.shutdown.complete"})
