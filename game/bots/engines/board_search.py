"""What the board games' searches share: transposition table slots, and the limit on work."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from game.bots.engines.jit import Struct, define_struct
from game.bots.move_request import SearchBudget

NO_LIMIT = 1 << 60
LOWER, UPPER = 1, 2
"""The bits of a slot's `bounds`. An exact value has both."""
TABLE_SLOT = define_struct(
    key=np.int64, value=np.int16, depth=np.int16, move=np.int16, bounds=np.int16
)


@contextmanager
def limit_search(search: Struct, budget: SearchBudget, nodes_per_second: int) -> Iterator[None]:
    """Set `search.max_nodes`. Without a seed a timer zeroes it, as a search holds no GIL."""
    search.nodes = 0
    if budget.seed is not None:
        search.max_nodes = int(budget.seconds * nodes_per_second)
        yield
        return
    search.max_nodes = NO_LIMIT
    timer = threading.Timer(budget.seconds, setattr, (search, "max_nodes", 0))
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
