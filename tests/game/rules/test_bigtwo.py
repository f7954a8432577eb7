from collections import Counter
from dataclasses import replace
from itertools import combinations, pairwise

import pytest

from game.rules import GAMES
from game.rules.bigtwo.combinations import Kind, list_plays, recognise_play, require_play
from game.rules.bigtwo.house_rules import HouseRules
from game.rules.cards import SUITED, read_cards
from game.rules.options import resolve_options
from game.rules.refusal import BadSetup, IllegalMove
from tests.support.matches import SeededRandom, play_moves

RULES = GAMES["bigtwo"]
ONE_SUIT_EACH = {"hands": [" ".join(SUITED[suit::4]) for suit in range(4)]}
THREE_PLAYER_SETUP = {
    "hands": [" ".join(SUITED[top : top + 17]) for top in (18, 1, 35)],
    "spare": "3d",
}


def make_house_rules(**options):
    return HouseRules.from_options(resolve_options(RULES.options, options))


def is_ascending(*texts, **options):
    made = [require_play(read_cards(text), make_house_rules(**options)) for text in texts]
    return all(high.beats(low) and not low.beats(high) for low, high in pairwise(made))


def make_endgame(*hands, moves="", **options):
    """Return a state late in a match, with these hands and seat 0 to lead, after `moves`."""
    state = replace(
        play_moves("bigtwo", "", ONE_SUIT_EACH, **options),
        hands=tuple(map(read_cards, hands)),
        opening_card=None,
        has_played=frozenset(range(4)),
    )
    for move in filter(None, moves.split(",")):
        state = RULES.play(state, RULES.read_move(move))
    return state


def list_moves(state):
    return [str(move) for move in RULES.legal_moves(state)]


def test_the_counts_of_plays():
    counts = Counter(
        play.kind for size in (1, 2, 3, 5) for play in list_plays(SUITED, size, make_house_rules())
    )
    assert [counts[kind] for kind in Kind] == [52, 78, 52, 10_200, 5_108, 3_744, 624, 40]


def test_the_generator_finds_what_trying_every_five_finds():
    for rng in map(SeededRandom, range(5)):
        hand = read_cards(" ".join(rng.sample(SUITED, 17)))
        tried = filter(
            None, (recognise_play(five, make_house_rules()) for five in combinations(hand, 5))
        )
        assert list_plays(hand, 5, make_house_rules()) == sorted(tried)


def test_singles_and_pairs_rise_by_rank_and_then_suit():
    assert is_ascending("3d", "3c", "3h", "3s", "As", "2d")
    assert is_ascending("9c 9h", "9d 9s", "Td Tc")


def test_five_card_plays_rise():
    assert is_ascending(
        "3s 4s 5s 6s 7d",
        "3d 4d 5d 6d 7s",
        "Ts Js Qs Ks Ah",
        "2d 3s 4s 5s 6s",
        "2s 3d 4d 5d 6d",
        "As 2d 3s 4s 5s",
        "3d 4d 5d 6d 8d",
        "3s 4s 5s 6s 8s",
        "3d 4d 5d 7d 8d",
        "Jd Qd Kd Ad 2d",
        "3d 3c 3h 2d 2s",
        "4d 4c 4h 3d 3s",
        "3d 3c 3h 3s 2s",
        "4d 4c 4h 4s 3d",
        "3d 4d 5d 6d 7d",
    )


def test_house_rules_change_the_order():
    assert is_ascending("9d Jd Qd Kd 2d", "3s 4s 5s 6s 8s", flush_order="suit")
    assert (
        require_play(read_cards("2d 3d 4d 5d 6d"), make_house_rules(straights="no_twos")).kind
        is Kind.FLUSH
    )


@pytest.mark.parametrize(
    ("text", "options", "reason"),
    [
        ("Jd Qc Kd Ad 2d", {}, "only straights with a 2"),
        ("2d 3c 4d 5d 6d", {"straights": "no_twos"}, "cannot contain a 2"),
        ("9d 9c 9h 9s", {}, "one, two, three or five"),
        ("9d Tc", {}, "all of one rank"),
        ("RJ", {}, "no jokers"),
    ],
)
def test_an_invalid_play_is_refused_with_its_reason(text, options, reason):
    with pytest.raises(IllegalMove, match=reason):
        require_play(read_cards(text), make_house_rules(**options))


@pytest.mark.parametrize(
    ("moves", "code"),
    [("4d", "must_open"), ("pass", "must_lead"), ("3d,3c 4c 5c 6c 7c", "does_not_beat")],
)
def test_illegal_moves(moves, code):
    with pytest.raises(IllegalMove) as refusal:
        play_moves("bigtwo", moves, ONE_SUIT_EACH)
    assert refusal.value.code == code


def test_the_spare_card_goes_to_the_holder_of_the_lowest_card_dealt():
    state = play_moves("bigtwo", "", THREE_PLAYER_SETUP, players=3)
    assert (state.turn, RULES.view(state, 1).counts, list_moves(state)[0]) == (
        1,
        (17, 18, 17),
        "3d",
    )


@pytest.mark.parametrize(
    ("start", "options", "reason"),
    [
        ({**THREE_PLAYER_SETUP, "spare": "3c"}, {"players": 3}, "3c is dealt twice"),
        ({**THREE_PLAYER_SETUP, "spare": "BJ"}, {"players": 3}, "deck has no BJ"),
        (THREE_PLAYER_SETUP, {}, "list of 4 hands"),
        ({**ONE_SUIT_EACH, "leader": 1}, {}, "needs the option"),
    ],
)
def test_an_impossible_deal_is_refused_with_its_reason(start, options, reason):
    with pytest.raises(BadSetup, match=reason):
        play_moves("bigtwo", "", start, **options)


def test_a_pass_shuts_a_player_out_of_the_round_only_under_pass_locks():
    moves = "3d,pass,4h,pass,5d"
    assert play_moves("bigtwo", moves, ONE_SUIT_EACH).turn == 1
    assert play_moves("bigtwo", moves, ONE_SUIT_EACH, pass_locks=True).turn == 2
    won = play_moves("bigtwo", f"{moves},pass", ONE_SUIT_EACH, pass_locks=True)
    assert (won.turn, won.lead) == (0, None)


def test_guarding_the_last_card():
    hands = ("3d 8d Kd", "4c 9c 9s Ac", "5h", "6s 7s")
    assert list_moves(make_endgame(*hands, moves="3d")) == ["Ac"]
    assert list_moves(make_endgame(*hands, moves="3d", guard_last_card=False))[:2] == ["pass", "4c"]
    assert list_moves(make_endgame(*hands[1:], hands[0])) == ["Ac", "9c 9s"]
    assert list_moves(make_endgame("2s 3d", *hands[1:], moves="2s")) == ["pass"]


def test_scores():
    hands = ["2s", *(" ".join(SUITED[suit::4][:left]) for suit, left in enumerate((7, 9, 10)))]
    assert RULES.scores(make_endgame(*hands, moves="2s")) == (55, -7, -18, -30)
    assert RULES.scores(make_endgame(*hands, moves="2s", settlement="pairwise")) == (
        55,
        27,
        -17,
        -65,
    )
    rounds = ["3d 4d 5d 6d 7d", "8d 9d Td Jd Qd", "Kd", "Ad", "2d"]
    swept = play_moves(
        "bigtwo", ",pass,pass,pass,".join(rounds), ONE_SUIT_EACH, guard_last_card=False
    )
    assert RULES.scores(swept) == (156, -52, -52, -52)
