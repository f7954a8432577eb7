"""A tournament as plain data, which is all that pairing and scoring see."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

PlayerId: TypeAlias = int
Scores: TypeAlias = tuple[int, ...]
Seating: TypeAlias = tuple[PlayerId | None, ...]
"""A table's players by seat, with None for a computer. One player alone has a bye."""


@dataclass(frozen=True, slots=True)
class Player:
    id: PlayerId
    active: bool = True
    """Whether the player is to be paired in the next round."""
    removed: bool = False
    """Removed by the organiser, and so ranked below everyone else."""


@dataclass(frozen=True, slots=True)
class TableResult:
    round: int
    number: int
    players: Seating
    done: bool = False
    scores: Scores | None = None
    """The totals. None while in play, and if no match of the table counts."""
    deals: tuple[Scores | None, ...] = ()
    """The scores of each finished deal, or None for one that was voided."""
    absent: frozenset[int] = frozenset()
    """The seats whose players did not come."""

    @property
    def is_bye(self) -> bool:
        return len(self.players) == 1

    def list_people(self) -> Iterator[tuple[int, PlayerId]]:
        """Yield the seat and id of each player who is not a computer."""
        return ((seat, player) for seat, player in enumerate(self.players) if player is not None)


@dataclass(frozen=True, slots=True)
class History:
    format: str
    is_board_game: bool
    seats: int
    players: tuple[Player, ...]
    """In the order of their pairing numbers: by rating, and then by entry."""
    rounds: tuple[tuple[TableResult, ...], ...] = ()

    @property
    def active_ids(self) -> list[PlayerId]:
        return [player.id for player in self.players if player.active]
