"""What a table does when time passes: timeouts, computer moves, freeing seats and closing.

Deadlines are derived from the table's state and never stored as timers, so any worker can run them.
"""

from collections.abc import Iterator
from functools import partial

from msgspec import Struct

from game.bots.pause import compute_pause_factor
from game.records.format import Ending
from game.rules.interface import Seat
from game.tables import events, gameplay, outages, seating, series
from game.tables.limits import TableLimits
from game.tables.pending_change import Action, PendingChange
from game.tables.series_state import SeriesState
from game.tables.state import QUICK_AWAY_SECONDS, MatchState, TableState

UNWATCHED_PAUSE_FACTOR = 0.25
"""Shortens the computer's pauses at a tournament's table with no sockets: a round waits for it."""

_abandon_match = partial(gameplay.end_match_early, ending=Ending("abandoned"))


class Deadline(Struct, frozen=True):
    at: float
    action: Action | None
    """None for a computer's move: the caller searches, and plays at `get_computer_move_time`."""


def get_next_deadline(table: TableState, limits: TableLimits) -> Deadline | None:
    return min(_list_deadlines(table, limits), key=lambda deadline: deadline.at, default=None)


def run_due_deadlines(change: PendingChange) -> None:
    """Run the action of each deadline that has passed. Stop at a computer's move."""
    now, limits = change.now, change.limits
    while (due := get_next_deadline(change.table, limits)) and due.action and due.at <= now:
        due.action(change)


def get_computer_move_time(table: TableState, limits: TableLimits) -> float:
    """Return when the computer on turn ends its pause, which is seldom just at its deadline.

    The deadline leaves this out, as it is computed for each stored change, people's moves too.
    """
    match, seat = table.running_match, table.turn
    assert match
    assert seat is not None
    factor = 1.0
    if table.series and not table.connections:
        factor = UNWATCHED_PAUSE_FACTOR
    elif table.get_player(seat).is_computer:
        factor = compute_pause_factor(table.rules, match.state, seed=str(match.position_key))
    return match.turn_since + factor * limits.computer_seconds


def _list_deadlines(table: TableState, limits: TableLimits) -> Iterator[Deadline]:
    if table.closed:
        return
    grace = QUICK_AWAY_SECONDS if table.awaits_queue else limits.away_seconds
    if table.creator_away_since is not None:
        yield Deadline(table.creator_away_since + grace, seating.pass_creator_role)
    if (match := table.running_match) and (turn := table.turn) is not None:
        yield from _list_turn_deadlines(table, limits, turn, match)
        return
    if table.series:
        yield from _list_series_deadlines(table, limits, table.series)
        return
    for seat, hold in table.holds.items():
        yield Deadline(hold.until, _make_add_action(events.HoldEnded(seat)))
    for seat, player in table.seated_players.items():
        if player.user and (freed_at := table.get_idle_deadline(player)) is not None:
            yield Deadline(freed_at, partial(seating.give_up_seat, user=player.user))
        elif player.away_since is not None:
            yield Deadline(player.away_since + grace, _make_add_action(events.SeatFreed(seat)))
    if table.empty_since is not None:
        yield Deadline(table.empty_since + limits.empty_seconds, _make_add_action(events.Closed()))


def _list_series_deadlines(
    table: TableState, limits: TableLimits, state: SeriesState
) -> Iterator[Deadline]:
    if (starts_at := table.next_match_at) is not None:
        yield Deadline(starts_at, series.start_without_waiting)
    elif table.empty_since is not None:
        closes_at = max(table.empty_since, state.since) + limits.empty_seconds
        yield Deadline(closes_at, _make_add_action(events.Closed()))


def _list_turn_deadlines(
    table: TableState, limits: TableLimits, seat: Seat, match: MatchState
) -> Iterator[Deadline]:
    player, since = table.get_player(seat), match.turn_since
    if player.is_computer or player.auto:
        yield Deadline(since + limits.computer_seconds, None)
    elif table.has_clock:
        yield Deadline(outages.get_turn_deadline(match, seat, limits), gameplay.handle_timeout)
        # A tournament's match needs a result, so its clock always runs on.
        if table.empty_since is not None and table.series is None:
            # However long the clock, a match with nobody connected must end for the table to close.
            auto_play = _make_add_action(events.AutoPlaySet(seat, True))
            finish = _abandon_match if table.rules.is_board_game else auto_play
            yield Deadline(table.empty_since + limits.empty_seconds, finish)
    elif player.away_since is not None:
        last_activity = max(since, player.away_since, table.empty_since or since)
        yield Deadline(last_activity + limits.abandoned_seconds, _abandon_match)


def _make_add_action(event: events.Event) -> Action:
    return partial(PendingChange.add, event=event)
