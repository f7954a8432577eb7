"""Computer players. Each gets one seat's view and the moves made so far, and nothing else."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from random import Random
from types import ModuleType
from typing import Any, TypeAlias

from game.bots import bigtwo, endings, gomoku, wuhu
from game.bots.doudizhu import player as doudizhu
from game.bots.move_request import Level, MoveRequest

MAX_SUGGESTIONS = 20

HeuristicPlayer: TypeAlias = Callable[[Any, Random], list[str]]


@dataclass(frozen=True, slots=True)
class Ladder:
    """A game's difficulty levels. A level not listed here is played by its `_PLAYERS` entry."""

    easy: HeuristicPlayer
    search_levels: tuple[Level, ...]
    """The levels that the game's package in `engines` plays."""
    seconds: float


_PLAYERS: dict[str, HeuristicPlayer] = {
    "doudizhu": doudizhu.rank_moves,
    "bigtwo": bigtwo.rank_moves,
    "gomoku": gomoku.rank_moves,
    "wuhu": wuhu.rank_moves,
}
LADDERS = {
    "doudizhu": Ladder(doudizhu.rank_moves_as_beginner, ("hard",), 0.5),
    "bigtwo": Ladder(bigtwo.rank_moves_as_beginner, ("normal", "hard"), 0.5),
    "gomoku": Ladder(gomoku.rank_moves_as_beginner, ("normal", "hard"), 1),
    "wuhu": Ladder(wuhu.rank_moves_as_beginner, ("normal", "hard"), 1),
}


def rank_moves(request: MoveRequest) -> list[str]:
    """Return legal moves at the level asked for, best first. This may first compile an engine."""
    if is_search_level(request.game, request.level) and has_engine(request.game):
        return _finish_ranking(request, import_engine(request.game).rank_moves(request))
    return rank_moves_by_heuristics(request)


def rank_moves_by_heuristics(request: MoveRequest) -> list[str]:
    """Return legal moves, best first, without an engine."""
    is_easy = request.level == "easy" and request.game in LADDERS and not request.is_advice
    player = LADDERS[request.game].easy if is_easy else _PLAYERS[request.game]
    return _finish_ranking(request, player(request.view, request.make_rng()))


def _finish_ranking(request: MoveRequest, moves: list[str]) -> list[str]:
    """Above the easy level, let a proved win at cards overrule the player."""
    ranked = moves if request.level == "easy" else endings.put_wins_first(request, moves)
    return ranked[:MAX_SUGGESTIONS]


def is_search_level(game: str, level: Level) -> bool:
    return game in LADDERS and level in LADDERS[game].search_levels


def get_default_seconds(game: str) -> float:
    return LADDERS[game].seconds if game in LADDERS else 1


@cache
def has_engine(game: str) -> bool:
    """Return whether a game's engine can run here. If not, its heuristic player stands in."""
    return _has_numba() and find_spec(f"game.bots.engines.{game}") is not None


def describe_missing_engines(games: Iterable[str] = LADDERS) -> list[str]:
    """Return a warning for each reason why one of these games cannot use its engine."""
    missing = [g for g in games if g in LADDERS and LADDERS[g].search_levels and not has_engine(g)]
    if missing and not _has_numba():
        return ["numba is not installed, so the computer has only its plain players."]
    return [f"{game} has no engine, so the computer has only its plain player." for game in missing]


def _has_numba() -> bool:
    return find_spec("numba") is not None


def load_engine(game: str) -> None:
    """Compile an engine or load it from the cache. Returns None, so another process can run it."""
    import_engine(game)


def load_all_engines() -> None:
    for game in filter(has_engine, LADDERS):
        load_engine(game)


def import_engine(game: str) -> ModuleType:
    return import_module(f"game.bots.engines.{game}.player")
