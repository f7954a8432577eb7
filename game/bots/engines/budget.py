"""Ending a compiled search on time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from game.bots.engines.compiling import Struct
from game.bots.request import SearchBudget

NO_LIMIT = 1 << 60


@contextmanager
def limited(search: Struct, budget: SearchBudget, nodes_a_second: int) -> Iterator[None]:
    """The search counts `nodes` up to `most_nodes`. It holds no GIL, so a timer can cut that."""
    search.nodes = 0
    if budget.seed is not None:
        search.most_nodes = int(budget.seconds * nodes_a_second)
        yield
        return
    search.most_nodes = NO_LIMIT
    timer = threading.Timer(budget.seconds, setattr, (search, "most_nodes", 0))
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
