from dataclasses import replace

import pytest

from game import bots
from game.arena.contest import Contest, Side
from game.arena.contestants import create_contestant
from game.bots.move_request import LEVELS
from game.rules import GAMES
from game.rules.cards import sort_cards
from game.rules.options import resolve_options
from tests.support.matches import SeededRandom, ask_computer, play_moves, random_positions

pytestmark = pytest.mark.usefixtures("engines")


@pytest.mark.slow
@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("game", GAMES)
def test_every_move_offered_is_legal_under_any_options(game, level):
    rules = GAMES[game]
    for seed in range(6 if rules.is_board_game else 24):
        found = random_positions(game, seed)
        for state, history in found[:7] + found[-2:] + SeededRandom(seed).choices(found, k=4):
            moves = ask_computer(game, state, history, level, seconds=0.001)
            assert moves
            for move in moves:
                rules.play(state, rules.read_move(move))


def with_hidden_cards_shuffled(state, rng):
    """Keep what the seat on turn has seen: its hand, a shown kitty and a shown hand."""
    landlord = getattr(state, "landlord", None)
    seen = set(state.hands[state.turn])
    piles = list(state.hands)
    if landlord is not None:
        seen |= {*state.kitty, *(state.hands[landlord] if state.shown else ())}
    elif hasattr(state, "kitty"):
        piles.append(state.kitty)
    hidden = rng.shuffled([card for pile in piles for card in pile if card not in seen])
    piles = [sort_cards(card if card in seen else hidden.pop() for card in pile) for pile in piles]
    state = replace(state, hands=tuple(piles[: len(state.hands)]))
    return replace(state, kitty=piles[-1]) if len(piles) > len(state.hands) else state


@pytest.mark.slow
@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("game", ["doudizhu", "bigtwo"])
def test_shuffling_the_hidden_cards_never_changes_a_seeded_move(game, level):
    changed = 0
    for seed in range(12):
        found, rng = random_positions(game, seed), SeededRandom(seed)
        for state, history in [found[0], *rng.choices(found, k=4)]:
            shuffled = with_hidden_cards_shuffled(state, rng)
            changed += shuffled != state
            before = ask_computer(game, state, history, level, seed=seed)
            ask_computer(game, *found[-1], level)  # Another request must leave no trace either.
            assert ask_computer(game, shuffled, history, level, seed=seed) == before
    assert changed > 40


@pytest.mark.parametrize("game", ["gomoku", "wuhu"])
def test_a_seeded_board_move_does_not_depend_on_earlier_searches(game):
    found = random_positions(game, 1)[4:12]
    assert [ask_computer(game, *m) for m in found] == [ask_computer(game, *m) for m in found[::-1]][
        ::-1
    ]


@pytest.mark.parametrize(
    ("game", "level"), [("gomoku", "normal"), ("doudizhu", "easy"), ("bigtwo", "easy")]
)
def test_a_level_that_errs_on_purpose_as_an_opponent_never_does_so_in_advice(game, level):
    def count_unsteady(is_advice):
        return sum(
            len({ask_computer(game, *at, level, 0.01, seed, is_advice)[0] for seed in range(6)}) > 1
            for at in random_positions(game, 1, resolve_options(GAMES[game].options, {}))[:30]
        )

    assert count_unsteady(is_advice=False) > 0
    assert count_unsteady(is_advice=True) == 0


def test_without_a_seed_the_clock_ends_a_search():
    from game.bots.engines.gomoku.root_search import get_search_state

    assert ask_computer("gomoku", play_moves("gomoku", "h8,h9"), seconds=0.02, seed=None)
    assert get_search_state("freestyle").max_nodes == 0 < get_search_state("freestyle").nodes


@pytest.mark.parametrize("game", ["doudizhu", "bigtwo"])
def test_without_a_seed_the_clock_ends_the_play_outs(game):
    state, history = random_positions(game, 3)[0]
    assert ask_computer(game, state, history, seconds=1e-9, seed=None)
    assert 0 < bots.import_engine(game).ENGINE.search.nodes < 30_000


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "rounds", "seconds", "even"),
    [
        ("doudizhu", 60, 1e-4, 0.5),
        ("bigtwo", 60, 1e-4, 0.25),
        ("gomoku", 3, 0.02, 0.5),
        ("wuhu", 2, 0.01, 0.5),
    ],
)
@pytest.mark.parametrize("levels", [("hard", "normal"), ("normal", "easy")])
def test_each_level_beats_the_one_below(game, rounds, seconds, even, levels):
    rules = GAMES[game]
    sides = [Side(level, create_contestant(level, game), seconds) for level in levels]
    contest = Contest(rules, resolve_options(rules.options, {}), *sides)
    for number in range(rounds):
        contest.play_round(str(number))
    assert contest.estimate_win_rate()[0] > even + 0.05
