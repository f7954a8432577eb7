"""Values that are kept one a seat."""

from typing import TypeVar

from game.rules.interface import Seat

T = TypeVar("T")


def with_seat(values: tuple[T, ...], seat: Seat, value: T) -> tuple[T, ...]:
    return (*values[:seat], value, *values[seat + 1 :])
