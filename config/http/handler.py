"""Django's pages and API, on a few standing threads."""

import codecs
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import IO, Any

from asgiref.sync import sync_to_async
from django.conf import settings
from django.core.exceptions import BadRequest
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest, HttpResponseBadRequest
from django.middleware.security import SecurityMiddleware
from servestatic.middleware import ServeStaticMiddleware

from game.live.database import call_and_release_connection

PAGES_AT_ONCE = 8
"""A crowd of requests would otherwise take the tables' connections to the database."""


class Pages(ASGIHandler):
    """Django's own handler changes thread twice for each middleware, and opens a new connection
    for each request, which together cost more than most views."""

    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        threads = ThreadPoolExecutor(PAGES_AT_ONCE, "pages")
        self._page: Any = sync_to_async(self._respond, thread_sensitive=False, executor=threads)
        self._file: Any = SecurityMiddleware(ServeStaticMiddleware(self._page))

    def create_request(self, scope: Any, body_file: IO[bytes]) -> Any:
        """Also refuse a Content-Type that Django would fail on."""
        try:
            request, refusal = super().create_request(scope, body_file)
            if request and request.content_type == "multipart/form-data":
                _require_utf_8(request.encoding or "utf-8")
        except (ValueError, BadRequest):  # Django 5.2 raises the first, and 6.1 the second.
            return None, HttpResponseBadRequest("The Content-Type cannot be read.", "text/plain")
        return request, refusal

    async def get_response_async(self, request: HttpRequest) -> Any:
        is_file = request.path.startswith(settings.STATIC_URL)
        return await (self._file if is_file else self._page)(request)

    def _respond(self, request: HttpRequest) -> Any:
        return call_and_release_connection(partial(self.get_response, request))


def _require_utf_8(charset: str) -> None:
    """Raise ValueError otherwise. Django would take any codec, even `hex`."""
    if codecs.lookup(charset).name != "utf-8":
        raise ValueError(charset)
