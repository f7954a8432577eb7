"""One match as it is stored and exported. Every released format must stay readable."""

from typing import Literal

import msgspec

from game.records.proof import Proof
from game.rules.boards import win_for
from game.rules.interface import Setup
from game.rules.options import Options

FORMAT = 1


class Ending(msgspec.Struct, frozen=True):
    """How a match ended off the board. `seat` is the loser, or None if nobody lost."""

    kind: Literal["resign", "timeout", "agreement", "abandoned"]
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
