"""What the arena asks of a contestant."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from game.bots.request import History
from game.rules.interface import AnyRules


class ContestantError(Exception):
    """A contestant cannot play, or has stopped playing."""


@dataclass(frozen=True, slots=True)
class Turn:
    rules: AnyRules
    view: Any
    history: History
    legal_moves: Callable[[], list[str]]
    seconds: float
    seed: int


class Contestant:
    def begin(self) -> None:
        """A new match starts."""

    def move(self, turn: Turn) -> str:
        raise NotImplementedError

    def clock(self) -> float:
        """Processor time, so that a busy machine does not change the figures."""
        return time.process_time()

    def close(self) -> None:
        """The last match is over."""
