"""A socket's opening request, read with Django's own tools."""

import io
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import BadRequest, DisallowedHost, SuspiciousOperation
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest

from accounts import authentication
from accounts.models import User


class BadHandshake(Exception):
    """Django cannot read the opening request. `Socket` refuses it."""


def build_request(scope: Any) -> HttpRequest:
    """Raises BadHandshake."""
    try:
        request = ASGIRequest({**scope, "method": "GET"}, io.BytesIO())
        # Django parses these only when they are first used.
        _ = request.GET, request.COOKIES
    except (LookupError, ValueError, BadRequest, SuspiciousOperation) as error:
        raise BadHandshake from error
    return request


def is_forged(request: HttpRequest) -> bool:
    """Tell whether another site's page may be riding on the login cookie.

    Channels' validators would accept any port, and refuse a token that has no Origin.
    """
    if authentication.get_bearer_token(request) is not None:
        return False
    origin = request.headers.get("Origin", "")
    if not origin:
        return settings.SESSION_COOKIE_NAME in request.COOKIES
    try:
        same = urlsplit(origin).netloc.lower() == request.get_host().lower()
    except (DisallowedHost, ValueError):
        return True
    return not same and origin not in settings.CSRF_TRUSTED_ORIGINS


def identify(request: HttpRequest) -> User:
    """Read the session afresh, so that asking again notices a logout. Raises Denied."""
    store = import_module(settings.SESSION_ENGINE).SessionStore
    request.session = store(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
    return authentication.authenticate_request(request)
