"""Why a login through a provider failed, in words for the log that hold no secret."""

from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlsplit

from allauth.socialaccount.providers.base import ProviderException
from django.http import HttpRequest

if TYPE_CHECKING:
    from requests import Response

_SECRET_PARAMETERS = ("access_token", "client_secret", "code", "secret")
# OAuth's own two, then Weibo's and QQ's.
_REASON_PARAMETERS = ("error", "error_description", "error_code", "msg", "usercancel")


def raise_refusal(response: "Response", **_options: Any) -> None:
    """Raise a provider's error with its text, which allauth would drop. A hook for requests."""
    if response.ok:
        return
    sent, text = response.request, response.content.decode(errors="replace")
    parameters = dict(parse_qsl(f"{urlsplit(response.url).query}&{sent.body or ''!s}"))
    token = str(sent.headers.get("Authorization", "")).rpartition(" ")[2]
    # Weibo, for one, quotes the token that it refuses.
    for secret in filter(None, [token, *map(parameters.get, _SECRET_PARAMETERS)]):
        text = text.replace(secret, "[hidden]")
    raise ProviderException(f"status {response.status_code}: {text}")


def describe(request: HttpRequest, exception: Exception | None) -> str:
    if exception:
        # requests' errors are OSErrors. They quote the URL, which may hold the secret.
        return type(exception).__name__ if isinstance(exception, OSError) else str(exception)
    if given := [
        f"{name} {request.GET[name]}" for name in _REASON_PARAMETERS if name in request.GET
    ]:
        return ", ".join(given)
    if "code" not in request.GET:
        return "it sent no code and no reason"
    return "the login was used already, took too long, or began in another browser"
