"""The API by which a browser asks for Web Push, and the service worker that shows it."""

from pathlib import Path
from typing import Annotated

from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from msgspec import Meta

from accounts.api.helpers import RequestBody, get_api_user, json_response, parse_body
from friends.push import subscriptions

_BASE64 = r"\A[A-Za-z0-9_=-]+\Z"


class PushRequest(RequestBody):
    endpoint: Annotated[str, Meta(max_length=2000)]
    p256dh: Annotated[str, Meta(max_length=100, pattern=_BASE64)]
    auth: Annotated[str, Meta(max_length=30, pattern=_BASE64)]


def subscribe(request: HttpRequest) -> HttpResponse:
    user, body = get_api_user(request), parse_body(request, PushRequest)
    subscriptions.subscribe(user, body.endpoint, body.p256dh, body.auth)
    request.session[subscriptions.SESSION_KEY] = body.endpoint
    return json_response({}, 201)


def unsubscribe(request: HttpRequest) -> HttpResponse:
    get_api_user(request)
    subscriptions.unsubscribe_browser(request)
    return json_response({})


@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """Serve the script at an address that outlasts upgrades, and whose scope is the whole site."""
    script = Path(str(finders.find("js/friends/push_worker.js")))
    return HttpResponse(script.read_bytes(), "text/javascript")
