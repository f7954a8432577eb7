"""The interface that every contestant implements."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from game.bots.move_request import History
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
    record: dict[str, Any] = field(default_factory=dict)
    """The match's record, without its moves."""


class Contestant:
    def start_match(self) -> None:
        """Prepare for a new match."""

    def choose_move(self, turn: Turn) -> str:
        raise NotImplementedError

    def read_clock(self) -> float:
        """Return processor time, so that a busy machine does not change the figures."""
        return time.process_time()

    def close(self) -> None:
        """Release resources after the last match."""
