"""Matches kept in play while something breaks, and the promises that must hold afterwards."""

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
LONGER_THAN_A_TURN = TURN_SECONDS + 3
"""By then another process would have stepped in to call time."""
STAKE = 10
_HARMLESS = {"unavailable", "connection_lost", "wrong_match", "match_running"}


def _in_own_rows(view, random):
    rows = (1, 2) if view["colour"] == "black" else (14, 15)
    points = {f"{column}{row}" for column in "abcdefghi" for row in rows}
    return random.choice(sorted(points - {*view["black"], *view["white"]}))


_CHOOSERS = {"doudizhu": choose_random_move, "gomoku": _in_own_rows}


class Table:
    def __init__(self, server, game, seats, **clock):
        self.game, self.guests = game, [server.create_guest() for _ in range(seats)]
        self.code = self.guests[0].open_table(game=game, stake=STAKE, **clock)
        self.shown = []
        """Who saw it, from which seat, and the match."""
        self.sent = defaultdict(dict)
        """For each match and ply, the moves that were tried and through which server."""
        self.refused = []
        self.has_rematch = {}

    @property
    def moments(self):
        return len({(match["id"], match["ply"]) for *_, match in list(self.shown)})

    @property
    def is_over(self):
        return False in self.has_rematch.values()


class Player(threading.Thread):
    """Moves when on turn, tries again when refused, and finds another server when cut off."""

    def __init__(self, hall, table, guest, home):
        super().__init__(daemon=True)
        self.hall, self.table, self.guest, self.home = hall, table, guest, home
        self.random, self.version = random.Random(len(hall.players)), 0
        self.server = self.failure = None

    def run(self):
        try:
            while not self.hall.is_closed:
                self.hall.may_connect.wait()
                alive = [s for s in self.hall.servers if s.process.poll() is None]
                with suppress(OSError, WebSocketException):
                    if alive:
                        self._visit(self.home if self.home in alive else alive[0])
                time.sleep(0.2)
        except Exception as failure:
            self.failure = failure

    def _visit(self, server):
        socket, tried = self.guest.connect(self.table.code, server), None
        self.server = server
        with socket.connection:
            while not self.hall.is_closed:
                # Everyone acts on the same tick, so that two tabs of one player truly race.
                try:
                    frame = socket.receive(self.hall.tick - time.monotonic() % self.hall.tick)
                except TimeoutError:
                    wish = socket.state and self._wish(socket.state)
                    if wish and wish != tried:
                        self._act(socket, tried := wish)
                    continue
                if frame["type"] == "state":
                    self._see(frame)
                elif frame["type"] == "error":
                    self.table.refused.append(frame["error"])
                    tried = None

    def _see(self, state):
        assert state["version"] >= self.version, "a state went back after a reconnection"
        self.version = state["version"]
        if state["match"]:
            self.table.shown.append((self.guest.name, state["seat"], state["match"]))

    def _wish(self, state):
        match = state["match"]
        if state["phase"] == "playing":
            return match["turn"] == state["seat"] and ("move", match["id"], match["ply"])
        last = match and match["id"]
        return self.table.has_rematch.setdefault(last, not self.hall.is_closing) and ("ready", last)

    def _act(self, socket, wish):
        if wish[0] == "ready":
            return socket.send("ready", ready=True)
        move = _CHOOSERS[self.table.game](socket.match["view"], self.random)
        self.table.sent[wish[1:]][_standard(self.table.game, move)] = self.server
        return socket.move(move)


class Hall:
    """Each table's players are spread over the servers. At the last, each has a tab on all."""

    def __init__(self, servers):
        self.servers, self.players, self.tick = servers, [], 0.25
        self.is_closing = self.is_closed = False
        self.may_connect = threading.Event()
        self.may_connect.set()
        self.tables = [
            Table(servers[0], "doudizhu", 3, turn_seconds=TURN_SECONDS),
            Table(servers[0], "gomoku", 2, turn_seconds=TURN_SECONDS),
            Table(servers[0], "gomoku", 2, total_seconds=2 * TURN_SECONDS, increment_seconds=1),
            Table(servers[0], "doudizhu", 3, turn_seconds=TURN_SECONDS),
        ]
        for table in self.tables:
            for seat, guest in enumerate(table.guests):
                homes = servers if table is self.tables[-1] else [servers[seat % len(servers)]]
                for home in homes:
                    self.players.append(Player(self, table, guest, home))

    def __enter__(self):
        for player in self.players:
            player.start()
        return self

    def __exit__(self, *_):
        self.is_closed = True
        self.may_connect.set()
        for player in self.players:
            player.join(15)

    def plays_on(self, moves=3):
        goals = [(table, table.moments + moves) for table in self.tables]
        self._wait(lambda: all(table.moments >= goal for table, goal in goals))

    def is_refused(self):
        """Sit out a fault that stops all moves, of which every table must be told meanwhile."""
        marks = [(table, len(table.refused)) for table in self.tables]
        time.sleep(LONGER_THAN_A_TURN)
        for table, mark in marks:
            assert "unavailable" in table.refused[mark:]

    def finish(self):
        self.is_closing, self.tick = True, 0.04
        self._wait(lambda: all(table.is_over for table in self.tables))
        self.__exit__()
        for table in self.tables:
            assert set(table.refused) <= _HARMLESS
            _check_points(table, _check_moves(table))
        assert "FAILED" not in self.servers[0].run("audit")

    def _wait(self, condition):
        def holds():
            for player in self.players:
                if player.failure:
                    raise player.failure
            return condition()

        wait_until(holds, seconds=60)


def _standard(game, move):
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
        assert rules.scores(state) is not None, "a match did not finish"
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
