"""Cutting a large request short, before Django copies all of it to disk."""

import json
from typing import Any

from django.conf import settings

PHOTO_FORM = "/accounts/profile/"
TOO_LARGE = "teahouse.body_too_large"
"""Set in the scope of a request whose body was cut. `config.http.errors` then refuses it."""


def most_bytes(path: str) -> int:
    """Return the largest body allowed. The profile's form may carry a photo as well."""
    photo = settings.TEAHOUSE_AVATAR_BYTES if path == PHOTO_FORM else 0
    return settings.TEAHOUSE_BODY_BYTES + photo


def limit_body(application: Any) -> Any:
    async def limited(scope: Any, receive: Any, send: Any) -> None:
        scope, room = dict(scope), most_bytes(scope["path"])

        async def receive_within_limit() -> Any:
            nonlocal room
            while (message := await receive())["type"] == "http.request":
                if room >= 0:
                    room -= len(message.get("body", b""))
                    if room >= 0:
                        return message
                    scope[TOO_LARGE] = True
                    return {"type": "http.request"}
            return message

        await application(scope, receive_within_limit, send)

    return limited


async def send_json(send: Any, status: int, body: dict[str, str]) -> None:
    await send_content(send, status, "application/json", json.dumps(body).encode())


async def send_content(send: Any, status: int, kind: str, content: bytes) -> None:
    headers = [(b"content-type", kind.encode()), (b"content-length", b"%d" % len(content))]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": content})
