"""Applies events to a table's state. Deciding whether they may happen is the actions' job."""

import dataclasses
from collections.abc import Sequence
from functools import reduce
from typing import Any, assert_never

from msgspec.structs import replace

from game.records.format import Ending
from game.rules import GAMES
from game.rules.interface import Seat, replace_at
from game.tables import events
from game.tables.events import LoggedEvent
from game.tables.series_state import FinishedMatch, SeriesState
from game.tables.state import ChatMessage, MatchState, Offer, SeatedPlayer, SeatHold, TableState

MAX_CHAT_HISTORY = 100
EARLY_MOVES = 3
"""Help that a person asks for before making this many moves is early."""

_SOCKET_EVENTS = (events.Connected, events.Disconnected)
_UNVERSIONED_EVENTS = (
    *_SOCKET_EVENTS,
    events.ChatPosted,
    events.HintGiven,
    events.Interrupted,
    events.Redacted,
)
_PRESENCE_EVENTS = (*_SOCKET_EVENTS, events.SeatTaken, events.CreatorChanged)


def replay_events(log: Sequence[LoggedEvent]) -> TableState:
    """Build a table's state from its log."""
    first, *rest = log
    opened = first.event
    assert isinstance(opened, events.Opened)
    seats = (None,) * GAMES[opened.terms.game].seats(opened.terms.options)
    table = TableState(opened.terms, opened.secret, opened.creator, seats, seq=1, version=1)
    if opened.terms.tournament:
        table = replace(table, series=SeriesState(since=first.at))
    return reduce(apply_event, rest, _track_absences(table, first.at))


def apply_event(table: TableState, logged: LoggedEvent) -> TableState:
    version = table.version + (not isinstance(logged.event, _UNVERSIONED_EVENTS))
    table = replace(_reduce(table, logged), seq=logged.seq, version=version)
    if isinstance(logged.event, _PRESENCE_EVENTS):
        table = _track_absences(table, logged.at)
    return _track_readiness(table, logged.at)


def _reduce(table: TableState, logged: LoggedEvent) -> TableState:
    match = table.match
    match event := logged.event:
        case events.Moved():
            return _apply_move(table, event, logged.at)
        case events.Connected(connection):
            connections = {**table.connections, connection.id: connection}
            admitted = table.admitted | {connection.identity.user}
            return replace(table, connections=connections, admitted=admitted)
        case events.Disconnected(gone):
            connections = {key: kept for key, kept in table.connections.items() if key != gone}
            return replace(table, connections=connections)
        case events.ChatPosted(identity, text):
            chat = (*table.chat, ChatMessage(logged.seq, logged.at, identity, text))
            return replace(table, chat=chat[-MAX_CHAT_HISTORY:])
        case events.SeatTaken(seat, identity, companion):
            player = SeatedPlayer(identity.name, identity.user, identity.avatar, identity.member)
            player = replace(player, owner=identity.owner, companion=companion, since=logged.at)
            return _set_seat(_end_hold(table, seat), seat, player)
        case events.SeatHeld(seat, user, until):
            return replace(table, holds={**table.holds, seat: SeatHold(user, until)})
        case events.HoldEnded(seat):
            return _end_hold(table, seat)
        case events.Renamed(seat, identity):
            table = _update_player(table, seat, name=identity.name, avatar=identity.avatar)
            return _update_player(table, seat, member=identity.member)
        case events.Removed(user):
            removed_at = {**table.removed_at, user: logged.at}
            return replace(table, removed_at=removed_at, admitted=table.admitted - {user})
        case events.Configured(max_watchers, locked):
            terms = dataclasses.replace(table.terms, max_watchers=max_watchers, locked=locked)
            return replace(table, terms=terms)
        case events.SeatsSwapped():
            return replace(table, seats=table.seats[::-1])
        case events.ComputerSeated(seat, name, level):
            computer = SeatedPlayer(name, level=level, ready=True)
            return _set_seat(_end_hold(table, seat), seat, computer)
        case events.SeatFreed(seat):
            return _set_seat(table, seat, None)
        case events.ReadySet(seat, ready, nonce, confirms):
            table = _update_player(table, seat, ready=ready, nonce=nonce, confirms=confirms)
            return _update_player(table, seat, since=logged.at)
        case events.CreatorChanged(creator):
            return replace(table, creator=creator, creator_away_since=None)
        case events.AutoPlaySet(seat, on, timed_out):
            if on:
                is_chosen = not timed_out and table.get_player(seat).away_since is None
                table = _note_assistance(table, is_chosen)
            left = on and table.get_player(seat).left
            return _update_player(table, seat, auto=on, left=left, timeouts=0)
        case events.LeftMatch(seat):
            table = _note_assistance(table, is_chosen=False)
            return _update_player(table, seat, auto=True, left=True, penalised=True)
        case events.MatchStarted():
            return replace(table, match=_start_match(table, event, logged.at))
        case events.TookBack(ply):
            return replace(table, match=_take_back(_note_assistance(table), ply, logged.at))
        case events.HintGiven():
            return _note_assistance(table)
        case events.Offered(offer):
            assert match
            offered = match.offered_this_turn | {offer}
            return _update_match(table, offers=(*match.offers, offer), offered_this_turn=offered)
        case events.Declined(what):
            assert match
            remaining = tuple(offer for offer in match.offers if what not in (None, offer.what))
            return _update_match(table, offers=remaining)
        case events.Interrupted(since):
            assert match
            # Several workers may report one outage, but the turn gets its time back only once.
            lost = max(0.0, logged.at - max(since, match.turn_since, match.interrupted_at))
            ended_at = max(logged.at, match.interrupted_at)
            return _update_match(table, turn_since=match.turn_since + lost, interrupted_at=ended_at)
        case events.DealVoided(scores):
            return _update_match(table, scores=scores)
        case events.MatchEnded():
            return _end_match(table, event, logged.at)
        case events.MarkedAbsent(seats):
            for seat in seats:
                table = _update_player(table, seat, auto=True, left=True)
            return _update_series(table, absent=seats)
        case events.SeriesEnded(stopped):
            return _update_series(table, is_over=True, is_stopped=stopped, since=logged.at)
        case events.RecordsReleased():
            return replace(table, is_released=True)
        case events.Closed():
            return replace(table, closed=True, seats=(None,) * len(table.seats), connections={})
        case events.Redacted():
            return table
        case events.Opened():
            raise AssertionError("a table opens only once")
        case _:
            assert_never(event)


def _update_match(table: TableState, **changes: Any) -> TableState:
    assert table.match
    return replace(table, match=replace(table.match, **changes))


def _note_assistance(table: TableState, is_chosen: bool = True) -> TableState:
    match = table.running_match
    if match is None or match.assistance:
        return table
    made = sum(not match.players[seat].is_computer for seat in match.movers)
    return _update_match(table, assistance="early" if is_chosen and made < EARLY_MOVES else "late")


def _update_series(table: TableState, **changes: Any) -> TableState:
    assert table.series
    return replace(table, series=replace(table.series, **changes))


def _set_seat(table: TableState, seat: Seat, player: SeatedPlayer | None) -> TableState:
    return replace(table, seats=replace_at(table.seats, seat, player))


def _end_hold(table: TableState, seat: Seat) -> TableState:
    return replace(table, holds={held: hold for held, hold in table.holds.items() if held != seat})


def _update_player(table: TableState, seat: Seat, **changes: Any) -> TableState:
    player = table.get_player(seat)
    updated = replace(player, **changes)
    # While `table.seats` stays the same object, the event store does not write the seats again.
    return table if updated == player else _set_seat(table, seat, updated)


def _start_match(table: TableState, event: events.MatchStarted, at: float) -> MatchState:
    terms, players = table.terms, tuple(table.seated_players.values())
    state = table.rules.start(terms.options, event.setup)
    clocks = (float(terms.total_seconds or terms.turn_seconds),) * len(players)
    match = MatchState(event.match, players, event.setup, event.proof, state, at, clocks)
    # Auto-play goes on when the cards are dealt again.
    assistance = table.match.assistance if table.match and any(p.auto for p in players) else None
    return replace(match, started_at=at, rated=event.rated, assistance=assistance)


def _start_turn(table: TableState, at: float, increment: int) -> MatchState:
    """Return the match with the last turn's time charged, and a new turn starting at `at`."""
    assert table.match
    clocks = table.match.clocks
    if table.terms.total_seconds and table.turn is not None:
        clocks = table.get_clocks(at)
        clocks = replace_at(clocks, table.turn, clocks[table.turn] + increment)
    return replace(table.match, clocks=clocks, turn_since=at, offered_this_turn=frozenset())


def _apply_move(table: TableState, event: events.Moved, at: float) -> TableState:
    seat, rules = table.turn, table.rules
    assert seat is not None
    match = _start_turn(table, at, table.terms.increment_seconds)
    match = replace(
        match,
        state=rules.play(match.state, rules.read_move(event.move)),
        moves=(*match.moves, event.move),
        movers=(*match.movers, seat),
        had_stand_in=match.had_stand_in or event.plain,
        # A draw offer outlasts its maker's own move, and lapses with the opponent's.
        offers=tuple(offer for offer in match.offers if offer == Offer("draw", seat)),
    )
    timeouts = table.get_player(seat).timeouts + 1 if event.timed_out else 0
    return replace(_update_player(table, seat, timeouts=timeouts, plain=event.plain), match=match)


def _take_back(table: TableState, ply: int, at: float) -> MatchState:
    match, rules = _start_turn(table, at, increment=0), table.rules
    moves, start = match.moves[:ply], rules.start(table.terms.options, match.setup)
    increment = table.terms.increment_seconds
    # The undone moves' increments are taken back too, but no clock is cut below one increment.
    clocks = tuple(
        max(left - increment * match.movers[ply:].count(seat), min(left, increment))
        for seat, left in enumerate(match.clocks)
    )
    return replace(
        match,
        clocks=clocks,
        state=reduce(rules.play, map(rules.read_move, moves), start),
        moves=moves,
        movers=match.movers[:ply],
        epoch=match.epoch + 1,
        offers=(),
    )


def _end_match(table: TableState, event: events.MatchEnded, at: float) -> TableState:
    assert table.match
    clocks, totals = table.get_clocks(at), dict(table.totals)
    match = replace(table.match, scores=event.scores, ending=event.ending, offers=(), clocks=clocks)
    for player, score in zip(match.players, event.scores, strict=True):
        totals[player.key] = totals.get(player.key, 0) + score
    for seat, player in table.seated_players.items():
        table = _update_player(table, seat, ready=player.is_computer, nonce="", since=at)
        # In a series, the computer goes on playing for someone who is still gone.
        is_gone = player.left or (player.auto and player.away_since is not None)
        auto = is_gone and table.series is not None
        table = _update_player(table, seat, timeouts=0, auto=auto, penalised=False)
    if table.series:
        finished = FinishedMatch(match.id, event.scores, event.ending == Ending("abandoned"))
        table = _update_series(table, matches=(*table.series.matches, finished), since=at)
    return replace(table, match=match, totals=totals, secret=event.next_secret)


def _track_readiness(table: TableState, at: float) -> TableState:
    """Note when everyone became ready, in `all_ready_since`."""
    all_ready = not table.running_match and all(p and p.is_ready_and_online for p in table.seats)
    if all_ready == (table.all_ready_since is not None):
        return table
    return replace(table, all_ready_since=at if all_ready else None)


def _track_absences(table: TableState, at: float) -> TableState:
    """Note when each player and the creator went offline, and when the table became empty."""

    def away_since(earlier: float | None, is_present: bool) -> float | None:
        return None if is_present else at if earlier is None else earlier

    connections, creator = table.connections.values(), table.creator
    playing = {connection.identity.user for connection in connections if not connection.watching}
    for seat, player in table.seated_players.items():
        is_present = player.is_computer or player.user in playing
        table = _update_player(table, seat, away_since=away_since(player.away_since, is_present))
    is_creator_present = creator is None or any(c.identity.user == creator for c in connections)
    creator_away_since = away_since(table.creator_away_since, is_creator_present)
    empty_since = away_since(table.empty_since, bool(connections))
    return replace(table, creator_away_since=creator_away_since, empty_since=empty_since)
