"""The actions for connecting, sitting, standing, leaving and closing a table."""

from msgspec.structs import replace

from game.records.format import Ending
from game.rules.interface import Seat
from game.rules.refusal import Refusal, gettext_noop
from game.tables import events, gameplay, guards, outages
from game.tables.limits import TableLimits
from game.tables.pending_change import PendingChange
from game.tables.state import ConnectionInfo, Identity, TableState


def connect(change: PendingChange, connection: ConnectionInfo) -> None:
    """Add a socket to the table, as a player if it can have a seat, else as a watcher."""
    table, user = change.table, connection.identity.user
    if table.closed:
        raise guards.build_disconnected_error(table)
    if table.series and user in table.removed_at:
        raise guards.build_removed_error()
    is_seated = table.get_user_seat(user) is not None
    if table.is_closed_to_newcomers and not (is_seated or user in {table.creator, *table.admitted}):
        raise Refusal("table_locked", gettext_noop("this table is locked, and takes nobody new"))
    is_barred = _is_barred_from_seats(change, user)
    if is_barred and not has_room_to_watch(change, user):
        raise guards.build_removed_error()
    has_seat_waiting = table.free_seat is not None or table.get_held_seat(user) is not None
    can_sit = is_seated or (has_seat_waiting and not is_barred)
    if can_sit and not (connection.watching or _is_excluded_bot(table, connection.identity)):
        take_seat(change, connection)
    else:
        _require_room_to_watch(change, connection)
        change.add(events.Connected(connection))


def disconnect(change: PendingChange, connection_id: str) -> None:
    if connection_id in change.table.connections:
        change.add(events.Disconnected(connection_id))


def take_seat(change: PendingChange, connection: ConnectionInfo) -> None:
    """Give the user their own seat back, else the lowest free one."""
    connection, user = replace(connection, watching=False), connection.identity.user
    if change.table.connections.get(connection.id) != connection:
        change.add(events.Connected(connection))
    if not change.table.get_user_seats(user):
        if _is_barred_from_seats(change, user):
            raise guards.build_removed_error()
        if _is_excluded_bot(change.table, connection.identity):
            raise Refusal("people_only", gettext_noop("quick match seats only people"))
        seat = guards.require_free_seat(change.table, user)
        change.add(events.SeatTaken(seat, connection.identity))
        if change.table.terms.policy.shares_screen:
            second_seat = guards.require_free_seat(change.table)
            change.add(events.SeatTaken(second_seat, connection.identity, companion=True))
    for seat in change.table.get_user_seats(user):
        if change.table.get_player(seat).auto:
            change.add(events.AutoPlaySet(seat, False))
    update_identity(change, connection.identity)
    if change.table.creator is None and not change.table.terms.policy.holds_seats:
        change.add(events.CreatorChanged(user))
    gameplay.start_if_ready(change)


def update_identity(change: PendingChange, identity: Identity) -> None:
    """Bring a user's seats and sockets up to date with their account."""
    for connection in change.table.connections.values():
        if connection.identity.user == identity.user and connection.identity != identity:
            change.add(events.Connected(replace(connection, identity=identity)))
    for seat in change.table.get_user_seats(identity.user):
        player = change.table.get_player(seat)
        shown = player.name, player.avatar or "", player.member
        if shown != (identity.name, identity.avatar, identity.member):
            change.add(events.Renamed(seat, identity))


def reserve_seat(change: PendingChange, identity: Identity) -> None:
    """Seat a user who has not connected yet."""
    table = change.table
    if table.get_user_seats(identity.user):
        return
    if table.closed or table.is_closed_to_newcomers or _is_barred_from_seats(change, identity.user):
        raise Refusal("no_free_seat", gettext_noop("every seat is taken"))
    change.add(events.SeatTaken(guards.require_free_seat(table, identity.user), identity))


def hold_seat(change: PendingChange, user: int, seconds: float, seat: Seat | None = None) -> None:
    """Keep a seat for an invited user: this one if it is free. A hold is never prolonged."""
    table = change.table
    if table.get_user_seats(user):
        raise Refusal("already_seated", gettext_noop("that player has a seat here already"))
    if table.is_closed_to_newcomers:
        raise Refusal("table_locked", gettext_noop("this table is locked, and takes nobody new"))
    if table.closed or table.terms.policy.fills_from_queue or _is_barred_from_seats(change, user):
        raise Refusal("no_invitations", gettext_noop("no seat here can be held for that player"))
    if table.get_held_seat(user) is None:
        if seat is None or seat in table.holds or table.seats[seat : seat + 1] != (None,):
            seat = guards.require_free_seat(table)
        change.add(events.SeatHeld(seat, user, change.now + seconds))


def stand_up(change: PendingChange, connection: ConnectionInfo) -> None:
    guards.require_seat(change.table, connection)
    if change.table.terms.policy.holds_seats:
        raise Refusal("seat_held", gettext_noop("in a tournament you keep your seat"))
    guards.require_between_matches(change.table)
    _require_room_to_watch(change, connection)
    free_user_seats(change, connection.identity.user)


def free_user_seats(change: PendingChange, user: int) -> None:
    for seat in change.table.get_user_seats(user):
        change.add(events.SeatFreed(seat))


def leave_table(change: PendingChange, connection: ConnectionInfo) -> None:
    user = connection.identity.user
    # A player who leaves from a second, watch-only screen keeps their seat.
    if not (connection.watching and change.table.get_user_seat(user) is not None):
        give_up_seat(change, user, change.limits.leaving_penalty)


def give_up_seat(change: PendingChange, user: int, penalty: int | None = None) -> None:
    """Take the user out of their seat. A board game is resigned; at cards the computer plays on.

    `penalty` is None when the user did not choose to leave. Then they are not at fault.
    """
    seat = change.table.get_user_seat(user)
    if seat is not None:
        player = change.table.get_player(seat)
        if change.table.running_match and change.table.rules.is_board_game:
            gameplay.end_match_early(change, Ending("resign", seat))
        if not (match := change.table.running_match):
            _leave_between_matches(change, user, seat)
        elif not player.left:
            is_excused = penalty is None or outages.was_interrupted(match, change.limits)
            at_fault = not is_excused and change.table.is_penalised_for_leaving(seat)
            change.add(events.LeftMatch(seat, penalty if penalty and at_fault else 0, at_fault))
    if change.table.creator == user:
        pass_creator_role(change)


def pass_creator_role(change: PendingChange) -> None:
    """Give the creator's role to a player who is online, or else to the next one who sits."""
    table = change.table
    online = (p.user for p in table.seats if p and p.away_since is None and not p.left)
    successor = next((user for user in online if user not in (None, table.creator)), None)
    change.add(events.CreatorChanged(successor))


def close_if_deserted(change: PendingChange) -> None:
    """Close the table if it has no creator, no sockets and no match in play."""
    table = change.table
    is_in_use = table.connections or table.running_match or table.series
    if table.creator is None and not (is_in_use or table.closed):
        change.add(events.Closed())


def close_if_alone(change: PendingChange, user: int) -> None:
    """Close the table unless a person other than the user has a seat."""
    if all(player.user in (None, user) for player in change.table.seated_players.values()):
        close_table(change)


def close_unless_playing(change: PendingChange) -> None:
    if not change.table.running_match:
        close_table(change)


def close_table(change: PendingChange) -> None:
    """Close the table. A match in play ends as abandoned, with no result."""
    if change.table.running_match:
        gameplay.end_match_early(change, Ending("abandoned"))
    if change.table.series and not change.table.series.is_over:
        change.add(events.SeriesEnded(stopped=True))
    if not change.table.closed:
        change.add(events.Closed())


def has_room_to_watch(change: PendingChange, user: int) -> bool:
    return len(change.table.watchers - {user, change.table.creator}) < _get_max_watchers(change)


def was_just_removed(table: TableState, user: int, now: float, limits: TableLimits) -> bool:
    return user in table.removed_at and now < table.removed_at[user] + limits.away_seconds


def _leave_between_matches(change: PendingChange, user: int, seat: Seat) -> None:
    series = change.table.series
    if series is None:
        free_user_seats(change, user)
    elif not (series.is_over or change.table.get_player(seat).left):
        change.add(events.ReadySet(seat, False))
        change.add(events.LeftMatch(seat, penalty=0))


def _is_barred_from_seats(change: PendingChange, user: int) -> bool:
    return was_just_removed(change.table, user, change.now, change.limits)


def _is_excluded_bot(table: TableState, identity: Identity) -> bool:
    return identity.owner is not None and not table.terms.policy.seats_bot_accounts


def _get_max_watchers(change: PendingChange) -> int:
    table_max, site_max = change.table.terms.max_watchers, change.limits.max_watchers
    return site_max if table_max is None else min(table_max, site_max)


def _require_room_to_watch(change: PendingChange, connection: ConnectionInfo) -> None:
    if change.table.is_sealed:
        why = gettext_noop("nobody may watch, as other tables are playing the same deals")
        raise Refusal("no_watchers", why)
    is_creators_screen = connection.watching and connection.identity.user == change.table.creator
    if is_creators_screen or has_room_to_watch(change, connection.identity.user):
        return
    message = gettext_noop("there is no room to watch: this table's limit of watchers is %(limit)d")
    raise Refusal("too_many_watchers", message, limit=_get_max_watchers(change))
