"""The actions that start, play and end a match."""

import uuid

from game.records.deal_proof import Proof, sha256
from game.records.format import Ending
from game.rules.interface import Seat
from game.rules.refusal import Refusal, gettext_noop
from game.tables import events, guards, outages
from game.tables.commands import Move, Ready, Resign
from game.tables.pending_change import PendingChange
from game.tables.state import ConnectionInfo, TableState

TIMEOUTS_BEFORE_AUTO_PLAY = 2


def set_ready(change: PendingChange, connection: ConnectionInfo, command: Ready) -> None:
    guards.require_seat(change.table, connection)
    if change.table.is_series_over:
        raise Refusal("series_over", gettext_noop("this table has finished its round"))
    # A series starts its matches by itself. So `ready` may come late, and a nonce without it.
    is_series = change.table.series is not None
    if is_series and change.table.running_match:
        return
    guards.require_between_matches(change.table)
    nonce = (command.nonce or "") if command.ready or is_series else ""
    wanted = command.ready, nonce, command.confirms
    for seat in change.table.get_user_seats(connection.identity.user):
        player = change.table.get_player(seat)
        if player.auto and command.ready:
            change.add(events.AutoPlaySet(seat, False))
        if (player.ready, player.nonce, player.confirms) != wanted:
            change.add(events.ReadySet(seat, *wanted))
    start_if_ready(change)


def confirm_still_here(change: PendingChange, connection: ConnectionInfo) -> None:
    """Record that a ready player is still there. Do nothing if no confirmation is due."""
    if change.table.get_connection_seat(connection) is None:
        return
    for seat in change.table.get_user_seats(connection.identity.user):
        player = change.table.get_player(seat)
        if change.table.is_unconfirmed(player):
            change.add(events.ReadySet(seat, True, player.nonce, confirms=True))
    start_if_ready(change)


def start_if_ready(change: PendingChange) -> None:
    table = change.table
    if table.running_match or None in table.seats or table.waiting_for:
        return
    if not table.is_series_over:
        start_match(change)


def start_match(change: PendingChange) -> None:
    table = change.table
    if table.rules.is_board_game:
        if table.match and not table.terms.keep_colours:
            change.add(events.SeatsSwapped())
        _start_board_game(change)
    else:
        _deal_cards(change, redeal=0)


def play_move(change: PendingChange, connection: ConnectionInfo, command: Move) -> None:
    table = change.table
    seat = guards.require_seat(table, connection)
    match = table.match or guards.require_running_match(table)
    if command.match != match.id:
        raise Refusal("wrong_match", gettext_noop("that move belongs to another match"))
    if (command.epoch, command.ply) < (match.epoch, match.ply):
        return  # A repeat of a move that is already played.
    guards.require_turn(table, connection)
    if (command.epoch, command.ply) != (match.epoch, match.ply):
        raise Refusal("wrong_ply", gettext_noop("the match has not reached that move yet"))
    guards.require_time_left(change, seat)
    if table.get_player(seat).auto:
        change.add(events.AutoPlaySet(seat, False))
    _add_move(change, table.rules.read_move(command.move))


def play_computer_move(
    change: PendingChange, position_key: tuple[str, int, int], text: str, plain: bool = False
) -> None:
    """Play the computer's move, unless the position has changed or auto-play has been ended."""
    table, seat = change.table, change.table.turn
    if seat is None or table.match is None or table.match.position_key != position_key:
        return
    player = table.get_player(seat)
    if player.is_computer or player.auto:
        _add_move(change, table.rules.read_move(text), plain=plain and player.is_computer)


def set_auto_play(change: PendingChange, connection: ConnectionInfo, on: bool) -> None:
    seat = guards.require_seat(change.table, connection)
    guards.require_running_match(change.table)
    if change.table.rules.is_board_game:
        raise Refusal("no_auto", gettext_noop("in a board game you make your own moves"))
    if change.table.get_player(seat).auto != on:
        if on:
            guards.require_time_left(change, seat)
        change.add(events.AutoPlaySet(seat, on))


def resign(change: PendingChange, connection: ConnectionInfo, command: Resign) -> None:
    seat = guards.require_seat(change.table, connection)
    if command.match not in (None, guards.require_running_match(change.table).id):
        return
    if not change.table.rules.is_board_game:
        why = gettext_noop(
            "card games have no resigning; if you leave, the computer plays your hand"
        )
        raise Refusal("cannot_resign", why)
    if command.seat is not None:
        seat = command.seat
    if seat not in change.table.get_user_seats(connection.identity.user):
        raise Refusal("not_your_seat", gettext_noop("you can resign only for yourself"))
    end_match_early(change, Ending("resign", seat))


def restart(change: PendingChange, connection: ConnectionInfo, match_id: str) -> None:
    """At one screen, drop the match without a result, and start anew with the same colours."""
    guards.require_seat(change.table, connection)
    match = guards.require_running_match(change.table)
    if not change.table.terms.policy.shares_screen:
        raise Refusal("cannot_restart", gettext_noop("only two at one screen can restart a match"))
    if match.id == match_id and match.moves:
        end_match_early(change, Ending("abandoned"))
        _start_board_game(change)


def handle_timeout(change: PendingChange) -> None:
    """End a board game as lost on time. In a card game, play a default move for the seat."""
    table, seat = change.table, change.table.turn
    assert seat is not None
    if table.rules.is_board_game:
        # In a tournament, no result would cost an opponent who has come back their point.
        seats = table.seated_players if table.series else [seat]
        is_excused = all(outages.is_offline_since_outage(table, s, change.limits) for s in seats)
        end_match_early(change, Ending("abandoned") if is_excused else Ending("timeout", seat))
        return
    move = table.rules.timeout_move(guards.require_running_match(table).state)
    _add_move(change, move, timed_out=True)
    player = change.table.seats[seat]
    if player and player.timeouts >= TIMEOUTS_BEFORE_AUTO_PLAY:
        change.add(events.AutoPlaySet(seat, True, timed_out=True))


def end_match_early(change: PendingChange, ending: Ending) -> None:
    """End the match by resignation, timeout, agreement or abandonment."""
    _end_match(change, ending.scores(len(change.table.seats)), ending)


def _start_board_game(change: PendingChange) -> None:
    change.add(events.MatchStarted(str(uuid.uuid4()), {}, rated=change.table.would_be_rated))


def _deal_cards(change: PendingChange, redeal: int) -> None:
    table = change.table
    nonces = tuple(player.nonce for player in table.seated_players.values())
    if table.series and table.terms.is_duplicate:
        # Every table must get the same cards, so the round's secret and the deal's number decide.
        nonces, redeal = ("",) * len(nonces), len(table.series.matches)
    proof = Proof(sha256(table.secret), table.secret, nonces, redeal)
    setup = table.rules.deal(table.terms.options, proof, _get_last_winner(table))
    change.add(events.MatchStarted(str(uuid.uuid4()), setup, proof, table.would_be_rated))


def _get_last_winner(table: TableState) -> Seat | None:
    """Return the seat that won the last match, if the same player still has it."""
    if table.match is None or not table.match.scores or not any(table.match.scores):
        return None
    seat = table.match.scores.index(max(table.match.scores))
    return seat if table.get_player(seat).key == table.match.players[seat].key else None


def _add_move(
    change: PendingChange, move: object, timed_out: bool = False, plain: bool = False
) -> None:
    # The reducer plays the move, so this line is what raises IllegalMove.
    change.add(events.Moved(str(move), timed_out, plain))
    match, rules = guards.require_running_match(change.table), change.table.rules
    scores = rules.scores(match.state)
    if scores is None:
        return
    if match.proof and rules.is_void(match.state) and not change.table.terms.is_duplicate:
        change.add(events.DealVoided(scores))
        _deal_cards(change, match.proof.redeal + 1)
    else:
        _end_match(change, scores, ending=None)


def _end_match(change: PendingChange, scores: tuple[int, ...], ending: Ending | None) -> None:
    terms = change.table.terms
    next_secret = change.table.secret if terms.is_duplicate else change.make_secret()
    change.add(events.MatchEnded(scores, next_secret, ending))
    if terms.tournament and (series := change.table.series):
        is_stopped = series.matches[-1].is_void
        if is_stopped or len(series.matches) == terms.tournament.matches:
            change.add(events.SeriesEnded(is_stopped))
        return
    for seat, player in change.table.seated_players.items():
        if player.left:
            change.add(events.SeatFreed(seat))
