"""Drive a table's state machine in memory, on a clock that the test advances."""

import itertools
import json
from functools import partial

import msgspec
import pytest

from game.rules import GAMES
from game.rules.options import resolve_options
from game.rules.refusal import Refusal
from game.storage.limits import get_default_table_limits
from game.tables import commands, deadlines, events, frames, gameplay, seating
from game.tables.dispatch import handle_command
from game.tables.pending_change import PendingChange
from game.tables.reducer import replay_events
from game.tables.state import ConnectionInfo, Identity, Terms


class TableDriver:
    """Users are numbered from 1, and user 1 is the creator. A connection's id is its user's."""

    limits = get_default_table_limits()

    def __init__(self, game="doudizhu", options=None, turn_seconds=30, **terms):
        options = resolve_options(GAMES[game].options, options or {})
        opened = events.Opened(Terms(game, options, turn_seconds, 10, True, **terms), 1, "first")
        self.now = 0
        self.log = [events.LoggedEvent(1, 0, opened)]
        self.table = replay_events(self.log)
        self._secrets = map(str, itertools.count())

    def apply(self, action):
        """Run `action(change)`, keep the new state, and return the events that it added."""
        change = PendingChange(self.table, self.now, self.limits, partial(next, self._secrets))
        action(change)
        self.table = change.table
        self.log += change.logged_events
        return [logged.event for logged in change.logged_events]

    def connect(self, *users, watching=False, tab=""):
        for user in users:
            identity = Identity(user, f"p{user}", "fox")
            connection = ConnectionInfo(f"{user}{tab}", identity, "worker", watching)
            self.apply(partial(seating.connect, connection=connection))
        return self

    def disconnect(self, *connections):
        for connection in connections:
            self.apply(partial(seating.disconnect, connection_id=str(connection)))

    def send(self, connection, kind, **fields):
        command = commands.decode_command(json.dumps({"type": kind, **fields}))
        return self.apply(partial(handle_command, connection_id=str(connection), command=command))

    def send_expecting_error(self, connection, kind, **fields):
        with pytest.raises(Refusal) as refusal:
            self.send(connection, kind, **fields)
        return refusal.value.code

    def start(self):
        """Fill every seat, and start a match."""
        users = range(1, len(self.table.seats) + 1)
        self.connect(*users)
        for user in users:
            self.send(user, "ready", ready=True)
        return self

    @property
    def mover(self):
        """The user on turn."""
        return self.table.seated_players[self.table.turn].user

    @property
    def position(self):
        """The fields by which a `move` command names the current position."""
        return dict(zip(("match", "epoch", "ply"), self.table.match.position_key, strict=True))

    def move(self, *moves):
        for move in moves:
            self.send(self.mover, "move", **self.position, move=move)

    def play_to_end(self):
        while self.table.running_match:
            self.move(self._get_last_legal_move())

    def _get_last_legal_move(self):
        return str(list(self.table.rules.legal_moves(self.table.match.state))[-1])

    def advance_clock(self, seconds):
        """Run every deadline in the next `seconds`. The computer plays the last legal move."""
        end = self.now + seconds
        while (due := deadlines.get_next_deadline(self.table, self.limits)) and due.at <= end:
            self.now = max(self.now, due.at)
            if due.action:
                self.apply(deadlines.run_due_deadlines)
            else:
                key, text = self.table.match.position_key, self._get_last_legal_move()
                self.apply(partial(gameplay.play_computer_move, position_key=key, text=text))
        self.now = end

    def state_frame(self, seat=None):
        frame = frames.build_state_frame(self.table, seat, False, self.now)
        return json.loads(msgspec.json.encode(frame))

    @property
    def seat_names(self):
        return [player and player.name for player in self.table.seats]

    def get_events(self, kind):
        return [logged.event for logged in self.log if isinstance(logged.event, kind)]
