"""Actions for practice tables, where a player takes over a position from a record."""

import uuid
from collections.abc import Mapping

from game.bots.request import Level
from game.records.format import Record
from game.rules.interface import Seat
from game.tables import events, seating
from game.tables.change import PendingChange
from game.tables.creator_actions import COMPUTER_NAMES
from game.tables.state import Identity


def resume_match(
    change: PendingChange, record: Record, people: Mapping[Seat, Identity], level: Level
) -> None:
    """Seat the people, fill the other seats with computers, and play the record's moves."""
    names = iter(COMPUTER_NAMES)
    for seat in range(len(change.table.seats)):
        if seat in people:
            change.add(events.SeatTaken(seat, people[seat]))
        else:
            change.add(events.ComputerSeated(seat, next(names), level))
    change.add(events.MatchStarted(str(uuid.uuid4()), record.setup))
    for move in record.moves:
        change.add(events.Moved(move))


def close_if_alone(change: PendingChange, user: int) -> None:
    """Close the table unless a person other than the user has a seat."""
    if all(player.user in (None, user) for player in change.table.seated_players.values()):
        seating.close_table(change)
