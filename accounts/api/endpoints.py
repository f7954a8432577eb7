"""What every JSON route shares: errors, callers, bodies and pages."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias, TypedDict, TypeVar

import msgspec
from django.db import OperationalError
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import CsrfViewMiddleware
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from accounts import authentication
from accounts.exceptions import Denied
from accounts.models import User

PAGE_SIZE = 100

View: TypeAlias = Callable[..., HttpResponse]
Body = TypeVar("Body", bound="RequestBody")
Row = TypeVar("Row", bound=Model)


class RequestBody(msgspec.Struct, forbid_unknown_fields=True):
    """Base of every JSON body. A misspelt field is refused, and never left at its default."""


class Problem(TypedDict):
    error: str
    message: str


def json_response(body: Mapping[str, Any], status: int = 200) -> JsonResponse:
    return JsonResponse(body, status=status, json_dumps_params={"ensure_ascii": False})


def error_response(denial: Denied) -> JsonResponse:
    response = json_response(Problem(error=denial.code, message=denial.message), denial.status)
    if denial.status == 401:
        response["WWW-Authenticate"] = "Bearer"
    return response


def database_unavailable() -> Denied:
    message = _("The database is busy, full or out of reach. Try again in a moment.")
    return Denied("unavailable", message, 503)


def endpoint(**views: View) -> View:
    """Route by method. CSRF is checked in `get_api_user`, since only cookies need it."""

    @csrf_exempt
    @never_cache
    def dispatch(request: HttpRequest, **arguments: str) -> HttpResponse:
        view = views.get((request.method or "").lower())
        if view is None:
            allowed = ", ".join(views).upper()
            message = _("This route takes only: %(methods)s") % {"methods": allowed}
            response = error_response(Denied("bad_method", message, 405))
            response["Allow"] = allowed
            return response
        try:
            return view(request, **arguments)
        except Denied as denial:
            return error_response(denial)
        except OperationalError:
            return error_response(database_unavailable())

    return dispatch


@csrf_exempt
def route_not_found(request: HttpRequest) -> HttpResponse:
    return error_response(Denied("not_found", _("There is no such route."), 404))


def get_api_user(request: HttpRequest) -> User:
    user = authentication.authenticate_request(request)
    if authentication.get_bearer_token(request) is None:
        guard = CsrfViewMiddleware(lambda _request: HttpResponse())
        if guard.process_view(request, lambda _request: HttpResponse(), (), {}):
            raise Denied("csrf_failed", _("Send the CSRF token in the X-CSRFToken header."), 403)
    return user


def parse_body(request: HttpRequest, shape: type[Body]) -> Body:
    try:
        return msgspec.json.decode(request.body or b"{}", type=shape)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        message = _("The request cannot be read: %(detail)s") % {"detail": str(error)[:200]}
        raise Denied("bad_request", message) from None


def paginate(request: HttpRequest, rows: QuerySet[Row]) -> tuple[list[Row], str | None]:
    """Return the rows of `?page=`, and the next page's address if there is one."""
    number = request.GET.get("page", "1")
    if not (number.isdecimal() and len(number) < 10 and int(number) > 0):
        raise Denied("bad_page", _("A page is a number from 1 up."))
    start = (int(number) - 1) * PAGE_SIZE
    found = list(rows[start : start + PAGE_SIZE + 1])
    following = f"{request.path}?page={int(number) + 1}" if len(found) > PAGE_SIZE else None
    return found[:PAGE_SIZE], following
