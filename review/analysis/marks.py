"""The review of one move, its mark, and the accuracy that a seat's moves add up to."""

import math
from collections.abc import Iterable
from typing import Literal, TypeAlias

import msgspec

from game.rules.interface import Seat

Mark: TypeAlias = Literal["inaccuracy", "mistake", "blunder"]
MIN_LOSS_BY_MARK: dict[Mark | None, float] = {
    None: 0,
    "inaccuracy": 0.06,
    "mistake": 0.12,
    "blunder": 0.2,
}
_ACCURACY_SCALE = 0.12
"""An average loss of this much gives an accuracy of 100 / e."""
_MIN_WEIGHT = 0.25


class MoveReview(msgspec.Struct, frozen=True, omit_defaults=True):
    """Reviews are stored in this form, so a new field needs a default."""

    seat: Seat
    move: str
    best: str
    chance: float
    """The mover's chance of winning after `best`. A draw counts half."""
    loss: float
    mark: Mark | None
    chance_after: float
    """The mover's chance of winning after `move`."""
    reason: str | None = None
    """In English. It is a message of the catalogue."""
    forced: bool = False
    """Whether there was nothing to choose."""
    good_moves: tuple[str, ...] = ()
    """For a marked move, if they were asked for: the moves found to be about as good as `best`."""


def choose_mark(loss: float, at_least: Mark | None = None) -> Mark | None:
    loss = max(loss, MIN_LOSS_BY_MARK[at_least])
    return [mark for mark, least in MIN_LOSS_BY_MARK.items() if loss >= least][-1]


def compute_accuracy(moves: Iterable[MoveReview], seat: Seat) -> int:
    """Return a number from 0 to 100 that falls with the average loss of the seat's choices.

    A choice in a match that is all but decided counts less, as it is hard to lose anything there.
    """
    choices = [move for move in moves if move.seat == seat and not move.forced]
    loss = sum(max(move.loss, MIN_LOSS_BY_MARK[move.mark]) for move in choices)
    weight = sum(
        1 if move.mark else max(4 * move.chance * (1 - move.chance), _MIN_WEIGHT)
        for move in choices
    )
    return round(100 * math.exp(-loss / weight / _ACCURACY_SCALE)) if choices else 100
