from itertools import product

import pytest

from game.arena.openings import SeededRandom
from game.records.export import get_export_formats
from game.records.format import ExportHeader
from game.records.verifier import Legal, ReplayedMatch, replay_record
from game.rules import GAMES
from game.rules.gomoku.lines import GRID
from game.rules.refusal import Refusal
from tests.support.matches import random_match, random_options
from tests.support.records import read_all_games

ENDINGS = [
    None,
    *({"kind": kind, "seat": seat} for kind, seat in product(("resign", "timeout"), (0, 1))),
    *({"kind": kind, "seat": None} for kind in ("agreement", "abandoned")),
]


def assert_round_trip(record, name):
    [game] = read_all_games(get_export_formats(record["game"])[name].write(record, ExportHeader()))
    match = replay_record(record)
    assert isinstance(match, ReplayedMatch)
    assert (replay_record(game.record), game.verdict) == (match, Legal(match.scores))
    for part in ("options", "moves", "ending"):
        assert game.record.get(part) == record.get(part)


def gomoku_records(rng, options, setup):
    """Yield one random match played to its end, and then cut short with each kind of ending."""
    rules, moves = GAMES["gomoku"], []
    state = rules.start(options, setup)
    while rules.turn(state) is not None:
        move = rules.read_move(GRID.name(rng.choice(GRID.points)))
        if state.stage == "choosing":
            move = rng.choice(list(rules.legal_moves(state)))
        try:
            state = rules.play(state, move)
        except Refusal:
            continue
        moves.append(str(move))
    record = {"format": 1, "game": "gomoku", "options": options, "setup": setup, "moves": moves}
    yield record
    for ending in ENDINGS:
        played = moves[: min(rng.choice(range(12)), len(moves) - 1)]
        yield {**record, "moves": played, **({"ending": ending} if ending else {})}


@pytest.mark.parametrize("game", GAMES)
def test_every_game_round_trips_through_json_under_every_option(game):
    rng = SeededRandom(1)
    for option in GAMES[game].options:
        for value in option.choices:
            options = {**random_options(game, rng), option.name: value}
            setup, _states, moves = random_match(game, rng, options)
            record = {"game": game, "options": options, "setup": setup}
            assert_round_trip({**record, "moves": list(map(str, moves))}, "json")


@pytest.mark.parametrize("rule", ["freestyle", "standard", "renju"])
@pytest.mark.parametrize("opening", ["none", "swap2"])
def test_gomoku_round_trips_through_every_format(rule, opening):
    rng = SeededRandom(2)
    for _ in range(8):
        for record in gomoku_records(rng, {"rule": rule, "opening": opening}, {}):
            for name in get_export_formats("gomoku"):
                assert_round_trip(record, name)


@pytest.mark.parametrize("seed", range(12))
def test_a_position_round_trips_through_sgf_and_is_refused_by_psq(seed):
    rng = SeededRandom(seed)
    points = rng.shuffled(GRID.names(GRID.points))
    black, white = " ".join(points[: seed % 3]), " ".join(points[9 : 9 + seed // 4])
    setup = {"black": black, "white": white, "turn": ("white", "black")[seed % 2]}
    for record in gomoku_records(rng, random_options("gomoku", rng), setup):
        assert_round_trip(record, "sgf")
        with pytest.raises(Refusal, match="starts from a position"):
            get_export_formats("gomoku")["psq"].write(record, ExportHeader())


def test_other_programs_get_the_result_by_colour_and_rows_from_the_top():
    record = {
        "game": "gomoku",
        "options": {"opening": "swap2"},
        "moves": ["a1", "b15", "h8", "take black"],
        "ending": {"kind": "resign", "seat": 0},
    }
    sgf, psq = (
        get_export_formats("gomoku")[name].write(record, ExportHeader()) for name in ("sgf", "psq")
    )
    assert sgf.endswith("RE[B+R]\n;B[ao]\n;W[ba]\n;B[hh]XC[take black])\n")
    assert psq.splitlines()[:4] == ["Piskvorky 15x15, 0:0, 0", "1,15,0", "2,1,0", "8,8,0"]
