"""Computer players in a real server: their timing, and what plays when an engine fails."""

import json
import sqlite3
import subprocess
from contextlib import closing, suppress
from itertools import pairwise

import psutil
import pytest

from tests.support.client import start_match
from tests.support.server import MANAGE, build_environment, run_command
from tests.support.services import wait_until

WINNABLE_RECORD = {"game": "gomoku", "moves": ["h8", "a1", "h9", "a2", "h10", "a3", "h11", "h7"]}
NO_NUMBA = "numba is not installed, so the computer has only its plain players."


def start_against_hard_computer(server):
    guest = server.create_guest()
    socket = guest.join(guest.open_table(game="gomoku", turn_seconds=0))
    socket.send("add_bot", level="hard")
    start_match([socket])
    assert socket.state["seats"][1]["level"] == "hard"
    return socket


def play_one_round(socket):
    """Make a move, and wait for the computer's reply."""
    ply, view = socket.match["ply"], socket.match["view"]
    socket.move(next(p for p in ("a1", "o1", "a15", "o15") if p not in view["placed"]))
    socket.wait_for_state(lambda state: state["match"]["ply"] == ply + 2)


def find_search_process(server):
    def find():
        children = psutil.Process(server.process.pid).children(recursive=True)
        return next((p for p in children if p.nice() > psutil.Process().nice()), None)

    return wait_until(find)


def build_startup_hook(tmp_path, code):
    """Return the variables with which every Python process runs `code` first."""
    (folder := tmp_path / "startup").mkdir()
    (folder / "sitecustomize.py").write_text(code)
    return {"PYTHONPATH": str(folder)}


def get_suggestion(server):
    status, answer = server.request("/api/suggestions", {"record": WINNABLE_RECORD})
    assert (status, answer["moves"][0]) == (200, "h12")
    return answer


@pytest.mark.slow
def test_each_computer_move_waits_for_its_pause_and_is_made_once(redis, start_server):
    """The player is on one worker and a watcher on another, so that both have a timer."""
    pause, shared = 0.4, {"REDIS_URL": redis.url}
    first, second = (start_server(TEAHOUSE_COMPUTER_SECONDS=str(pause), **shared) for _ in range(2))
    guest = first.create_guest()
    socket = guest.join(code := guest.open_table())
    watcher = second.create_guest().join(f"{code}?watch=1")
    for kind in ("add_bot", "add_bot", "ready"):
        socket.send(kind)
    socket.send("auto", on=True)
    watcher.wait_for_state(lambda state: state["match"] and state["match"]["ply"] >= 10)

    with closing(sqlite3.connect(first.data / "teahouse.sqlite3")) as database:
        rows = database.execute("SELECT at, data FROM game_event ORDER BY seq").fetchall()
    turns = [at for at, data in rows if json.loads(data)["type"] in ("MatchStarted", "Moved")]
    gaps = sorted(later - at for at, later in pairwise(turns) if later > at)
    assert len(gaps) >= 10
    # Each heartbeat may shift the worker's clock a little.
    assert gaps[len(gaps) // 4] > pause * 0.9
    # The other worker's standby timer would be 2 s late.
    assert gaps[len(gaps) // 2] < pause + 2
    assert not any(seat["plain"] for seat in watcher.state["seats"])


@pytest.mark.slow
def test_a_hung_heuristic_process_is_replaced_and_the_move_is_made(start_server):
    server = start_server(TEAHOUSE_COMPUTER_SECONDS="0")
    play_one_round(socket := start_against_hard_computer(server))
    children = psutil.Process(server.process.pid).children()
    [process] = [child for child in children if "--multiprocessing-fork" in child.cmdline()]
    process.suspend()
    try:
        play_one_round(socket)
        wait_until(lambda: not process.is_running())
    finally:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    assert "The quick computer process is replaced" in server.output
    assert "Traceback" not in server.output


@pytest.mark.slow
def test_a_game_without_an_engine_does_not_disable_the_other_engines(
    start_server, engines, tmp_path
):
    code = f"""
import sys
sys.path.insert(0, {MANAGE[1].removesuffix("manage.py")!r})
from game import bots
others = dict(bots.LADDERS)
bots.LADDERS.clear()
bots.LADDERS.update(noughts=others["wuhu"], **others)
"""
    variables = build_startup_hook(tmp_path, code)
    server = start_server(TEAHOUSE_SEARCH="on", TEAHOUSE_RATE_LIMITS="off", **variables)
    wait_until(lambda: not get_suggestion(server)["plain"], seconds=120)
    play_one_round(socket := start_against_hard_computer(server))
    assert not socket.state["seats"][1]["plain"]
    assert "noughts has no engine" in server.output


@pytest.mark.slow
def test_without_numba_the_plain_players_play_and_say_so(start_server, tmp_path):
    variables = build_startup_hook(
        tmp_path, "import sys; sys.modules.update(numba=None, numpy=None)"
    )
    server = start_server(TEAHOUSE_SEARCH="on", **variables)
    play_one_round(socket := start_against_hard_computer(server))
    assert [seat["plain"] for seat in socket.state["seats"]] == [False, True]
    assert get_suggestion(server)["plain"]
    assert server.output.count(NO_NUMBA) == 1
    assert "Traceback" not in server.output

    suggest = subprocess.run(
        [*MANAGE, "suggest"],
        input=f"{json.dumps(WINNABLE_RECORD)}\n" * 2,
        env=build_environment(server.data, **variables),
        capture_output=True,
        text=True,
    )
    assert (suggest.stdout.split(), suggest.stderr.strip()) == (["h12", "h12"], NO_NUMBA)
    arena = run_command(
        [*MANAGE, "arena", "gomoku", "hard", "easy", "--rounds=1"], tmp_path, **variables
    )
    assert (arena.returncode, NO_NUMBA in arena.stderr) == (0, True)
    mcts = run_command([*MANAGE, "arena", "wuhu", "easy", "mcts"], tmp_path, **variables)
    assert (mcts.returncode, NO_NUMBA in mcts.stderr) == (2, True)


def test_the_server_plays_and_stops_while_the_engines_first_compile(start_server, tmp_path):
    server = start_server(TEAHOUSE_SEARCH="on", NUMBA_CACHE_DIR=str(tmp_path / "cache"))
    play_one_round(start_against_hard_computer(server))
    process = find_search_process(server)
    server.process.terminate()
    server.process.wait(20)
    wait_until(lambda: not process.is_running() or process.status() == psutil.STATUS_ZOMBIE)
    assert "Traceback" not in server.output
    assert not list(tmp_path.glob("cache/*/endings.zlib"))


def test_a_table_plays_on_when_the_search_process_is_killed(start_server, engines):
    server = start_server(TEAHOUSE_SEARCH="on")
    socket = start_against_hard_computer(server)
    play_one_round(socket)
    find_search_process(server).kill()
    play_one_round(socket)
    play_one_round(socket)
