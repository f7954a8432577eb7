"""Preconditions that several actions share. Each `require_` function raises Refusal if unmet."""

from game.rules.interface import Seat
from game.rules.refusal import Refusal, gettext_noop
from game.tables import outages
from game.tables.pending_change import PendingChange
from game.tables.state import ConnectionInfo, MatchState, TableState


def build_disconnected_error(table: TableState) -> Refusal:
    """Return the error for a socket that is not at the table."""
    if table.closed:
        return Refusal("table_closed", gettext_noop("this table has closed"))
    return Refusal("connection_lost", gettext_noop("the connection was lost; connect again"))


def build_removed_error() -> Refusal:
    return Refusal("removed", gettext_noop("you have been removed from your seat"))


def require_connection(table: TableState, connection_id: str) -> ConnectionInfo:
    if connection_id not in table.connections:
        raise build_disconnected_error(table)
    return table.connections[connection_id]


def require_seat(table: TableState, connection: ConnectionInfo) -> Seat:
    seat = table.get_connection_seat(connection)
    if seat is None:
        raise Refusal("not_seated", gettext_noop("you are watching; take a seat first"))
    return seat


def require_running_match(table: TableState) -> MatchState:
    if table.running_match is None:
        raise Refusal("no_match", gettext_noop("no match is being played"))
    return table.running_match


def require_turn(table: TableState, connection: ConnectionInfo) -> MatchState:
    seat, match = require_seat(table, connection), require_running_match(table)
    if seat != table.turn:
        raise Refusal("not_your_turn", gettext_noop("it is not your turn"))
    return match


def require_time_left(change: PendingChange, seat: Seat) -> None:
    """Refuse the seat on turn once its time is up, even if the timer has not fired yet.

    If a worker's death caused the delay, the time is refunded and the player can try again.
    """
    table, match = change.table, require_running_match(change.table)
    is_timed = table.has_clock and seat == table.turn
    if is_timed and change.now > outages.get_turn_deadline(match, seat, change.limits):
        raise Refusal("out_of_time", gettext_noop("your time for this move has run out"))


def require_hints_allowed(table: TableState) -> None:
    policy, match = table.terms.policy, require_running_match(table)
    if not policy.has_hints:
        raise Refusal("no_hints", gettext_noop("a tournament has no hints and no take-backs"))
    if not policy.allows_hints(match.rated):
        raise Refusal("rated_match", gettext_noop("a rated match has no hints and no take-backs"))


def require_between_matches(table: TableState) -> None:
    if table.running_match:
        raise Refusal("match_running", gettext_noop("wait for the match to end"))


def require_creator(table: TableState, connection: ConnectionInfo) -> None:
    if connection.identity.user != table.creator:
        raise Refusal("not_creator", gettext_noop("only the table's creator may do that"))


def require_free_seat(table: TableState, user: int | None = None) -> Seat:
    """Return the seat that is held for the user, or else the lowest free one."""
    if user is not None and (held := table.get_held_seat(user)) is not None:
        return held
    if table.free_seat is None:
        raise Refusal("no_free_seat", gettext_noop("every seat is taken"))
    return table.free_seat
