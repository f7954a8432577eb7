"""Hosts' databases hold logs like these, so they must replay in every later version."""

from itertools import pairwise
from pathlib import Path
from typing import get_args

import msgspec

from game.tables.events import Event, LoggedEvent
from game.tables.reducer import replay_events

LINES = Path(__file__).with_name("logs_format_1.jsonl").read_bytes()
EVENTS = msgspec.json.Decoder(LoggedEvent).decode_lines(LINES)


def test_every_kind_of_event_has_a_stored_example():
    assert {type(logged.event) for logged in EVENTS} == set(get_args(Event))


def test_stored_logs_still_replay():
    starts = [index for index, logged in enumerate(EVENTS) if logged.seq == 1]
    logs = (EVENTS[start:end] for start, end in pairwise([*starts, None]))
    cards, stones, tournament = map(replay_events, logs)
    assert (cards.phase, cards.match.ply) == ("closed", 61)
    assert cards.totals == {1: 12, 2: 12, "Longjing": -24}
    assert (stones.phase, stones.match.moves, stones.totals) == ("playing", ("a1",), {1: 1, 2: -1})
    assert (tournament.series.absent, tournament.is_series_over) == ((1,), True)
