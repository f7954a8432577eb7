"""Keeping secrets and hidden cards out of the log, which an admin who plays may read.

An exception's text can quote anything that its code held, so it is shown only for kinds that are
known to speak of the machinery. Patterns then mask what a library may still have put in a line.
"""

import os
import re
import sqlite3
import traceback
from functools import cache
from urllib.parse import unquote

from django.conf import settings
from django.db import IntegrityError, InterfaceError, OperationalError
from redis import exceptions as redis

HIDDEN = "[hidden]"

_OF_THE_MACHINERY = (
    AttributeError,
    ImportError,
    NameError,
    OSError,
    # The row that a database quotes comes after the first line.
    IntegrityError,
    InterfaceError,
    OperationalError,
    sqlite3.OperationalError,
    redis.ConnectionError,
    redis.TimeoutError,
)
_CARD = "(?:[3-9TJQKA2][dchs]|[BR]J)"
_MASKS = [
    re.compile(pattern)
    for pattern in (
        r"(://)[^\s/]+(?=@)",
        r"(/password/reset/|/email/confirm/)[^\s'\"]+",
        r"(\?)[\w.-]+=[^\s'\"]*",
        r"(?i)(\bbearer\s+)[^\s'\"]+",
        r"(?i)((?:sessionid|token|password\d?|secret)['\"]?\s*[=:]\s*['\"]?)[^\s;&'\"]+",
        r"(column '\w+' with text ).*",  # SQLite, of a damaged row.
        r"()(?<![\w-])(?=[\w-]*[A-Z0-9])[A-Za-z0-9_-]{32,}",  # Tokens, keys, a deal's secret.
        rf"()\b{_CARD}(?:[\s,'\"\\]+{_CARD})+\b",
        rf"(['\"]){_CARD}\b",
    )
]
_SECRET_VARIABLE = re.compile(r"TEAHOUSE_\w*(SECRET|TOKEN|KEY)")
_PASSWORD_IN_URL = re.compile(r"://[^:/]*:(.+)@")
_SHORTEST_SECRET = 6
"""Masking a shorter one would garble ordinary words, and so give it away."""


def redact(text: str) -> str:
    for secret in _configured_secrets():
        text = text.replace(secret, HIDDEN)
    for mask in _MASKS:
        text = mask.sub(rf"\1{HIDDEN}", text)
    return text


def describe(error: BaseException) -> str:
    name = type(error).__name__
    if state := getattr(error.__cause__, "sqlstate", None):
        name += f" (SQLSTATE {state})"
    if not (text := str(error).partition("\n")[0]):
        return name
    return f"{name}: {redact(text) if isinstance(error, _OF_THE_MACHINERY) else HIDDEN}"


def trace(last: BaseException) -> str:
    """Return where the exception and its causes were raised, the first cause first."""
    chain: list[BaseException] = []
    error: BaseException | None = last
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return "\n".join(
        f"Traceback (most recent call last):\n{_frames(error)}{describe(error)}"
        for error in reversed(chain)
    )


def _frames(error: BaseException) -> str:
    if type(error).__name__ == "_RemoteTraceback":  # Another process's, which comes as text.
        return "".join(re.findall(r'^  File ".*\n', str(error), re.MULTILINE))
    return "".join(traceback.format_tb(error.__traceback__))


@cache
def _configured_secrets() -> list[str]:
    found = {settings.SECRET_KEY}
    for name, value in os.environ.items():
        if _SECRET_VARIABLE.fullmatch(name):
            found.add(value)
        elif name.endswith("_URL") and (password := _PASSWORD_IN_URL.search(value)):
            found |= {password[1], unquote(password[1])}
    return sorted((text for text in found if len(text) >= _SHORTEST_SECRET), key=len, reverse=True)
