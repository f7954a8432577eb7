"""The engine pool, with threads in place of its processes so that players can be patched."""

import asyncio
import threading
import time
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from game import bots
from game.live.engine_pool import compiler, pool, search
from game.live.tasks import BackgroundTasks
from game.tables.state import SeatedPlayer
from tests.support.table_driver import TableDriver


class ThreadEngineProcess(ThreadPoolExecutor):
    def __init__(self, niceness=0):
        super().__init__(1)

    def kill(self):
        self.shutdown(wait=False)


@pytest.fixture
async def ask_pool(monkeypatch):
    """Return a function that asks the pool for moves. Heuristics play a1, and a search h8."""
    monkeypatch.setattr(pool, "EngineProcess", ThreadEngineProcess)
    monkeypatch.setattr(search, "EngineProcess", ThreadEngineProcess)
    monkeypatch.setattr(bots, "rank_moves_by_heuristics", lambda _: ["a1"])
    monkeypatch.setattr(bots, "rank_moves", lambda _: ["h8"])
    monkeypatch.setattr(bots, "load_engine", lambda _: None)
    monkeypatch.setattr(compiler, "EngineProcess", ThreadEngineProcess)
    engine_pool = pool.EnginePool(search.SearchEngine(tasks := BackgroundTasks()))
    table = TableDriver("gomoku").start().table
    await asyncio.gather(*tasks._running)

    async def moves():
        ranked = await engine_pool.rank_moves(table)
        assert ranked.plain == (ranked.moves == ["a1"])
        return ranked.moves

    return moves


@pytest.mark.parametrize("fault", [lambda *_: 1 / 0, lambda *_: [], lambda *_: ["bid 9"]])
async def test_a_faulty_computer_player_moves_as_on_a_timeout(monkeypatch, fault):
    monkeypatch.setattr(pool, "EngineProcess", ThreadEngineProcess)
    monkeypatch.setattr(bots, "rank_moves_by_heuristics", fault)
    assert await pool.EnginePool().rank_moves(TableDriver().start().table) == (["pass"], True)


async def test_moves_for_a_person_or_a_replay_are_asked_for_as_advice(monkeypatch):
    asked, table = [], TableDriver().start().table
    monkeypatch.setattr(pool, "EngineProcess", ThreadEngineProcess)
    monkeypatch.setattr(bots, "rank_moves_by_heuristics", lambda r: asked.append(r) or ["pass"])
    computers = replace(table, seats=(SeatedPlayer("Longjing"),) * 3)
    await pool.EnginePool().rank_moves(table)
    await pool.EnginePool().rank_moves(computers)
    await pool.EnginePool().rank_moves(computers, is_advice=True)
    assert [request.is_advice for request in asked] == [True, False, True]


async def test_a_process_that_is_slow_to_start_is_not_replaced_as_hung(monkeypatch):
    class SlowToStart(ThreadEngineProcess):
        def __init__(self):
            ThreadPoolExecutor.__init__(self, 1, initializer=time.sleep, initargs=[0.6])

    monkeypatch.setattr(pool, "EngineProcess", SlowToStart)
    monkeypatch.setattr(pool, "HEURISTIC_TIMEOUT", 0.4)
    monkeypatch.setattr(bots, "rank_moves_by_heuristics", lambda _: ["bid 3"])
    assert (await pool.EnginePool().rank_moves(TableDriver().start().table)).moves == ["bid 3"]


@pytest.mark.parametrize("fault", [lambda _: 1 / 0, lambda _: [], lambda _: ["z99"]])
async def test_a_faulty_search_falls_back_to_heuristics(ask_pool, monkeypatch, fault):
    assert await ask_pool() == ["h8"]
    monkeypatch.setattr(bots, "rank_moves", fault)
    assert await ask_pool() == ["a1"]


async def test_a_crashed_search_restarts_after_the_interval(ask_pool, monkeypatch):
    def crash(_):
        raise BrokenExecutor

    with monkeypatch.context() as broken:
        broken.setattr(bots, "rank_moves", crash)
        assert await ask_pool() == ["a1"]
    assert await ask_pool() == ["a1"]
    monkeypatch.setattr(search, "RESTART_INTERVAL", 0)
    assert ["h8"] in [await ask_pool() for _ in range(200)]


async def test_a_queue_shortens_the_searches_and_its_overflow_uses_heuristics(
    ask_pool, monkeypatch
):
    budgets, gate = [], threading.Event()

    def slow_search(request):
        gate.wait()
        budgets.append(request.budget.seconds)
        return ["h8"]

    monkeypatch.setattr(bots, "rank_moves", slow_search)
    monkeypatch.setattr(search, "SEARCH_TIMEOUT", 60)
    *queued, overflow = [
        asyncio.create_task(ask_pool()) for _ in range(search.MAX_QUEUED_SEARCHES + 1)
    ]
    assert await overflow == ["a1"]
    gate.set()
    assert await asyncio.gather(*queued) == [["h8"]] * search.MAX_QUEUED_SEARCHES
    assert budgets[0] == 1
    assert sum(budgets) < 2


async def test_a_search_that_hangs_is_not_asked_again_and_is_replaced(ask_pool, monkeypatch):
    gate = threading.Event()
    with monkeypatch.context() as hanging:
        hanging.setattr(bots, "rank_moves", lambda _: gate.wait())
        hanging.setattr(search, "SEARCH_TIMEOUT", 0.01)
        assert await ask_pool() == ["a1"]
        hanging.setattr(search, "SearchBudget", lambda _: pytest.fail("the search is asked again"))
        assert await ask_pool() == ["a1"]
    monkeypatch.setattr(search, "RESTART_INTERVAL", 0)
    try:
        assert ["h8"] in [await ask_pool() for _ in range(200)]
    finally:
        gate.set()


async def test_a_requested_game_compiles_first_and_a_failure_affects_only_its_game(monkeypatch):
    compiled, has_begun, killed = [], threading.Event(), threading.Event()

    class Killable(ThreadEngineProcess):
        def kill(self):
            killed.set()
            super().kill()

    def load(game):
        if not has_begun.is_set():
            has_begun.set()
            killed.wait()
            raise OSError("killed")
        assert game != "broken"

    async def on_compiled(game):
        compiled.append(game)

    monkeypatch.setattr(compiler, "EngineProcess", Killable)
    monkeypatch.setattr(bots, "load_engine", load)
    engine_compiler = compiler.EngineCompiler(["first", "broken", "third", "wanted"], on_compiled)
    running = asyncio.create_task(engine_compiler.run())
    await asyncio.to_thread(has_begun.wait)
    engine_compiler.prioritise("wanted")
    await running
    assert compiled == ["wanted", "first", "third"]
