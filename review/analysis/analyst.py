"""What each game's analyst is asked, and what it answers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from game.bots.move_request import History, MoveRequest, SearchBudget
from game.rules.interface import AnyRules, Seat
from review.analysis.reasons import Reason

SECOND_LOOK_LOSS = 0.04
"""A move that seems to lose this much is compared with the best one again, for longer."""
GOOD_MOVE_LOSS = 0.04


@dataclass(frozen=True, slots=True)
class Turn:
    """A move, and all that its maker knew."""

    seat: Seat
    position: Any
    """The state in a board game. At cards it is the seat's view, so no hidden card can matter."""
    history: History
    move: str
    is_forced: bool


class Comparison(NamedTuple):
    best: str
    chance: float
    chance_after: float
    stake_loss: float | None = None
    """For a bid or a double, which is judged by points and not by the chance alone."""

    @property
    def loss(self) -> float:
        lost = self.chance - self.chance_after if self.stake_loss is None else self.stake_loss
        return max(lost, 0)


class Analyst(ABC):
    """Compares moves with an engine's. The same turn and seed always give the same answer."""

    def __init__(self, rules: AnyRules, seed: int, effort: float) -> None:
        self.rules, self._seed, self._effort = rules, seed, effort

    @abstractmethod
    def compare(self, turn: Turn) -> Comparison: ...

    @abstractmethod
    def find_reason(self, turn: Turn, best: str) -> Reason | None:
        """Return a fact that tells the move from a better one."""

    @abstractmethod
    def find_good_moves(self, turn: Turn, comparison: Comparison) -> list[str]:
        """Return other moves that are about as good as the best."""

    @abstractmethod
    def get_phase(self, turn: Turn, move: str) -> str:
        """Name the calibration that applies to the chance after `move`."""

    def get_side(self, position: Any) -> int:
        """Return the sign of the calibration's intercept for the seat on turn, or 0 for none."""
        return 1

    def is_choice(self, turn: Turn) -> bool:
        return not turn.is_forced

    @staticmethod
    def get_move_key(move: str) -> object:
        """Return a value that is equal for moves that come to the same thing."""
        return move

    def _build_request(self, view: Any, history: History, seconds: float) -> MoveRequest:
        # A longer look gets other random numbers, so that it does not repeat a shorter one's luck.
        seed = Random(f"{self._seed}:{len(history)}:{seconds}").getrandbits(31)
        budget = SearchBudget(seconds * self._effort, seed)
        return MoveRequest(self.rules.name, view, history, "hard", budget)
