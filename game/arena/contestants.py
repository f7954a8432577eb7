"""The contestants that can be named on the command line."""

from collections.abc import Callable
from random import Random

from game import bots
from game.arena import pypi_players, suggest
from game.arena.gomocup import GomocupEngine
from game.arena.interface import Contestant, ContestantError, Turn
from game.bots.move_request import LEVELS, Level, MoveRequest, SearchBudget
from game.rules.cards import Pass

CONTESTANT_CHOICES = (
    "easy, normal, hard, random, greedy, rlcard, pypi-gomoku, mcts, a Gomocup engine's path,"
    " or “suggest:COMMAND”"
)


class ComputerPlayer(Contestant):
    def __init__(self, game: str, level: Level) -> None:
        self._level = level
        if bots.is_search_level(game, level) and bots.has_engine(game):
            bots.load_engine(game)

    def choose_move(self, turn: Turn) -> str:
        budget = SearchBudget(turn.seconds, turn.seed)
        request = MoveRequest(turn.rules.name, turn.view, turn.history, self._level, budget)
        return bots.rank_moves(request)[0]


class RandomPlayer(Contestant):
    def choose_move(self, turn: Turn) -> str:
        return Random(turn.seed).choice(turn.legal_moves())


class GreedyPlayer(Contestant):
    def choose_move(self, turn: Turn) -> str:
        """Choose the longest play. Among equals that is the lowest, which the rules list first."""
        return max(turn.legal_moves(), key=lambda move: (move != str(Pass())) * len(move.split()))


class MonteCarloPlayer(Contestant):
    def __init__(self) -> None:
        if missing := bots.describe_missing_engines(["wuhu"]):
            raise ContestantError(f"“mcts” needs an engine. {missing[0]}")
        from game.bots.engines.wuhu import monte_carlo

        self._choose = monte_carlo.choose_move

    def choose_move(self, turn: Turn) -> str:
        return self._choose(turn.view, turn.seconds, turn.seed)


_BASELINES: dict[str, tuple[Callable[[], Contestant], tuple[str, ...]]] = {
    "greedy": (GreedyPlayer, ("bigtwo", "doudizhu")),
    "rlcard": (pypi_players.RLCardPlayer, ("doudizhu",)),
    "pypi-gomoku": (pypi_players.ThreatSpacePlayer, ("gomoku",)),
    "mcts": (MonteCarloPlayer, ("wuhu",)),
}


def create_contestant(name: str, game: str) -> Contestant:
    for level in LEVELS:
        if name == level:
            return ComputerPlayer(game, level)
    if name == "random":
        return RandomPlayer()
    if name.startswith(suggest.PREFIX):
        return suggest.SuggestProgram(name.removeprefix(suggest.PREFIX))
    make, games = _BASELINES.get(name, (lambda: GomocupEngine(name), ("gomoku",)))
    if game not in games:
        raise ContestantError(f"“{name}” does not play {game}; choose from {CONTESTANT_CHOICES}")
    return make()
