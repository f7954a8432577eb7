"""Helpers for JSON routes: routing by method, errors, authentication, bodies and paging."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias, TypedDict, TypeVar

import msgspec
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import CsrfViewMiddleware
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from accounts.authentication import authenticate_request, get_bearer_token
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


def error_response(error: Denied) -> JsonResponse:
    response = json_response(Problem(error=error.code, message=error.message), error.status)
    if error.status == 401:
        response["WWW-Authenticate"] = "Bearer"
    return response


def endpoint(**views: View) -> View:
    """Return a view that routes by HTTP method, and turns Denied into a JSON error.

    `get_api_user` checks CSRF, as only a cookie needs it. handler500 answers a database outage.
    """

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
        except Denied as error:
            return error_response(error)

    return dispatch


@csrf_exempt
def route_not_found(request: HttpRequest) -> HttpResponse:
    return error_response(Denied("not_found", _("There is no such route."), 404))


def get_api_user(request: HttpRequest) -> User:
    """Return the caller, or raise Denied. A caller with a cookie must pass the CSRF check."""
    user = authenticate_request(request)
    if get_bearer_token(request) is None:
        guard = CsrfViewMiddleware(lambda _request: HttpResponse())
        if guard.process_view(request, lambda _request: HttpResponse(), (), {}):
            raise Denied("csrf_failed", _("Send the CSRF token in the X-CSRFToken header."), 403)
    return user


def find_player(name: str, *, or_banned: bool = False) -> User:
    """Return the player with this name, or raise Denied."""
    player = User.objects.named(name.replace("\0", "")).first()
    if player is None or not (player.is_active or or_banned):
        raise Denied("no_such_player", _("No player has that name."), 404)
    return player


def parse_body(request: HttpRequest, body_type: type[Body]) -> Body:
    try:
        return msgspec.json.decode(request.body or b"{}", type=body_type)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        message = _("The request cannot be read: %(detail)s") % {"detail": str(error)[:200]}
        raise Denied("bad_request", message) from None


def paginate(request: HttpRequest, rows: QuerySet[Row]) -> tuple[list[Row], str | None]:
    """Return the rows of `?page=`, and the next page's URL if there is one."""
    number = request.GET.get("page", "1")
    if not (number.isdecimal() and len(number) < 10 and int(number) > 0):
        raise Denied("bad_page", _("A page is a number from 1 up."))
    start = (int(number) - 1) * PAGE_SIZE
    found = list(rows[start : start + PAGE_SIZE + 1])
    next_url = f"{request.path}?page={int(number) + 1}" if len(found) > PAGE_SIZE else None
    return found[:PAGE_SIZE], next_url
