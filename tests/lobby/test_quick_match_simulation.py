"""People who seek, idle, drop and leave, across two real workers. They act as the pages do."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import combinations

import pytest

pytestmark = pytest.mark.slow

PEOPLE, SEATS = 9, 3
UNRULY_SECONDS, CALM_SECONDS = 45, 90
POLL_SECONDS = 0.5
MAX_POLLS = 5
"""Enough people who have each asked this often, all at the same time, should have been seated."""
CLOSING_SECONDS = 1
"""A match may start while a socket's closing is still on its way to the table."""

BEHAVIOURS = ["play"] * 6 + ["idle", "never_come", "ready_and_drop", "ready_and_drop", "leave"]


class Person:
    def __init__(self, servers, seed):
        self.servers, self.dice = servers, random.Random(seed)
        self.guest = servers[0].create_guest()
        self.is_unruly, self.until = True, 0
        self.socket = self.code = None
        self.waits = [[]]
        """For each unbroken wait, the moments at which they asked in vain."""
        self.starts_seen, self.drops, self.deeds = {}, [], set()

    def live(self, seconds, is_unruly):
        """When calm, they want one match and nothing else. Tell whether they got it."""
        self.is_unruly, self.until = is_unruly, time.monotonic() + seconds
        self.goal = float("inf") if is_unruly else len(self.starts_seen) + 1
        while self.goes_on:
            if code := self.seek():
                self.visit(code)
        return len(self.starts_seen) >= self.goal

    @property
    def goes_on(self):
        return time.monotonic() < self.until and len(self.starts_seen) < self.goal

    def choose(self, deeds):
        deed = self.dice.choice(deeds) if self.is_unruly else deeds[0]
        self.deeds.add(deed)
        return deed

    def pause(self, seconds):
        time.sleep(max(0, min(seconds, self.until - time.monotonic())))

    def ask(self):
        server = self.dice.choice(self.servers)
        status, answer = server.request("/api/quick", {"game": "doudizhu"}, self.guest.headers)
        assert status == 200, answer
        if answer["code"]:
            self.waits.append([])
        else:
            self.waits[-1].append(time.monotonic())
        return answer["code"]

    def seek(self):
        self.waits.append([])
        while self.goes_on:
            if code := self.ask():
                return code
            if self.choose(["wait"] * 15 + ["lose_network"]) == "lose_network":
                self.waits.append([])
                self.pause(7)
            self.pause(POLL_SECONDS)
        return None

    def visit(self, code):
        deed = self.choose(BEHAVIOURS)
        if deed == "never_come":
            self.pause(12)
            return
        self.code, self.socket = code, self.guest.join(code, self.dice.choice(self.servers))
        while self.goes_on and self.me and self.stays(deed):
            deed = self.choose(BEHAVIOURS)
        self.socket.close()
        self.drops.append(time.monotonic())
        if deed == "ready_and_drop":
            self.pause(self.dice.uniform(3, 12))

    def stays(self, deed):
        """Do one deed between matches, play the match if one starts, and tell whether they stay."""
        if not self.is_playing:
            self.watch(self.dice.uniform(0, 3) if deed == "play" and self.is_unruly else 0)
            if deed == "leave":
                self.socket.send("leave")
                self.socket.wait_for_close()
                return False
            if deed != "idle":
                self.socket.send("ready")
                self.watch(POLL_SECONDS)
            if deed == "ready_and_drop" and not self.is_playing:
                return False
        while self.goes_on and self.me and not self.is_playing and self.is_waiting(deed):
            if not (self.me["ready"] and None in self.socket.state["seats"]):
                self.waits.append([])
            elif self.ask() not in (None, self.code):
                return False
            self.watch(POLL_SECONDS)
        self.waits.append([])
        if self.me and self.is_playing:
            self.socket.send("auto", on=True)
            while self.goes_on and self.is_playing:
                self.watch(0.2)
        return True

    def is_waiting(self, deed):
        return deed == "idle" or self.me["ready"]

    @property
    def me(self):
        state = self.socket.state
        return None if state["seat"] is None else state["seats"][state["seat"]]

    @property
    def is_playing(self):
        return self.socket.state["phase"] == "playing"

    def watch(self, seconds):
        end = time.monotonic() + seconds
        with suppress(TimeoutError):
            while True:
                match = self.socket.match
                if self.me and self.is_playing and match["ply"] == 0:
                    self.starts_seen.setdefault(match["id"], time.monotonic())
                self.socket.receive(max(0, end - time.monotonic()))


def were_left_waiting(waits):
    start, end = max(asks[0] for asks in waits), min(asks[-1] for asks in waits)
    return all(sum(start <= at <= end for at in asks) >= MAX_POLLS for asks in waits)


@pytest.mark.parametrize("seed", [1])
def test_no_seeker_is_left_waiting_and_nobody_is_staked_unseen(postgres, redis, start_server, seed):
    shared = {"DATABASE_URL": postgres.create_database(), "REDIS_URL": redis.url}
    quick = {"TEAHOUSE_COMPUTER_SECONDS": "0.01", "TEAHOUSE_SEARCH": "off"}
    servers = [start_server(**shared, **quick), start_server(**shared, **quick)]
    people = [Person(servers, f"{seed}:{number}") for number in range(PEOPLE)]
    with ThreadPoolExecutor(PEOPLE) as crowd:
        list(crowd.map(lambda person: person.live(UNRULY_SECONDS, is_unruly=True), people))
        served = list(crowd.map(lambda person: person.live(CALM_SECONDS, is_unruly=False), people))

    assert served == [True] * PEOPLE
    waits = [asks for person in people for asks in person.waits if len(asks) >= MAX_POLLS]
    assert not any(map(were_left_waiting, combinations(waits, SEATS)))
    started_at = {match: at for person in people for match, at in person.starts_seen.items()}
    for person in people:
        staked = {entry["match"] for entry in person.guest.ledger() if entry["reason"] == "match"}
        for match in staked - person.starts_seen.keys():
            assert any(abs(started_at[match] - at) < CLOSING_SECONDS for at in person.drops)
    assert {deed for person in people for deed in person.deeds} >= {*BEHAVIOURS, "lose_network"}
    assert len(started_at) > PEOPLE // SEATS
