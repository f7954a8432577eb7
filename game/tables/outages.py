"""Keeps players from losing time, points or a match through an outage of the server."""

from game.rules.interface import Seat
from game.tables import events
from game.tables.limits import TableLimits
from game.tables.pending_change import PendingChange
from game.tables.state import MatchState, TableState

RECOVERY_SECONDS = 10
"""No turn times out this soon after an outage: pages must reconnect, and leases expire."""


def refund_time(change: PendingChange, since: float) -> None:
    """Refund the turn's time since `since`, for an outage that did not stop the site's clock."""
    if change.table.running_match:
        change.add(events.Interrupted(since))


def drop_dead_connection(change: PendingChange, connection_id: str, dead_seconds: float) -> None:
    """Disconnect a dead worker's socket. If it was a player's, refund the time lost."""
    if connection := change.table.connections.get(connection_id):
        if change.table.get_connection_seat(connection) is not None:
            refund_time(change, change.now - dead_seconds)
        change.add(events.Disconnected(connection_id))


def get_workers_of_player_on_turn(table: TableState) -> set[str]:
    if (turn := table.turn) is None:
        return set()
    return {c.worker for c in table.connections.values() if table.get_connection_seat(c) == turn}


def was_interrupted(match: MatchState, limits: TableLimits) -> bool:
    return match.started_at <= _get_last_outage_time(match, limits)


def _get_recovery_time(match: MatchState, limits: TableLimits) -> float:
    """Return the time before which no turn of this match times out."""
    outage_at = _get_last_outage_time(match, limits)
    return outage_at + RECOVERY_SECONDS if match.started_at <= outage_at else match.started_at


def get_turn_deadline(match: MatchState, seat: Seat, limits: TableLimits) -> float:
    """Return when the seat on turn runs out of time. An outage can postpone that."""
    return max(match.turn_since + match.clocks[seat], _get_recovery_time(match, limits))


def is_offline_since_outage(table: TableState, seat: Seat, limits: TableLimits) -> bool:
    match, away_since = table.running_match, table.get_player(seat).away_since
    if match is None or away_since is None or not was_interrupted(match, limits):
        return False
    return away_since <= _get_recovery_time(match, limits)


def _get_last_outage_time(match: MatchState, limits: TableLimits) -> float:
    return max(limits.outage_at, match.interrupted_at)
