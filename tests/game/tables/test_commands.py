import json
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.rules.refusal import Refusal
from game.tables import commands
from game.tables.reducer import replay_events
from tests.support.table_driver import TableDriver


@pytest.mark.parametrize(
    "frame",
    [
        "",
        "[]",
        "{}",
        '{"type": "dance"}',
        '{"type": "ready", "redy": false}',
        '{"type": "ready", "ready": "yes"}',
        '{"type": "ready", "ready": true, "nonce": "a,b"}',
        '{"type": "ready", "ready": true, "nonce": "a\\n"}',
        '{"type": "move", "match": "m", "ply": -1, "move": "pass"}',
        '{"type": "move", "match": "m", "ply": true, "move": "pass"}',
        '{"type": "remove", "seat": 1%s}' % ("0" * 400),
        '{"type": "chat", "text": "\\ud800"}',
        '{"type": "ping", "x": %s}' % ("[" * 4000),
    ],
    ids=range(13),
)
def test_a_malformed_message_is_refused(frame):
    with pytest.raises(Refusal) as refusal:
        commands.decode_command(frame)
    assert refusal.value.code == "bad_message"


KINDS = ["ready", "ready", "add_bot", "remove", "sit", "stand", "leave", "auto", "resign", "chat"]
KINDS += ["offer", "answer", "configure", "play", "play"]
FIELDS = {
    kind.__struct_config__.tag: {*kind.__struct_fields__}
    for kind in get_args(commands.ChangeCommand)
}
TABLES = [
    {},
    {"game": "bigtwo"},
    {"game": "wuhu"},
    {"game": "gomoku", "turn_seconds": 0, "total_seconds": 900},
]
STEPS = st.tuples(
    st.sampled_from([*KINDS, "connect", "watch", "disconnect", "wait"]),
    st.integers(1, 4),
    st.integers(0, 3),
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.sampled_from(TABLES), st.booleans(), st.lists(STEPS, max_size=40))
def test_after_any_commands_the_table_is_consistent_and_closes_once_deserted(terms, started, steps):
    driver = TableDriver(**terms).start() if started else TableDriver(**terms).connect(1, 2)
    for kind, user, number in steps:
        try:
            if kind in ("connect", "watch"):
                driver.connect(user, watching=kind == "watch")
            elif kind == "disconnect":
                driver.disconnect(user)
            elif kind == "wait":
                driver.advance_clock(8**number)
            elif kind == "play":
                if match := driver.table.running_match:
                    driver.move(str(driver.table.rules.timeout_move(match.state)))
            else:
                flags = dict.fromkeys(("ready", "on", "accept", "locked"), number > 0)
                what = ("draw", "takeback")[number % 2]
                values = flags | {
                    "seat": number,
                    "max_watchers": number,
                    "text": "hi",
                    "what": what,
                }
                driver.send(user, kind, **{name: values[name] for name in FIELDS[kind] & {*values}})
        except Refusal as refusal:
            assert refusal.code != "bad_message"  # noqa: PT017
        people = [player.user for player in driver.table.seated_players.values() if player.user]
        assert len(people) == len(set(people))
        assert not driver.table.running_match or None not in driver.table.seats
        assert json.dumps(driver.state_frame())
    driver.disconnect(1, 2, 3, 4)
    driver.advance_clock(2000)
    assert driver.table.closed
    assert replay_events(driver.log) == driver.table
