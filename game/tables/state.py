"""A table at one moment. Times are seconds on the site's clock, which stops during an outage.

What each move copies is a Struct, as a dataclass takes twenty times as long to copy.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, TypeAlias

from msgspec import Struct, field

from game.bots.request import Level as Level
from game.records.format import FORMAT_VERSION, Ending, Record
from game.records.proof import Proof
from game.rules import GAMES
from game.rules.interface import AnyRules, Seat, Setup
from game.rules.options import Options
from game.tables.policy import TablePolicy, get_policy

Phase: TypeAlias = Literal["waiting", "playing", "finished", "closed"]
OfferKind: TypeAlias = Literal["draw", "takeback"]


@dataclass(frozen=True, slots=True)
class Terms:
    """What the table's creator chose."""

    game: str
    options: Options
    turn_seconds: int
    stake: int
    public: bool
    max_watchers: int | None = None
    locked: bool = False
    """Once play has started, nobody new may come in."""
    total_seconds: int = 0
    """Each side's time for the whole match, in place of `turn_seconds`."""
    increment_seconds: int = 0
    one_screen: bool = False
    """One user holds every seat, for people who share a screen."""
    title: str = ""
    quick: bool = False
    """Opened by quick match, for strangers."""
    rated: bool = False
    """A match is rated if this is so and its players are peers."""
    practice: bool = False
    """Opened from a replay, so nothing here is won, lost or counted."""

    @property
    def policy(self) -> TablePolicy:
        return get_policy(partial(getattr, self))

    def restrict_to_policy(self) -> "Terms":
        """Return these terms without what the table's kind does not allow."""
        policy = self.policy
        return replace(
            self,
            stake=self.stake if policy.is_paid else 0,
            public=self.public and policy.can_be_listed,
            rated=self.rated and policy.can_be_rated,
        )


def is_lock_in_force(locked: bool, phase: str) -> bool:
    """Tell whether a table's lock is in force: from its first match on, and between matches too."""
    return locked and phase != "waiting"


@dataclass(frozen=True, slots=True)
class Identity:
    user: int
    name: str
    avatar: str
    member: bool = False
    """Registered, and so no guest."""
    owner: int | None = None
    """The member whose bot account this is."""


class ConnectionInfo(Struct, frozen=True):
    """One open socket."""

    id: str
    identity: Identity = field(name="person")
    worker: str
    watching: bool
    """A socket that asked to watch never acts for a seat or sees its hand, not even its owner's."""


class SeatedPlayer(Struct, frozen=True):
    """Whoever fills a seat. A computer player has no `user`."""

    name: str
    user: int | None = None
    avatar: str | None = None
    member: bool = False
    level: Level = "normal"
    companion: bool = False
    """The second person at a user's screen."""
    ready: bool = False
    nonce: str = ""
    since: float = 0
    """When they sat down, or last said that they are ready or not ready."""
    confirms: bool = False
    """Whether a match waits for them to confirm, once everyone is ready."""
    away_since: float | None = None
    timeouts: int = 0
    auto: bool = False
    left: bool = False
    penalised: bool = False
    owner: int | None = None
    plain: bool = False
    """Whether a computer's last move was below its level. See `events.Moved`."""

    @property
    def is_computer(self) -> bool:
        return self.user is None

    @property
    def is_bot_account(self) -> bool:
        return self.owner is not None

    @property
    def is_ready_and_online(self) -> bool:
        return self.ready and self.away_since is None

    @property
    def key(self) -> int | str:
        return self.name if self.user is None else "" if self.companion else self.user


def can_be_rated_together(seats: Sequence[SeatedPlayer | None]) -> bool:
    """Tell whether all are registered people, or all are bot accounts with different owners."""
    owners = [player.owner for player in seats if player and player.member]
    return len(owners) == len(seats) and len(set(owners) - {None}) in (0, len(seats))


@dataclass(frozen=True, slots=True)
class Offer:
    what: OfferKind
    seat: Seat


class MatchState(Struct, frozen=True):
    id: str
    players: tuple[SeatedPlayer, ...]
    setup: Setup
    proof: Proof | None
    state: Any
    turn_since: float
    clocks: tuple[float, ...]
    """The seconds that each seat has for its next move, or had when its turn began."""
    started_at: float = 0
    rated: bool = False
    """There are no hints and no take-backs."""
    moves: tuple[str, ...] = ()
    movers: tuple[Seat, ...] = ()
    epoch: int = 0
    """How many take-backs there have been."""
    offers: tuple[Offer, ...] = ()
    """Those that await an answer, oldest first. All are from one side."""
    offered: frozenset[Offer] = frozenset()
    """Since the last move, so that nobody can pester."""
    scores: tuple[int, ...] | None = None
    ending: Ending | None = None
    interrupted_at: float = -math.inf
    """When a fault at this table last ended."""

    @property
    def ply(self) -> int:
        return len(self.moves)

    @property
    def has_several_people(self) -> bool:
        return len({player.user for player in self.players} - {None}) > 1

    @property
    def position_key(self) -> tuple[str, int, int]:
        return self.id, self.epoch, self.ply

    def record(self, terms: Terms) -> Record:
        return Record(
            FORMAT_VERSION,
            terms.game,
            terms.options,
            self.setup,
            self.moves,
            self.ending,
            self.proof,
        )


@dataclass(frozen=True, slots=True)
class ChatMessage:
    seq: int
    at: float
    identity: Identity
    text: str


class TableState(Struct, frozen=True):
    terms: Terms
    secret: str
    creator: int | None
    """The user who has the creator's role."""
    seats: tuple[SeatedPlayer | None, ...]
    seq: int = 0
    """How many events the log holds."""
    version: int = 0
    """Like `seq`, but without chat and presence."""
    connections: Mapping[str, ConnectionInfo] = field(default_factory=dict)
    creator_away_since: float | None = None
    empty_since: float | None = None
    all_ready_since: float | None = None
    """Between matches, since when every seat has been filled, ready and online."""
    match: MatchState | None = None
    totals: Mapping[int | str, int] = field(default_factory=dict)
    chat: tuple[ChatMessage, ...] = ()
    admitted: frozenset[int] = frozenset()
    """Every user who has been here."""
    removed_at: Mapping[int, float] = field(default_factory=dict)
    closed: bool = False

    @property
    def rules(self) -> AnyRules:
        return GAMES[self.terms.game]

    @property
    def running_match(self) -> MatchState | None:
        return self.match if self.match and self.match.scores is None else None

    @property
    def phase(self) -> Phase:
        if self.closed:
            return "closed"
        return "playing" if self.running_match else "finished" if self.match else "waiting"

    @property
    def turn(self) -> Seat | None:
        match = self.running_match
        return GAMES[self.terms.game].turn(match.state) if match else None

    @property
    def is_gathering(self) -> bool:
        """Whether this is a quick table between matches, whose free seats the queue fills."""
        return self.phase in ("waiting", "finished") and self.terms.policy.fills_from_queue

    @property
    def is_closed_to_newcomers(self) -> bool:
        return is_lock_in_force(self.terms.locked, self.phase)

    @property
    def waiting_for(self) -> list[Seat]:
        """The seats whose players hold up the next match: offline, not ready or unconfirmed."""
        if self.running_match:
            return []
        seated_players = self.seated_players.items()
        return [
            seat
            for seat, s in seated_players
            if not s.is_ready_and_online or self.is_unconfirmed(s)
        ]

    @property
    def would_be_rated(self) -> bool:
        return self.terms.rated and can_be_rated_together(self.seats)

    @property
    def has_clock(self) -> bool:
        return bool(self.terms.turn_seconds or self.terms.total_seconds)

    @property
    def seated_players(self) -> dict[Seat, SeatedPlayer]:
        return {seat: player for seat, player in enumerate(self.seats) if player}

    @property
    def free_seat(self) -> Seat | None:
        return self.seats.index(None) if None in self.seats else None

    @property
    def watchers(self) -> set[int]:
        seated = {player.user for player in self.seats if player}
        connections = self.connections.values()
        return {v.identity.user for v in connections if v.watching or v.identity.user not in seated}

    def is_unconfirmed(self, player: SeatedPlayer) -> bool:
        """Tell whether a player has yet to show that they are still there, now that all are ready.

        A connection that dies silently counts as online for some seconds.
        """
        since = self.all_ready_since
        return player.confirms and since is not None and player.since < since

    def is_penalised_for_leaving(self, seat: Seat) -> bool:
        """Tell whether leaving now would let another person down, and has not been paid for."""
        if (
            not self.running_match
            or self.rules.is_board_game
            or self.seated_players[seat].penalised
        ):
            return False
        staying = {player.user for player in self.seated_players.values() if not player.left}
        return bool(staying - {None, self.seated_players[seat].user})

    def connections_of(self, seat: Seat) -> int:
        """Count the sockets that can act for a seat."""
        user = self.seated_players[seat].user
        return sum(v.identity.user == user and not v.watching for v in self.connections.values())

    def get_user_seats(self, user: int) -> list[Seat]:
        return [seat for seat, player in enumerate(self.seats) if player and player.user == user]

    def get_user_seat(self, user: int) -> Seat | None:
        """On one screen, a user acts for whichever seat is on turn."""
        seats = self.get_user_seats(user)
        if len(seats) > 1 and (turn := self.turn) in seats:
            return turn
        return seats[0] if seats else None

    def get_connection_seat(self, connection: ConnectionInfo) -> Seat | None:
        return None if connection.watching else self.get_user_seat(connection.identity.user)
