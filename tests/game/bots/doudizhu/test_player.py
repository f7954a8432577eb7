from dataclasses import replace

from game.rules.doudizhu.ranks import get_ranks
from tests.support.doudizhu import cards, make_setup, ranks, state_after
from tests.support.matches import ask_computer


def rank_moves(state):
    return ask_computer("doudizhu", state, level="normal")


def choose_ranks(state):
    move = rank_moves(state)[0]
    return move if move == "pass" else get_ranks(move.split())


def with_hand(state, text):
    hands = list(state.hands)
    hands[state.turn] = tuple(cards(text, reversed(state.hands[state.turn])).split())
    return replace(state, hands=tuple(hands))


def test_it_keeps_a_straight_and_a_bomb_whole():
    state = state_after(make_setup("3", "45678 9999 K"), "bid 3", "3")
    assert choose_ranks(with_hand(state, "45678 9999 K 3")) == ranks("K")


def test_it_leads_a_straight_and_not_one_card_of_it():
    state = state_after(make_setup("34567 99 Q"), "bid 3")
    assert choose_ranks(with_hand(state, "34567 99 Q")) == ranks("34567")


def test_it_does_not_beat_its_partners_high_card():
    state = state_after(make_setup("3", "A", "2 R 79JQ"), "bid 3", "3", "A")
    assert choose_ranks(with_hand(state, "2 R 79JQ")) == "pass"


def test_it_bids_on_a_strong_hand_only():
    assert rank_moves(state_after(make_setup("3456789 AAA 2222 BR K")))[0] == "bid 3"
    assert rank_moves(state_after(make_setup("33 44 6 77 88 9 JJ QQ K 3 6")))[0] == "pass"
