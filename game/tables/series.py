"""The actions that run a tournament table's series of matches, whether or not its players come."""

from collections.abc import Sequence

from game.records.format import Ending
from game.tables import creator_actions, events, gameplay, outages, seating
from game.tables.pending_change import PendingChange
from game.tables.state import Identity, SeatedPlayer


def seat_players(change: PendingChange, players: Sequence[Identity | None]) -> None:
    """Fill a new table's seats in order. None stands for a computer."""
    for seat, identity in zip(range(len(change.table.seats)), players, strict=True):
        if identity:
            change.add(events.SeatTaken(seat, identity))
        else:
            creator_actions.seat_computer(change, "normal", seat)
    gameplay.start_if_ready(change)


def start_without_waiting(change: PendingChange) -> None:
    """Start the next match, ready or not. Whoever misses the first is marked absent."""
    table = change.table
    players = table.seated_players.items()
    absent = () if table.match else tuple(seat for seat, p in players if _is_absent(change, p))
    if absent:
        change.add(events.MarkedAbsent(absent))
    if absent and table.rules.is_board_game:
        change.add(events.SeriesEnded())
    else:
        gameplay.start_match(change)


def stop_series(change: PendingChange) -> None:
    """Play no more matches. One in play ends with no result."""
    table = change.table
    if table.series is None or table.series.is_over:
        return
    if table.running_match:
        gameplay.end_match_early(change, Ending("abandoned"))
    else:
        change.add(events.SeriesEnded(stopped=True))


def withdraw_player(change: PendingChange, user: int) -> None:
    """Take a player out of play, and close their sockets. `seating.connect` keeps them out."""
    if change.table.closed:
        return
    seating.give_up_seat(change, user)
    change.add(events.Removed(user))
    for connection in change.table.connections.values():
        if connection.identity.user == user:
            seating.disconnect(change, connection.id)


def _is_absent(change: PendingChange, player: SeatedPlayer) -> bool:
    if player.left:
        return True
    if player.ready or player.away_since is None:
        return False
    # Someone who was here a moment ago may only be reloading the page.
    is_reconnecting = change.now < player.away_since + outages.RECOVERY_SECONDS
    return not (is_reconnecting and player.user in change.table.admitted)
