"""All that a computer player is given."""

from dataclasses import dataclass
from random import Random
from typing import Any, Literal, TypeAlias, get_args

from game.rules.interface import Seat

Level: TypeAlias = Literal["easy", "normal", "hard"]
LEVELS: tuple[Level, ...] = get_args(Level)
History: TypeAlias = tuple[tuple[Seat, str], ...]
"""Every move so far with its seat. All of them were made in the open."""


@dataclass(frozen=True, slots=True)
class SearchBudget:
    seconds: float
    seed: int | None = None
    """With a seed the work is fixed, at most about `seconds` of it, and so is the move."""


@dataclass(frozen=True, slots=True)
class MoveRequest:
    game: str
    view: Any
    history: History
    level: Level
    budget: SearchBudget

    def dice(self) -> Random:
        """One seed for a whole match must not mean the same throws at every move."""
        seed = self.budget.seed
        return Random(None if seed is None else f"{seed}:{len(self.history)}")
