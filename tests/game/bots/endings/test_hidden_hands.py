import json
from pathlib import Path

import pytest

from game.bots.endings import find_sure_wins, put_wins_first
from game.bots.move_request import MoveRequest, SearchBudget
from game.records.verifier import replay_record
from game.rules.doudizhu.ranks import get_ranks
from tests.game.bots.endings.brute_force import list_endings
from tests.support.doudizhu import RULES, make_setup, ranks, state_after
from tests.support.matches import ask_computer

MISSED_WINS = Path(__file__).with_name("missed_wins.jsonl").read_text().splitlines()


def make_request(ending):
    view = ending.rules.view(ending.state, ending.seat)
    return MoveRequest(ending.game, view, tuple(ending.history), "normal", SearchBudget(1, 0))


@pytest.mark.usefixtures("engines")
@pytest.mark.parametrize("level", ["normal", "hard"])
@pytest.mark.parametrize(
    ("record", "best"),
    list(zip(MISSED_WINS, ["7777 or 33", "KK", "2"], strict=True)),
    ids=["bombs for the points", "runs out rather than feeds", "overtakes a partner"],
)
def test_the_computer_takes_a_sure_win(level, record, best):
    match = replay_record(json.loads(record))
    for seed in range(3):
        move = ask_computer("doudizhu", match.state, match.history, level, seed=seed)[0]
        assert get_ranks(move.split()) in map(ranks, best.split(" or "))


@pytest.mark.parametrize("game", ["doudizhu", "bigtwo"])
@pytest.mark.parametrize("seeds", [range(8), pytest.param(range(8, 80), marks=pytest.mark.slow)])
def test_sure_wins_are_those_of_a_search_through_every_deal(game, seeds):
    outcomes = set()
    for ending in list_endings(game, seeds):
        rules, request = ending.rules, make_request(ending)
        expected = ending.score_sure_wins(is_partner_patient=True)
        found = find_sure_wins(request)
        assert {ending.describe(rules.read_move(move)) for move in found} == set(expected)
        outcomes.add(bool(expected))

        legal = [str(move) for move in rules.legal_moves(ending.state)]
        best = rules.read_move(put_wins_first(request, legal)[0])
        if expected:
            scores = ending.score_sure_wins(is_partner_patient=False) or expected
            assert scores[ending.describe(best)] == max(scores.values())
            continue
        deals = ending.list_deals()
        safe = [
            move
            for move in rules.legal_moves(ending.state)
            if all(ending.wins_open(rules.play(deal, move)) for deal in deals)
        ]
        assert str(best) == str([*safe, *legal][0])
    assert outcomes == {False, True}


def test_a_full_hand_is_run_out_with_every_bomb_and_for_the_spring():
    state = state_after(make_setup("3456789TJQKA 2222 B", kitty="R 33"), "bid 3")
    history = [(0, "bid 3")]
    while state.stage == "playing":
        move = ask_computer("doudizhu", state, history, "normal")[0]
        history.append((state.turn, move))
        state = RULES.play(state, RULES.read_move(move))
    assert RULES.scores(state) == (48, -24, -24)
