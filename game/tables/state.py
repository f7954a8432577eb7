"""The immutable state of a table. Times are seconds on the site's clock, which stops in an outage.

The types that every move copies are Structs, because a dataclass takes twenty times as long.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, TypeAlias

from msgspec import Struct, field

from game.bots.move_request import Level
from game.records.deal_proof import Proof
from game.records.format import FORMAT_VERSION, Ending, Record
from game.rules import GAMES
from game.rules.interface import AnyRules, Seat, Setup, replace_at
from game.rules.options import Options
from game.tables.kind_policy import TablePolicy, get_policy
from game.tables.series_state import SeriesState, TournamentTerms

Phase: TypeAlias = Literal["waiting", "playing", "finished", "closed"]
OfferKind: TypeAlias = Literal["draw", "takeback"]
Assistance: TypeAlias = Literal["early", "late"]

QUICK_AWAY_SECONDS = 10
"""How long a quick table keeps the seat of an offline player between matches."""
QUICK_IDLE_SECONDS = 15
"""How long it waits for a player to get ready, counted only while another person is ready."""


@dataclass(frozen=True, slots=True)
class Terms:
    """The settings that the table's creator chose."""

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
    """Whether matches are rated, provided that their players `can_be_rated_together`."""
    practice: bool = False
    """Opened from a replay, to play on against the computer."""
    names: tuple[str, ...] = ()
    """What the two at one screen are called: the user, then the companion. Either may be empty."""
    keep_colours: bool = False
    """A board game's rematch does not swap the seats."""
    tournament: TournamentTerms | None = None
    club: str | None = None
    """The code of the club whose members alone may come."""

    def get_nickname(self, player: "SeatedPlayer") -> str:
        """Return the name that was given to a player at one screen, or else an empty string."""
        return self.names[player.companion] if self.names else ""

    @property
    def policy(self) -> TablePolicy:
        return get_policy(partial(getattr, self))

    @property
    def is_duplicate(self) -> bool:
        return self.tournament is not None and self.tournament.duplicate

    def restrict_to_policy(self) -> "Terms":
        """Return these terms without what the table's kind does not allow."""
        policy = self.policy
        return replace(
            self,
            stake=self.stake if policy.is_paid and policy.has_stake else 0,
            public=self.public and policy.can_be_listed and self.club is None,
            rated=self.rated and policy.can_be_rated,
        )


def is_lock_in_force(locked: bool, phase: str) -> bool:
    """Tell whether a table keeps newcomers out. Its lock applies from the first match on."""
    return locked and phase != "waiting"


@dataclass(frozen=True, slots=True)
class Identity:
    """A user, as a table's events store them."""

    user: int
    name: str
    avatar: str
    member: bool = False
    """True for a registered user, false for a guest."""
    owner: int | None = None
    """For a bot account, the user who owns it."""


class ConnectionInfo(Struct, frozen=True):
    """One open socket at a table."""

    id: str
    identity: Identity = field(name="person")
    worker: str
    watching: bool
    """Opened only to watch, so it neither acts nor sees a hand, even if its user has a seat."""


class SeatedPlayer(Struct, frozen=True):
    """The person, bot or computer in a seat. A computer has no `user`."""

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
    """How many turns in a row have run out of time."""
    auto: bool = False
    """Whether the computer plays for them."""
    left: bool = False
    """Whether they have left the match in play. The seat is freed when it ends, unless the table
    holds its seats."""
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
        """Identifies the player in `TableState.totals`."""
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
    """The position, in the form that the game's rules define."""
    turn_since: float
    clocks: tuple[float, ...]
    """The seconds that each seat has for its next move, or had when its turn began."""
    started_at: float = 0
    rated: bool = False
    moves: tuple[str, ...] = ()
    movers: tuple[Seat, ...] = ()
    """The seat that made each move."""
    epoch: int = 0
    """How many take-backs there have been."""
    offers: tuple[Offer, ...] = ()
    """The offers that await an answer, oldest first. All are from one side."""
    offered_this_turn: frozenset[Offer] = frozenset()
    """The offers made since the last move. They cannot be repeated."""
    scores: tuple[int, ...] | None = None
    ending: Ending | None = None
    interrupted_at: float = -math.inf
    """When the last outage at this table ended."""
    assistance: Assistance | None = None
    """Whether a person has had a hint, a take-back or auto-play, and if they chose so early on."""
    had_stand_in: bool = False
    """Whether a computer has made a move below its level."""

    @property
    def ply(self) -> int:
        return len(self.moves)

    @property
    def has_several_people(self) -> bool:
        return len({player.user for player in self.players} - {None}) > 1

    @property
    def position_key(self) -> tuple[str, int, int]:
        return self.id, self.epoch, self.ply

    def build_record(self, terms: Terms) -> Record:
        played = self.setup, self.moves, self.ending, self.proof
        return Record(FORMAT_VERSION, terms.game, terms.options, *played)


@dataclass(frozen=True, slots=True)
class ChatMessage:
    seq: int
    at: float
    identity: Identity
    text: str


class SeatHold(Struct, frozen=True):
    """An empty seat that is kept for someone who was invited."""

    user: int
    until: float


class TableState(Struct, frozen=True):
    terms: Terms
    secret: str
    """The secret behind the current deal, or between matches the next one."""
    creator: int | None
    """The user who has the creator's role."""
    seats: tuple[SeatedPlayer | None, ...]
    seq: int = 0
    """How many events the log holds."""
    version: int = 0
    """Like `seq`, but not counting chat, connections, outages or redactions."""
    connections: Mapping[str, ConnectionInfo] = field(default_factory=dict)
    creator_away_since: float | None = None
    empty_since: float | None = None
    all_ready_since: float | None = None
    """Between matches, since when every seat has been filled, ready and online."""
    match: MatchState | None = None
    totals: Mapping[int | str, int] = field(default_factory=dict)
    """Each player's running score at this table."""
    chat: tuple[ChatMessage, ...] = ()
    admitted: frozenset[int] = frozenset()
    """The users who have connected and not been removed since. A lock lets them back in."""
    removed_at: Mapping[int, float] = field(default_factory=dict)
    """When the creator last removed each user from a seat."""
    holds: Mapping[Seat, SeatHold] = field(default_factory=dict)
    closed: bool = False
    series: SeriesState | None = None
    """Only a tournament's table has one."""
    is_released: bool = False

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
    def awaits_queue(self) -> bool:
        """Whether the table is between matches, and quick match fills its free seats."""
        return self.phase in ("waiting", "finished") and self.terms.policy.fills_from_queue

    @property
    def is_closed_to_newcomers(self) -> bool:
        return is_lock_in_force(self.terms.locked, self.phase)

    @property
    def waiting_for(self) -> list[Seat]:
        """The seats whose players hold up the next match: offline, not ready or unconfirmed."""
        if self.running_match or self.is_series_over:
            return []
        # A series does not wait between matches for those whom the computer stands in for.
        players = [(s, p) for s, p in self.seated_players.items() if not (p.auto and self.match)]
        return [seat for seat, p in players if not p.is_ready_and_online or self.is_unconfirmed(p)]

    @property
    def is_series_over(self) -> bool:
        return self.series is not None and self.series.is_over

    @property
    def is_sealed(self) -> bool:
        """Whether other tables may still have to play this table's deals."""
        return self.terms.is_duplicate and not self.is_released

    @property
    def next_match_at(self) -> float | None:
        """When a tournament's table starts its next match, whoever is ready."""
        series, terms = self.series, self.terms.tournament
        if series is None or terms is None or series.is_over or self.running_match:
            return None
        if not self.match:
            return series.since + terms.start_seconds
        return series.since + (terms.pause_seconds if self.waiting_for else 0)

    @property
    def would_be_rated(self) -> bool:
        has_stand_in = any(player and player.auto for player in self.seats)
        return self.terms.rated and not has_stand_in and can_be_rated_together(self.seats)

    @property
    def has_clock(self) -> bool:
        return bool(self.terms.turn_seconds or self.terms.total_seconds)

    @property
    def seated_players(self) -> dict[Seat, SeatedPlayer]:
        return {seat: player for seat, player in enumerate(self.seats) if player}

    @property
    def free_seat(self) -> Seat | None:
        """The lowest seat that is neither taken nor held."""
        empty = (seat for seat, player in enumerate(self.seats) if player is None)
        return next((seat for seat in empty if seat not in self.holds), None)

    @property
    def watchers(self) -> set[int]:
        seated = {player.user for player in self.seats if player}
        connections = self.connections.values()
        return {c.identity.user for c in connections if c.watching or c.identity.user not in seated}

    def get_held_seat(self, user: int) -> Seat | None:
        return next((seat for seat, hold in self.holds.items() if hold.user == user), None)

    def get_player(self, seat: Seat) -> SeatedPlayer:
        player = self.seats[seat]
        assert player
        return player

    def get_user_seats(self, user: int) -> list[Seat]:
        return [seat for seat, player in enumerate(self.seats) if player and player.user == user]

    def get_user_seat(self, user: int) -> Seat | None:
        """Return the seat that a user acts for. With both seats, that is the one on turn."""
        seats = self.get_user_seats(user)
        if len(seats) > 1 and (turn := self.turn) in seats:
            return turn
        return seats[0] if seats else None

    def get_connection_seat(self, connection: ConnectionInfo) -> Seat | None:
        return None if connection.watching else self.get_user_seat(connection.identity.user)

    def count_seat_connections(self, seat: Seat) -> int:
        """Count the sockets that can act for a seat."""
        user = self.get_player(seat).user
        return sum(c.identity.user == user and not c.watching for c in self.connections.values())

    def get_clocks(self, now: float) -> tuple[float, ...]:
        """Return the seconds that each seat has left."""
        match = self.match
        assert match
        if (turn := self.turn) is None:
            return match.clocks
        left = match.clocks[turn] - max(0.0, now - match.turn_since)
        return replace_at(match.clocks, turn, max(0.0, left))

    def get_idle_deadline(self, player: SeatedPlayer) -> float | None:
        """Return when a quick table frees the player's seat, unless they are ready by then."""
        if not self.awaits_queue:
            return None
        times = [] if player.away_since is None else [player.away_since + QUICK_AWAY_SECONDS]
        others_ready_at = [p.since for p in self.seats if p and p.ready and not p.is_computer]
        if others_ready_at and not player.ready:
            times.append(max(player.since, min(others_ready_at)) + QUICK_IDLE_SECONDS)
        if self.all_ready_since is not None and self.is_unconfirmed(player):
            times.append(self.all_ready_since + QUICK_IDLE_SECONDS)
        return min(times, default=None)

    def is_unconfirmed(self, player: SeatedPlayer) -> bool:
        """Tell whether everyone is ready, but this player has yet to send `confirm`.

        That proves that they are still there: a dead connection looks online for some seconds.
        """
        since = self.all_ready_since
        return player.confirms and since is not None and player.since < since

    def is_penalised_for_leaving(self, seat: Seat) -> bool:
        """Tell whether leaving is penalised: at cards, if another person stays, once a match."""
        if not self.running_match or self.rules.is_board_game or self.get_player(seat).penalised:
            return False
        staying = {player.user for player in self.seats if player and not player.left}
        return bool(staying - {None, self.get_player(seat).user})
