"""Store a user's language in the account, and copy it to each browser's language cookie."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from django.views import i18n

from accounts.authentication import get_user_or_none
from accounts.models import User

_LANGUAGE_META_KEY = "teahouse.language"


def set_language(request: HttpRequest) -> HttpResponse:
    user, language = get_user_or_none(request), request.POST.get("language")
    if user and language in dict(settings.LANGUAGES):
        User.objects.filter(pk=user.pk).update(language=language)
    return i18n.set_language(request)


def set_language_cookie(response: HttpResponse, language: str) -> None:
    if language:
        response.set_cookie(settings.LANGUAGE_COOKIE_NAME, language, settings.LANGUAGE_COOKIE_AGE)
    else:
        response.delete_cookie(settings.LANGUAGE_COOKIE_NAME)


def sync_language_on_login(request: HttpRequest, user: User, **_signal: Any) -> None:
    """Use the account's language in this browser, or else store the browser's in the account."""
    chosen = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME)
    if user.language:
        request.META[_LANGUAGE_META_KEY] = user.language
    elif chosen in dict(settings.LANGUAGES):
        User.objects.filter(pk=user.pk).update(language=chosen)


class LoginLanguageMiddleware(MiddlewareMixin):
    """Sets the cookie for `sync_language_on_login`, which has no response to set it on."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if language := request.META.get(_LANGUAGE_META_KEY):
            set_language_cookie(response, language)
        return response
