"""Computer players in a real server: their pace, and what plays when an engine cannot."""

import asyncio
import json
import sqlite3
import subprocess
import threading
from contextlib import closing, suppress
from itertools import pairwise

import psutil
import pytest

from game import bots
from game.live.engine_pool import compiler as engine_compiler
from tests.game.live.test_thinker import Bench, against_hard, exchange_moves
from tests.support.server import MANAGE, build_environment, run_command
from tests.support.services import wait_until

THREE_IN_A_ROW = {"game": "gomoku", "moves": ["h8", "a1", "h9", "a2", "h10", "a3", "h11", "h7"]}
NO_NUMBA = "numba is not installed, so the computer has only its plain players."


def starting_with(tmp_path, code):
    """Return the variables with which every Python process runs `code` first."""
    (folder := tmp_path / "startup").mkdir()
    (folder / "sitecustomize.py").write_text(code)
    return {"PYTHONPATH": str(folder)}


def advice(server):
    status, answer = server.request("/api/suggestions", {"record": THREE_IN_A_ROW})
    assert (status, answer["moves"][0]) == (200, "h12")
    return answer


@pytest.mark.slow
def test_each_computer_move_waits_for_its_pause_and_is_made_once(redis, start_server):
    """The player sits at one worker and a watcher at another, so that both hold the table."""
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
    # Each second's reading of the site's clock may correct it a little.
    assert gaps[len(gaps) // 4] > pause * 0.9
    # On time, not by the other worker's standing in, which comes 2 s late.
    assert gaps[len(gaps) // 2] < pause + 2
    assert not any(seat["plain"] for seat in watcher.state["seats"])


@pytest.mark.slow
def test_a_hung_quick_process_is_replaced_and_the_move_is_made(start_server):
    server = start_server(TEAHOUSE_COMPUTER_SECONDS="0")
    exchange_moves(socket := against_hard(server))
    family = psutil.Process(server.process.pid).children()
    [quick] = [child for child in family if "--multiprocessing-fork" in child.cmdline()]
    quick.suspend()
    try:
        exchange_moves(socket)
        wait_until(lambda: not quick.is_running())
    finally:
        with suppress(psutil.NoSuchProcess):
            quick.kill()
    assert "The quick computer process is replaced" in server.output
    assert "Traceback" not in server.output


@pytest.mark.slow
def test_a_game_without_an_engine_leaves_the_others_theirs(start_server, engines, tmp_path):
    code = f"""
import sys
sys.path.insert(0, {MANAGE[1].removesuffix("manage.py")!r})
from game import bots
others = dict(bots.LADDERS)
bots.LADDERS.clear()
bots.LADDERS.update(noughts=others["wuhu"], **others)
"""
    variables = starting_with(tmp_path, code)
    server = start_server(TEAHOUSE_SEARCH="on", TEAHOUSE_RATE_LIMITS="off", **variables)
    wait_until(lambda: not advice(server)["plain"], seconds=120)
    exchange_moves(socket := against_hard(server))
    assert not socket.state["seats"][1]["plain"]
    assert "noughts has no engine" in server.output


@pytest.mark.slow
def test_without_numba_the_plain_players_play_and_say_so(start_server, tmp_path):
    variables = starting_with(tmp_path, "import sys; sys.modules.update(numba=None, numpy=None)")
    server = start_server(TEAHOUSE_SEARCH="on", **variables)
    exchange_moves(socket := against_hard(server))
    assert [seat["plain"] for seat in socket.state["seats"]] == [False, True]
    assert advice(server)["plain"]
    assert server.output.count(NO_NUMBA) == 1
    assert "Traceback" not in server.output

    suggest = subprocess.run(
        [*MANAGE, "suggest"],
        input=f"{json.dumps(THREE_IN_A_ROW)}\n" * 2,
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


async def test_the_game_in_demand_compiles_first_and_a_failure_is_that_games_alone(monkeypatch):
    ready, has_begun, killed = [], threading.Event(), threading.Event()

    class Killable(Bench):
        def close(self):
            killed.set()
            super().close()

    def load(game):
        if not has_begun.is_set():
            has_begun.set()
            killed.wait()
            raise OSError("killed")
        assert game != "broken"

    async def note(game):
        ready.append(game)

    monkeypatch.setattr(engine_compiler, "Workshop", Killable)
    monkeypatch.setattr(bots, "load_engine", load)
    compiler = engine_compiler.EngineCompiler(["first", "broken", "third", "wanted"], note)
    running = asyncio.create_task(compiler.run())
    await asyncio.to_thread(has_begun.wait)
    compiler.prioritise("wanted")
    await running
    assert ready == ["wanted", "first", "third"]
