import pytest

from game.bots.endings import OutOfNodes, Solver, search
from game.rules import GAMES
from tests.game.bots.endings.brute_force import list_endings
from tests.support.doudizhu import make_setup, state_after
from tests.support.matches import random_positions


@pytest.mark.parametrize("game", ["doudizhu", "bigtwo"])
@pytest.mark.parametrize("seeds", [range(25), pytest.param(range(25, 200), marks=pytest.mark.slow)])
def test_the_winning_moves_are_those_of_plain_minimax_under_any_options(game, seeds):
    rules, outcomes = GAMES[game], set()
    for ending in list_endings(game, seeds, others=3):
        state, solver = ending.state, Solver(game, ending.state, ending.seat)
        expected = [m for m in rules.legal_moves(state) if ending.wins_open(rules.play(state, m))]
        assert solver.winning_moves(state) == expected
        assert solver.wins(state) == bool(expected)
        assert solver.wins(ending.start) == ending.wins_open(ending.start)
        outcomes.add(bool(expected))
    assert outcomes == {False, True}


def test_a_search_stops_at_its_budget_and_keeps_its_table_small(monkeypatch):
    monkeypatch.setattr(search, "_MAX_STORED", 100)
    state = random_positions("bigtwo", 1)[0][0]
    solver = Solver("bigtwo", state, state.turn, max_nodes=3000)
    with pytest.raises(OutOfNodes):
        solver.wins(state)
    assert solver.nodes < 3100
    assert 0 < len(solver._search._bounds) <= 100


def test_there_is_nothing_to_solve_during_the_bidding():
    with pytest.raises(ValueError, match="bidding"):
        Solver("doudizhu", state_after(make_setup()), 0)
