import pytest

from game.rules.gomoku.lines import GRID
from tests.support.matches import SeededRandom

np = pytest.importorskip("numpy")
pytestmark = pytest.mark.usefixtures("engines")


def read_line(own, other, point, right, up):
    around = [GRID.offset(point, n * right, n * up) for n in (1, 2, 3, 4, 5, -1, -2, -3, -4, -5)]
    digits = [1 if each in own else 2 if each is None or each in other else 0 for each in around]
    return sum(digit * 3**index for index, digit in enumerate(digits))


def run_plainly(tables, variant, stones, free):
    """Run the network from nothing, with numpy. Both pairs begin with the side to move."""
    from game.bots.engines.gomoku.weights import FEATURE_SCALE, read_weights

    weights, sides = read_weights(), []
    for table, own, other in zip(tables, stones, stones[::-1], strict=True):
        rows = [
            table[[read_line(own, other, point, right, up) for point in free], abs(right * up)]
            for right, up in [(1, 0), (0, 1), (1, 1), (1, -1)]
        ]
        sides.append(np.sum(rows, axis=0).clip(0) / FEATURE_SCALE)
    features = np.hstack(sides)
    hidden = (features.sum(axis=0) @ weights["first"] + weights["first_bias"][variant]).clip(0)
    hidden = (hidden @ weights["second"] + weights["second_bias"]).clip(0)
    value = hidden @ weights["value"] + weights["value_bias"]
    return value.item(), features @ (hidden @ weights["policy"] + weights["policy_bias"])


@pytest.mark.parametrize("rule", ["freestyle", "standard", "renju"])
def test_the_network_stays_exact_as_stones_come_and_go(rule):
    from game.bots.engines.gomoku import board, network, patterns, root_search
    from game.bots.engines.gomoku.moves import CELL_BITS
    from game.bots.engines.gomoku.search import score_moves

    search, rng, placed = root_search.get_search_state(rule), SeededRandom(rule), []
    tables = search.network.lines["items"][[0, search.network.white_table]]
    root_search.set_position(search, [[], []], 0)
    for step in range(44):
        if placed and rng.random() < 0.3:
            board.update_stone(search.board, board.get_cell(placed.pop()), len(placed) % 2, -1)
        else:
            point = rng.choice([point for point in GRID.points if point not in placed])
            board.update_stone(search.board, board.get_cell(point), len(placed) % 2, 1)
            placed.append(point)
        value = network.evaluate(search.network, search.board)
        if step % 11 == 10:
            own, free = len(placed) % 2, [point for point in GRID.points if point not in placed]
            moves = search.moves[0, : len(free)]
            moves[:] = board.POINT_CELLS[free]
            score_moves(search, 0, len(free))
            stones = [placed[own::2], placed[1 - own :: 2]]
            variant = patterns.VARIANTS_BY_RULE[rule][own]
            plain, scores = run_plainly([tables[own], tables[1 - own]], variant, stones, free)
            assert value == pytest.approx(plain * network.SCALE, abs=2)
            assert np.ptp((moves >> CELL_BITS) - scores * network.SCALE) < 3


def test_a_position_is_worth_the_same_however_it_is_turned():
    from game.bots.engines.gomoku import network, root_search

    search, values = root_search.get_search_state("freestyle"), set()
    grid = np.reshape(GRID.points, (GRID.size, GRID.size))
    for turned in (np.rot90(side, turns).ravel() for side in (grid, grid.T) for turns in range(4)):
        root_search.set_position(search, [turned[[50, 66, 67]], turned[[51, 65, 97]]], 0)
        values.add(network.evaluate(search.network, search.board))
    assert len(values) == 1
    assert 0 < abs(values.pop()) < network.MAX_VALUE
