"""Solves card endings in which every hand is open."""

from typing import Any

from game.bots.endings.bigtwo import BigTwoModel
from game.bots.endings.doudizhu import DouDizhuModel
from game.bots.endings.model import LOST
from game.bots.endings.search import Search
from game.rules import GAMES
from game.rules.interface import Seat

MODELS: dict[str, Any] = {"doudizhu": DouDizhuModel, "bigtwo": BigTwoModel}


class Solver:
    """Tells whether one seat's side can force the win, when all the others defend together.

    It takes any states of one match once the cards are in play, and remembers what it has proved.
    Each call may visit `max_nodes` positions, and raises OutOfNodes if that is not enough.
    """

    def __init__(self, game: str, state: Any, seat: Seat, max_nodes: int = 200_000) -> None:
        self._rules, self._max_nodes = GAMES[game], max_nodes
        self._model = MODELS[game].for_state(state, seat)
        self._model.read_state(state)
        self._search = Search(self._model, self._model.side)

    @property
    def nodes(self) -> int:
        """The positions visited by all calls so far."""
        return int(self._model.nodes)

    def wins(self, state: Any) -> bool:
        self._model.max_nodes = self.nodes + self._max_nodes
        return self._is_won(state)

    def winning_moves(self, state: Any) -> list[Any]:
        """Return the legal moves, for whichever seat is on turn, after which the side wins."""
        self._model.max_nodes = self.nodes + self._max_nodes
        moves = self._rules.legal_moves(state)
        return [move for move in moves if self._is_won(self._rules.play(state, move))]

    def _is_won(self, state: Any) -> bool:
        return self._search.find_bound(self._model.read_state(state), LOST + 1) > LOST
