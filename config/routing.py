"""ASGI routing of HTTP requests, WebSockets and lifespan events."""

from typing import Any

from channels.routing import ProtocolTypeRouter, URLRouter
from django.http import HttpResponse
from django.urls import path, re_path

from clubs.web.live import ClubConsumer
from config.consumers import NotifyingTableConsumer
from config.http.body_limit import body_limit_middleware
from config.http.handler import ThreadPoolASGIHandler
from config.ops.draining import drain
from config.ops.gc_tuning import collector
from config.ops.health import health_view
from config.ops.metrics import metrics_view, start_metrics_reporting
from config.ops.overload import OverloadMonitor
from friends.live.consumer import UserConsumer
from friends.live.jobs import start_friends_jobs
from game.live.runtime import get_runtime, stop_runtime
from lobby.consumers import LobbyConsumer
from review.runner import start_review_runner
from tournaments.web.consumer import TournamentConsumer

_MONITORING_VIEWS = {"/healthz": health_view, "/metrics": metrics_view}
"""These bypass Django, so they answer under any host name, on plain HTTP and while pages queue."""

_django_application = body_limit_middleware(ThreadPoolASGIHandler())


async def handle_http(scope: Any, receive: Any, send: Any) -> None:
    get_runtime()  # Starts it, under a server that has no lifespan events.
    # daphne takes `root_path` from a header, which would let a client choose where our links lead.
    scope = {**scope, "root_path": ""}
    with drain.track_request(), collector.track_request(receive) as counting_receive:
        if view := _MONITORING_VIEWS.get(scope["path"]):
            await _send_response(send, await view(scope))
        else:
            await _django_application(scope, counting_receive, send)


async def _send_response(send: Any, response: HttpResponse) -> None:
    response["Content-Length"] = len(response.content)
    headers = [(name.lower().encode(), value.encode()) for name, value in response.items()]
    await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": response.content})


async def reject_websocket(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    await send({"type": "websocket.close"})


async def handle_lifespan(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    start_background_tasks("uvicorn")
    await send({"type": "lifespan.startup.complete"})
    await receive()
    await stop_runtime()
    await send({"type": "lifespan.shutdown.complete"})


def start_background_tasks(server: str) -> None:
    collector.start(get_runtime())
    OverloadMonitor(server).start(get_runtime())
    start_metrics_reporting()
    start_review_runner()
    start_friends_jobs()


_websocket_urls: list[Any] = [
    re_path(r"^ws/tables/(?P<code>[^/]+)/?$", NotifyingTableConsumer.as_asgi()),  # type: ignore[arg-type]
    path("ws/me", UserConsumer.as_asgi()),  # type: ignore[arg-type]
    path("ws/lobby", LobbyConsumer.as_asgi()),  # type: ignore[arg-type]
    path("ws/tournaments/<code>", TournamentConsumer.as_asgi()),  # type: ignore[arg-type]
    path("ws/clubs/<code>", ClubConsumer.as_asgi()),  # type: ignore[arg-type]
    re_path("", reject_websocket),  # type: ignore[arg-type]
]

router = ProtocolTypeRouter(
    {"http": handle_http, "websocket": URLRouter(_websocket_urls), "lifespan": handle_lifespan}
)
