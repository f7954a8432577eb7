"""Computer players. Each gets one seat's view and the moves made so far, and nothing else."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from random import Random
from types import ModuleType
from typing import Any, TypeAlias

from game.bots import bigtwo, gomoku, wuhu
from game.bots.doudizhu import player as doudizhu
from game.bots.request import Level, MoveRequest

MOST_SUGGESTIONS = 20

QuickPlayer: TypeAlias = Callable[[Any, Random], list[str]]


@dataclass(frozen=True, slots=True)
class Ladder:
    """A game's levels. Any that is not listed here is its quick player."""

    easy: QuickPlayer
    searching: tuple[Level, ...]
    """These are played by the game's package in `engines`."""
    seconds: float


_PLAYERS: dict[str, QuickPlayer] = {
    "doudizhu": doudizhu.rank_moves,
    "bigtwo": bigtwo.rank_moves,
    "gomoku": gomoku.rank_moves,
    "wuhu": wuhu.rank_moves,
}
LADDERS = {
    "doudizhu": Ladder(doudizhu.rank_moves_loosely, ("hard",), 0.5),
    "bigtwo": Ladder(bigtwo.rank_moves_loosely, ("normal", "hard"), 0.5),
    "gomoku": Ladder(gomoku.rank_moves_loosely, ("normal", "hard"), 1),
    "wuhu": Ladder(wuhu.rank_moves_loosely, ("normal", "hard"), 1),
}


def rank_moves(question: MoveRequest) -> list[str]:
    """Return legal moves at the level asked for, best first. This may first compile an engine."""
    if is_search_level(question.game, question.level) and has_engine(question.game):
        return list(import_engine(question.game).rank_moves(question)[:MOST_SUGGESTIONS])
    return rank_moves_by_heuristics(question)


def rank_moves_by_heuristics(question: MoveRequest) -> list[str]:
    is_easy = question.level == "easy" and question.game in LADDERS
    player = LADDERS[question.game].easy if is_easy else _PLAYERS[question.game]
    return player(question.view, question.dice())[:MOST_SUGGESTIONS]


def is_search_level(game: str, level: Level) -> bool:
    return game in LADDERS and level in LADDERS[game].searching


def get_default_seconds(game: str) -> float:
    return LADDERS[game].seconds if game in LADDERS else 1


@cache
def has_engine(game: str) -> bool:
    """Tell whether a game's engine can run here. If not, its quick player takes those levels."""
    return _has_numba() and find_spec(f"game.bots.engines.{game}") is not None


def describe_missing_engines(games: Iterable[str] = LADDERS) -> list[str]:
    """Return a line for the host on each cause for which levels are played below their strength."""
    lacking = [g for g in games if g in LADDERS and LADDERS[g].searching and not has_engine(g)]
    if lacking and not _has_numba():
        return ["numba is not installed, so the computer has only its plain players."]
    return [f"{game} has no engine, so the computer has only its plain player." for game in lacking]


def _has_numba() -> bool:
    return find_spec("numba") is not None


def load_engine(game: str) -> None:
    """Compile an engine, or load it from the cache."""
    import_engine(game)


def load_all_engines() -> None:
    for game in filter(has_engine, LADDERS):
        load_engine(game)


def import_engine(game: str) -> ModuleType:
    return import_module(f"game.bots.engines.{game}.player")
