from collections.abc import Callable
from functools import cache
from zoneinfo import available_timezones

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

_get_time_zone_names = cache(available_timezones)


class NonStreamingGZipMiddleware(GZipMiddleware):
    """Compress only responses that are sent in one piece.

    Django 5.2 makes each chunk of an async stream a gzip member, and Chromium keeps only the first.
    """

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        return response if response.streaming else super().process_response(request, response)


class ContentSecurityPolicyMiddleware(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        # Older Safari does not count a socket to the same host as 'self'.
        host = request.get_host()
        response.headers.setdefault(
            "Content-Security-Policy",
            f"default-src 'self'; img-src 'self' data:; connect-src 'self' ws://{host} wss://{host};"
            " base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
        )
        return response


class TimeZoneMiddleware:
    """Show times in the visitor's zone, which the page's script has put in a cookie."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        zone = request.COOKIES.get("time_zone")
        with timezone.override(zone if zone in _get_time_zone_names() else None):
            return self._get_response(request)
