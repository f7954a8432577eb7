"""The record of one match, as stored and exported. Every released format must stay readable."""

from datetime import date
from typing import Literal

import msgspec

from game.records.deal_proof import Proof
from game.rules.boards import win_for
from game.rules.interface import Setup
from game.rules.options import Options

FORMAT_VERSION = 1

EndingKind = Literal["resign", "timeout", "agreement", "abandoned", "foul"]


class Ending(msgspec.Struct, frozen=True):
    """How a match ended, if it was not played out. `seat` is the loser, or None if nobody lost.

    Only imported records end in a `foul`: their last move is a forbidden one.
    """

    kind: EndingKind
    seat: int | None = None

    def scores(self, seats: int) -> tuple[int, ...]:
        return (0,) * seats if self.seat is None else win_for(1 - self.seat)


class Record(msgspec.Struct, frozen=True, omit_defaults=True):
    format: int
    game: str
    options: Options
    setup: Setup
    moves: tuple[str, ...]
    ending: Ending | None = None
    proof: Proof | None = None


class ExportHeader(msgspec.Struct, frozen=True):
    """The players by seat, and the date, for export formats that hold them. Records do not."""

    names: tuple[str, ...] = ()
    day: date | None = None
