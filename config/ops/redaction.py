"""Redacting secrets and hidden cards from the log, which an admin who plays may read.

An exception's text can quote any data, so it is shown only for types that report system problems.
Patterns then hide the secrets that a library may still have put in a line.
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

_ERRORS_WITH_SAFE_TEXT = (
    AttributeError,
    ImportError,
    NameError,
    OSError,
    # A database may quote a row, but only after the first line, which is all that is shown.
    IntegrityError,
    InterfaceError,
    OperationalError,
    sqlite3.OperationalError,
    redis.ConnectionError,
    redis.TimeoutError,
)
_CARD = "(?:[3-9TJQKA2][dchs]|[BR]J)"
_SECRET_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        r"(://)[^\s/]+(?=@)",
        r"(/password/reset/|/email/confirm/)[^\s'\"]+",
        r"(\?)[\w.-]+=[^\s'\"]*",
        r"(?i)(\bbearer\s+)[^\s'\"]+",
        r"(?i)((?:sessionid|token|password\d?|secret)['\"]?\s*[=:]\s*['\"]?)[^\s;&'\"]+",
        r"(column '\w+' with text ).*",  # SQLite quoting a damaged row.
        r"()(?<![\w-])(?=[\w-]*[A-Z0-9])[A-Za-z0-9_-]{32,}",  # Tokens, keys, a deal's secret.
        rf"()\b{_CARD}(?:[\s,'\"\\]+{_CARD})+\b",
        rf"(['\"]){_CARD}\b",
    )
]
_SECRET_VARIABLE = re.compile(r"TEAHOUSE_\w*(SECRET|TOKEN|KEY)")
_PASSWORD_IN_URL = re.compile(r"://[^:/]*:(.+)@")
_MIN_SECRET_LENGTH = 6
"""Masking a shorter one would garble ordinary words, and so give it away."""


def redact(text: str) -> str:
    for secret in _get_configured_secrets():
        text = text.replace(secret, HIDDEN)
    for pattern in _SECRET_PATTERNS:
        text = pattern.sub(rf"\1{HIDDEN}", text)
    return text


def format_exception(error: BaseException) -> str:
    """Return the exception's type, with the first line of its text if that is safe to show."""
    name = type(error).__name__
    if state := getattr(error.__cause__, "sqlstate", None):
        name += f" (SQLSTATE {state})"
    if not (text := str(error).partition("\n")[0]):
        return name
    return f"{name}: {redact(text) if isinstance(error, _ERRORS_WITH_SAFE_TEXT) else HIDDEN}"


def format_traceback(exception: BaseException) -> str:
    """Return the redacted tracebacks of the exception and its causes, the root cause first."""
    chain: list[BaseException] = []
    error: BaseException | None = exception
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return "\n".join(
        f"Traceback (most recent call last):\n{_format_frames(error)}{format_exception(error)}"
        for error in reversed(chain)
    )


def _format_frames(error: BaseException) -> str:
    if type(error).__name__ == "_RemoteTraceback":  # From a child process, as text.
        return "".join(re.findall(r'^  File ".*\n', str(error), re.MULTILINE))
    return "".join(traceback.format_tb(error.__traceback__))


@cache
def _get_configured_secrets() -> list[str]:
    found = {settings.SECRET_KEY}
    for name, value in os.environ.items():
        if _SECRET_VARIABLE.fullmatch(name):
            found.add(value)
        elif name.endswith("_URL") and (password := _PASSWORD_IN_URL.search(value)):
            found |= {password[1], unquote(password[1])}
    long_enough = [text for text in found if len(text) >= _MIN_SECRET_LENGTH]
    return sorted(long_enough, key=len, reverse=True)
