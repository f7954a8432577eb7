"""The preferences that are stored with the account, and so follow a person to any device."""

from django.http import HttpRequest, HttpResponse

from accounts.api.helpers import RequestBody, get_api_user, json_response, parse_body
from accounts.models import User


class Preferences(RequestBody):
    automatic_moves: bool
    """Whether the table page plays a forced pass and a last card. The server never does."""


def get_preferences(request: HttpRequest) -> HttpResponse:
    return json_response({"automatic_moves": get_api_user(request).automatic_moves})


def set_preferences(request: HttpRequest) -> HttpResponse:
    user, body = get_api_user(request), parse_body(request, Preferences)
    User.objects.filter(pk=user.pk).update(automatic_moves=body.automatic_moves)
    return json_response({"automatic_moves": body.automatic_moves})
