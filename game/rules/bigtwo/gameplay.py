"""The play of the cards."""

from collections.abc import Iterator
from dataclasses import replace

from game.rules.bigtwo.plays import Kind, Play, list_plays, require_play
from game.rules.bigtwo.state import Cards, Move, State
from game.rules.cards import Pass, remove_cards
from game.rules.interface import replace_at
from game.rules.refusal import IllegalMove, gettext_noop, match_over, must_lead

SIZES = (1, 2, 3, 5)


def legal_moves(state: State) -> Iterator[Move]:
    if state.is_over:
        return
    if not _fault_of_passing(state):
        yield Pass()
    for size in [len(state.lead[1].cards)] if state.lead else SIZES:
        for option in list_plays(state.hands[state.turn], size, state.house):
            if not _fault_of(state, option):
                yield Cards(option.cards)


def play(state: State, move: Move) -> State:
    if state.is_over:
        raise match_over()
    seat = state.turn
    if isinstance(move, Pass):
        if fault := _fault_of_passing(state):
            raise fault
        latest = replace_at(state.latest, seat, move)
        return _pass_the_turn(replace(state, passed=state.passed | {seat}, latest=latest))
    rest = remove_cards(state.hands[seat], move.cards)
    made = require_play(move.cards, state.house)
    if fault := _fault_of(state, made):
        raise fault
    latest = state.latest if state.lead else (None,) * len(state.hands)
    after = replace(
        state,
        hands=replace_at(state.hands, seat, rest),
        opening_card=None,
        latest=replace_at(latest, seat, made),
        lead=(seat, made),
        passed=state.passed if state.house.pass_locks else frozenset(),
        has_played=state.has_played | {seat},
        played=state.played + move.cards,
    )
    return _pass_the_turn(after) if rest else after


def _pass_the_turn(state: State) -> State:
    assert state.lead
    seats, leader = len(state.hands), state.lead[0]
    following = ((state.turn + step) % seats for step in range(1, seats + 1))
    turn = next(seat for seat in following if seat not in state.passed)
    if turn == leader:
        return replace(state, turn=turn, lead=None, passed=frozenset())
    return replace(state, turn=turn)


def _fault_of_passing(state: State) -> IllegalMove | None:
    if state.lead is None:
        return must_lead()
    if state.must_guard and require_play(state.hands[state.turn][-1:], state.house).beats(
        state.lead[1]
    ):
        return IllegalMove(
            "must_guard",
            gettext_noop("the next player has one card, so you must beat a single if you can"),
        )
    return None


def _fault_of(state: State, made: Play) -> IllegalMove | None:
    if state.opening_card and state.opening_card not in made.cards:
        return IllegalMove("must_open", gettext_noop("the first play must contain the lowest card"))
    if state.lead and len(made.cards) != len(state.lead[1].cards):
        return IllegalMove("does_not_beat", gettext_noop("play as many cards as the last play"))
    if state.lead and not made.beats(state.lead[1]):
        return IllegalMove("does_not_beat", gettext_noop("that is not higher than the last play"))
    if state.must_guard and made.kind is Kind.SINGLE and made.cards != state.hands[state.turn][-1:]:
        return IllegalMove(
            "must_guard",
            gettext_noop("the next player has one card, so a single must be your highest"),
        )
    return None
