"""What a table's log holds. These are stored: add fields with defaults, and rename nothing."""

from typing import TypeAlias

from msgspec import Struct, field

from game.records.format import Ending
from game.records.proof import Proof
from game.rules.interface import Seat, Setup
from game.tables.state import ConnectionInfo, Identity, Level, Offer, OfferKind, Terms


class _Event(Struct, frozen=True, tag=True, omit_defaults=True):
    pass


class Opened(_Event, frozen=True):
    terms: Terms
    creator: int = field(name="host")
    secret: str


class Connected(_Event, frozen=True):
    connection: ConnectionInfo = field(name="visit")


class Disconnected(_Event, frozen=True):
    connection: str = field(name="visit")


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


class Removed(_Event, frozen=True):
    """The creator sent this user from their seat."""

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
    """A computer's move that its plain player made, as the engine of its level could not."""


class Offered(_Event, frozen=True):
    offer: Offer


class Declined(_Event, frozen=True):
    what: OfferKind | None = None
    """None declines every offer."""


class TookBack(_Event, frozen=True):
    ply: int


class Interrupted(_Event, frozen=True):
    """Through our fault, someone could not play from then until now."""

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
    """A new deal follows in the same commit."""

    scores: tuple[int, ...]


class MatchEnded(_Event, frozen=True):
    scores: tuple[int, ...]
    next_secret: str
    ending: Ending | None = None


class Closed(_Event, frozen=True):
    pass


class Redacted(_Event, frozen=True):
    """A name was removed from earlier events, so whoever has applied those must load them again."""


Event: TypeAlias = (
    Opened
    | Connected
    | Disconnected
    | ChatPosted
    | SeatTaken
    | ComputerSeated
    | SeatFreed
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
    | Interrupted
    | AutoPlaySet
    | LeftMatch
    | DealVoided
    | MatchEnded
    | Closed
    | Redacted
)


class LoggedEvent(Struct, frozen=True, array_like=True):
    """An event in its place in the log. The first has `seq` 1."""

    seq: int
    at: float
    event: Event
