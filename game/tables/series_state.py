"""The part of a table's terms and state that only a tournament's table has."""

from dataclasses import dataclass

from msgspec import Struct

from game.rules.interface import Seat


@dataclass(frozen=True, slots=True)
class TournamentTerms:
    """What a tournament's table knows of its event. The event's name is the table's title."""

    url: str
    """The path of the event's page."""
    round: int
    matches: int
    """How many matches the table plays."""
    duplicate: bool
    """Other tables play the same deals. So nobody may watch, and the records stay sealed."""
    start_seconds: float
    """How long the table waits for its players before the first match."""
    pause_seconds: float
    """How long it shows a result before the next match."""


class FinishedMatch(Struct, frozen=True):
    id: str
    scores: tuple[int, ...]
    is_void: bool


class SeriesState(Struct, frozen=True):
    """How far a tournament's table has come with its matches."""

    since: float
    """When the table opened, or its last match ended."""
    matches: tuple[FinishedMatch, ...] = ()
    absent: tuple[Seat, ...] = ()
    """The seats whose players missed the start."""
    is_over: bool = False
    is_stopped: bool = False
    """Whether it was ended before its last match had a result."""
