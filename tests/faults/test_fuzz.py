"""Whatever a socket sends, the answer is a change or a Refusal."""

import random
from collections import Counter

import msgspec
import pytest

from game.localization import translate_refusal
from game.rules import GAMES
from game.rules.refusal import Refusal
from game.sockets.frames import Error
from game.tables.events import LoggedEvent
from game.tables.reducer import replay_events
from tests.support.random_frames import send_random_frame
from tests.support.table_driver import TableDriver

ROUNDS = 2000


@pytest.mark.parametrize("game", GAMES)
def test_random_frames_raise_nothing_but_refusals(game):
    rng, outcomes = random.Random(game), Counter()
    for _ in range(ROUNDS // 200):
        driver = TableDriver(game).start().connect(9)
        for _ in range(200):
            try:
                send_random_frame(driver, rng)
                outcomes["accepted"] += 1
            except Refusal as refusal:
                outcomes[refusal.code] += 1
                msgspec.json.encode(Error(refusal.code, translate_refusal(refusal)))
            driver.advance_clock(rng.choice([0, 0, 0, 5]))
            driver.state_frame(driver.table.turn)
        stored = msgspec.json.decode(msgspec.json.encode(driver.log), type=list[LoggedEvent])
        assert replay_events(stored).seq == driver.table.seq
    assert min(outcomes["accepted"], outcomes["bad_message"]) > ROUNDS / 10
    assert len(outcomes) > 12
