"""What a computer player is given when it is asked for a move, or for a position's value."""

from dataclasses import dataclass
from random import Random
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from game.rules.interface import Seat

Level: TypeAlias = Literal["easy", "normal", "hard"]
LEVELS: tuple[Level, ...] = get_args(Level)
History: TypeAlias = tuple[tuple[Seat, str], ...]
"""Every move so far, with the seat that made it. None of them is secret."""


@dataclass(frozen=True, slots=True)
class SearchBudget:
    seconds: float
    seed: int | None = None
    """If set, the search does a fixed amount of work, about `seconds` long, and is repeatable."""


@dataclass(frozen=True, slots=True)
class MoveRequest:
    game: str
    view: Any
    history: History
    level: Level
    budget: SearchBudget
    is_advice: bool = False
    """Whether a person relies on the move, so that the level must make no mistake on purpose."""

    def make_rng(self) -> Random:
        """Return a generator seeded by the ply too, so that each move gets new numbers."""
        seed = self.budget.seed
        return Random(None if seed is None else f"{seed}:{len(self.history)}")


class Evaluation(NamedTuple):
    """A board engine's opinion of a position."""

    moves: list[str]
    """Legal moves, best first."""
    value: float
    """The log odds that the side to move wins. Infinite once the search has seen the end."""
