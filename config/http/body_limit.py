"""Limiting the size of a request's body, before Django copies all of it to disk."""

from typing import Any

from django.conf import settings

PHOTO_FORM_PATHS = ("/accounts/profile/", "/admin/accounts/siteprofile/1/change/")
BODY_TOO_LARGE = "teahouse.body_too_large"
"""The key set in the scope of a truncated request, which `ErrorResponseMiddleware` refuses."""


def get_max_body_bytes(path: str) -> int:
    photo_bytes = settings.TEAHOUSE_AVATAR_BYTES if path in PHOTO_FORM_PATHS else 0
    return settings.TEAHOUSE_BODY_BYTES + photo_bytes


def body_limit_middleware(application: Any) -> Any:
    """Wrap an ASGI application so that a body is truncated at its limit, and the rest discarded."""

    async def middleware(scope: Any, receive: Any, send: Any) -> None:
        scope, bytes_left = dict(scope), get_max_body_bytes(scope["path"])

        async def receive_within_limit() -> Any:
            nonlocal bytes_left
            while (message := await receive())["type"] == "http.request":
                if bytes_left >= 0:
                    bytes_left -= len(message.get("body", b""))
                    if bytes_left >= 0:
                        return message
                    scope[BODY_TOO_LARGE] = True
                    return {"type": "http.request"}
            return message

        await application(scope, receive_within_limit, send)

    return middleware
