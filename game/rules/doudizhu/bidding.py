"""One round of bids, which finds the landlord or voids the deal."""

from collections.abc import Iterator
from dataclasses import replace

from game.rules.cards import in_order
from game.rules.doudizhu.moves import HIGHEST_BID, Bid, Cards, Move, Pass
from game.rules.doudizhu.state import SEATS, State
from game.rules.refusal import IllegalMove, gettext_noop
from game.rules.seats import with_seat


def legal_moves(state: State) -> Iterator[Move]:
    yield Pass()
    yield from map(Bid, range(state.bid + 1, HIGHEST_BID + 1))


def play(state: State, move: Move) -> State:
    if isinstance(move, Cards):
        raise IllegalMove("still_bidding", gettext_noop("the bidding is not over: bid or pass"))
    if isinstance(move, Bid):
        if move.points <= state.bid:
            raise IllegalMove(
                "bid_too_low", gettext_noop("a bid must be higher than %(bid)d"), bid=state.bid
            )
        state = replace(state, bid=move.points, bidder=state.turn)
    state = replace(state, latest=with_seat(state.latest, state.turn, move), turn=state.next_seat)
    return _close(state) if state.bid == HIGHEST_BID or state.turn == state.first else state


def _close(state: State) -> State:
    landlord = state.bidder
    if landlord is None:
        return replace(state, stage="over")
    hands = with_seat(state.hands, landlord, in_order(state.hands[landlord] + state.kitty))
    return replace(state, stage="playing", hands=hands, turn=landlord, latest=(None,) * SEATS)
