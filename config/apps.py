"""System checks. Django imports this module as it loads the app, which registers them."""

import sqlite3
from typing import Any

from django.conf import settings
from django.core import checks

_MIN_SQLITE_VERSION = (3, 33)  # For UPDATE FROM.


@checks.register
def check_sqlite_version(**_: Any) -> list[checks.Error]:
    uses_sqlite = settings.DATABASES["default"]["ENGINE"].endswith("sqlite3")
    if not uses_sqlite or sqlite3.sqlite_version_info >= _MIN_SQLITE_VERSION:
        return []
    needed = ".".join(map(str, _MIN_SQLITE_VERSION))
    found = ".".join(map(str, sqlite3.sqlite_version_info))
    return [
        checks.Error(
            f"Teahouse needs SQLite {needed} or later, and this Python has {found}.",
            hint="Use a Python with a newer SQLite, or PostgreSQL through DATABASE_URL.",
            id="config.E001",
        )
    ]
