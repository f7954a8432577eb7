"""Send a table seeded frames of every kind: mostly plausible, and sometimes junk."""

import json
from functools import partial
from itertools import islice
from typing import get_args

from game.tables import commands, move_check
from game.tables.dispatch import handle_command
from game.tables.history import MatchHistory

COMMAND_TYPES = get_args(commands.Command)
NOTATION = (
    "pass bid 3 0 -1 take black place two call rob double show draw takeback hard "
    "3d 3c 10h ♥10 BJ RJ 7s=9 7s= = h8 a1 o15 p16 a0 c3-c4 xb2 x - , %s %(a)s {}"
)
WORDS = [*NOTATION.split(), "", *" \u3000\0\n\ud800²٣İß😀", "9" * 5000]
ODD_VALUES = [None, True, False, 0, 1, 2, 3, -1, 10**6, 10**30, 0.5, float("nan"), [], {}, [[1]]]


def build_junk_text(rng):
    return rng.choice(["", " "]).join(rng.choices(WORDS, k=rng.randint(1, 4)))


def build_plausible_fields(driver, rng):
    match = driver.table.running_match
    moves = list(islice(driver.table.rules.legal_moves(match.state), 20)) if match else ["pass"]
    return {
        **(driver.position if driver.table.match else {"match": "", "epoch": 0, "ply": 0}),
        **{flag: rng.random() < 0.8 for flag in ("ready", "on", "accept", "locked")},
        "confirms": rng.random() < 0.2,
        "move": str(rng.choice(moves)) if rng.random() < 0.6 else build_junk_text(rng),
        "text": build_junk_text(rng),
        "nonce": "abc",
        "level": "easy",
        "seat": rng.randrange(5),
        "start": rng.choice([0, 3, 10**6]),
        "max_watchers": rng.choice([None, 0, 3]),
        "what": rng.choice(["draw", "takeback"]),
    }


def build_random_frame(driver, rng):
    kind = rng.choice([*COMMAND_TYPES, *[commands.Move] * 15, *[commands.Ready] * 5])
    values = build_plausible_fields(driver, rng)
    fields = {"type": kind.__struct_config__.tag} | {f: values[f] for f in kind.__struct_fields__}
    if rng.random() < 0.2:
        fields[rng.choice(list(fields))] = rng.choice([*ODD_VALUES, build_junk_text(rng)])
    text = json.dumps(fields, ensure_ascii=rng.random() < 0.5)
    if rng.random() < 0.1:
        cut, noise = (
            rng.randrange(len(text)),
            rng.choice(['"', "\\", "[" * 2000, build_junk_text(rng)]),
        )
        text = text[:cut] + noise + text[cut + rng.randrange(3) :]
    return text


def handle_frame(driver, connection, text):
    command = commands.decode_command(text)
    if isinstance(command, commands.Check):
        move_check.check_move(driver.table, driver.table.connections[connection], command.move)
    elif isinstance(command, commands.ListMoves):
        MatchHistory().list_moves(driver.table, command.start)
    elif isinstance(command, commands.ListPositions):
        MatchHistory().list_positions(driver.table, command.start)
    elif not isinstance(command, commands.Hint | commands.Ping):
        driver.apply(partial(handle_command, connection_id=connection, command=command))


def send_random_frame(driver, rng):
    """Send one frame, most often from the player on turn. Raises Refusal."""
    connections = driver.table.connections.values()
    mover = driver.mover if driver.table.running_match else None
    senders = [c.id for c in connections] + [
        c.id for c in connections if c.identity.user == mover
    ] * 4
    handle_frame(driver, rng.choice(senders), build_random_frame(driver, rng))
