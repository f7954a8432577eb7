"""The stages before the first card is played: bidding, doubling, and the landlord's open hand."""

from dataclasses import replace

from game.rules.cards import Pass, sort_cards
from game.rules.doudizhu.moves import MAX_BID, Bid, Call, Move
from game.rules.doudizhu.state import SEATS, Stage, State
from game.rules.interface import replace_at
from game.rules.refusal import IllegalMove, gettext_noop

_DOUBLING_FACTORS: dict[Move, int] = {Pass(): 1, Call.DOUBLE: 2, Call.REDOUBLE: 4}


def legal_moves(state: State) -> list[Move]:
    if state.stage == "doubling":
        return list(_DOUBLING_FACTORS)
    if state.stage == "showing":
        return [Pass(), Call.SHOW]
    if state.house.bidding == "rob":
        return [Pass(), Call.ROB if state.bid else Call.CALL]
    return [Pass(), *map(Bid, range(state.bid + 1, MAX_BID + 1))]


def play(state: State, move: Move) -> State:
    if move not in legal_moves(state):
        raise _explain_illegal_move(state, move)
    if state.stage == "showing":
        return _start_next_stage(replace(state, shown=move is Call.SHOW))
    return _apply_double(state, move) if state.stage == "doubling" else _apply_bid(state, move)


def _explain_illegal_move(state: State, move: Move) -> IllegalMove:
    if state.stage == "showing":
        return IllegalMove("still_showing", gettext_noop("first show your hand, or pass"))
    if state.stage == "doubling":
        return IllegalMove("still_doubling", gettext_noop("first double, redouble or pass"))
    if state.house.bidding == "rob" and state.bid:
        return IllegalMove("still_bidding", gettext_noop("the bidding is not over: rob or pass"))
    if state.house.bidding == "rob":
        return IllegalMove("still_bidding", gettext_noop("the bidding is not over: call or pass"))
    if isinstance(move, Bid):
        message = gettext_noop("a bid must be higher than %(bid)d")
        return IllegalMove("bid_too_low", message, bid=state.bid)
    return IllegalMove("still_bidding", gettext_noop("the bidding is not over: bid or pass"))


def _apply_bid(state: State, move: Move) -> State:
    seat = state.turn
    # Only a caller who was robbed gets a second turn, and it is the last of the bidding.
    is_second_turn = state.latest[seat] is not None
    if isinstance(move, Bid):
        state = replace(state, bid=move.points, bidder=seat)
    elif move is Call.CALL:
        state = replace(state, bid=1, bidder=seat, caller=seat)
    elif move is Call.ROB:
        state = replace(state, bid=2 * state.bid, bidder=seat)
    state = replace(state, latest=replace_at(state.latest, seat, move), turn=state.next_seat)
    if is_second_turn or move == Bid(MAX_BID):
        return _end_bidding(state)
    if state.turn != state.first:
        return state
    if state.caller is not None and state.caller != state.bidder:
        return replace(state, turn=state.caller)
    return _end_bidding(state)


def _end_bidding(state: State) -> State:
    """Give the kitty to the landlord, or void the deal if nobody bid."""
    landlord = state.bidder
    if landlord is None:
        return replace(state, stage="over")
    hands = replace_at(state.hands, landlord, sort_cards(state.hands[landlord] + state.kitty))
    return _start_next_stage(replace(state, hands=hands, turn=landlord))


def _apply_double(state: State, move: Move) -> State:
    state = replace(
        state,
        factors=replace_at(state.factors, state.turn, _DOUBLING_FACTORS[move]),
        latest=replace_at(state.latest, state.turn, move),
        turn=state.next_seat,
    )
    return _start_next_stage(state) if state.turn == state.landlord else state


def _start_next_stage(state: State) -> State:
    stage: Stage = "playing"
    if state.stage == "bidding" and state.house.doubling:
        stage = "doubling"
    elif state.stage != "showing" and state.house.open_hand:
        stage = "showing"
    return replace(state, stage=stage, latest=(None,) * SEATS)
