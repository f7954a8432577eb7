"""How much computer players delay the event loop: python -m benchmarks.computer_tables

It starts a server, and times pings on an idle socket: alone, and then beside tables at which one
person plays hinted moves against hard computers. A ping's time includes any lag of the loop.
"""

import argparse
import asyncio
import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from websockets.asyncio.client import ClientConnection, connect

from game import bots
from game.rules import GAMES

_MANAGE = Path(__file__).parents[1] / "manage.py"
_PERSON_SECONDS = 1.0


def _post(port: int, path: str, body: object, headers: dict[str, str]) -> Any:
    line = HTTPConnection("127.0.0.1", port)
    line.request("POST", path, json.dumps(body), headers)
    return json.load(line.getresponse())


async def _open_table(port: int, game: str) -> ClientConnection:
    headers = {"Authorization": f"Bearer {_post(port, '/api/guests', {}, {})['token']}"}
    code = _post(port, "/api/tables", {"game": game, "turn_seconds": 0}, headers)["code"]
    address = f"ws://127.0.0.1:{port}/ws/tables/{code}"
    return await connect(address, additional_headers=headers, proxy=None)


async def _play(line: ClientConnection, waits: list[float]) -> None:
    """Note how long each computer's move took, its pause included."""
    moment, since, was_computer = None, 0.0, False

    async def send(kind: str, **fields: object) -> None:
        await line.send(json.dumps({"type": kind, **fields}))

    for _ in range(json.loads(await line.recv())["seats"].count(None)):
        await send("add_bot", level="hard")
    await send("ready", ready=True)
    async for text in line:
        frame = json.loads(text)
        if frame["type"] == "hint":
            await asyncio.sleep(_PERSON_SECONDS)
            await send("move", match=frame["match"], ply=frame["ply"], move=frame["moves"][0])
        elif (match := frame.get("match")) and moment != (moment := (match["id"], match["ply"])):
            if was_computer:
                waits.append(time.monotonic() - since)
            since, was_computer = time.monotonic(), match["turn"] not in (None, frame["seat"])
            if not was_computer:
                await (send("ready", ready=True) if match["turn"] is None else send("hint"))


async def _ping(line: ClientConnection, seconds: float) -> list[float]:
    times, end = [], time.monotonic() + seconds
    while (sent := time.monotonic()) < end:
        await line.send('{"type": "ping"}')
        while json.loads(await line.recv())["type"] != "pong":
            pass
        times.append(time.monotonic() - sent)
        await asyncio.sleep(0.02)
    return times


def _summary(name: str, times: list[float]) -> str:
    cuts = statistics.quantiles(times, n=100, method="inclusive")
    figures = {"median": cuts[49], "p99": cuts[98], "longest": max(times)}
    return f"{len(times)} {name}: " + ", ".join(f"{k} {1e3 * v:.1f} ms" for k, v in figures.items())


async def _measure(port: int, tables: int, seconds: float) -> None:
    probe = await _open_table(port, "gomoku")
    await asyncio.sleep(15)  # The engines load.
    print(_summary("pings alone", await _ping(probe, seconds / 6)))
    waits: list[float] = []
    lines = [await _open_table(port, game) for game in islice(cycle(GAMES), tables)]
    players = [asyncio.create_task(_play(line, waits)) for line in lines]
    print(_summary(f"pings beside {tables} tables", await _ping(probe, seconds)))
    print(_summary("computer moves", waits))
    await asyncio.gather(*(line.close() for line in [probe, *lines]))
    await asyncio.gather(*players, return_exceptions=True)


def _wait_until_up(port: int) -> None:
    for _ in range(300):
        with suppress(OSError):
            line = HTTPConnection("127.0.0.1", port)
            line.request("GET", "/healthz")
            if line.getresponse().status == 200:
                return
        time.sleep(0.2)
    sys.exit("The server did not start.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    bots.load_all_engines()
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with tempfile.TemporaryDirectory() as data:
        # Never the host's own database or Redis.
        env = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "REDIS_URL")}
        env |= {"TEAHOUSE_DATA": data, "TEAHOUSE_RATE_LIMITS": "off"}
        command = [sys.executable, str(_MANAGE), "serve", "--port", str(port)]
        with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as server:
            try:
                _wait_until_up(port)
                asyncio.run(_measure(port, options.tables, options.seconds))
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
