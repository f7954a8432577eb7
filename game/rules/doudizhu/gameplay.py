"""The play of the cards, from the landlord's lead to the first empty hand."""

from collections.abc import Iterator
from dataclasses import replace

from game.rules.cards import Pass, remove_cards
from game.rules.doudizhu import errors
from game.rules.doudizhu.moves import Cards, Move
from game.rules.doudizhu.plays import Kind, Play, generate_plays
from game.rules.doudizhu.ranks import get_ranks, pick_cards
from game.rules.doudizhu.state import Lead, State
from game.rules.doudizhu.wilds import WildHand
from game.rules.interface import replace_at
from game.rules.refusal import IllegalMove, gettext_noop, must_lead


def legal_moves(state: State) -> Iterator[Move]:
    """Yield a pass if it is allowed, then the plays, starting with the lowest."""
    hand, to_beat = state.hands[state.turn], _to_beat(state)
    if to_beat:
        yield Pass()
    if state.wild is not None:
        yield from WildHand(hand, state.wild).moves(to_beat)
        return
    for option in generate_plays(get_ranks(hand), to_beat):
        yield Cards(pick_cards(hand, option.ranks))


def readings(state: State, move: Cards) -> list[Cards]:
    """Return one way for each kind and rank that these cards can be played as, highest first."""
    wild, is_held = state.wild, {*move.cards} <= {*state.hands[state.turn]}
    if wild is None or wild not in get_ranks(move.cards) or not is_held:
        return []
    ways = WildHand(move.cards, wild).distinct_moves(_to_beat(state), len(move.cards))
    return sorted(
        ways, key=lambda way: (way.as_play(wild).power, way.as_declared().rank), reverse=True
    )


def play(state: State, move: Move) -> State:
    match move:
        case Pass():
            after = _pass(state)
        case Cards():
            after = _shed(state, move)
        case _:
            raise IllegalMove(
                "bidding_over", gettext_noop("the calls are over: play cards or pass")
            )
    return replace(after, latest=replace_at(state.latest, state.turn, move), turn=state.next_seat)


def _to_beat(state: State) -> Play | None:
    return state.lead.play if state.lead else None


def _pass(state: State) -> State:
    if state.lead is None:
        raise must_lead()
    return replace(state, lead=None) if state.lead.seat == state.next_seat else state


def _shed(state: State, move: Cards) -> State:
    seat = state.turn
    rest = remove_cards(state.hands[seat], move.cards)
    made = move.as_play(state.wild)
    if state.lead and not made.beats(state.lead.play):
        raise errors.too_weak(made, state.lead.play)
    return replace(
        state,
        stage="playing" if rest else "over",
        hands=replace_at(state.hands, seat, rest),
        lead=Lead(seat, made, move),
        played=state.played + move.cards,
        plays_made=replace_at(state.plays_made, seat, state.plays_made[seat] + 1),
        bombs=state.bombs + (made.kind is Kind.BOMB),
        rockets=state.rockets + (made.kind is Kind.ROCKET),
    )
