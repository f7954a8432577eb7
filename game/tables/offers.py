"""Draws and take-backs, which need the other side's consent."""

from game.records.format import Ending
from game.rules.interface import Seat
from game.rules.refusal import Refusal, gettext_noop
from game.tables import commands, events, gameplay, guards
from game.tables.change import PendingChange
from game.tables.state import ConnectionInfo, MatchState, Offer, OfferKind


def make_offer(change: PendingChange, connection: ConnectionInfo, command: commands.Offer) -> None:
    table, what = change.table, command.what
    seat, match = guards.require_seat(table, connection), guards.require_running_match(table)
    # A take-back raises the epoch, so asking for it twice undoes one turn.
    if command.match not in (None, match.id) or command.epoch not in (None, match.epoch):
        return
    guards.require_time_left(change, seat)
    if not table.rules.is_board_game:
        raise Refusal("no_offers", gettext_noop("card games have no draws or take-backs"))
    if what == "takeback":
        guards.require_hints_allowed(table)
    if table.terms.policy.shares_screen and match.movers:
        seat = match.movers[-1]
    wanted = Offer(what, seat)
    if what == "takeback" and seat not in match.movers:
        raise Refusal("nothing_to_take_back", gettext_noop("you have not moved yet"))
    # The computer lets a learner try again, but plays every match out.
    is_computer = table.seated_players[1 - seat].is_computer
    if is_computer and what == "draw":
        raise Refusal("draw_declined", gettext_noop("the computer plays on"))
    both_want_a_draw = what == "draw" and Offer(what, 1 - seat) in match.offers
    if is_computer or table.terms.policy.shares_screen or both_want_a_draw:
        _grant(change, match, wanted)
    elif any(standing.seat != seat for standing in match.offers):
        raise Refusal("answer_first", gettext_noop("answer your opponent's offer first"))
    elif wanted not in match.offers:
        if wanted in match.offered:
            raise Refusal("offered_already", gettext_noop("you may ask again after the next move"))
        change.add(events.Offered(wanted))


def answer_offer(
    change: PendingChange, connection: ConnectionInfo, what: OfferKind, accepted: bool
) -> None:
    table = change.table
    seat, match = guards.require_seat(table, connection), guards.require_running_match(table)
    guards.require_time_left(change, seat)
    asked = Offer(what, 1 - seat)
    if asked not in match.offers:
        raise Refusal("no_offer", gettext_noop("that offer no longer stands"))
    if accepted:
        _grant(change, match, asked)
    else:
        change.add(events.Declined(what))


def _grant(change: PendingChange, match: MatchState, granted: Offer) -> None:
    if granted.what == "draw":
        gameplay.end_match_early(change, Ending("agreement"))
    else:
        change.add(events.TookBack(_start_of_last_turn(match, granted.seat)))


def _start_of_last_turn(match: MatchState, seat: Seat) -> int:
    """A turn may be several moves, such as a stone and its capture."""
    movers = match.movers
    return max(
        ply
        for ply, mover in enumerate(movers)
        if mover == seat and movers[ply - 1 : ply] != (seat,)
    )
