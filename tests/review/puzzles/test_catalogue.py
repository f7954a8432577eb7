import json
from collections import Counter
from datetime import date, timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from game.records.verifier import replay_record
from game.rules import GAMES
from review.puzzles.catalogue import get_daily_puzzle, get_puzzles
from review.puzzles.solving import Line

every_game = pytest.mark.parametrize("game", GAMES)


@every_game
def test_a_game_has_400_different_puzzles_from_easy_to_hard(game):
    puzzles = get_puzzles(game).values()
    assert len({repr(puzzle.record) for puzzle in puzzles}) >= 400
    bands = Counter(min(puzzle.difficulty // 400, 5) for puzzle in puzzles)
    assert all(bands[band] >= 20 for band in range(2, 6))


@pytest.mark.slow
@every_game
def test_the_command_prints_each_puzzle_with_a_solution_that_wins(game):
    call_command("puzzles", game, stdout=(output := StringIO()))
    printed = [json.loads(line) for line in output.getvalue().splitlines()]
    assert [puzzle["id"] for puzzle in printed] == list(get_puzzles(game))
    for puzzle in printed:
        assert list(puzzle) == ["id", "record", "solution", "difficulty"]
        record, start = puzzle["record"], len(puzzle["record"]["moves"])
        match = replay_record(record | {"moves": record["moves"] + puzzle["solution"]})
        state, (solver, _) = match.states[start], match.history[start]
        assert match.scores[solver] > 0
        assert record["options"] == {}
        assert sum(map(len, getattr(state, "hands", []))) <= 24
        right = get_puzzles(game)[puzzle["id"]].positions[0].wins
        assert 2 * len(right) <= len(list(match.rules.legal_moves(state)))


def test_the_command_names_the_games():
    with pytest.raises(CommandError, match="doudizhu"):
        call_command("puzzles", "chess")


@every_game
def test_a_slower_win_is_accepted_and_played_to_the_end(game):
    puzzle = next(p for p in get_puzzles(game).values() if len(p.positions[0].wins) > 1)
    outcomes = Counter()
    for move in GAMES[game].legal_moves(Line(puzzle).states[0]):
        line = Line(puzzle)
        line.follow([str(move)])
        line.finish()
        outcomes[line.outcome] += 1
        assert line.outcome == "wrong" or line.rules.scores(line.states[-1])[line.seat] > 0
    assert outcomes["solved"] == len(puzzle.positions[0].wins)


def test_any_suit_of_the_right_rank_is_right_in_dou_dizhu():
    for puzzle in get_puzzles("doudizhu").values():
        line = Line(puzzle)
        best, hand = line.find_best_move(), line.states[0].hands[line.seat]
        if twins := [card for card in hand if card != best and card[:1] == best[:-1]]:
            break
    line.follow(twins[:1])
    line.finish()
    assert (line.moves[0], line.outcome) == (twins[0], "solved")


def test_the_daily_puzzle_changes_game_each_day_and_is_new_for_a_year():
    puzzles = [get_daily_puzzle(date(2027, 1, 1) + timedelta(days)) for days in range(365)]
    assert {puzzle.game for puzzle in puzzles[:4]} == set(GAMES)
    assert len({puzzle.id for puzzle in puzzles}) == 365
