import pytest

from game.rules import GAMES
from game.rules.wuhu.patterns import GRID
from tests.support.matches import SeededRandom, ask_computer, play_moves, random_positions

pytestmark = pytest.mark.usefixtures("engines")
RULES = GAMES["wuhu"]


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["classic", "folk"])
def test_the_engine_moves_as_the_rules_do(preset):
    import numpy as np

    from game.bots.engines.jit import new_struct
    from game.bots.engines.wuhu import position

    ours, theirs = new_struct(position.POSITION), new_struct(position.POSITION)
    moves = np.zeros(position.MAX_MOVES, int)
    for seed in range(25):
        found = random_positions("wuhu", seed, {"preset": preset})
        position.write_position(ours, found[0][0])
        for state, history in found[1:]:
            position.make_move(ours, position.encode_move(RULES.read_move(history[-1][1])))
            position.write_position(theirs, state)
            assert ours == theirs
            count = position.list_moves(ours, moves)
            assert sorted(moves[:count]) == sorted(
                map(position.encode_move, RULES.legal_moves(state))
            )


def make_endgame(rng):
    sizes = rng.choice([(3, 3), (3, 4), (4, 3), (4, 4), (3, 5), (5, 3)])
    # Stones crowded into a corner are often blocked.
    area = rng.choice([GRID.points, [0, 1, 2, 5, 6, 7, 10, 11, 15]])
    names = GRID.names(rng.sample(area, sum(sizes)))
    setup = {"black": " ".join(names[: sizes[0]]), "white": " ".join(names[sizes[0] :])}
    return play_moves("wuhu", "", setup)


def look_up_result(state):
    from game.bots.engines.wuhu import bitboards, endgame_index, endgames

    own, other = (bitboards.pack_points(state.live[side]) for side in (state.turn, state.opponent))
    return int(
        endgames.get_solved_endgames().results[
            endgame_index.get_index(endgames.get_solved_endgames(), own, other)
        ]
    )


def get_outcome(state, side):
    """Return 1, 0 or -1 for `side` with best play, and the steps to the next capture."""
    if state.stage == "over":
        return RULES.scores(state)[side], 0
    if state.owed:
        return max(get_outcome(RULES.play(state, m), side)[0] for m in RULES.legal_moves(state)), 0
    result = look_up_result(state) * (1 if state.turn == side else -1)
    return (result > 0) - (result < 0), abs(result)


@pytest.mark.slow
def test_each_solved_endgame_follows_by_the_rules_from_those_after_it():
    results = set()
    for state in map(make_endgame, map(SeededRandom, range(1500))):
        after = [
            get_outcome(RULES.play(state, move), state.turn) for move in RULES.legal_moves(state)
        ]
        best, steps = max(after, key=lambda found: (found[0], -found[0] * found[1]))
        assert look_up_result(state) == best * (steps + 1)
        results.add(best)
    assert results == {-1, 0, 1}


def test_hard_always_reaches_the_solved_result():
    for rng in map(SeededRandom, range(40)):
        state, history = make_endgame(rng), []
        side = state.turn
        promised, _ = get_outcome(state, side)
        while (turn := RULES.turn(state)) is not None:
            history.append((turn, ask_computer("wuhu", state, history, seconds=1e-6)[0]))
            state = RULES.play(state, RULES.read_move(history[-1][1]))
        assert RULES.scores(state)[side] == promised
