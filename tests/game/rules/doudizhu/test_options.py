from dataclasses import replace

import pytest

from game.rules.cards import read_cards
from game.rules.doudizhu.ranks import RANK_NAMES
from game.rules.refusal import BadSetup, IllegalMove
from tests.support.doudizhu import RULES, make_setup, state_after

SWEEP = make_setup("3456789TJQKA 2222 B", kitty="RAA")
SWEEP_MOVES = ["3456789TJQKA", "pass", "pass", "2222", "pass", "pass", "BR", "pass", "pass", "AA"]
SEVEN = RANK_NAMES.index("7")


@pytest.mark.parametrize(
    ("calls", "landlord", "bid"),
    [
        ("call rob pass rob", 0, 4),
        ("call rob pass pass", 1, 2),
        ("call rob rob rob", 0, 8),
        ("call pass pass", 0, 1),
        ("pass call rob rob", 1, 4),
        ("pass pass call", 2, 1),
    ],
)
def test_calling_and_robbing(calls, landlord, bid):
    state = state_after(make_setup(), *calls.split(), bidding="rob")
    assert (state.stage, state.landlord, state.turn, state.bid) == (
        "playing",
        landlord,
        landlord,
        bid,
    )


@pytest.mark.parametrize("calls", [["rob"], ["call", "call"], ["bid 1"]])
def test_a_call_out_of_place_is_refused(calls):
    with pytest.raises(IllegalMove, match="bidding is not over"):
        state_after(make_setup(), *calls, bidding="rob")


def test_factors_multiply_between_each_peasant_and_the_landlord():
    state = state_after(SWEEP, "bid 3", "double", "redouble", "pass", *SWEEP_MOVES, doubling=True)
    assert RULES.scores(state) == (240, -192, -48)


def test_the_cap_limits_the_unit_and_not_the_factors():
    moves = ["bid 3", "double", "pass", "pass", "show", *SWEEP_MOVES]
    assert RULES.scores(state_after(SWEEP, *moves, doubling=True, open_hand=True)) == (
        192,
        -96,
        -96,
    )
    assert RULES.scores(state_after(SWEEP, *moves, doubling=True, open_hand=True, cap=10)) == (
        40,
        -20,
        -20,
    )


def test_only_a_shown_hand_is_seen():
    for word, size in (("show", 20), ("pass", 0)):
        state = state_after(SWEEP, "bid 3", word, open_hand=True)
        assert (len(RULES.view(state, None).open_hand or ()), state.turn) == (size, 0)


def test_the_wild_rank_is_seen_only_after_the_bidding():
    start = {**make_setup(), "wild": "10"}
    assert RULES.view(state_after(start, "bid 1", wild=True), 0).wild is None
    assert RULES.view(state_after(start, "bid 3", wild=True), 0).wild == "T"


@pytest.mark.parametrize(("wild", "rank"), [(True, None), (True, "BJ"), (False, "7")])
def test_the_option_and_the_wild_rank_go_together(wild, rank):
    with pytest.raises(BadSetup, match="wild"):
        state_after({**make_setup(), "wild": rank}, wild=wild)


def wild_play(text):
    return RULES.read_move(text).as_play(SEVEN)


def test_bombs_rise_from_those_with_wilds_to_natural_ones_to_four_wilds():
    rising = [
        "3d 7d=3 7c=3 7h=3",
        "2d 2c 2h 7s=2",
        "3d 3c 3h 3s",
        "2d 2c 2h 2s",
        "7d 7c 7h 7s",
        "BJ RJ",
    ]
    bombs = list(map(wild_play, rising))
    for low, one in enumerate(bombs):
        assert [other.beats(one) for other in bombs] == [high > low for high in range(6)]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("7s=9", "on their own are themselves"),
        ("7s=9 7h=9", "on their own are themselves"),
        ("BJ 7s=RJ", "never a joker"),
        ("9d 8s=9", "only a wild card"),
        ("9d 9c 9h 9s 7s=9", "more than four"),
        ("9d 9h 7s", "do not make a play"),
    ],
)
def test_what_a_wild_card_cannot_do(text, reason):
    with pytest.raises(IllegalMove, match=reason):
        wild_play(text)


def test_a_wild_card_move_has_one_standard_notation():
    assert str(RULES.read_move("7S = 10, ♥10 10d")) == "Td Th 7s=T"
    assert str(RULES.read_move("7s=7")) == "7s"


def test_the_player_is_offered_each_reading_of_a_selection():
    state = state_after({**make_setup(), "wild": "7"}, "bid 3", wild=True)
    state = replace(state, hands=(read_cards("7s 9d 9c 9h Td Jd Qd"), *state.hands[1:]))
    ways = {
        "9d Td Jd Qd 7s": ["9d Td Jd Qd 7s=K", "7s=8 9d Td Jd Qd"],
        "9d 9c 9h 7s": ["9d 9c 9h 7s=9", "7s=3 9d 9c 9h"],
    }
    for text, readings in ways.items():
        assert list(map(str, RULES.readings(state, RULES.read_move(text)))) == readings


def test_a_leader_who_times_out_plays_the_lowest_card_even_if_it_is_wild():
    assert str(RULES.timeout_move(state_after({**SWEEP, "wild": "3"}, "bid 3", wild=True))) == "3d"
