from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from accounts.denial import Denied


class ContentSecurityPolicy(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        # Older Safari does not count a socket to the same host as 'self'.
        host = request.get_host()
        response.headers.setdefault(
            "Content-Security-Policy",
            f"default-src 'self'; img-src 'self' data:; connect-src 'self' ws://{host} wss://{host};"
            " base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
        )
        return response


class DenialPages(MiddlewareMixin):
    """Lets a page's view raise Denied."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Denied):
            return None
        return render(request, "problem.html", {"cause": error.message}, status=error.status)
