"""Draws and take-backs, which need the opponent's consent."""

from game.records.format import Ending
from game.rules.interface import Seat
from game.rules.refusal import Refusal, gettext_noop
from game.tables import commands, events, gameplay, guards
from game.tables.pending_change import PendingChange
from game.tables.state import ConnectionInfo, MatchState, Offer, OfferKind


def make_offer(change: PendingChange, connection: ConnectionInfo, command: commands.Offer) -> None:
    table, what = change.table, command.what
    seat, match = guards.require_seat(table, connection), guards.require_running_match(table)
    # Ignore a stale request. A take-back raises the epoch, so a repeat of it is stale.
    if command.match not in (None, match.id) or command.epoch not in (None, match.epoch):
        return
    guards.require_time_left(change, seat)
    if not table.rules.is_board_game:
        raise Refusal("no_offers", gettext_noop("card games have no draws or take-backs"))
    if what == "takeback":
        guards.require_hints_allowed(table)
    if table.terms.policy.shares_screen and match.movers:
        seat = match.movers[-1]
    offer = Offer(what, seat)
    if what == "takeback" and seat not in match.movers:
        raise Refusal("nothing_to_take_back", gettext_noop("you have not moved yet"))
    # The computer grants every take-back and declines every draw.
    against_computer = table.get_player(1 - seat).is_computer
    if against_computer and what == "draw":
        raise Refusal("draw_declined", gettext_noop("the computer plays on"))
    both_want_a_draw = what == "draw" and Offer(what, 1 - seat) in match.offers
    if against_computer or table.terms.policy.shares_screen or both_want_a_draw:
        _grant_offer(change, match, offer)
    elif any(other.seat != seat for other in match.offers):
        raise Refusal("answer_first", gettext_noop("answer your opponent's offer first"))
    elif offer not in match.offers:
        if offer in match.offered_this_turn:
            raise Refusal("offered_already", gettext_noop("you may ask again after the next move"))
        change.add(events.Offered(offer))


def answer_offer(
    change: PendingChange, connection: ConnectionInfo, what: OfferKind, accepted: bool
) -> None:
    table = change.table
    seat, match = guards.require_seat(table, connection), guards.require_running_match(table)
    guards.require_time_left(change, seat)
    offer = Offer(what, 1 - seat)
    if offer not in match.offers:
        raise Refusal("no_offer", gettext_noop("that offer no longer stands"))
    if accepted:
        _grant_offer(change, match, offer)
    else:
        change.add(events.Declined(what))


def _grant_offer(change: PendingChange, match: MatchState, offer: Offer) -> None:
    if offer.what == "draw":
        gameplay.end_match_early(change, Ending("agreement"))
    else:
        change.add(events.TookBack(_find_start_of_last_turn(match, offer.seat)))


def _find_start_of_last_turn(match: MatchState, seat: Seat) -> int:
    """Return the first ply of the seat's last turn, which may be a move and its capture."""
    movers = match.movers
    own = (ply for ply, mover in enumerate(movers) if mover == seat)
    return max(ply for ply in own if ply == 0 or movers[ply - 1] != seat)
