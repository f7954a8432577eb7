"""Django's ASGI handler, changed to run each request on one thread of a fixed pool.

It overrides undocumented methods. `tests/config/test_library_internals.py` names each one.
"""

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

from config.http.static_cache import StaticCacheMiddleware
from game.live.database import call_and_release_connection

MAX_CONCURRENT_REQUESTS = 8
"""More would use up the database connections that the tables need."""


class ThreadPoolASGIHandler(ASGIHandler):
    """Run the middleware and the view synchronously, in one call to a pooled thread.

    Django's own handler switches thread twice for each middleware, and opens a database connection
    for each request. Together those cost more than most views.
    """

    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        pool = ThreadPoolExecutor(MAX_CONCURRENT_REQUESTS, "requests")
        self._serve_view: Any = sync_to_async(self._run_view, thread_sensitive=False, executor=pool)
        cache: Any = StaticCacheMiddleware(ServeStaticMiddleware(self._serve_view))
        self._serve_static: Any = SecurityMiddleware(cache)

    def create_request(self, scope: Any, body_file: IO[bytes]) -> Any:
        """Build the request, or a 400 response for a Content-Type that Django would fail on."""
        try:
            request, error_response = super().create_request(scope, body_file)
            if request and request.content_type == "multipart/form-data":
                _require_utf_8(request.encoding or "utf-8")
        except (ValueError, BadRequest):  # Django 5.2 raises the first, and 6.1 the second.
            return None, HttpResponseBadRequest("The Content-Type cannot be read.", "text/plain")
        return request, error_response

    async def get_response_async(self, request: HttpRequest) -> Any:
        is_static = request.path.startswith(settings.SERVESTATIC_STATIC_PREFIX)
        return await (self._serve_static if is_static else self._serve_view)(request)

    def _run_view(self, request: HttpRequest) -> Any:
        return call_and_release_connection(partial(self.get_response, request))


def _require_utf_8(charset: str) -> None:
    """Raise ValueError for any other charset. Django would accept any codec, even `hex`."""
    if codecs.lookup(charset).name != "utf-8":
        raise ValueError(charset)
