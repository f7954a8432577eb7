"""The events in a table's log.

They are stored, so a new field needs a default, and stored names never change. Where a Python name
differs from the stored one, `tag=` or `field(name=)` gives the latter.
"""

from typing import TypeAlias

from msgspec import Struct, field

from game.bots.move_request import Level
from game.records.deal_proof import Proof
from game.records.format import Ending
from game.rules.interface import Seat, Setup
from game.tables.state import ConnectionInfo, Identity, Offer, OfferKind, Terms


class _Event(Struct, frozen=True, tag=True, omit_defaults=True):
    pass


class Opened(_Event, frozen=True):
    terms: Terms
    creator: int | None = field(name="host")
    secret: str
    organiser: int | None = None
    """At a table with no creator, the user who wrote its title."""


class Connected(_Event, frozen=True):
    connection: ConnectionInfo = field(name="visit")


class Disconnected(_Event, frozen=True):
    connection_id: str = field(name="visit")


class ChatPosted(_Event, frozen=True, tag="Said"):
    identity: Identity = field(name="person")
    text: str


class SeatTaken(_Event, frozen=True, tag="Sat"):
    seat: Seat
    identity: Identity = field(name="person")
    companion: bool = False


class Renamed(_Event, frozen=True):
    seat: Seat
    identity: Identity = field(name="person")


class ComputerSeated(_Event, frozen=True, tag="BotSat"):
    seat: Seat
    name: str
    level: Level


class SeatFreed(_Event, frozen=True, tag="Stood"):
    seat: Seat


class SeatHeld(_Event, frozen=True):
    """An empty seat is kept for this user, until someone takes it or the time is up."""

    seat: Seat
    user: int
    until: float


class HoldEnded(_Event, frozen=True):
    seat: Seat


class Removed(_Event, frozen=True):
    """The creator removed this user from their seat."""

    user: int


class Configured(_Event, frozen=True):
    max_watchers: int | None
    locked: bool


class SeatsSwapped(_Event, frozen=True):
    pass


class ReadySet(_Event, frozen=True, tag="Readied"):
    seat: Seat
    ready: bool
    nonce: str = ""
    confirms: bool = False


class CreatorChanged(_Event, frozen=True, tag="HostPassed"):
    creator: int | None = field(name="host")


class MatchStarted(_Event, frozen=True):
    match: str
    setup: Setup
    proof: Proof | None = None
    rated: bool = False


class Moved(_Event, frozen=True):
    move: str
    timed_out: bool = False
    plain: bool = False
    """The computer's engine could not answer, so its simple fallback player made this move."""


class Offered(_Event, frozen=True):
    offer: Offer


class Declined(_Event, frozen=True):
    what: OfferKind | None = None
    """None declines every offer."""


class TookBack(_Event, frozen=True):
    ply: int


class HintGiven(_Event, frozen=True):
    """The only person in a match was given a hint. Later hints are not stored."""


class Interrupted(_Event, frozen=True):
    """An outage kept someone from playing, from `since` until this event."""

    since: float


class AutoPlaySet(_Event, frozen=True, tag="AutoSet"):
    seat: Seat
    on: bool
    timed_out: bool = False


class LeftMatch(_Event, frozen=True):
    seat: Seat
    penalty: int
    at_fault: bool = False


class DealVoided(_Event, frozen=True):
    """The deal is void, as when nobody bids. A new one follows in the same commit."""

    scores: tuple[int, ...]


class MatchEnded(_Event, frozen=True):
    scores: tuple[int, ...]
    next_secret: str
    ending: Ending | None = None


class MarkedAbsent(_Event, frozen=True):
    """These players missed the start at a tournament's table."""

    seats: tuple[Seat, ...]


class SeriesEnded(_Event, frozen=True):
    """A tournament's table will play no more matches."""

    stopped: bool = False


class RecordsReleased(_Event, frozen=True):
    """Every table of this duplicate round has finished, so its deals are no longer secret."""


class Closed(_Event, frozen=True):
    pass


class Redacted(_Event, frozen=True):
    """A name was removed from earlier events, so every replica must load the table again."""


Event: TypeAlias = (
    Opened
    | Connected
    | Disconnected
    | ChatPosted
    | SeatTaken
    | ComputerSeated
    | SeatFreed
    | SeatHeld
    | HoldEnded
    | Renamed
    | Removed
    | Configured
    | SeatsSwapped
    | ReadySet
    | CreatorChanged
    | MatchStarted
    | Moved
    | Offered
    | Declined
    | TookBack
    | HintGiven
    | Interrupted
    | AutoPlaySet
    | LeftMatch
    | DealVoided
    | MatchEnded
    | MarkedAbsent
    | SeriesEnded
    | RecordsReleased
    | Closed
    | Redacted
)


class LoggedEvent(Struct, frozen=True, array_like=True):
    """An event with its time, and its number in the log, from 1."""

    seq: int
    at: float
    event: Event
