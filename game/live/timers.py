"""Waking a table at its next deadline."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from functools import partial

from django.db import Error

from game.live.context import WorkerContext
from game.rules.refusal import Refusal
from game.storage.leases import all_renewed_since
from game.tables import deadlines, gameplay, outages
from game.tables.change import Action
from game.tables.state import TableState

STAND_BY_SECONDS = 2.0
"""The process that stored the last event acts on time. Others step in when it is this late."""
_ASK_AGAIN_SECONDS = 0.25


class Alarm:
    def __init__(
        self,
        services: WorkerContext,
        table: Callable[[], TableState],
        submit: Callable[[Action], Awaitable[None]],
    ) -> None:
        self._services = services
        self._table = table
        self._submit = submit
        self._timer: asyncio.TimerHandle | None = None
        self._first_in_line = False
        self._acting = False

    def set(self, first_in_line: bool) -> None:
        self._first_in_line = first_in_line
        due = deadlines.get_next_deadline(self._table(), self._services.limits)
        if due is None:
            return
        wait = self._starts_at(due) - self._services.clock.estimate()
        wait = max(wait, 0.001) + (0 if first_in_line else STAND_BY_SECONDS)
        loop = asyncio.get_running_loop()
        # Most moves put the deadline off. A timer that rings early costs less than a new one.
        if self._timer is None or self._timer.when() > loop.time() + wait:
            self.cancel()
            self._timer = loop.call_later(wait, self._wake)

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _wake(self) -> None:
        self._timer = None
        due = deadlines.get_next_deadline(self._table(), self._services.limits)
        late_by = self._services.clock.estimate() - self._starts_at(due) if due else -math.inf
        if late_by >= (0 if self._first_in_line else STAND_BY_SECONDS):
            self.ring()
        else:
            self.set(self._first_in_line)

    def ring(self) -> None:
        if not self._acting:
            self._acting = True
            self._services.tasks.start(self._act())

    async def _act(self) -> None:
        succeeded = False
        try:
            await self._do_what_is_due()
            succeeded = True
        except (Refusal, Error):
            pass  # The database is away, which has been logged. Standing by tries again.
        finally:
            self._acting = False
            self.set(first_in_line=succeeded and self._first_in_line)

    async def _do_what_is_due(self) -> None:
        now, table = await self._services.clock.now(), self._table()
        due = deadlines.get_next_deadline(table, self._services.limits)
        if due is None or self._starts_at(due) > now:
            return
        if due.action is gameplay.handle_timeout and not await self._could_have_moved(
            table, due.at
        ):
            await asyncio.sleep(_ASK_AGAIN_SECONDS)
        elif due.action:
            await self._submit(deadlines.run_due_deadlines)
        elif match := table.running_match:
            (best, *_), plain = await self._services.thinker.answer(table)
            await asyncio.sleep(due.at - self._services.clock.estimate())
            move = partial(
                gameplay.play_computer_move, position_key=match.position_key, text=best, plain=plain
            )
            await self._submit(move)

    async def _could_have_moved(self, table: TableState, until: float) -> bool:
        """Tell whether the player's process outlived the turn. If not, a sweeper makes amends."""
        others = outages.get_workers_of_player_on_turn(table) - {self._services.worker}
        if not others:
            return True
        if not await self._services.database.run(all_renewed_since, others, until):
            return False
        # A process that was frozen says so with the same beat, which puts the deadline off.
        await self._services.bulletin.refresh()
        return True

    def _starts_at(self, due: deadlines.Deadline) -> float:
        """The computer thinks during its pause."""
        is_thinking = due.action is None and self._first_in_line
        return due.at - self._services.limits.computer_seconds * is_thinking
