"""Coming, going, and who sits where."""

from msgspec.structs import replace

from game.records.format import Ending
from game.rules.refusal import Refusal, gettext_noop
from game.tables import events, gameplay, guards, outages
from game.tables.change import PendingChange
from game.tables.limits import TableLimits
from game.tables.state import ConnectionInfo, Identity, TableState


def connect(change: PendingChange, connection: ConnectionInfo) -> None:
    table, user = change.table, connection.identity.user
    if table.closed:
        raise guards.build_disconnected_error(table)
    is_seated = table.get_user_seat(user) is not None
    if table.is_closed_to_newcomers and not (is_seated or user in {table.creator, *table.admitted}):
        raise Refusal("table_locked", gettext_noop("this table is locked, and takes nobody new"))
    if _is_barred(change, user) and not has_room_to_watch(change, user):
        raise guards.build_removed_error()
    may_sit = table.free_seat is not None and not _is_barred(change, user)
    if (is_seated or may_sit) and not (
        connection.watching or _is_for_others(table, connection.identity)
    ):
        take_seat(change, connection)
    else:
        _make_room_to_watch(change, connection)
        change.add(events.Connected(connection))


def disconnect(change: PendingChange, connection_id: str) -> None:
    if connection_id in change.table.connections:
        change.add(events.Disconnected(connection_id))


def take_seat(change: PendingChange, connection: ConnectionInfo) -> None:
    """Give the visitor their own seat back, else the lowest free one."""
    connection, user = replace(connection, watching=False), connection.identity.user
    if change.table.connections.get(connection.id) != connection:
        change.add(events.Connected(connection))
    if not change.table.get_user_seats(user):
        if _is_barred(change, user):
            raise guards.build_removed_error()
        if _is_for_others(change.table, connection.identity):
            raise Refusal("people_only", gettext_noop("quick match seats only people"))
        change.add(events.SeatTaken(guards.require_free_seat(change.table), connection.identity))
        if change.table.terms.policy.shares_screen:
            change.add(
                events.SeatTaken(
                    guards.require_free_seat(change.table), connection.identity, companion=True
                )
            )
    for seat in change.table.get_user_seats(user):
        if change.table.seated_players[seat].auto:
            change.add(events.AutoPlaySet(seat, False))
    update_identity(change, connection.identity)
    if change.table.creator is None:
        change.add(events.CreatorChanged(user))
    gameplay.start_if_ready(change)


def update_identity(change: PendingChange, identity: Identity) -> None:
    """Bring a user's seats and sockets up to date with their account."""
    for connection in change.table.connections.values():
        if connection.identity.user == identity.user and connection.identity != identity:
            change.add(events.Connected(replace(connection, identity=identity)))
    for seat in change.table.get_user_seats(identity.user):
        player = change.table.seated_players[seat]
        shown = player.name, player.avatar or "", player.member
        if shown != (identity.name, identity.avatar, identity.member):
            change.add(events.Renamed(seat, identity))


def reserve_seat(change: PendingChange, identity: Identity) -> None:
    """Hold a seat for someone whose page is still loading."""
    table = change.table
    if table.get_user_seats(identity.user):
        return
    if table.closed or table.is_closed_to_newcomers or _is_barred(change, identity.user):
        raise Refusal("no_free_seat", gettext_noop("every seat is taken"))
    change.add(events.SeatTaken(guards.require_free_seat(table), identity))


def stand_up(change: PendingChange, connection: ConnectionInfo) -> None:
    guards.require_seat(change.table, connection)
    guards.require_between_matches(change.table)
    _make_room_to_watch(change, connection)
    free_user_seats(change, connection.identity.user)


def free_user_seats(change: PendingChange, user: int) -> None:
    for seat in change.table.get_user_seats(user):
        change.add(events.SeatFreed(seat))


def leave_table(change: PendingChange, connection: ConnectionInfo) -> None:
    user = connection.identity.user
    # Switching off a second screen that only watches must not cost its owner the match.
    if not (connection.watching and change.table.get_user_seat(user) is not None):
        give_up_seat(change, user, change.limits.leaving_penalty)


def give_up_seat(change: PendingChange, user: int, penalty: int | None = None) -> None:
    """Without a penalty, even of 0, going was not the user's own choice."""
    seat = change.table.get_user_seat(user)
    if seat is not None:
        player = change.table.seated_players[seat]
        if change.table.running_match and change.table.rules.is_board_game:
            gameplay.end_match_early(change, Ending("resign", seat))
        if not change.table.running_match:
            free_user_seats(change, user)
        elif not player.left:
            at_fault = (
                penalty is not None
                and change.table.is_penalised_for_leaving(seat)
                and not outages.was_interrupted(change.table.running_match, change.limits)
            )
            change.add(events.LeftMatch(seat, penalty if penalty and at_fault else 0, at_fault))
    if change.table.creator == user:
        pass_creator_role(change)


def pass_creator_role(change: PendingChange) -> None:
    """Hand the creator's role to a player who is here, or else to the next one who sits."""
    table = change.table
    heirs = (
        player.user
        for player in table.seated_players.values()
        if player.user not in (None, table.creator)
        and player.away_since is None
        and not player.left
    )
    change.add(events.CreatorChanged(next(heirs, None)))


def close_if_deserted(change: PendingChange) -> None:
    table = change.table
    if table.creator is None and not (table.connections or table.running_match or table.closed):
        change.add(events.Closed())


def close_table(change: PendingChange) -> None:
    """Send everyone away. A match in play is void."""
    if change.table.running_match:
        gameplay.end_match_early(change, Ending("abandoned"))
    if not change.table.closed:
        change.add(events.Closed())


def has_room_to_watch(change: PendingChange, user: int) -> bool:
    return len(change.table.watchers - {user, change.table.creator}) < _most_watchers(change)


def was_just_removed(table: TableState, user: int, now: float, limits: TableLimits) -> bool:
    return user in table.removed_at and now < table.removed_at[user] + limits.away_seconds


def _is_barred(change: PendingChange, user: int) -> bool:
    return was_just_removed(change.table, user, change.now, change.limits)


def _is_for_others(table: TableState, identity: Identity) -> bool:
    return identity.owner is not None and not table.terms.policy.seats_bot_accounts


def _most_watchers(change: PendingChange) -> int:
    cap = change.table.terms.max_watchers
    return change.limits.watchers if cap is None else min(cap, change.limits.watchers)


def _make_room_to_watch(change: PendingChange, connection: ConnectionInfo) -> None:
    is_creators_screen = connection.watching and connection.identity.user == change.table.creator
    if not (is_creators_screen or has_room_to_watch(change, connection.identity.user)):
        raise Refusal(
            "too_many_watchers",
            gettext_noop("there is no room to watch: this table's limit of watchers is %(limit)d"),
            limit=_most_watchers(change),
        )
