"""Objects of which each worker has one."""

import asyncio
from collections.abc import Callable
from functools import cache
from typing import TypeVar

T = TypeVar("T")


def per_worker(create: Callable[[], T]) -> Callable[[], T]:
    """Return a function that gives the running event loop's object, created on first use."""
    create_for_loop = cache(lambda _loop: create())
    return lambda: create_for_loop(asyncio.get_running_loop())
