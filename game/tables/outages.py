"""What players are spared because the server went down during their match."""

from game.rules.interface import Seat
from game.tables import events
from game.tables.change import PendingChange
from game.tables.limits import TableLimits
from game.tables.state import MatchState, TableState

RECOVERY_SECONDS = 10
"""By then pages have reconnected, and the sockets of dead workers are known to be dead."""


def refund_time(change: PendingChange, since: float) -> None:
    """Note a fault that the site's clock ran on through."""
    if change.table.running_match:
        change.add(events.Interrupted(since))


def drop_dead_connection(change: PendingChange, connection_id: str, dead_seconds: float) -> None:
    if connection := change.table.connections.get(connection_id):
        if change.table.get_connection_seat(connection) is not None:
            refund_time(change, change.now - dead_seconds)
        change.add(events.Disconnected(connection_id))


def get_workers_of_player_on_turn(table: TableState) -> set[str]:
    """Return the processes whose death would keep the player on turn from moving."""
    turn, connections = table.turn, table.connections.values()
    return {
        connection.worker
        for connection in connections
        if turn is not None and table.get_connection_seat(connection) == turn
    }


def was_interrupted(match: MatchState, limits: TableLimits) -> bool:
    return match.started_at <= _last_fault(match, limits)


def recovered_at(match: MatchState, limits: TableLimits) -> float:
    """Return the moment before which nobody runs out of time."""
    interrupted = was_interrupted(match, limits)
    return _last_fault(match, limits) + RECOVERY_SECONDS if interrupted else match.started_at


def time_runs_out_at(match: MatchState, seat: Seat, limits: TableLimits) -> float:
    """Return the deadline of the seat on turn, put off while the table recovers from a fault."""
    return max(match.turn_since + match.clocks[seat], recovered_at(match, limits))


def never_came_back(table: TableState, seat: Seat, limits: TableLimits) -> bool:
    match, away_since = table.running_match, table.seated_players[seat].away_since
    if match is None or away_since is None or not was_interrupted(match, limits):
        return False
    return away_since <= recovered_at(match, limits)


def _last_fault(match: MatchState, limits: TableLimits) -> float:
    return max(limits.outage_at, match.interrupted_at)
