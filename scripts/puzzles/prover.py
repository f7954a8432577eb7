"""What the generator needs from each game: positions from play, and an exact verdict on each."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from typing import Any

from game import bots
from game.bots.move_request import Level, MoveRequest, SearchBudget
from game.records.format import FORMAT_VERSION, Record
from game.rules.interface import AnyRules, Seat, Setup
from game.rules.options import Options, resolve_options


class Unsuitable(Exception):
    """The position makes no puzzle: it is trivial, or its proof is too large."""


class Prover(ABC):
    """Judges the positions that follow one candidate. The solver is the seat on turn in it."""

    rules: AnyRules
    max_states = 220
    """The most states in which to look for the longest defence."""
    obvious_level: Level
    """The heuristic player whose move counts as the obvious one."""

    def __init__(self, state: Any, setup: Setup, moves: Iterable[str] = ()) -> None:
        seat = self.rules.turn(state)
        assert seat is not None
        self.state, self.seat = state, seat
        self.record = Record(FORMAT_VERSION, self.rules.name, {}, setup, tuple(moves))

    @abstractmethod
    def wins(self, state: Any) -> bool:
        """Return whether the solver's side can force a win. Any seat may be on turn."""

    @abstractmethod
    def get_key(self, state: Any) -> Hashable:
        """Return what decides the rest of the match."""

    def get_identity(self) -> Hashable:
        """Return a value that the same puzzle from another match would share."""
        return self.get_key(self.state)

    def list_moves(self, state: Any) -> Iterable[Any]:
        """List the moves to search. Any other legal move must be proved to lose."""
        return self.rules.legal_moves(state)

    def is_ally(self, seat: Seat) -> bool:
        return seat == self.seat

    def get_length(self, state: Any) -> float | None:
        """Return a measure of how long a won position lasts, or None to have it searched."""
        return None

    def is_formality(self, state: Any) -> bool:
        """Return whether the solver's move is played for them, as the win cannot be stopped."""
        return False

    def refute(self, state: Any) -> Any:
        """Choose another seat's move, after the solver has let the win go."""
        moves = self.rules.legal_moves(state)
        return next(move for move in moves if not self.wins(self.rules.play(state, move)))


def get_default_options(rules: AnyRules) -> Options:
    return resolve_options(rules.options, {})


def choose_heuristic_move(rules: AnyRules, state: Any, level: Level, seed: int) -> str:
    view = rules.view(state, rules.turn(state))
    request = MoveRequest(rules.name, view, (), level, SearchBudget(0.002, seed))
    return bots.rank_moves_by_heuristics(request)[0]
