"""A large tournament beside ordinary tables: python -m benchmarks.tournament

It starts a server, and runs a Swiss event of Gomoku. Each player waits on `/ws/me`, follows the
round's notification to their table, and plays a short game. It times each round from the
organiser's request until the last player has their seat. Meanwhile another process plays at
ordinary tables, and times each move until its `state` arrives.
"""

import argparse
import asyncio
import json
import math
import multiprocessing
import os
import random
import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.load.servers import find_free_port, run_server, scratch_database

MOVE_SECONDS = 1.0
"""A tournament player's mean time for a move. The others' moves come twice as fast."""
PLIES = 8
ROUND_TIMEOUT = 180

Timing = tuple[float, float]
"""When something began, by the system's clock, and how long it took."""


class Guest:
    def __init__(self, port: int) -> None:
        self.port, self.headers = port, dict[str, str]()
        self.headers["Authorization"] = f"Bearer {self.call('/api/guests', {})['token']}"

    def call(self, path: str, body: object = None) -> Any:
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            method, data = ("GET", None) if body is None else ("POST", json.dumps(body))
            connection.request(method, path, data, self.headers)
            response = connection.getresponse()
            if response.status >= 400:
                raise RuntimeError(f"{path}: {response.read().decode()}")
            return json.load(response)

    def connect(self, path: str) -> connect:
        address = f"ws://127.0.0.1:{self.port}{path}"
        return connect(address, additional_headers=self.headers, proxy=None, open_timeout=60)


async def _receive(socket: ClientConnection, kind: str) -> Any:
    while (frame := json.loads(await socket.recv()))["type"] != kind:
        if frame["type"] == "error":
            raise RuntimeError(frame["message"])
    return frame


async def _play_game(
    socket: ClientConnection, state: Any, plies: int, pace: float, moves: list[Timing]
) -> Any:
    """Play stones that make no line, and resign at ply `plies`. Return the last state."""
    previous = state["match"] and state["match"]["id"]
    await socket.send('{"type": "ready", "ready": true}')
    while not state["match"] or state["match"]["id"] == previous:
        state = await _receive(socket, "state")
    while (match := state["match"])["scores"] is None:
        ply, sent = match["ply"], None
        if match["turn"] == state["seat"]:
            await asyncio.sleep(pace * random.uniform(0.5, 1.5))
            point = f"{'acegikmo'[ply % 8]}{ply // 8 * 2 + 1}"
            move = {"type": "move", "match": match["id"], "ply": ply, "move": point}
            sent = time.time()
            await socket.send(json.dumps(move if ply < plies else {"type": "resign"}))
        while state["match"]["ply"] == ply and state["match"]["scores"] is None:
            state = await _receive(socket, "state")
        if sent:
            moves.append((sent, time.time() - sent))
    return state


async def _play_round(guest: Guest, notifications: ClientConnection) -> float:
    """Wait for the call to a table and play there. Return when the seat was shown."""
    code = (await _receive(notifications, "notification"))["url"].rpartition("/")[2]
    async with guest.connect(f"/ws/tables/{code}") as socket:
        state, seated_at = await _receive(socket, "state"), time.time()
        assert state["seat"] is not None
        await asyncio.sleep(MOVE_SECONDS * random.uniform(0.5, 1.5))
        await _play_game(socket, state, PLIES + random.randrange(2), MOVE_SECONDS, [])
    return seated_at


async def _run_rounds(organiser: Guest, path: str, guests: list[Guest], count: int) -> list[Timing]:
    sockets = [await guest.connect("/ws/me") for guest in guests]
    starts = []
    for number in range(1, count + 1):
        async with asyncio.timeout(ROUND_TIMEOUT):
            players = asyncio.gather(*map(_play_round, guests, sockets))
            tapped_at = time.time()
            await asyncio.to_thread(organiser.call, f"{path}/rounds", {"round": number})
            answered = time.time() - tapped_at
            starts.append((tapped_at, seated := max(await players) - tapped_at))
            print(f"round {number}: paired in {answered:.2f} s, all seated in {seated:.2f} s")
            while (await asyncio.to_thread(organiser.call, path))["phase"] == "playing":  # noqa: ASYNC110
                await asyncio.sleep(0.2)
    await asyncio.gather(*(socket.close() for socket in sockets))
    return starts


def _play_ordinary_tables(port: int, count: int, started: Any, stop: Any) -> list[Timing]:
    moves: list[Timing] = []
    seats = []
    for _ in range(count):
        guests = Guest(port), Guest(port)
        code = guests[0].call("/api/tables", {"game": "gomoku", "turn_seconds": 0})["code"]
        seats += [(guest, code) for guest in guests]

    async def keep_playing(guest: Guest, code: str) -> None:
        async with guest.connect(f"/ws/tables/{code}") as socket:
            state = await _receive(socket, "state")
            while True:
                state = await _play_game(socket, state, 60, MOVE_SECONDS / 2, moves)

    async def play_until_stopped() -> None:
        async with asyncio.TaskGroup() as group:
            players = [group.create_task(keep_playing(*seat)) for seat in seats]
            started.set()
            await asyncio.to_thread(stop.wait)
            for player in players:
                player.cancel()

    asyncio.run(play_until_stopped())
    return moves


def _summarize(name: str, moves: list[Timing]) -> str:
    times = sorted(1e3 * seconds for _, seconds in moves) or [math.nan]
    median, p99 = (times[math.ceil(share * len(times)) - 1] for share in (0.5, 0.99))
    return f"{len(moves)} {name}: median {median:.0f} ms, p99 {p99:.0f} ms, max {times[-1]:.0f} ms"


def _measure(port: int, options: argparse.Namespace) -> None:
    organiser, *guests = (Guest(port) for _ in range(options.players + 1))
    request = {"game": "gomoku", "format": "swiss", "rounds": options.rounds}
    path = f"/api/tournaments/{organiser.call('/api/tournaments', request)['code']}"
    for guest in guests:
        guest.call(f"{path}/players", {})
    with multiprocessing.Manager() as manager, ProcessPoolExecutor(1) as pool:
        started, stop = manager.Event(), manager.Event()
        others = pool.submit(_play_ordinary_tables, port, options.tables, started, stop)
        try:
            started.wait(60)
            starts = asyncio.run(_run_rounds(organiser, path, guests, options.rounds))
        finally:
            stop.set()
        moves = [move for move in others.result() if move[0] >= starts[0][0]]
    during = [move for move in moves if any(at <= move[0] <= at + took for at, took in starts)]
    print(_summarize(f"moves at {options.tables} other tables", moves))
    print(_summarize("of them while a round was starting", during))
    result = organiser.call(path)
    points = sum(row["points"] for row in result["standings"])
    print(f"{result['phase']}: {len(result['tables'])} tables, {points:g} points in the standings")


@contextmanager
def _serve(options: argparse.Namespace) -> Iterator[int]:
    port = find_free_port()
    # Never the host's own database, Redis or settings.
    excluded = ("TEAHOUSE_", "DATABASE_URL", "REDIS_URL")
    env = {name: value for name, value in os.environ.items() if not name.startswith(excluded)}
    with ExitStack() as stack:
        data = stack.enter_context(tempfile.TemporaryDirectory())
        env |= {"TEAHOUSE_DATA": data, "TEAHOUSE_RATE_LIMITS": "off", "TEAHOUSE_SEARCH": "off"}
        if options.database_url:
            env["DATABASE_URL"], _ = stack.enter_context(scratch_database(options.database_url))
        flags = f"--port {port} --server {options.server} --workers {options.workers}"
        command = [sys.executable, "manage.py", "serve", *flags.split()]
        stack.enter_context(run_server(command, env, port, Path(data) / "stderr"))
        yield port


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=512, help="an even number")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--tables", type=int, default=20, help="ordinary tables beside the event")
    parser.add_argument("--server", choices=["daphne", "uvicorn"], default="daphne")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--database-url", help="a PostgreSQL on loopback; by default, SQLite")
    options = parser.parse_args()
    if options.players % 2 or not 0 < options.rounds < options.players:
        parser.error("give an even number of players, and fewer rounds than players")
    # Each player has two sockets, which is more than the usual limit of 1,024 files.
    _soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 10_240), hard))
    with _serve(options) as port:
        _measure(port, options)


if __name__ == "__main__":
    main()
