"""Running database code from the event loop.

Channels' `database_sync_to_async` has one thread for everything, so one slow query would delay
every table. Here each kind of work has threads of its own.
"""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from django.db import Error, InterfaceError, OperationalError, connection

from game.rules.refusal import Refusal, gettext_noop

P = ParamSpec("P")
T = TypeVar("T")

OUTAGE_ERRORS = OperationalError, InterfaceError
"""The errors that mean trouble with the database itself, and not with one query."""
SQLITE_LOCK_TIMEOUT = 3
"""Shorter than a page's, as a player must soon hear that a move has failed."""
_KEEP_CONNECTION_SECONDS = 1


class DatabaseExecutor:
    def __init__(self, thread_count: int, keeps_connection: bool = False) -> None:
        """With `keeps_connection`, its one thread holds on to a connection of the pool."""
        self._threads = ThreadPoolExecutor(thread_count, "database", _set_sqlite_lock_timeout)
        self._call = _ConnectionKeeper().call if keeps_connection else call_and_release_connection

    async def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        loop, call = asyncio.get_running_loop(), partial(function, *args, **kwargs)
        return await loop.run_in_executor(self._threads, self._call, call)


class _ConnectionKeeper:
    """Saves the round trip with which the pool checks a connection, if it has just worked."""

    def __init__(self) -> None:
        self._used_at = -math.inf

    def call(self, function: Callable[[], T]) -> T:
        if time.monotonic() - self._used_at > _KEEP_CONNECTION_SECONDS:
            _release_pooled_connection()
        try:
            return _call_and_close_on_error(function)
        finally:
            self._used_at = time.monotonic()


def call_and_release_connection(function: Callable[[], T]) -> T:
    """Call `function`, then close this thread's connection if it failed or belongs to a pool."""
    try:
        return _call_and_close_on_error(function)
    finally:
        _release_pooled_connection()


async def wait_for_database(query: Awaitable[T], timeout_seconds: float) -> T:
    """Await a query, or raise OperationalError on a timeout. A query that has begun runs on."""
    try:
        return await asyncio.wait_for(query, timeout_seconds)
    except TimeoutError:
        raise OperationalError("the database does not answer") from None


def build_unavailable_error() -> Refusal:
    return Refusal("unavailable", gettext_noop("the server cannot reach its database; try again"))


def _call_and_close_on_error(function: Callable[[], T]) -> T:
    try:
        return function()
    except Error:
        connection.close()
        raise


def _release_pooled_connection() -> None:
    # SQLite's connection is kept, as opening one is slow.
    if connection.settings_dict["OPTIONS"].get("pool"):
        connection.close()


def _set_sqlite_lock_timeout() -> None:
    if connection.vendor == "sqlite":
        # A copy, as the connections of all threads share one dictionary.
        options = {**connection.settings_dict["OPTIONS"], "timeout": SQLITE_LOCK_TIMEOUT}
        connection.settings_dict = {**connection.settings_dict, "OPTIONS": options}
