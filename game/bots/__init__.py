"""Computer players. Each gets one seat's view and nothing else."""

from collections.abc import Callable
from random import Random
from typing import Any

from game.bots import bigtwo, gomoku, wuhu
from game.bots.doudizhu import player as doudizhu

MOST_SUGGESTIONS = 20

_PLAYERS: dict[str, Callable[[Any, Random], list[str]]] = {
    "doudizhu": doudizhu.rank_moves,
    "bigtwo": bigtwo.rank_moves,
    "gomoku": gomoku.rank_moves,
    "wuhu": wuhu.rank_moves,
}


def suggest(game: str, view: object, seed: int | None = None) -> list[str]:
    """Return legal moves for the seat on turn, best first."""
    return _PLAYERS[game](view, Random(seed))[:MOST_SUGGESTIONS]
