"""Error responses: JSON for the API, and a page for every other address."""

import sys

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views import defaults

from accounts.api.endpoints import database_unavailable, error_response
from accounts.exceptions import Denied
from accounts.profile.photos import get_size_limit_message
from config.http.body_limit import PHOTO_FORM, TOO_LARGE
from game.live.database import OUTAGE_ERRORS


def bad_request(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    message = _("The request cannot be read.")
    if isinstance(exception, TooManyFieldsSent):
        message = _("A request may have at most %(limit)d fields.") % {
            "limit": settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
        }
    elif isinstance(exception, RequestDataTooBig):
        message = _too_many_bytes()
    return _respond_without_database(request, Denied("bad_request", message))


def server_error(request: HttpRequest) -> HttpResponse:
    """Answer 503 if the database is down, locked or full, and otherwise 500."""
    # Django calls this while it handles the exception, whether a view or middleware raised it.
    if isinstance(sys.exception(), OUTAGE_ERRORS):
        return _respond_without_database(request, database_unavailable())
    return defaults.server_error(request)


class ErrorPages(MiddlewareMixin):
    """Refuse a body that is too large, and show a page for Denied or the wrong method."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if not getattr(request, "scope", {}).get(TOO_LARGE):
            return None
        denial, form = _too_large(request), request.headers.get("Referer", "")
        if _is_api(request) or not url_has_allowed_host_and_scheme(form, request.get_host()):
            return _respond(request, denial)
        messages.error(request, denial.message)
        return HttpResponseRedirect(form, status=303)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return _respond(request, error) if isinstance(error, Denied) else None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code == 405 and not response.content:
            cause = _("This address cannot be opened in this way.")
            response.content = render_to_string("problem.html", {"cause": cause}, request)
        return response


def _too_large(request: HttpRequest) -> Denied:
    message = get_size_limit_message() if request.path == PHOTO_FORM else _too_many_bytes()
    return Denied("body_too_large", message, 413)


def _too_many_bytes() -> str:
    limit = settings.TEAHOUSE_BODY_BYTES
    return _("A request may have at most %(limit)d bytes.") % {"limit": limit}


def _is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def _respond(request: HttpRequest, denial: Denied) -> HttpResponse:
    if _is_api(request):
        return error_response(denial)
    return render(request, "problem.html", {"cause": denial.message}, status=denial.status)


def _respond_without_database(request: HttpRequest, denial: Denied) -> HttpResponse:
    if _is_api(request):
        return error_response(denial)
    return render(None, "bare_problem.html", {"cause": denial.message}, status=denial.status)
