"""The card engines have their own copies of the rules, which must agree with the real ones."""

from itertools import islice

import pytest

from game import bots
from game.bots.move_request import MoveRequest, SearchBudget
from game.rules import GAMES
from game.rules.options import resolve_options
from tests.support.doudizhu import make_setup, state_after
from tests.support.matches import random_positions

pytestmark = pytest.mark.usefixtures("engines")


def list_engine_moves(game, state, history):
    player = bots.import_engine(game)
    view = GAMES[game].view(state, state.turn)
    request = MoveRequest(game, view, tuple(history), "hard", SearchBudget(1, 0))
    player._set_position(request, *([view.landlord] if game == "doudizhu" else []))
    return player, player.ENGINE.score_moves(SearchBudget(1, 0))


def test_dou_dizhu_lists_every_kind_and_rank_that_the_rules_allow():
    rules = GAMES["doudizhu"]
    options = resolve_options(rules.options, {})
    for seed in range(25):
        for state, history in random_positions("doudizhu", seed, options):
            if state.stage == "playing":
                player, moves = list_engine_moves("doudizhu", state, history)
                ours = [player.decode_move(move, state.hands[state.turn], None) for move in moves]
                theirs = list(rules.legal_moves(state))
                assert {str(move) for move in ours} <= {str(move) for move in theirs}
                assert len({play for _, play in moves}) == len(
                    {(rules.describe(options, m), len(str(m))) for m in theirs}
                )


def test_dou_dizhu_uses_wild_cards_only_legally():
    rules, stand_ins = GAMES["doudizhu"], 0
    for seed in range(15):
        for state, history in random_positions(
            "doudizhu", seed, resolve_options(rules.options, {"wild": True})
        ):
            if state.stage == "playing":
                player, moves = list_engine_moves("doudizhu", state, history)
                for move in islice(moves, 150):
                    decoded = player.decode_move(move, state.hands[state.turn], state.wild)
                    rules.play(state, decoded)
                    assert player.encode_move(str(decoded), state.wild) == move
                    stand_ins += "=" in str(decoded)
    assert stand_ins > 100


def test_big_two_follows_the_turn_and_lists_every_set_under_any_options():
    rules = GAMES["bigtwo"]
    for seed in range(30):
        for state, history in random_positions("bigtwo", seed):
            player, moves = list_engine_moves("bigtwo", state, history)
            ours, theirs = (
                set(map(player._decode_move, moves)),
                set(map(str, rules.legal_moves(state))),
            )
            assert player.ENGINE.search.current.turn == state.turn
            assert ours <= theirs
            assert all(len(move.split()) == 5 for move in theirs - ours)


@pytest.mark.parametrize("game", ["doudizhu", "bigtwo"])
def test_chances_are_given_for_the_moves_named_and_for_some_others(game):
    rules, estimate = GAMES[game], bots.import_engine(game).estimate_chances
    found = random_positions(game, 2, resolve_options(rules.options, {}))

    def ask(state, history, moves, extra):
        view, budget = rules.view(state, state.turn), SearchBudget(0.005, 0)
        return estimate(MoveRequest(game, view, tuple(history), "hard", budget), moves, extra)

    state, history = next((s, h) for s, h in found[4:] if s.lead is None)
    legal = list(map(str, rules.legal_moves(state)))
    chances = ask(state, history, legal[-1:], 2)
    assert chances == ask(state, history, legal[-1:], 2)
    assert len(chances) == 3
    assert legal[-1] in chances.keys() <= set(legal)
    state, history = found[-1]
    last = " ".join(state.hands[state.turn])
    assert ask(state, history, [last], 0) == {last: 1}


def test_a_strong_hand_has_good_chances_after_any_call():
    state = state_after(make_setup("3456789 AAA 2222 BR K"))
    request = MoveRequest(
        "doudizhu", GAMES["doudizhu"].view(state, 0), (), "hard", SearchBudget(0.02, 0)
    )
    chances = bots.import_engine("doudizhu").estimate_chances(request, [], 0)
    assert list(chances) == ["pass", "bid 1", "bid 2", "bid 3"]
    assert min(chances.values()) > 0.8
