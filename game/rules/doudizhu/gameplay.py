"""List and apply Dou Dizhu's moves. Those before the first lead are passed on to `bidding`."""

from collections.abc import Iterator
from dataclasses import replace

from game.rules.cards import Pass, remove_cards
from game.rules.doudizhu import bidding
from game.rules.doudizhu.combinations import Kind, generate_plays
from game.rules.doudizhu.errors import explain_weak_play
from game.rules.doudizhu.moves import Cards, Move
from game.rules.doudizhu.ranks import get_ranks, pick_cards
from game.rules.doudizhu.state import Lead, State
from game.rules.doudizhu.wilds import WildHand
from game.rules.interface import replace_at
from game.rules.refusal import IllegalMove, gettext_noop, match_over, must_lead


def legal_moves(state: State) -> Iterator[Move]:
    if state.stage != "playing":
        yield from () if state.stage == "over" else bidding.legal_moves(state)
        return
    hand, to_beat = state.hands[state.turn], state.lead.play if state.lead else None
    if to_beat:
        yield Pass()
    if state.wild is not None:
        yield from WildHand(hand, state.wild).moves(to_beat)
        return
    for candidate in generate_plays(get_ranks(hand), to_beat):
        yield Cards(pick_cards(hand, candidate.ranks))


def list_wild_readings(state: State, move: Move) -> list[Cards]:
    """Return a move for each kind and rank that wild cards can make of `move`, highest first."""
    wild = state.wild
    if wild is None or state.stage != "playing" or not isinstance(move, Cards):
        return []
    if wild not in get_ranks(move.cards) or not {*move.cards} <= {*state.hands[state.turn]}:
        return []
    to_beat = state.lead.play if state.lead else None
    ways = list(WildHand(move.cards, wild).distinct_moves(to_beat, len(move.cards)))
    ways.sort(key=lambda way: (way.as_play(wild).power, way.as_declared().rank), reverse=True)
    return ways


def play(state: State, move: Move) -> State:
    if state.stage == "over":
        raise match_over()
    if state.stage != "playing":
        return bidding.play(state, move)
    if not isinstance(move, Pass | Cards):
        raise IllegalMove("bidding_over", gettext_noop("the calls are over: play cards or pass"))
    after = _apply_pass(state) if isinstance(move, Pass) else _apply_cards(state, move)
    return replace(after, latest=replace_at(state.latest, state.turn, move), turn=state.next_seat)


def _apply_pass(state: State) -> State:
    if state.lead is None:
        raise must_lead()
    return replace(state, lead=None) if state.lead.seat == state.next_seat else state


def _apply_cards(state: State, move: Cards) -> State:
    seat = state.turn
    rest = remove_cards(state.hands[seat], move.cards)
    new_play = move.as_play(state.wild)
    if state.lead and not new_play.beats(state.lead.play):
        raise explain_weak_play(new_play, state.lead.play)
    return replace(
        state,
        stage="playing" if rest else "over",
        hands=replace_at(state.hands, seat, rest),
        lead=Lead(seat, new_play, move),
        played=state.played + move.cards,
        plays_made=replace_at(state.plays_made, seat, state.plays_made[seat] + 1),
        bombs=state.bombs + (new_play.kind is Kind.BOMB),
        rockets=state.rockets + (new_play.kind is Kind.ROCKET),
    )
