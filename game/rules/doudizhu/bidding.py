"""One round of bids, or of calling and robbing, which finds the landlord or voids the deal."""

from collections.abc import Iterator
from dataclasses import replace

from game.rules.cards import Pass, sort_cards
from game.rules.doudizhu import raising
from game.rules.doudizhu.moves import HIGHEST_BID, Bid, Move, Word
from game.rules.doudizhu.state import State
from game.rules.interface import replace_at
from game.rules.refusal import IllegalMove, gettext_noop


def legal_moves(state: State) -> Iterator[Move]:
    yield Pass()
    if state.house.bidding == "rob":
        yield Word.ROB if state.bid else Word.CALL
    else:
        yield from map(Bid, range(state.bid + 1, HIGHEST_BID + 1))


def play(state: State, move: Move) -> State:
    if move not in legal_moves(state):
        raise _fault(state, move)
    seat = state.turn
    was_last_word = state.latest[seat] is not None
    if isinstance(move, Bid):
        state = replace(state, bid=move.points, bidder=seat)
    elif move is Word.CALL:
        state = replace(state, bid=1, bidder=seat, caller=seat)
    elif move is Word.ROB:
        state = replace(state, bid=2 * state.bid, bidder=seat)
    state = replace(state, latest=replace_at(state.latest, seat, move), turn=state.next_seat)
    if was_last_word or move == Bid(HIGHEST_BID):
        return _close(state)
    if state.turn != state.first:
        return state
    if state.caller is not None and state.caller != state.bidder:
        return replace(state, turn=state.caller)
    return _close(state)


def _fault(state: State, move: Move) -> IllegalMove:
    if state.house.bidding == "rob":
        if state.bid:
            return IllegalMove(
                "still_bidding", gettext_noop("the bidding is not over: rob or pass")
            )
        return IllegalMove("still_bidding", gettext_noop("the bidding is not over: call or pass"))
    if isinstance(move, Bid):
        return IllegalMove(
            "bid_too_low", gettext_noop("a bid must be higher than %(bid)d"), bid=state.bid
        )
    return IllegalMove("still_bidding", gettext_noop("the bidding is not over: bid or pass"))


def _close(state: State) -> State:
    landlord = state.bidder
    if landlord is None:
        return replace(state, stage="over")
    hands = replace_at(state.hands, landlord, sort_cards(state.hands[landlord] + state.kitty))
    return raising.next_stage(replace(state, hands=hands, turn=landlord))
