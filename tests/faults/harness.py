"""Matches that keep playing while a test breaks something, and the checks made afterwards."""

import json
import random
import threading
import time
from collections import defaultdict
from contextlib import suppress

import msgspec
from websockets.exceptions import WebSocketException

from game.rules import GAMES
from tests.support.client import choose_random_move
from tests.support.services import wait_until

TURN_SECONDS = 5
OUTAGE_SECONDS = TURN_SECONDS + 3
"""Real time that a fault must last: a whole turn, and the 3 s until a sweeper would time it out."""
STAKE = 10
_EXPECTED_ERRORS = {"unavailable", "connection_lost", "wrong_match", "match_running"}


def _choose_point_in_own_rows(view, rng):
    """Return a Gomoku move far from the other colour, so that matches end quickly."""
    rows = (1, 2) if view["colour"] == "black" else (14, 15)
    points = {f"{column}{row}" for column in "abcdefghi" for row in rows}
    return rng.choice(sorted(points - {*view["black"], *view["white"]}))


_CHOOSERS = {"doudizhu": choose_random_move, "gomoku": _choose_point_in_own_rows}


class RecordedTable:
    def __init__(self, server, game, seats, **clock):
        self.game, self.guests = game, [server.create_guest() for _ in range(seats)]
        self.code = self.guests[0].open_table(game=game, stake=STAKE, **clock)
        self.shown = []
        """For each state that was received: the player's name, their seat, and the match."""
        self.sent = defaultdict(dict)
        """For each match and ply, the moves that were tried and through which server."""
        self.error_codes = []
        self.has_rematch = {}

    @property
    def position_count(self):
        return len({(match["id"], match["ply"]) for *_, match in list(self.shown)})

    @property
    def is_over(self):
        return False in self.has_rematch.values()


class Player(threading.Thread):
    """One tab. It moves on its turn, retries when refused, and reconnects to any live server."""

    def __init__(self, traffic, table, guest, preferred_server):
        super().__init__(daemon=True)
        self.traffic, self.table, self.guest, self.preferred_server = (
            traffic,
            table,
            guest,
            preferred_server,
        )
        self.rng, self.version = random.Random(len(traffic.players)), 0
        self.server = self.failure = None

    def run(self):
        try:
            while not self.traffic.is_stopped:
                self.traffic.may_connect.wait()
                alive = [s for s in self.traffic.servers if s.process.poll() is None]
                with suppress(OSError, WebSocketException):
                    if alive:
                        self._play_on(
                            self.preferred_server if self.preferred_server in alive else alive[0]
                        )
                time.sleep(0.2)
        except Exception as failure:
            self.failure = failure

    def _play_on(self, server):
        socket, tried = self.guest.connect(self.table.code, server), None
        self.server = server
        with socket.connection:
            while not self.traffic.is_stopped:
                # Everyone acts on the same tick, so that two tabs of one player truly race.
                try:
                    frame = socket.receive(self.traffic.tick - time.monotonic() % self.traffic.tick)
                except TimeoutError:
                    command = socket.state and self._get_next_command(socket.state)
                    if command and command != tried:
                        self._send(socket, tried := command)
                    continue
                if frame["type"] == "state":
                    self._record_state(frame)
                elif frame["type"] == "error":
                    self.table.error_codes.append(frame["error"])
                    tried = None

    def _record_state(self, state):
        assert state["version"] >= self.version, "a state went back after a reconnection"
        self.version = state["version"]
        if state["match"]:
            self.table.shown.append((self.guest.name, state["seat"], state["match"]))

    def _get_next_command(self, state):
        """Return the command that is due, as its type and what it applies to, or False."""
        match = state["match"]
        if state["phase"] == "playing":
            return match["turn"] == state["seat"] and ("move", match["id"], match["ply"])
        last = match and match["id"]
        return self.table.has_rematch.setdefault(last, not self.traffic.is_finishing) and (
            "ready",
            last,
        )

    def _send(self, socket, command):
        if command[0] == "ready":
            return socket.send("ready", ready=True)
        move = _CHOOSERS[self.table.game](socket.match["view"], self.rng)
        self.table.sent[command[1:]][_normalize_move(self.table.game, move)] = self.server
        return socket.move(move)


class Traffic:
    """Four tables whose players are spread over the servers.

    At the last table every player has a tab on each server, so that their moves race.
    """

    def __init__(self, servers):
        self.servers, self.players, self.tick = servers, [], 0.25
        self.is_finishing = self.is_stopped = False
        self.may_connect = threading.Event()
        self.may_connect.set()
        self.tables = [
            RecordedTable(servers[0], "doudizhu", 3, turn_seconds=TURN_SECONDS),
            RecordedTable(servers[0], "gomoku", 2, turn_seconds=TURN_SECONDS),
            RecordedTable(
                servers[0], "gomoku", 2, total_seconds=2 * TURN_SECONDS, increment_seconds=1
            ),
            RecordedTable(servers[0], "doudizhu", 3, turn_seconds=TURN_SECONDS),
        ]
        for table in self.tables:
            for seat, guest in enumerate(table.guests):
                its_servers = (
                    servers if table is self.tables[-1] else [servers[seat % len(servers)]]
                )
                for preferred_server in its_servers:
                    self.players.append(Player(self, table, guest, preferred_server))

    def __enter__(self):
        for player in self.players:
            player.start()
        return self

    def __exit__(self, *_):
        self.is_stopped = True
        self.may_connect.set()
        for player in self.players:
            player.join(15)

    def wait_for_moves(self, moves=3):
        goals = [(table, table.position_count + moves) for table in self.tables]
        self._wait(lambda: all(table.position_count >= goal for table, goal in goals))

    def expect_refusals(self):
        """Wait through a fault that stops all moves, and check that every table was told."""
        counts = [(table, len(table.error_codes)) for table in self.tables]
        time.sleep(OUTAGE_SECONDS)
        for table, count in counts:
            assert "unavailable" in table.error_codes[count:]

    def finish_and_verify(self):
        self.is_finishing, self.tick = True, 0.04
        self._wait(lambda: all(table.is_over for table in self.tables))
        self.__exit__()
        for table in self.tables:
            assert set(table.error_codes) <= _EXPECTED_ERRORS
            _check_points(table, _check_moves(table))
        assert "FAILED" not in self.servers[0].run("audit")

    def _wait(self, condition):
        def check():
            for player in self.players:
                if player.failure:
                    raise player.failure
            return condition()

        wait_until(check, seconds=60)


def _normalize_move(game, move):
    return str(GAMES[game].read_move(move))


def _check_moves(table):
    """Replay each record, and return the scores of those that were played out."""
    rules, states, scores = GAMES[table.game], {}, {}
    for match in {match["id"] for *_, match in table.shown}:
        record = table.guests[0].get(f"/api/matches/{match}")
        assert not record.get("ending"), "a match ended on time, or was abandoned"
        state = states[match, 0] = rules.start(record["options"], record.get("setup", {}))
        for ply, move in enumerate(record["moves"]):
            assert move in table.sent[match, ply], "a move was doubled, or made for a player"
            state = states[match, ply + 1] = rules.play(state, rules.read_move(move))
        assert rules.scores(state) is not None, "a match did not end"
        if not rules.is_void(state):
            scores[match] = rules.scores(state)
    for _, seat, match in table.shown:
        assert (match["id"], match["ply"]) in states, "a shown move was lost"
        view = rules.view(states[match["id"], match["ply"]], seat)
        assert match["view"] == json.loads(msgspec.json.encode(view)), "a shown move was replaced"
    return scores


def _check_points(table, scores):
    seats = {(name, match["id"]): seat for name, seat, match in table.shown}
    for guest in table.guests:
        entries = guest.ledger()
        paid = [
            (entry["match"], entry["amount"]) for entry in entries if entry["reason"] == "match"
        ]
        due = [(match, STAKE * scores[match][seats[guest.name, match]]) for match in scores]
        assert sorted(paid) == sorted(due), "points did not settle once"
        assert not {entry["reason"] for entry in entries} & {"leave", "timeouts"}
