"""Reading a socket's opening request as a Django request: its origin and its user."""

import io
from datetime import timedelta
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import BadRequest, DisallowedHost, SuspiciousOperation
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest

from accounts import authentication
from accounts.models import User

RECHECK_OVERLAP = timedelta(seconds=10)
"""A logout is stamped just before it takes effect, and machines' clocks differ a little."""


class BadHandshake(Exception):
    """Django cannot read the opening request."""


def build_request(scope: Any) -> HttpRequest:
    """Return the request that an ASGI scope describes, or raise BadHandshake."""
    try:
        request = ASGIRequest({**scope, "method": "GET"}, io.BytesIO())
        # Django parses these only when they are first used.
        _ = request.GET, request.COOKIES
    except (LookupError, ValueError, BadRequest, SuspiciousOperation) as error:
        raise BadHandshake from error
    return request


def is_cross_site(request: HttpRequest) -> bool:
    """Return whether another site's page could be opening this socket with the login cookie.

    Channels' origin validators would accept any port, and refuse a token that has no Origin.
    """
    if authentication.get_bearer_token(request) is not None:
        return False
    origin = request.headers.get("Origin", "")
    if not origin:
        return settings.SESSION_COOKIE_NAME in request.COOKIES
    try:
        is_same_host = urlsplit(origin).netloc.lower() == request.get_host().lower()
    except (DisallowedHost, ValueError):
        return True
    return not is_same_host and origin not in settings.CSRF_TRUSTED_ORIGINS


def authenticate(request: HttpRequest) -> User:
    """Return the user, or raise Denied. Each call reloads the session, so it notices a logout."""
    session_class = import_module(settings.SESSION_ENGINE).SessionStore
    request.session = session_class(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
    return authentication.authenticate_request(request)
