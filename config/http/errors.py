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

from accounts.api.helpers import error_response
from accounts.exceptions import Denied
from accounts.invitations import InvitationRequired
from accounts.login.invitation_page import ask_for_invitation
from accounts.profile.photos import get_size_limit_message
from config.http.body_limit import BODY_TOO_LARGE, PHOTO_FORM_PATHS
from game.live.database import OUTAGE_ERRORS


def bad_request(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    message = _("The request cannot be read.")
    if isinstance(exception, TooManyFieldsSent):
        message = _("A request may have at most %(limit)d fields.") % {
            "limit": settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
        }
    elif isinstance(exception, RequestDataTooBig):
        message = _get_body_limit_message()
    return _render_error_without_database(request, Denied("bad_request", message))


def server_error(request: HttpRequest) -> HttpResponse:
    """Respond with 503 if the database is down, locked or full, and otherwise 500."""
    # Django calls this while it handles the exception, whether a view or middleware raised it.
    if isinstance(sys.exception(), OUTAGE_ERRORS):
        message = _("The database is busy, full or out of reach. Try again in a moment.")
        return _render_error_without_database(request, Denied("unavailable", message, 503))
    return defaults.server_error(request)


class ErrorResponseMiddleware(MiddlewareMixin):
    """Refuse a body that is too large, and render `Denied` and Django's empty 405 as pages."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if not getattr(request, "scope", {}).get(BODY_TOO_LARGE):
            return None
        is_photo_form = request.path in PHOTO_FORM_PATHS
        message = get_size_limit_message() if is_photo_form else _get_body_limit_message()
        referer = request.headers.get("Referer", "")
        if _is_api(request) or not url_has_allowed_host_and_scheme(referer, request.get_host()):
            return _render_error(request, Denied("body_too_large", message, 413))
        messages.error(request, message)
        return HttpResponseRedirect(referer, status=303)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, InvitationRequired):
            if not _is_api(request):
                return ask_for_invitation(request)
            message = _("New players need this site's invitation code.")
            error = Denied("invitation_required", message, 403)
        return _render_error(request, error) if isinstance(error, Denied) else None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code == 405 and not response.content:
            cause = _("This address cannot be opened in this way.")
            response.content = render_to_string("problem.html", {"cause": cause}, request)
        return response


def _get_body_limit_message() -> str:
    limit = settings.TEAHOUSE_BODY_BYTES
    return _("A request may have at most %(limit)d bytes.") % {"limit": limit}


def _is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def _render_error(request: HttpRequest, error: Denied) -> HttpResponse:
    if _is_api(request):
        return error_response(error)
    return render(request, "problem.html", {"cause": error.message}, status=error.status)


def _render_error_without_database(request: HttpRequest, error: Denied) -> HttpResponse:
    if _is_api(request):
        return error_response(error)
    return render(None, "bare_problem.html", {"cause": error.message}, status=error.status)
