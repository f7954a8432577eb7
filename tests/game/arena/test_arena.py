import io
import re
import shlex
import sys

import pytest
from django.core.management import CommandError, call_command

from game.arena.contest import Contest

ENGINE = """
import sys
taken = set()
def answer():
    free = [(x, y) for y in range(15) for x in range(15) if (x, y) not in taken]
    taken.add(free[0])
    print("MESSAGE thinking", {move}, sep="\\n", flush=True)
for line in sys.stdin:
    open("received", "a").write(line)
    word, _, rest = line.strip().partition(" ")
    if word == "START":
        print("OK", flush=True)
    elif word == "END":
        break
    elif word == "TURN" or "," in word:
        taken.add(tuple(map(int, (rest or word).split(",")[:2])))
    if word in ("TURN", "DONE"):
        answer()
"""


def run_arena(*arguments):
    call_command("arena", *map(str, arguments), stdout=(output := io.StringIO()))
    return output.getvalue()


def write_engine(folder, move="'%d,%d' % free[0]"):
    path = folder / "my engine"
    path.write_text(f"#!{sys.executable}\n{ENGINE.format(move=move)}")
    path.chmod(0o755)
    return path


@pytest.mark.parametrize(("game", "share"), [("doudizhu", "50.0%"), ("bigtwo", "25.0%")])
def test_mirrored_deals_cancel_the_luck(game, share):
    assert f"greedy against greedy: {share}" in run_arena(game, "greedy", "greedy", "--rounds=10")


def test_with_bidding_the_luck_cancels_too_and_a_void_deal_is_a_draw():
    report = run_arena("doudizhu", "greedy", "greedy", "--rounds=4", "--bidding")
    assert "4 won, 0 drawn, 4 lost; mean score +0.00" in report
    passer = "import sys\nfor line in sys.stdin: print('pass', flush=True)"
    program = f"suggest:{shlex.join([sys.executable, '-c', passer])}"
    assert "0 won, 2 drawn" in run_arena("doudizhu", program, program, "--rounds=1", "--bidding")


@pytest.mark.slow
def test_another_copy_of_the_site_plays_through_suggest():
    command = shlex.join([sys.executable, "manage.py", "suggest", "--level=normal", "--seed=1"])
    arguments = ["--rounds=2", "--bidding", "--option=bidding=rob"]
    report = run_arena("doudizhu", "normal", f"suggest:{command}", *arguments)
    assert ": 50.0%" in report
    assert "0 drawn" in report


def test_a_program_that_ends_is_reported():
    with pytest.raises(CommandError, match="has stopped"):
        run_arena("bigtwo", "easy", f"suggest:{shlex.join([sys.executable, '-c', ''])}")


def test_a_seed_repeats_a_run_with_its_options():
    arguments = ["bigtwo", "easy", "random", "--rounds=6", "--once", "--option=players=2"]
    first, again, other = (run_arena(*arguments, f"--seed={n}").splitlines()[:2] for n in (1, 1, 2))
    assert first == again != other
    assert first[1].startswith("6 rounds, 6 matches")


@pytest.mark.parametrize(
    ("rounds", "expected"),
    [([[1]] * 81 + [[-1]] * 19, (0.81, 0.722, 0.875)), ([[1, 1]] * 10, (1, 0.722, 1))],
)
def test_the_interval_is_wilsons(rounds, expected):
    assert Contest(*[None] * 4, rounds=rounds).estimate_win_rate() == pytest.approx(
        expected, abs=0.002
    )


def test_a_gomocup_engine_is_sent_the_protocols_commands(tmp_path, engines):
    report = run_arena("gomoku", "normal", write_engine(tmp_path), "--rounds=1", "--seconds=0.25")
    assert "2 matches: 2 won" in report
    stones = r"\d+,\d+,2\n\d+,\d+,1\n\d+,\d+,2\n"
    received = (tmp_path / "received").read_text()
    assert re.match(
        rf"START 15\nINFO timeout_turn 250\n(INFO .*\n)+BOARD\n{stones}DONE\nINFO .*\nTURN ",
        received,
    )
    assert received.count("END\n") == 2


@pytest.mark.parametrize(
    ("move", "message"),
    [("'40,2'", "played '40,2'"), ("sys.exit()", "has stopped"), ("'ERROR no'", "ERROR no")],
)
def test_a_broken_engine_is_reported(tmp_path, engines, move, message):
    with pytest.raises(CommandError, match=message):
        run_arena("gomoku", "normal", write_engine(tmp_path, move))


def test_tree_search_does_not_lose_to_random_moves(engines):
    assert " 0 lost" in run_arena("wuhu", "mcts", "random", "--rounds=1", "--seconds=0.005")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gomoku", "easy", "nobody"], "neither a known player nor a program"),
        (["wuhu", "easy", "suggest:"], "the command is empty"),
        (["wuhu", "easy", "suggest:./nobody"], "cannot be started"),
        (["bigtwo", "easy", "easy", "--bidding"], "has no bidding"),
        (["wuhu", "easy", "rlcard"], "does not play wuhu"),
        (["wuhu", "easy", "easy", "--option=preset=new"], "choose from"),
        (["wuhu", "easy", "easy", "--rounds=0"], "1 or more"),
    ],
)
def test_a_bad_request_is_explained(arguments, message):
    with pytest.raises(CommandError, match=message):
        run_arena(*arguments)
