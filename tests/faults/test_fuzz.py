"""Whatever a socket sends, the answer is a change or a Refusal."""

import json
import random
from collections import Counter
from functools import partial
from itertools import islice
from typing import get_args

import msgspec
import pytest

from game.rules import GAMES
from game.rules.refusal import Refusal
from game.tables import commands, frames, move_check
from game.tables.dispatch import handle_command
from game.tables.events import LoggedEvent
from game.tables.reducer import replay_events
from game.translation import translate_refusal
from tests.support.table_driver import TableDriver

ROUNDS = 2000
KINDS = get_args(commands.Command)
NOTATION = (
    "pass bid 3 0 -1 take black place two call rob double show draw takeback hard "
    "3d 3c 10h ♥10 BJ RJ 7s=9 7s= = h8 a1 o15 p16 a0 c3-c4 xb2 x - , %s %(a)s {}"
)
WORDS = [*NOTATION.split(), "", *" \u3000\0\n\ud800²٣İß😀", "9" * 5000]
ODDITIES = [None, True, False, 0, 1, 2, 3, -1, 10**6, 10**30, 0.5, float("nan"), [], {}, [[1]]]


def junk(dice):
    return dice.choice(["", " "]).join(dice.choices(WORDS, k=dice.randint(1, 4)))


def sensible(driver, dice):
    match = driver.table.running_match
    moves = list(islice(driver.table.rules.legal_moves(match.state), 20)) if match else ["pass"]
    return {
        **(driver.position if driver.table.match else {"match": "", "epoch": 0, "ply": 0}),
        **{flag: dice.random() < 0.8 for flag in ("ready", "on", "accept", "locked")},
        "confirms": dice.random() < 0.2,
        "move": str(dice.choice(moves)) if dice.random() < 0.6 else junk(dice),
        "text": junk(dice),
        "nonce": "abc",
        "level": "easy",
        "seat": dice.randrange(5),
        "max_watchers": dice.choice([None, 0, 3]),
        "what": dice.choice(["draw", "takeback"]),
    }


def a_frame(driver, dice):
    kind = dice.choice([*KINDS, *[commands.Move] * 15, *[commands.Ready] * 5])
    values = sensible(driver, dice)
    fields = {"type": kind.__struct_config__.tag} | {f: values[f] for f in kind.__struct_fields__}
    if dice.random() < 0.2:
        fields[dice.choice(list(fields))] = dice.choice([*ODDITIES, junk(dice)])
    text = json.dumps(fields, ensure_ascii=dice.random() < 0.5)
    if dice.random() < 0.1:
        cut, noise = dice.randrange(len(text)), dice.choice(['"', "\\", "[" * 2000, junk(dice)])
        text = text[:cut] + noise + text[cut + dice.randrange(3) :]
    return text


def carry_out(driver, connection, text):
    command = commands.decode_command(text)
    if isinstance(command, commands.Check):
        move_check.check_move(driver.table, driver.table.connections[connection], command.move)
    elif not isinstance(command, commands.Hint | commands.Ping):
        driver.apply(partial(handle_command, connection_id=connection, command=command))


@pytest.mark.parametrize("game", GAMES)
def test_only_refusals_come_out(game):
    dice, outcomes = random.Random(game), Counter()
    for _ in range(ROUNDS // 200):
        driver = TableDriver(game).start().connect(9)
        for _ in range(200):
            connections = list(driver.table.connections)
            on_turn = [
                v for v in connections if driver.table.running_match and v == str(driver.mover)
            ]
            try:
                carry_out(driver, dice.choice(connections + on_turn * 4), a_frame(driver, dice))
                outcomes["accepted"] += 1
            except Refusal as refusal:
                outcomes[refusal.code] += 1
                msgspec.json.encode(frames.Error(refusal.code, translate_refusal(refusal)))
            driver.advance_clock(dice.choice([0, 0, 0, 5]))
            driver.state_frame(driver.table.turn)
        stored = msgspec.json.decode(msgspec.json.encode(driver.log), type=list[LoggedEvent])
        assert replay_events(stored).seq == driver.table.seq
    assert min(outcomes["accepted"], outcomes["bad_message"]) > ROUNDS / 10
    assert len(outcomes) > 12
