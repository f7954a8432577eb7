"""The account remembers a language, and hands it to each browser as Django's own cookie."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from django.views import i18n

from accounts.authentication import get_user_or_none
from accounts.models import User

_WANTED = "teahouse.language"


def set_language(request: HttpRequest) -> HttpResponse:
    user, language = get_user_or_none(request), request.POST.get("language")
    if user and language in dict(settings.LANGUAGES):
        User.objects.filter(pk=user.pk).update(language=language)
    return i18n.set_language(request)


def hand_over(response: HttpResponse, language: str) -> HttpResponse:
    if language:
        response.set_cookie(settings.LANGUAGE_COOKIE_NAME, language, settings.LANGUAGE_COOKIE_AGE)
    else:
        response.delete_cookie(settings.LANGUAGE_COOKIE_NAME)
    return response


def note_login(request: HttpRequest, user: User, **_signal: Any) -> None:
    chosen = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME)
    if user.language:
        request.META[_WANTED] = user.language
    elif chosen in dict(settings.LANGUAGES):
        User.objects.filter(pk=user.pk).update(language=chosen)


class LoginLanguageMiddleware(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        return hand_over(response, request.META[_WANTED]) if _WANTED in request.META else response
