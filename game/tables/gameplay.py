"""A match from the last `set_ready` to its scores."""

import uuid

from game.records.format import Ending
from game.records.proof import Proof, sha256
from game.rules.interface import Seat
from game.rules.refusal import Refusal, gettext_noop
from game.tables import events, guards, outages
from game.tables.change import PendingChange
from game.tables.commands import Move
from game.tables.state import ConnectionInfo, TableState

TIMEOUTS_BEFORE_AUTO = 2


def set_ready(
    change: PendingChange,
    connection: ConnectionInfo,
    is_ready: bool,
    nonce: str,
    confirms: bool = False,
) -> None:
    guards.require_seat(change.table, connection)
    guards.require_between_matches(change.table)
    nonce = nonce if is_ready else ""
    for seat in change.table.get_user_seats(connection.identity.user):
        player = change.table.seated_players[seat]
        if (player.ready, player.nonce, player.confirms) != (is_ready, nonce, confirms):
            change.add(events.ReadySet(seat, is_ready, nonce, confirms))
    start_if_ready(change)


def confirm_ready(change: PendingChange, connection: ConnectionInfo) -> None:
    """Note that a ready player is still there. One that is not needed is ignored."""
    if change.table.get_connection_seat(connection) is None:
        return
    for seat in change.table.get_user_seats(connection.identity.user):
        player = change.table.seated_players[seat]
        if change.table.is_unconfirmed(player):
            change.add(events.ReadySet(seat, True, player.nonce, confirms=True))
    start_if_ready(change)


def start_if_ready(change: PendingChange) -> None:
    table = change.table
    if table.running_match or table.free_seat is not None or table.waiting_for:
        return
    if table.rules.is_board_game:
        if table.match:
            change.add(events.SeatsSwapped())
        change.add(events.MatchStarted(str(uuid.uuid4()), {}, rated=table.would_be_rated))
    else:
        _deal(change, redeal=0)


def play_move(change: PendingChange, connection: ConnectionInfo, command: Move) -> None:
    table = change.table
    seat = guards.require_seat(table, connection)
    match = table.match or guards.require_running_match(table)
    if command.match != match.id:
        raise Refusal("wrong_match", gettext_noop("that move belongs to another match"))
    if (command.epoch, command.ply) < (match.epoch, match.ply):
        return
    guards.require_turn(table, connection)
    if (command.epoch, command.ply) != (match.epoch, match.ply):
        raise Refusal("wrong_ply", gettext_noop("the match has not reached that move yet"))
    guards.require_time_left(change, seat)
    if table.seated_players[seat].auto:
        change.add(events.AutoPlaySet(seat, False))
    _play(change, table.rules.read_move(command.move))


def play_computer_move(
    change: PendingChange, position_key: tuple[str, int, int], text: str, plain: bool = False
) -> None:
    """Play what the computer chose, unless the match moved on or the owner came back meanwhile."""
    table, seat = change.table, change.table.turn
    if seat is None or table.match is None or table.match.position_key != position_key:
        return
    if table.seated_players[seat].is_computer or table.seated_players[seat].auto:
        _play(
            change,
            table.rules.read_move(text),
            plain=plain and table.seated_players[seat].is_computer,
        )


def set_auto_play(change: PendingChange, connection: ConnectionInfo, on: bool) -> None:
    seat = guards.require_seat(change.table, connection)
    guards.require_running_match(change.table)
    if change.table.rules.is_board_game:
        raise Refusal("no_auto", gettext_noop("in a board game you make your own moves"))
    if change.table.seated_players[seat].auto != on:
        if on:
            guards.require_time_left(change, seat)
        change.add(events.AutoPlaySet(seat, on))


def resign(change: PendingChange, connection: ConnectionInfo) -> None:
    seat = guards.require_seat(change.table, connection)
    guards.require_running_match(change.table)
    if not change.table.rules.is_board_game:
        raise Refusal(
            "cannot_resign",
            gettext_noop(
                "card games have no resigning; if you leave, the computer plays your hand"
            ),
        )
    end_match_early(change, Ending("resign", seat))


def handle_timeout(change: PendingChange) -> None:
    table, seat = change.table, change.table.turn
    assert seat is not None
    if table.rules.is_board_game:
        is_our_fault = outages.never_came_back(table, seat, change.limits)
        end_match_early(change, Ending("abandoned") if is_our_fault else Ending("timeout", seat))
        return
    _play(
        change, table.rules.timeout_move(guards.require_running_match(table).state), timed_out=True
    )
    player = change.table.seats[seat]
    if player and player.timeouts >= TIMEOUTS_BEFORE_AUTO:
        change.add(events.AutoPlaySet(seat, True, timed_out=True))


def end_match_early(change: PendingChange, ending: Ending) -> None:
    _end(change, ending.scores(len(change.table.seats)), ending)


def _deal(change: PendingChange, redeal: int) -> None:
    table = change.table
    nonces = tuple(player.nonce for player in table.seated_players.values())
    proof = Proof(sha256(table.secret), table.secret, nonces, redeal)
    setup = table.rules.deal(table.terms.options, proof, _last_winner(table))
    change.add(events.MatchStarted(str(uuid.uuid4()), setup, proof, table.would_be_rated))


def _last_winner(table: TableState) -> Seat | None:
    """Return the seat that won the last match, if the same player still has it."""
    if table.match is None or not table.match.scores or not any(table.match.scores):
        return None
    seat = table.match.scores.index(max(table.match.scores))
    return seat if table.seated_players[seat].key == table.match.players[seat].key else None


def _play(
    change: PendingChange, chosen: object, timed_out: bool = False, plain: bool = False
) -> None:
    # Applying the event is what raises IllegalMove, and a refused draft is thrown away.
    change.add(events.Moved(str(chosen), timed_out, plain))
    match, rules = guards.require_running_match(change.table), change.table.rules
    scores = rules.scores(match.state)
    if scores is None:
        return
    if match.proof and rules.is_void(match.state):
        change.add(events.DealVoided(scores))
        _deal(change, match.proof.redeal + 1)
    else:
        _end(change, scores)


def _end(change: PendingChange, scores: tuple[int, ...], ending: Ending | None = None) -> None:
    change.add(events.MatchEnded(scores, change.draw_secret(), ending))
    for seat, player in change.table.seated_players.items():
        if player.left:
            change.add(events.SeatFreed(seat))
