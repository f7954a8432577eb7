"""The event loop's way to the database: a few threads of its own, instead of Channels' one."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from django.db import Error, InterfaceError, OperationalError, connection

from game.rules.refusal import Refusal, gettext_noop

P = ParamSpec("P")
T = TypeVar("T")

OUTAGE_ERRORS = OperationalError, InterfaceError
"""The errors that are the database's trouble, and no fault of what was asked."""
_SQLITE_LOCK_SECONDS = 3


def unavailable() -> Refusal:
    return Refusal("unavailable", gettext_noop("the server cannot reach its database; try again"))


async def within(seconds: float, work: Awaitable[T]) -> T:
    """Stop waiting, as if the database had failed. Work that has begun goes on."""
    try:
        return await asyncio.wait_for(work, seconds)
    except TimeoutError:
        raise OperationalError("the database does not answer") from None


class DatabaseExecutor:
    def __init__(self, count: int) -> None:
        self._threads = ThreadPoolExecutor(count, "database", _shorten_patience)

    async def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(
            self._threads, call_and_release_connection, partial(work, *args, **kwargs)
        )


def _shorten_patience() -> None:
    """A page can wait long for SQLite's lock, but a player must soon hear that a move failed."""
    if connection.vendor == "sqlite":
        options = {**connection.settings_dict["OPTIONS"], "timeout": _SQLITE_LOCK_SECONDS}
        connection.settings_dict = {**connection.settings_dict, "OPTIONS": options}


def call_and_release_connection(work: Callable[[], T]) -> T:
    try:
        return work()
    except Error:
        connection.close()
        raise
    finally:
        # A pooled connection goes back to its pool. SQLite's is kept, as opening one is slow.
        if connection.settings_dict["OPTIONS"].get("pool"):
            connection.close()
