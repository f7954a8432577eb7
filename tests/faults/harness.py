"""Matches that keep playing while a test breaks something, and the checks made afterwards."""

import itertools
import json
import random
import threading
import time
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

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


def _choose_point_in_own_row(view, rng):
    """Return a Gomoku move far from the other colour, so that five or six of them win."""
    row = 1 if view["colour"] == "black" else 15
    points = {f"{column}{row}" for column in "abcdef"}
    return rng.choice(sorted(points - {*view["black"], *view["white"]}))


_CHOOSERS = {"doudizhu": choose_random_move, "gomoku": _choose_point_in_own_row}


class PlayedMatch(NamedTuple):
    game: str
    scores: dict[str, int]
    """By player's name, in order of seat."""


class RecordedTable:
    """If it `races`, each player has a tab on every server, and all of them try to move."""

    def __init__(self, game, users, races=False, **clock):
        self.game, self.users, self.races = game, users, races
        self.code = users[0].open_table(game=game, stake=STAKE, **clock)
        self.shown = defaultdict(set)
        """For each match and ply, the seats that were shown it, each with its view as JSON."""
        self.seats = defaultdict(dict)
        """For each match, every player's seat by name."""
        self.sent = defaultdict(dict)
        """For each match and ply, the moves that were tried and through which server."""
        self.error_codes = []
        self.has_rematch = {}

    @property
    def is_over(self):
        return False in self.has_rematch.values()


class Player(threading.Thread):
    """One tab. It moves on its turn and retries when refused.

    While its own server is dead, it plays on another.
    """

    def __init__(self, traffic, table, user, own_server):
        super().__init__(daemon=True)
        self.traffic, self.table, self.user, self.own_server = traffic, table, user, own_server
        self.rng, self.version = random.Random(traffic.rng.random()), 0
        self.server = self.failure = None

    def run(self):
        try:
            while not self.traffic.is_stopped:
                self.traffic.may_connect.wait()
                with suppress(OSError, WebSocketException):
                    if server := self._choose_server():
                        self._play_on(server)
                self.server = None
                time.sleep(0.2)
        except Exception as failure:
            self.failure = failure

    def _choose_server(self):
        servers = [self.own_server, *self.traffic.servers]
        return next((server for server in servers if server.process.poll() is None), None)

    def _play_on(self, server):
        socket, tried = self.user.connect(self.table.code, server), None
        self.server = server
        with socket.connection:
            while not self.traffic.is_stopped and self._choose_server() is server:
                # Everyone acts on the same tick, so that two tabs of one player truly race.
                try:
                    frame = socket.receive(self.traffic.seconds_to_tick)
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
        if match := state["match"]:
            view = json.dumps(match["view"], sort_keys=True)
            self.table.shown[match["id"], match["ply"]].add((state["seat"], view))
            self.table.seats[match["id"]][self.user.name] = state["seat"]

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
    """Play at several tables, each of whose players are spread over the servers."""

    def __init__(self, servers, tables, tick=0.25, seed=0):
        self.servers, self.tables, self.tick = servers, tables, tick
        self.rng, self.players = random.Random(seed), []
        self.is_finishing = self.is_stopped = False
        self.may_connect = threading.Event()
        self.may_connect.set()
        turns = itertools.cycle(servers)
        for table in tables:
            for user in table.users:
                for server in servers if table.races else [next(turns)]:
                    self.players.append(Player(self, table, user, server))

    @property
    def seconds_to_tick(self):
        return self.tick - time.monotonic() % self.tick

    @property
    def users(self):
        return list({user.name: user for table in self.tables for user in table.users}.values())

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
        goals = [(table, len(table.shown) + moves) for table in self.tables]
        self._wait(lambda: all(len(table.shown) >= goal for table, goal in goals))

    def wait_for_match_to_end(self):
        before = [len(table.has_rematch) for table in self.tables]
        self._wait(lambda: [len(table.has_rematch) for table in self.tables] != before)

    def wait_until_players_are_spread(self):
        self._wait(lambda: all(player.server is player.own_server for player in self.players))

    def expect_refusals(self):
        """Wait through a fault that stops all moves, and check that every table was told."""
        counts = [(table, len(table.error_codes)) for table in self.tables]
        time.sleep(OUTAGE_SECONDS)
        for table, count in counts:
            assert "unavailable" in table.error_codes[count:]

    def finish_and_verify(self):
        """Play every match out, check it against what was shown, and return the settled ones."""
        self.is_finishing, self.tick = True, 0.04
        self._wait(lambda: all(table.is_over for table in self.tables))
        self.__exit__()
        matches = {}
        for table in self.tables:
            assert set(table.error_codes) <= _EXPECTED_ERRORS
            matches |= _check_moves(table)
        for user in self.users:
            _check_points(user, matches)
        # `run` fails if the books do not add up. Matches that await the tally are not audited.
        wait_until(lambda: "Queued" not in self.servers[0].run("audit"))
        return matches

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
    """Replay each record, and return by id the matches that were played out."""
    rules, matches, unchecked = GAMES[table.game], {}, dict(table.shown)

    def check_shown(match, ply, state):
        for seat, shown in unchecked.pop((match, ply), ()):
            view = json.loads(msgspec.json.encode(rules.view(state, seat)))
            assert json.loads(shown) == view, "a shown move was replaced"

    for match, seats in table.seats.items():
        record = table.users[0].get(f"/api/matches/{match}")
        assert not record.get("ending"), "a match ended on time, or was abandoned"
        check_shown(match, 0, state := rules.start(record["options"], record.get("setup", {})))
        for ply, move in enumerate(record["moves"]):
            assert move in table.sent[match, ply], "a move was doubled, or made for a player"
            check_shown(match, ply + 1, state := rules.play(state, rules.read_move(move)))
        assert rules.scores(state) is not None, "a match did not end"
        if not rules.is_void(state):
            names = sorted(seats, key=seats.get)
            matches[match] = PlayedMatch(
                table.game, dict(zip(names, rules.scores(state), strict=True))
            )
    assert not unchecked, "a shown move was lost"
    return matches


def _check_points(user, matches):
    entries = user.ledger()
    paid = [(entry["match"], entry["amount"]) for entry in entries if entry["reason"] == "match"]
    due = [
        (id_, STAKE * m.scores[user.name]) for id_, m in matches.items() if user.name in m.scores
    ]
    assert sorted(paid) == sorted(due), "points did not settle once"
    assert not {entry["reason"] for entry in entries} & {"leave", "timeouts"}
    assert user.get("/api/me")["points"] == sum(entry["amount"] for entry in entries)
