import pytest

from game.bots import rank_moves_by_heuristics
from game.bots.move_request import MoveRequest, SearchBudget
from game.rules import GAMES
from game.rules.options import resolve_options
from tests.support.matches import SeededRandom, play_moves, random_match, random_options


def suggest(game, view):
    return rank_moves_by_heuristics(MoveRequest(game, view, (), "normal", SearchBudget(1, seed=0)))


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_every_suggestion_is_legal_under_any_options(game):
    rules = GAMES[game]
    for rng in map(SeededRandom, range(6 if rules.is_board_game else 24)):
        _, (*states, _), _ = random_match(game, rng, random_options(game, rng))
        for state in states[:7] + rng.sample(states, min(6, len(states))):
            moves = suggest(game, rules.view(state, rules.turn(state)))
            assert moves
            for move in moves:
                rules.play(state, rules.read_move(move))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "matches", "wins"),
    [("doudizhu", 60, 45), ("bigtwo", 60, 35), ("gomoku", 10, 10), ("wuhu", 2, 2)],
)
def test_the_heuristic_player_beats_random_play(game, matches, wins):
    rules, won = GAMES[game], 0
    options = resolve_options(rules.options, {})
    for rng in map(SeededRandom, range(matches)):
        state = rules.start(options, rules.deal(options, rng))
        while (turn := rules.turn(state)) is not None:
            move = rng.choice(list(rules.legal_moves(state)))
            if turn == 1:
                move = rules.read_move(suggest(game, rules.view(state, turn))[0])
            state = rules.play(state, move)
        won += rules.scores(state)[1] > 0
    assert won >= wins


@pytest.mark.parametrize(
    ("black", "white", "best"),
    [
        ("a1 b1 c1 d1", "h8 h9 h10 h11", {"h7", "h12"}),
        ("a1 b1 d1 e1", "h8 h9 h10", {"c1"}),
        ("h8 i8 j8", "a1 o15", {"g8", "k8"}),
    ],
    ids=["wins", "blocks a four", "blocks an open three"],
)
def test_gomoku_wins_or_blocks_an_immediate_threat(black, white, best):
    state = play_moves("gomoku", "", {"black": black, "white": white, "turn": "white"})
    assert suggest("gomoku", GAMES["gomoku"].view(state, 1))[0] in best
