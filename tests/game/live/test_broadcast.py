"""What a table's sockets are sent, with the table's state machine in memory."""

import asyncio
import json
import random
from contextlib import suppress
from itertools import islice

import pytest
from msgspec.structs import replace

from game.live import broadcast
from game.live.broadcast import CROWD_SIZE, Broadcaster
from game.rules import GAMES
from game.rules.refusal import Refusal
from game.sockets.frames import encode
from game.tables.events import LoggedEvent, Redacted
from game.tables.frames import build_state_frame
from tests.support.table_driver import TableDriver


class Socket(list):
    send_soon = list.append

    def send_error(self, error): ...

    reject = send_error

    def accepts_chat_from(self, sender):
        return False


class BroadcastTable(TableDriver):
    def __init__(self, *arguments, **terms):
        super().__init__(*arguments, **terms)
        self.broadcaster, self.sockets = Broadcaster(self.table, lambda: self.now), {}

    def apply(self, action):
        count = len(self.log)
        added = super().apply(action)
        self.broadcaster.send_changes(self.table, self.log[count:])
        for key in self.table.connections.keys() - self.broadcaster.subscribers.keys():
            self.sockets[key] = Socket()
            self.broadcaster.subscribe(key, self.sockets[key])
        return added

    def build_frame(self, key):
        connection = self.table.connections[key]
        seat = self.table.get_connection_seat(connection)
        is_creator = connection.identity.user == self.table.creator
        return encode(build_state_frame(self.table, seat, is_creator, self.now))


def act_at_random(driver, rng):
    table, user = driver.table, rng.randint(1, 5)
    if (match := table.running_match) and rng.random() < 0.7:
        move = rng.choice(list(islice(table.rules.legal_moves(match.state), 30)))
        driver.move(str(move))
    elif rng.random() < 0.3:
        driver.connect(user, watching=rng.random() < 0.2)
    elif rng.random() < 0.1:
        driver.disconnect(user)
    else:
        kind, fields = rng.choice(
            [
                *[("ready", {})] * 4,
                ("sit", {}),
                ("auto", {"on": True}),
                ("configure", {"max_watchers": rng.randint(5, 9), "locked": False}),
                ("offer", {"what": "takeback"}),
                ("answer", {"what": "takeback", "accept": True}),
            ]
        )
        driver.send(user, kind, **fields)


@pytest.mark.parametrize(
    ("game", "terms"),
    [
        *((game, {}) for game in GAMES),
        ("gomoku", {"options": {"opening": "swap2", "rule": "renju"}}),
        ("gomoku", {"one_screen": True}),
    ],
)
def test_frames_built_on_earlier_ones_equal_those_built_anew(game, terms):
    driver, rng, moves = BroadcastTable(game, turn_seconds=3600, **terms), random.Random(0), 0
    for _ in range(400):
        driver.now += 1
        before = driver.table
        with suppress(Refusal):
            act_at_random(driver, rng)
        if driver.table is before:
            continue
        for key in driver.table.connections:
            assert driver.sockets[key][-1] == driver.build_frame(key)
        if match := driver.table.running_match:
            moves, rules = moves + 1, driver.table.rules
            for seat in range(len(match.players)):
                shown = json.loads(encode(build_state_frame(driver.table, seat, False, 0)))
                assert shown["match"]["view"] == json.loads(encode(rules.view(match.state, seat)))
    assert moves > 50


def test_a_name_that_is_redacted_from_the_match_alone_leaves_the_frames():
    driver = BroadcastTable("gomoku").start()
    driver.move("h8")
    match = driver.table.match
    players = (replace(match.players[0], name="#1"), match.players[1])
    redacted = replace(driver.table, match=replace(match, players=players))
    driver.broadcaster.send_changes(redacted, [LoggedEvent(redacted.seq, 0, Redacted())])
    assert json.loads(driver.sockets["2"][-1])["match"]["players"][0]["name"] == "#1"


@pytest.fixture
def crowded():
    driver = BroadcastTable("gomoku").start()
    return driver.connect(*range(3, CROWD_SIZE + 2), watching=True)


async def test_a_crowd_hears_of_many_arrivals_and_departures_at_once(crowded, monkeypatch):
    monkeypatch.setattr(broadcast, "WATCHER_COUNT_SECONDS", 0)
    (player := crowded.sockets["1"]).clear()
    crowded.connect(*range(100, 150), watching=True).disconnect(100)
    assert (player, len(crowded.sockets["149"])) == ([], 1)
    await asyncio.sleep(0.001)
    assert [json.loads(frame)["watchers"] for frame in player] == [CROWD_SIZE - 1 + 49]


@pytest.mark.parametrize(
    "change",
    [
        lambda driver: driver.move("h8"),
        lambda driver: driver.disconnect(2),
        lambda driver: driver.connect(2, tab="b"),
    ],
)
async def test_nothing_about_a_player_is_held_back_from_a_crowd(crowded, change):
    crowded.connect(100, watching=True)
    (watcher := crowded.sockets["3"]).clear()
    change(crowded)
    assert watcher == [crowded.build_frame("3")]
    assert crowded.broadcaster._held_states is None


def test_a_small_table_hears_of_each_watcher_at_once():
    driver = BroadcastTable("gomoku").start().connect(3, watching=True)
    assert json.loads(driver.sockets["1"][-1])["watchers"] == 1
