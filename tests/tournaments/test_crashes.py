"""Two workers on PostgreSQL, one of which is killed at each step of a round."""

import sys
from contextlib import suppress
from itertools import combinations
from pathlib import Path

import psycopg
import pytest
from websockets.exceptions import WebSocketException

from tests.support.services import wait_until
from tests.tournaments.client import TournamentClient

COMMAND = [sys.executable, str(Path(__file__).with_name("crashing_server.py"))]


class Site:
    def __init__(self, servers):
        self.servers = servers
        self.event = TournamentClient(servers[0], 4, game="gomoku", format="swiss", break_seconds=0)
        self.ranks = {guest.name: rank for rank, guest in enumerate(self.event.guests)}

    def survive(self, attempt, *steps):
        """Try until it succeeds and a worker has died at each step. The survivor carries on."""
        files = [self.servers[0].data / f"crash-{step}" for step in steps]

        def try_once():
            alive = [server for server in self.servers if server.process.poll() is None]
            self.event.server = alive[0] if alive else self.servers[0].start()
            with suppress(OSError, WebSocketException):
                return attempt()

        for server in self.servers:
            if server.process.poll() is not None:
                server.start()
        for file in files:
            file.touch()
        return wait_until(
            lambda: (done := try_once()) and not any(map(Path.exists, files)) and done, 90
        )

    def play(self, index):
        """Go on with a table, whose earlier entrant wins. Return true once it has a result."""
        tables = self.event.read()["tables"]
        if len(tables) <= index or tables[index]["scores"]:
            return len(tables) > index
        sockets = self.event.join(tables[index])
        if sockets[-1].state["phase"] == "waiting":
            for socket in sockets:
                socket.send("ready", ready=True)
        elif sockets[-1].state["phase"] == "playing":
            names = tables[index]["players"]
            sockets[names.index(max(names, key=self.ranks.get))].send("resign")
        for socket in sockets:
            socket.send("ping")
            while socket.receive()["type"] != "pong":
                pass
            socket.close()
        return False


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGKILL")
def test_no_pairing_result_or_reward_is_lost_or_repeated(start_server, postgres, redis):
    url = postgres.create_database()
    variables = {"DATABASE_URL": url, "REDIS_URL": redis.url, "TEAHOUSE_RATE_LIMITS": "off"}
    site = Site([start_server(command=COMMAND, **variables) for _ in range(2)])
    event = site.event
    with psycopg.connect(url) as database:
        database.execute("UPDATE tournaments_tournament SET first_reward = 90, third_reward = 10")

    site.survive(lambda: event.start_round(1)[0] == 200, "seated-committed")
    site.survive(lambda: site.play(0), "played")
    site.survive(lambda: site.play(1) and event.read()["round"] == 2, "paired")
    site.survive(lambda: site.play(2), "counted", "counted-committed")
    site.survive(lambda: site.play(3) and event.read()["round"] == 3, "seated")
    site.survive(lambda: site.play(4))
    site.survive(lambda: site.play(5), "rewarded", "rewarded-committed")
    state = site.survive(event.read)

    names = list(site.ranks)
    met = [tuple(sorted(table["players"], key=site.ranks.get)) for table in state["tables"]]
    assert (state["phase"], sorted(met)) == ("finished", sorted(combinations(names, 2)))
    standings = [(row["name"], row["points"]) for row in state["standings"]]
    assert standings == list(zip(names, [3, 2, 1, 0], strict=True))
    paid = [[e["amount"] for e in g.ledger() if e["reason"] == "tournament"] for g in event.guests]
    assert paid == [[90], [], [10], []]
    with psycopg.connect(url) as database:
        tables = ("game_table", "game_match", "accounts_notification")
        counts = [database.execute(f"SELECT count(*) FROM {each}").fetchone()[0] for each in tables]
    assert counts == [6, 6, 3 * 4 + 5]  # Each round calls the players, and the end tells everyone.
    assert not any("Traceback" in server.output for server in site.servers)
