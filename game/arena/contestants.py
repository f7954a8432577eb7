"""Who can play in the arena."""

from collections.abc import Callable
from random import Random

from game import bots
from game.arena import outsiders
from game.arena.gomocup import GomocupEngine
from game.arena.interface import Contestant, ContestantError, Turn
from game.bots.request import LEVELS, Level, MoveRequest, SearchBudget
from game.rules.cards import Pass

CONTESTANT_CHOICES = (
    "easy, normal, hard, random, greedy, rlcard, pypi-gomoku, mcts, or a Gomocup engine's path"
)


class Computer(Contestant):
    def __init__(self, game: str, level: Level) -> None:
        self._level = level
        if bots.is_search_level(game, level) and bots.has_engine(game):
            bots.load_engine(game)

    def move(self, turn: Turn) -> str:
        budget = SearchBudget(turn.seconds, turn.seed)
        return bots.rank_moves(
            MoveRequest(turn.rules.name, turn.view, turn.history, self._level, budget)
        )[0]


class AnyMove(Contestant):
    def move(self, turn: Turn) -> str:
        return Random(turn.seed).choice(turn.legal_moves())


class Greedy(Contestant):
    def move(self, turn: Turn) -> str:
        """The longest play, then the lowest: the rules list plays from the lowest."""
        return max(turn.legal_moves(), key=lambda move: (move != str(Pass())) * len(move.split()))


class TreeSearch(Contestant):
    def __init__(self) -> None:
        if missing := bots.describe_missing_engines(["wuhu"]):
            raise ContestantError(f"“mcts” needs an engine. {missing[0]}")
        from game.bots.engines.wuhu import monte_carlo

        self._choose = monte_carlo.choose

    def move(self, turn: Turn) -> str:
        return self._choose(turn.view, turn.seconds, turn.seed)


_OTHERS: dict[str, tuple[Callable[[], Contestant], tuple[str, ...]]] = {
    "greedy": (Greedy, ("bigtwo", "doudizhu")),
    "rlcard": (outsiders.RLCard, ("doudizhu",)),
    "pypi-gomoku": (outsiders.PypiGomoku, ("gomoku",)),
    "mcts": (TreeSearch, ("wuhu",)),
}


def create_contestant(name: str, game: str) -> Contestant:
    for level in LEVELS:
        if name == level:
            return Computer(game, level)
    if name == "random":
        return AnyMove()
    make, games = _OTHERS.get(name, (lambda: GomocupEngine(name), ("gomoku",)))
    if game not in games:
        raise ContestantError(f"“{name}” does not play {game}; choose from {CONTESTANT_CHOICES}")
    return make()
