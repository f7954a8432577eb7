"""List and apply Big Two's moves."""

from collections.abc import Iterator
from dataclasses import replace

from game.rules.bigtwo.combinations import PLAY_SIZES, Kind, Play, list_plays, require_play
from game.rules.bigtwo.state import Cards, Move, State
from game.rules.cards import Pass, remove_cards
from game.rules.interface import replace_at
from game.rules.refusal import IllegalMove, gettext_noop, match_over, must_lead


def legal_moves(state: State) -> Iterator[Move]:
    if state.is_over:
        return
    if not _find_pass_error(state):
        yield Pass()
    for size in [len(state.lead[1].cards)] if state.lead else PLAY_SIZES:
        for candidate in list_plays(state.hands[state.turn], size, state.house):
            if not _find_play_error(state, candidate):
                yield Cards(candidate.cards)


def play(state: State, move: Move) -> State:
    if state.is_over:
        raise match_over()
    seat = state.turn
    if isinstance(move, Pass):
        if error := _find_pass_error(state):
            raise error
        latest = replace_at(state.latest, seat, move)
        return _advance_turn(replace(state, passed=state.passed | {seat}, latest=latest))
    rest = remove_cards(state.hands[seat], move.cards)
    new_play = require_play(move.cards, state.house)
    if error := _find_play_error(state, new_play):
        raise error
    latest = state.latest if state.lead else (None,) * len(state.hands)
    after = replace(
        state,
        hands=replace_at(state.hands, seat, rest),
        opening_card=None,
        latest=replace_at(latest, seat, new_play),
        lead=(seat, new_play),
        passed=state.passed if state.house.pass_locks else frozenset(),
        has_played=state.has_played | {seat},
        played=state.played + move.cards,
    )
    return _advance_turn(after) if rest else after


def _advance_turn(state: State) -> State:
    assert state.lead
    seats, leader = len(state.hands), state.lead[0]
    following = ((state.turn + step) % seats for step in range(1, seats + 1))
    turn = next(seat for seat in following if seat not in state.passed)
    if turn == leader:
        return replace(state, turn=turn, lead=None, passed=frozenset())
    return replace(state, turn=turn)


def _find_pass_error(state: State) -> IllegalMove | None:
    if state.lead is None:
        return must_lead()
    highest_single = state.hands[state.turn][-1:]
    if state.must_guard and require_play(highest_single, state.house).beats(state.lead[1]):
        message = gettext_noop("the next player has one card, so you must beat a single if you can")
        return IllegalMove("must_guard", message)
    return None


def _find_play_error(state: State, new_play: Play) -> IllegalMove | None:
    if state.opening_card and state.opening_card not in new_play.cards:
        return IllegalMove("must_open", gettext_noop("the first play must contain the lowest card"))
    if state.lead and len(new_play.cards) != len(state.lead[1].cards):
        return IllegalMove("does_not_beat", gettext_noop("play as many cards as the last play"))
    if state.lead and not new_play.beats(state.lead[1]):
        return IllegalMove("does_not_beat", gettext_noop("that is not higher than the last play"))
    highest_single = state.hands[state.turn][-1:]
    if state.must_guard and new_play.kind is Kind.SINGLE and new_play.cards != highest_single:
        message = gettext_noop("the next player has one card, so a single must be your highest")
        return IllegalMove("must_guard", message)
    return None
