import re
import sys
from itertools import pairwise

import pytest

from game.arena.gomocup import GomocupEngine
from game.arena.interface import Turn
from game.rules import GAMES
from tests.support.matches import play_moves

ENGINE = """
import sys, time
taken, received = set(), open("received", "ab", buffering=0)
for line in sys.stdin.buffer:
    received.write(line)
    word, _, rest = line.decode().strip().partition(" ")
    if word in ("TURN", "PLAY") or "," in word:
        taken.add(tuple(map(int, (rest or word).split(",")[:2])))
    if word == "END":
        break
    if word in ("START", "PLAY"):
        print("OK" if word == "START" else rest, end="\\r\\n", flush=True)
    if word in ("TURN", "DONE"):
        time.sleep(0.002)
        free = next((x, y) for y in range(15) for x in range(15) if (x, y) not in taken)
        taken.update([] if {suggests} else [free])
        print("SUGGEST " * {suggests} + "%d,%d" % free, end="\\r\\n", flush=True)
"""


@pytest.fixture
def play_and_capture(tmp_path):
    def play(suggests=False):
        path = tmp_path / "engine"
        path.write_text(f"#!{sys.executable}\n{ENGINE.format(suggests=suggests)}")
        path.chmod(0o755)
        engine, rules, moves = GomocupEngine(str(path)), GAMES["gomoku"], []
        engine.start_match()
        for stone in ("h8", "i9", "j10"):
            view = rules.view(play_moves("gomoku", ",".join([*moves, stone])), 1)
            moves += [stone, engine.choose_move(Turn(rules, view, (), list, 0.25, 0))]
        engine.close()
        assert moves[1::2] == ["a1", "b1", "c1"]
        return (tmp_path / "received").read_bytes().decode()

    return play


def test_every_line_ends_in_cr_lf(play_and_capture):
    *lines, rest = play_and_capture().split("\n")
    assert (lines[0], rest) == ("START 15\r", "")
    assert all(line.count("\r") == 1 and line.endswith("\r") for line in lines)


def test_the_time_left_comes_before_every_move_and_falls(play_and_capture):
    text = play_and_capture()
    left = list(map(int, re.findall(r"INFO time_left (\d+)\s+(?:BOARD|TURN)", text)))
    assert len(left) == 1 + text.count("TURN") > 2
    assert left[0] == int(re.search(r"timeout_match (\d+)", text)[1])
    assert all(earlier > later for earlier, later in pairwise(left))


def test_a_suggested_move_is_played(play_and_capture):
    text = play_and_capture(suggests=True)
    assert len(re.findall(r"(?:DONE|TURN .*)\s+PLAY \d+,\d+", text)) == 1 + text.count("TURN") > 2
