"""The messages that the server sends over a table's socket.

A state frame is built up from what its reader may see, never by deleting from the full state.
"""

from collections.abc import Iterable
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from game.bots.move_request import Level
from game.records.deal_proof import sha256
from game.records.format import Ending
from game.rules.interface import Seat
from game.tables.series_state import SeriesState
from game.tables.state import ChatMessage, MatchState, Offer, Phase, SeatedPlayer, TableState, Terms

Viewpoint: TypeAlias = tuple[Seat | None, bool]
"""A reader's seat (None for a watcher), and whether they are the table's creator."""


class Frame(Struct):
    pass


class Pong(Frame, tag="pong"):
    version: int


class Hint(Frame, tag="hint"):
    moves: list[str]
    match: str
    epoch: int
    ply: int


class Named(Struct):
    """A move, with the kind and rank of play that it is."""

    move: str
    kind: str | None
    rank: str | None


class Check(Frame, tag="check"):
    move: str
    kind: str | None
    rank: str | None
    legal: bool
    reason: str | None
    readings: list[Named]


class PlayedMove(Struct):
    seat: Seat
    move: str
    stage: str | None
    """The stage in which it was made, if the game has stages. A pass is named after it."""


class Moves(Frame, tag="moves"):
    match: str
    epoch: int
    start: int
    moves: list[PlayedMove]


class Positions(Frame, tag="positions"):
    match: str
    epoch: int
    start: int
    views: list[object]


class Chat(Frame, tag="chat"):
    id: int
    name: str
    text: str
    earlier: bool
    program: bool = False


class Announcement(Frame, tag="announcement"):
    id: int
    text: str


class Player(Struct, omit_defaults=True):
    name: str
    avatar: str | None
    bot: bool
    companion: bool
    program: bool
    nickname: str = ""


class Seated(Player, kw_only=True):
    guest: bool
    ready: bool
    online: bool
    auto: bool
    creator: bool
    total: int
    level: Level | None
    plain: bool
    freed_in: float | None


class ShownMatch(Struct):
    id: str
    epoch: int
    ply: int
    turn: Seat | None
    time_left: float | None
    clocks: list[float] | None
    redeal: int
    rated: bool
    offer: Offer | None
    offers: tuple[Offer, ...]
    ending: Ending | None
    players: list[Player]
    scores: tuple[int, ...] | None
    view: object


class ShownSeries(Struct):
    played: int
    starts_in: float | None
    """The seconds until the next match starts by itself."""
    absent: tuple[Seat, ...]
    over: bool
    stopped: bool
    sealed: bool


class State(Frame, tag="state"):
    version: int
    phase: Phase
    seat: Seat | None
    creator: bool
    commitment: str | None
    table: Terms
    closed_to_newcomers: bool
    watchers: int
    seats: list[Seated | None]
    held: list[Seat]
    """The empty seats that are kept for people who were invited."""
    waiting_for: list[Seat]
    leaving_penalised: bool
    connections: int
    match: ShownMatch | None
    series: ShownSeries | None


def build_chat_frame(message: ChatMessage, earlier: bool = False) -> Chat:
    speaker = message.identity
    return Chat(message.seq, speaker.name, message.text, earlier, speaker.owner is not None)


def build_state_frame(table: TableState, seat: Seat | None, is_creator: bool, now: float) -> State:
    return StateFrameBuilder(table, [(seat, is_creator)], now).build(table, now)[0]


class StateFrameBuilder:
    """Builds a state frame for each viewpoint. What a move leaves as it was is built only once."""

    __slots__ = ("_frames", "_match_players", "_players", "_without_match")

    def __init__(self, table: TableState, viewpoints: Iterable[Viewpoint], now: float) -> None:
        public = _build_public_frame(table, now)
        self._frames = [
            replace(
                public,
                seat=seat,
                creator=is_creator,
                leaving_penalised=seat is not None and table.is_penalised_for_leaving(seat),
                connections=0 if seat is None else table.count_seat_connections(seat),
            )
            for seat, is_creator in viewpoints
        ]
        nickname = table.terms.get_nickname
        self._players = [
            Player(p.name, p.avatar, p.is_computer, p.companion, p.is_bot_account, nickname(p))
            for p in (table.match.players if table.match else ())
        ]
        # At one screen, each move changes the viewpoint.
        match = None if table.terms.one_screen else table.running_match
        self._match_players, self._without_match = match and match.players, _strip_match(table)

    def can_build(self, table: TableState) -> bool:
        """Tell whether the same match is in play as before, and nothing else has changed."""
        match = table.running_match
        if match is None or match.players is not self._match_players:
            return False
        return _strip_match(table) == self._without_match

    def build(self, table: TableState, now: float) -> list[State]:
        """Return the frames for the builder's own table, or for a later one that it `can_build`."""
        if (match := table.match) is None:
            return self._frames
        rules, shown = table.rules, _build_public_match(table, match, self._players, now)
        if is_shared := rules.is_view_shared(match.state):
            shown.view = rules.view(match.state, None)
        built = []
        for frame in self._frames:
            own = shown if is_shared else replace(shown, view=rules.view(match.state, frame.seat))
            built.append(replace(frame, version=table.version, match=own))
        return built


def _strip_match(table: TableState) -> TableState:
    return replace(table, match=None, seq=0, version=0)


def _build_public_frame(table: TableState, now: float) -> State:
    return State(
        version=table.version,
        phase=table.phase,
        seat=None,
        creator=False,
        commitment=None if table.rules.is_board_game else sha256(table.secret),
        table=table.terms,
        closed_to_newcomers=table.is_closed_to_newcomers,
        watchers=len(table.watchers),
        seats=[_build_seat(table, player, now) if player else None for player in table.seats],
        held=sorted(table.holds),
        waiting_for=table.waiting_for,
        leaving_penalised=False,
        connections=0,
        match=None,
        series=_build_series(table, table.series, now) if table.series else None,
    )


def _build_seat(table: TableState, player: SeatedPlayer, now: float) -> Seated:
    freed_at = table.get_idle_deadline(player)
    return Seated(
        name=player.name,
        avatar=player.avatar,
        bot=player.is_computer,
        companion=player.companion,
        program=player.is_bot_account,
        nickname=table.terms.get_nickname(player),
        guest=not (player.is_computer or player.member),
        ready=player.ready,
        online=player.away_since is None,
        auto=player.auto,
        creator=not player.is_computer and player.user == table.creator,
        total=table.totals.get(player.key, 0),
        level=player.level if player.is_computer else None,
        plain=player.plain,
        freed_in=None if freed_at is None else round(max(0.0, freed_at - now), 1),
    )


def _build_series(table: TableState, series: SeriesState, now: float) -> ShownSeries:
    starts_at = table.next_match_at
    return ShownSeries(
        played=len(series.matches),
        starts_in=None if starts_at is None else round(max(0.0, starts_at - now), 1),
        absent=series.absent,
        over=series.is_over,
        stopped=series.is_stopped,
        sealed=table.is_sealed,
    )


def _build_public_match(
    table: TableState, match: MatchState, players: list[Player], now: float
) -> ShownMatch:
    turn, clocks = table.turn, [round(left, 1) for left in table.get_clocks(now)]
    return ShownMatch(
        id=match.id,
        epoch=match.epoch,
        ply=match.ply,
        turn=turn,
        time_left=clocks[turn] if table.has_clock and turn is not None else None,
        clocks=clocks if table.terms.total_seconds else None,
        redeal=match.proof.redeal if match.proof else 0,
        rated=match.rated,
        offer=match.offers[-1] if match.offers else None,
        offers=match.offers,
        ending=match.ending,
        players=players,
        scores=match.scores,
        view=None,
    )
