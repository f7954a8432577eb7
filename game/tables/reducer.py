"""How each event changes a table. Events are facts, so nothing here decides or refuses."""

import dataclasses
from collections.abc import Sequence
from functools import reduce
from typing import Any, assert_never

from msgspec.structs import replace

from game.rules import GAMES
from game.rules.interface import Seat, replace_at
from game.tables import events
from game.tables.events import LoggedEvent
from game.tables.matches import advanced, clocks_at, resumed, started
from game.tables.state import ChatMessage, SeatedPlayer, TableState

CHAT_LINES_KEPT = 100

_UNVERSIONED = (
    events.Connected,
    events.Disconnected,
    events.ChatPosted,
    events.Interrupted,
    events.Redacted,
)
_CHANGING_PRESENCE = (
    events.Connected,
    events.Disconnected,
    events.SeatTaken,
    events.CreatorChanged,
)


def replay_events(log: Sequence[LoggedEvent]) -> TableState:
    first, *rest = log
    opened = first.event
    assert isinstance(opened, events.Opened)
    seats = (None,) * GAMES[opened.terms.game].seats(opened.terms.options)
    table = TableState(opened.terms, opened.secret, opened.creator, seats, seq=1, version=1)
    return reduce(apply_event, rest, _note_absences(table, first.at))


def apply_event(table: TableState, logged: LoggedEvent) -> TableState:
    version = table.version + (not isinstance(logged.event, _UNVERSIONED))
    table = replace(_reduce(table, logged), seq=logged.seq, version=version)
    if isinstance(logged.event, _CHANGING_PRESENCE):
        table = _note_absences(table, logged.at)
    return _note_readiness(table, logged.at)


def _reduce(table: TableState, logged: LoggedEvent) -> TableState:
    match event := logged.event:
        case events.Moved():
            return _moved(table, event, logged.at)
        case events.Connected(connection):
            connections = {**table.connections, connection.id: connection}
            admitted = table.admitted | {connection.identity.user}
            return replace(table, connections=connections, admitted=admitted)
        case events.Disconnected(gone):
            return replace(
                table, connections={k: v for k, v in table.connections.items() if k != gone}
            )
        case events.ChatPosted(identity, text):
            chat = (*table.chat, ChatMessage(logged.seq, logged.at, identity, text))
            return replace(table, chat=chat[-CHAT_LINES_KEPT:])
        case events.SeatTaken(seat, identity, companion):
            player = SeatedPlayer(
                identity.name, identity.user, identity.avatar, identity.member, companion=companion
            )
            return _seated(table, seat, replace(player, owner=identity.owner, since=logged.at))
        case events.Renamed(seat, identity):
            return _altered(
                table, seat, name=identity.name, avatar=identity.avatar, member=identity.member
            )
        case events.Removed(user):
            removed_at = {**table.removed_at, user: logged.at}
            return replace(table, removed_at=removed_at, admitted=table.admitted - {user})
        case events.Configured(max_watchers, locked):
            terms = dataclasses.replace(table.terms, max_watchers=max_watchers, locked=locked)
            return replace(table, terms=terms)
        case events.SeatsSwapped():
            return replace(table, seats=table.seats[::-1])
        case events.ComputerSeated(seat, name, level):
            return _seated(table, seat, SeatedPlayer(name, level=level, ready=True))
        case events.SeatFreed(seat):
            return _seated(table, seat, None)
        case events.ReadySet(seat, ready, nonce, confirms):
            table = _altered(table, seat, ready=ready, nonce=nonce, confirms=confirms)
            return _altered(table, seat, since=logged.at)
        case events.CreatorChanged(creator):
            return replace(table, creator=creator, creator_away_since=None)
        case events.AutoPlaySet(seat, on):
            left = on and table.seated_players[seat].left
            return _altered(table, seat, auto=on, left=left, timeouts=0)
        case events.LeftMatch(seat):
            return _altered(table, seat, auto=True, left=True, penalised=True)
        case events.MatchStarted():
            return replace(table, match=started(table, event, logged.at))
        case events.Offered() | events.Declined() | events.TookBack() | events.DealVoided():
            return replace(table, match=advanced(table, event, logged.at))
        case events.Interrupted(since):
            assert table.match
            return replace(table, match=resumed(table.match, since, logged.at))
        case events.MatchEnded():
            return _ended(table, event, logged.at)
        case events.Closed():
            return replace(table, closed=True, seats=(None,) * len(table.seats), connections={})
        case events.Redacted():
            return table
        case events.Opened():
            raise AssertionError("a table opens only once")
        case _:
            assert_never(event)


def _seated(table: TableState, seat: Seat, player: SeatedPlayer | None) -> TableState:
    return replace(table, seats=replace_at(table.seats, seat, player))


def _altered(table: TableState, seat: Seat, **changes: Any) -> TableState:
    """Seats that stay the same stay the same object, which spares the database their rewriting."""
    player = table.seats[seat]
    assert player
    altered = replace(player, **changes)
    return table if altered == player else _seated(table, seat, altered)


def _moved(table: TableState, event: events.Moved, at: float) -> TableState:
    match, seat = advanced(table, event, at), table.turn
    assert seat is not None
    timeouts = table.seated_players[seat].timeouts + 1 if event.timed_out else 0
    return replace(_altered(table, seat, timeouts=timeouts, plain=event.plain), match=match)


def _ended(table: TableState, event: events.MatchEnded, at: float) -> TableState:
    assert table.match
    totals = dict(table.totals)
    for player, score in zip(table.match.players, event.scores, strict=True):
        totals[player.key] = totals.get(player.key, 0) + score
    for seat, player in table.seated_players.items():
        table = _altered(table, seat, ready=player.is_computer, nonce="", since=at)
        table = _altered(table, seat, timeouts=0, auto=False, penalised=False)
    assert table.match
    match = replace(
        table.match,
        scores=event.scores,
        ending=event.ending,
        offers=(),
        clocks=clocks_at(table, table.match, at),
    )
    return replace(table, match=match, totals=totals, secret=event.next_secret)


def _note_readiness(table: TableState, at: float) -> TableState:
    all_ready = not table.running_match and all(s and s.is_ready_and_online for s in table.seats)
    if all_ready == (table.all_ready_since is not None):
        return table
    return replace(table, all_ready_since=at if all_ready else None)


def _note_absences(table: TableState, at: float) -> TableState:
    def away_since(earlier: float | None, present: bool) -> float | None:
        return None if present else at if earlier is None else earlier

    connections = table.connections.values()
    playing = {connection.identity.user for connection in connections if not connection.watching}
    for seat, player in table.seated_players.items():
        present = player.is_computer or player.user in playing
        table = _altered(table, seat, away_since=away_since(player.away_since, present))
    host_present = table.creator is None or any(
        connection.identity.user == table.creator for connection in connections
    )
    return replace(
        table,
        creator_away_since=away_since(table.creator_away_since, host_present),
        empty_since=away_since(table.empty_since, bool(connections)),
    )
