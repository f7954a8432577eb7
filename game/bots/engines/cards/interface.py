"""The functions that each card game implements. numba picks the game by the type of the deal."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.extending import overload

from game.bots.engines.jit import Struct, define_struct

WON = 1
"""A payoff is at least this for a win, and less for a loss."""


def define_deal(max_seats: int, **own_fields: Any) -> np.dtype[Any]:
    """Return a game's deal type. Each card is a number, and a hand is the sum of its cards."""
    shared = dict.fromkeys(("seats", "undealt", "turn", "is_over", "lead", "leader"), np.int64)
    return define_struct(hands=(np.int64, max_seats), **shared, **own_fields)


def list_moves(deal: Struct, moves: Struct, memo: Struct) -> None:
    """Fill `moves` with the moves of the seat on turn."""


def extract_features(deal: Struct, moves: Struct, memo: Struct) -> None:
    """Fill in the network's inputs: those of the situation, and those of each listed move."""


def make_move(deal: Struct, cards: int, play: int) -> None:
    """Make a move for the seat on turn."""


def get_payoff(deal: Struct, seat: int) -> float:
    """Return what a finished deal is worth: mostly the win, and partly the points."""
    raise NotImplementedError


def register_game(deal: np.dtype[Any], *functions: Callable[..., Any]) -> None:
    """Register a game's implementations of the functions above. They are matched by name."""
    for function in functions:
        overload(globals()[function.__name__])(_make_overload(numba.from_dtype(deal), function))


def _make_overload(deal_type: object, function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *args: (lambda *args: function(*args)) if args[0] == deal_type else None
