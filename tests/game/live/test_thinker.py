import asyncio
import threading
import time
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor

import psutil
import pytest

from game import bots
from game.live.engine_pool import compiler, pool
from game.live.engine_pool import search as searcher
from game.live.tasks import Tasks
from tests.support.client import start_match
from tests.support.services import wait_until
from tests.support.table_driver import TableDriver


class Bench(ThreadPoolExecutor):
    """A workshop in this process, where the players can be replaced."""

    def __init__(self, niceness=0):
        super().__init__(1)

    def close(self):
        self.shutdown(wait=False)


@pytest.fixture
async def think(monkeypatch):
    """Return a Gomoku table's thinking, in which a quick move is a1 and a searched one is h8."""
    monkeypatch.setattr(pool, "Workshop", Bench)
    monkeypatch.setattr(searcher, "Workshop", Bench)
    monkeypatch.setattr(bots, "rank_moves_by_heuristics", lambda _: ["a1"])
    monkeypatch.setattr(bots, "rank_moves", lambda _: ["h8"])
    monkeypatch.setattr(bots, "load_engine", lambda _: None)
    monkeypatch.setattr(compiler, "Workshop", Bench)
    made = pool.EnginePool(searcher.Searcher(tasks := Tasks()))
    table = TableDriver("gomoku").start().table
    await asyncio.gather(*tasks._running)

    async def moves():
        answer = await made.answer(table)
        assert answer.plain == (answer.moves == ["a1"])
        return answer.moves

    return moves


@pytest.mark.parametrize("fault", [lambda *_: 1 / 0, lambda *_: [], lambda *_: ["bid 9"]])
async def test_a_faulty_computer_player_moves_as_on_a_timeout(monkeypatch, fault):
    monkeypatch.setattr(pool, "Workshop", Bench)
    monkeypatch.setattr(bots, "rank_moves_by_heuristics", fault)
    assert await pool.EnginePool().answer(TableDriver().start().table) == (["pass"], True)


async def test_a_quick_process_that_is_slow_to_start_is_not_taken_for_hung(monkeypatch):
    class SlowToStart(Bench):
        def __init__(self):
            ThreadPoolExecutor.__init__(self, 1, initializer=time.sleep, initargs=[0.6])

    monkeypatch.setattr(pool, "Workshop", SlowToStart)
    monkeypatch.setattr(pool, "QUICK_TIMEOUT", 0.4)
    monkeypatch.setattr(bots, "rank_moves_by_heuristics", lambda _: ["bid 3"])
    assert (await pool.EnginePool().answer(TableDriver().start().table)).moves == ["bid 3"]


@pytest.mark.parametrize("fault", [lambda _: 1 / 0, lambda _: [], lambda _: ["z99"]])
async def test_a_faulty_search_gives_way_to_a_quick_move(think, monkeypatch, fault):
    assert await think() == ["h8"]
    monkeypatch.setattr(bots, "rank_moves", fault)
    assert await think() == ["a1"]


async def test_a_crashed_search_starts_again_after_a_rest(think, monkeypatch):
    def crash(_):
        raise BrokenExecutor

    with monkeypatch.context() as broken:
        broken.setattr(bots, "rank_moves", crash)
        assert await think() == ["a1"]
    assert await think() == ["a1"]
    monkeypatch.setattr(searcher, "REST_SECONDS", 0)
    assert ["h8"] in [await think() for _ in range(200)]


async def test_a_queue_shortens_the_searches_and_its_overflow_moves_quickly(think, monkeypatch):
    allowed, gate = [], threading.Event()

    def search(question):
        gate.wait()
        allowed.append(question.budget.seconds)
        return ["h8"]

    monkeypatch.setattr(bots, "rank_moves", search)
    monkeypatch.setattr(searcher, "PATIENCE_SECONDS", 60)
    *queued, overflow = [asyncio.create_task(think()) for _ in range(searcher.MOST_WAITING + 1)]
    assert await overflow == ["a1"]
    gate.set()
    assert await asyncio.gather(*queued) == [["h8"]] * searcher.MOST_WAITING
    assert allowed[0] == 1
    assert sum(allowed) < 2


async def test_a_search_that_hangs_is_not_asked_again_and_is_replaced(think, monkeypatch):
    gate = threading.Event()
    with monkeypatch.context() as hanging:
        hanging.setattr(bots, "rank_moves", lambda _: gate.wait())
        hanging.setattr(searcher, "PATIENCE_SECONDS", 0.01)
        assert await think() == ["a1"]
        hanging.setattr(
            searcher, "SearchBudget", lambda _: pytest.fail("the search is asked again")
        )
        assert await think() == ["a1"]
    monkeypatch.setattr(searcher, "REST_SECONDS", 0)
    try:
        assert ["h8"] in [await think() for _ in range(200)]
    finally:
        gate.set()


def against_hard(server):
    guest = server.create_guest()
    socket = guest.join(guest.open_table(game="gomoku", turn_seconds=0))
    socket.send("add_bot", level="hard")
    start_match([socket])
    assert socket.state["seats"][1]["level"] == "hard"
    return socket


def exchange_moves(socket):
    ply, view = socket.match["ply"], socket.match["view"]
    socket.move(next(p for p in ("a1", "o1", "a15", "o15") if p not in view["placed"]))
    socket.wait_for_state(lambda state: state["match"]["ply"] == ply + 2)


def searching_process(server):
    def find():
        family = psutil.Process(server.process.pid).children(recursive=True)
        return next((p for p in family if p.nice() > psutil.Process().nice()), None)

    wait_until(find)
    return find()


def test_the_server_plays_and_stops_while_the_engines_first_compile(start_server, tmp_path):
    server = start_server(TEAHOUSE_SEARCH="on", NUMBA_CACHE_DIR=str(tmp_path / "cache"))
    exchange_moves(against_hard(server))
    process = searching_process(server)
    server.process.terminate()
    server.process.wait(20)
    wait_until(lambda: not process.is_running() or process.status() == psutil.STATUS_ZOMBIE)
    assert "Traceback" not in server.output
    assert not list(tmp_path.glob("cache/*/endings.zlib"))


def test_a_table_plays_on_when_the_searching_process_is_killed(start_server, engines):
    server = start_server(TEAHOUSE_SEARCH="on")
    socket = against_hard(server)
    exchange_moves(socket)
    searching_process(server).kill()
    exchange_moves(socket)
    exchange_moves(socket)
