"""Everything that happens by itself. Deadlines follow from the log, so any process finds them."""

from collections.abc import Iterator
from functools import partial

from msgspec import Struct

from game.records.format import Ending
from game.rules.interface import Seat
from game.tables import events, gameplay, outages, quick_seats, seating
from game.tables.change import Action, PendingChange
from game.tables.limits import TableLimits
from game.tables.state import MatchState, TableState

_ABANDON = partial(gameplay.end_match_early, ending=Ending("abandoned"))


class Deadline(Struct, frozen=True):
    at: float
    action: Action | None
    """None when the computer is to move: thinking is slow, so it is done outside the table."""


def get_next_deadline(table: TableState, limits: TableLimits) -> Deadline | None:
    return min(_deadlines(table, limits), key=lambda deadline: deadline.at, default=None)


def run_due_deadlines(change: PendingChange) -> None:
    """Do all that is due, up to a computer's move."""
    while (
        (due := get_next_deadline(change.table, change.limits))
        and due.action
        and due.at <= change.now
    ):
        due.action(change)


def _deadlines(table: TableState, limits: TableLimits) -> Iterator[Deadline]:
    if table.closed:
        return
    patience = quick_seats.AWAY_SECONDS if table.is_gathering else limits.away_seconds
    if table.creator_away_since is not None:
        yield Deadline(table.creator_away_since + patience, seating.pass_creator_role)
    if (match := table.running_match) and (turn := table.turn) is not None:
        yield from _turn_deadlines(table, limits, turn, match)
        return
    for seat, player in table.seated_players.items():
        if player.user and (freed_at := quick_seats.freed_at(table, player)) is not None:
            yield Deadline(freed_at, partial(seating.give_up_seat, user=player.user))
        elif player.away_since is not None:
            yield Deadline(player.away_since + patience, _adding(events.SeatFreed(seat)))
    if table.empty_since is not None:
        yield Deadline(table.empty_since + limits.empty_seconds, _adding(events.Closed()))


def _turn_deadlines(
    table: TableState, limits: TableLimits, seat: Seat, match: MatchState
) -> Iterator[Deadline]:
    player, since = table.seated_players[seat], match.turn_since
    if player.is_computer or player.auto:
        yield Deadline(since + limits.computer_seconds, None)
    elif table.has_clock:
        yield Deadline(outages.time_runs_out_at(match, seat, limits), gameplay.handle_timeout)
        if table.empty_since is not None:
            # However long the clock, a deserted match must end for its table to close.
            take_over = _adding(events.AutoPlaySet(seat, True))
            wind_up = _ABANDON if table.rules.is_board_game else take_over
            yield Deadline(table.empty_since + limits.empty_seconds, wind_up)
    elif player.away_since is not None:
        last_sign = max(since, player.away_since, table.empty_since or since)
        yield Deadline(last_sign + limits.abandoned_seconds, _ABANDON)


def _adding(event: events.Event) -> Action:
    return partial(PendingChange.add, event=event)
