"""How much computer players delay the event loop: python -m benchmarks.computer_tables

It starts a server, and times pings on an idle socket: alone, and then beside tables at which one
person plays hinted moves against hard computers. A ping's time includes any lag of the loop.
"""

import argparse
import asyncio
import json
import os
import statistics
import sys
import tempfile
import time
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.load.servers import find_free_port, run_server
from game import bots
from game.rules import GAMES

_PERSON_SECONDS = 1.0


def _post(port: int, path: str, body: object, headers: dict[str, str]) -> Any:
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("POST", path, json.dumps(body), headers)
    return json.load(connection.getresponse())


async def _open_table(port: int, game: str) -> ClientConnection:
    headers = {"Authorization": f"Bearer {_post(port, '/api/guests', {}, {})['token']}"}
    code = _post(port, "/api/tables", {"game": game, "turn_seconds": 0}, headers)["code"]
    address = f"ws://127.0.0.1:{port}/ws/tables/{code}"
    return await connect(address, additional_headers=headers, proxy=None)


async def _play_by_hints(connection: ClientConnection, waits: list[float]) -> None:
    """Play hinted moves, and record how long each computer's move took, its pause included."""
    position, since, was_computer = None, 0.0, False

    async def send(kind: str, **fields: object) -> None:
        await connection.send(json.dumps({"type": kind, **fields}))

    for _ in range(json.loads(await connection.recv())["seats"].count(None)):
        await send("add_bot", level="hard")
    await send("ready", ready=True)
    async for text in connection:
        frame = json.loads(text)
        if frame["type"] == "hint":
            await asyncio.sleep(_PERSON_SECONDS)
            await send("move", match=frame["match"], ply=frame["ply"], move=frame["moves"][0])
        elif (match := frame.get("match")) and position != (match["id"], match["ply"]):
            position = (match["id"], match["ply"])
            if was_computer:
                waits.append(time.monotonic() - since)
            since, was_computer = time.monotonic(), match["turn"] not in (None, frame["seat"])
            if not was_computer:
                await (send("ready", ready=True) if match["turn"] is None else send("hint"))


async def _time_pings(connection: ClientConnection, seconds: float) -> list[float]:
    times, end = [], time.monotonic() + seconds
    while (sent := time.monotonic()) < end:
        await connection.send('{"type": "ping"}')
        while json.loads(await connection.recv())["type"] != "pong":
            pass
        times.append(time.monotonic() - sent)
        await asyncio.sleep(0.02)
    return times


def _summarize(name: str, times: list[float]) -> str:
    cuts = statistics.quantiles(times, n=100, method="inclusive")
    figures = {"median": cuts[49], "p99": cuts[98], "longest": max(times)}
    return f"{len(times)} {name}: " + ", ".join(f"{k} {1e3 * v:.1f} ms" for k, v in figures.items())


async def _measure(port: int, tables: int, seconds: float) -> None:
    probe = await _open_table(port, "gomoku")
    await asyncio.sleep(15)  # The engines load.
    print(_summarize("pings alone", await _time_pings(probe, seconds / 6)))
    waits: list[float] = []
    connections = [await _open_table(port, game) for game in islice(cycle(GAMES), tables)]
    players = [asyncio.create_task(_play_by_hints(connection, waits)) for connection in connections]
    print(_summarize(f"pings beside {tables} tables", await _time_pings(probe, seconds)))
    print(_summarize("computer moves", waits))
    await asyncio.gather(*(connection.close() for connection in [probe, *connections]))
    await asyncio.gather(*players, return_exceptions=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    bots.load_all_engines()
    port = find_free_port()
    with tempfile.TemporaryDirectory() as data:
        # Never the host's own database or Redis.
        env = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "REDIS_URL")}
        env |= {"TEAHOUSE_DATA": data, "TEAHOUSE_RATE_LIMITS": "off"}
        command = [sys.executable, "manage.py", "serve", "--port", str(port)]
        with run_server(command, env, port, Path(data) / "stderr"):
            asyncio.run(_measure(port, options.tables, options.seconds))


if __name__ == "__main__":
    main()
