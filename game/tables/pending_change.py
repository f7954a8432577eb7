"""A change to a table that is not stored yet."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

from msgspec import Struct

from game.tables.events import Event, LoggedEvent
from game.tables.limits import TableLimits
from game.tables.reducer import apply_event
from game.tables.state import TableState


def generate_secret() -> str:
    return secrets.token_hex(32)


class AppliedEvent(Struct, frozen=True):
    logged: LoggedEvent
    table: TableState
    """The table just after the event."""


@dataclass(slots=True)
class PendingChange:
    """Collects new events. Each is applied at once, so `table` always shows those added so far."""

    table: TableState
    now: float
    limits: TableLimits
    make_secret: Callable[[], str] = generate_secret
    applied_events: list[AppliedEvent] = field(default_factory=list)

    def add(self, event: Event) -> None:
        logged = LoggedEvent(self.table.seq + 1, self.now, event)
        self.table = apply_event(self.table, logged)
        self.applied_events.append(AppliedEvent(logged, self.table))

    @property
    def logged_events(self) -> list[LoggedEvent]:
        return [applied.logged for applied in self.applied_events]


Action: TypeAlias = Callable[[PendingChange], None]
"""Adds events to a change, or raises Refusal, in which case the change is thrown away."""
