"""The play of the cards, from the landlord's lead to the first empty hand."""

from collections.abc import Iterator
from dataclasses import replace

from game.rules.doudizhu import faults
from game.rules.doudizhu.generation import plays
from game.rules.doudizhu.moves import Bid, Cards, Move, Pass
from game.rules.doudizhu.plays import Kind
from game.rules.doudizhu.ranks import pick, ranks_of
from game.rules.doudizhu.state import Lead, State
from game.rules.refusal import IllegalMove, gettext_noop
from game.rules.seats import with_seat


def legal_moves(state: State) -> Iterator[Move]:
    """Yield a pass if it is allowed, then the plays, starting with the lowest."""
    hand = state.hands[state.turn]
    if state.lead:
        yield Pass()
    for option in plays(ranks_of(hand), state.lead.play if state.lead else None):
        yield Cards(pick(hand, option.ranks))


def play(state: State, move: Move) -> State:
    match move:
        case Bid():
            raise IllegalMove("bidding_over", gettext_noop("the bidding is over"))
        case Pass():
            after = _pass(state)
        case Cards():
            after = _shed(state, move)
    return replace(after, latest=with_seat(state.latest, state.turn, move), turn=state.next_seat)


def _pass(state: State) -> State:
    if state.lead is None:
        raise IllegalMove("must_lead", gettext_noop("the leader may not pass"))
    return replace(state, lead=None) if state.lead.seat == state.next_seat else state


def _shed(state: State, move: Cards) -> State:
    seat, hand = state.turn, state.hands[state.turn]
    if not set(move.cards) <= set(hand):
        # No card is named: a frame must never hold one that its reader has not seen.
        raise IllegalMove("not_in_hand", gettext_noop("the hand does not hold all of those cards"))
    made = move.as_play()
    if state.lead and not made.beats(state.lead.play):
        raise faults.too_weak(made, state.lead.play)
    rest = tuple(card for card in hand if card not in move.cards)
    return replace(
        state,
        stage="playing" if rest else "over",
        hands=with_seat(state.hands, seat, rest),
        lead=Lead(seat, made, move.cards),
        played=state.played + move.cards,
        plays_made=with_seat(state.plays_made, seat, state.plays_made[seat] + 1),
        bombs=state.bombs + (made.kind is Kind.BOMB),
        rockets=state.rockets + (made.kind is Kind.ROCKET),
    )
