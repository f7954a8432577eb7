"""The creator's actions: adding computers, removing players, changing settings, practising."""

import uuid

from msgspec import UNSET

from game.bots.move_request import Level
from game.records.format import Record
from game.rules.interface import Seat
from game.rules.refusal import Refusal, gettext_noop
from game.tables import events, gameplay, guards, seating
from game.tables.commands import Configure
from game.tables.pending_change import PendingChange
from game.tables.state import ConnectionInfo, Identity

COMPUTER_NAMES: dict[Level, tuple[str, ...]] = {
    "easy": ("Jasmine", "Longjing", "Oolong", "Pu'er"),
    "normal": ("Longjing", "Oolong", "Jasmine", "Pu'er"),
    "hard": ("Pu'er", "Oolong", "Longjing", "Jasmine"),
}
"""The order in which each level's computers sit down."""


def add_computer(
    change: PendingChange, connection: ConnectionInfo, level: Level, seat: Seat | None = None
) -> None:
    """Seat a computer. At a quick table any player may do so."""
    if not (change.table.awaits_queue and change.table.get_connection_seat(connection) is not None):
        guards.require_creator(change.table, connection)
    guards.require_between_matches(change.table)
    if change.table.terms.policy.shares_screen:
        raise Refusal("one_screen", gettext_noop("this table is for two people at one screen"))
    seat_computer(change, level, seat)
    gameplay.start_if_ready(change)


def fill_with_computers(change: PendingChange, level: Level) -> None:
    while change.table.free_seat is not None:
        seat_computer(change, level)
    gameplay.start_if_ready(change)


def resume_match(
    change: PendingChange, record: Record, people: dict[Seat, Identity], level: Level
) -> None:
    """At an empty table, seat the people among computers, and play the record's moves."""
    for seat in range(len(change.table.seats)):
        if seat in people:
            change.add(events.SeatTaken(seat, people[seat]))
        else:
            seat_computer(change, level)
    change.add(events.MatchStarted(str(uuid.uuid4()), record.setup))
    for move in record.moves:
        change.add(events.Moved(move))


def remove_player(change: PendingChange, connection: ConnectionInfo, seat: Seat) -> None:
    """Free a seat. Its player stays to watch if there is room, and may sit again after a while."""
    guards.require_creator(change.table, connection)
    guards.require_between_matches(change.table)
    if seat not in change.table.seated_players:
        raise Refusal("empty_seat", gettext_noop("nobody is in that seat"))
    user = change.table.get_player(seat).user
    if user is None:
        change.add(events.SeatFreed(seat))
    elif user == connection.identity.user:
        seating.stand_up(change, connection)
    else:
        seating.free_user_seats(change, user)
        change.add(events.Removed(user))
        if not seating.has_room_to_watch(change, user):
            for theirs in change.table.connections.values():
                if theirs.identity.user == user:
                    seating.disconnect(change, theirs.id)


def configure_table(change: PendingChange, connection: ConnectionInfo, command: Configure) -> None:
    guards.require_creator(change.table, connection)
    terms = change.table.terms
    max_watchers = terms.max_watchers if command.max_watchers is UNSET else command.max_watchers
    locked = terms.locked if command.locked is UNSET else command.locked
    if (max_watchers, locked) != (terms.max_watchers, terms.locked):
        change.add(events.Configured(max_watchers, locked))


def seat_computer(change: PendingChange, level: Level, seat: Seat | None = None) -> None:
    """Seat a computer in `seat` if that is free, else in the lowest free seat."""
    if seat is None or change.table.seats[seat : seat + 1] != (None,):
        seat = guards.require_free_seat(change.table)
    taken = {player.name for player in change.table.seated_players.values() if player.is_computer}
    name = next(name for name in COMPUTER_NAMES[level] if name not in taken)
    change.add(events.ComputerSeated(seat, name, level))
