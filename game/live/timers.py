"""Firing a table's deadlines: timeouts, the computer's moves, freeing seats and closing.

Every replica of a table has a timer. The *primary* one, whose worker stored the last event, fires
on time. The others are on standby and fire late, in case that worker has died.
"""

import asyncio
import math
from functools import partial
from typing import Protocol

from django.db import Error

from game.live.context import WorkerContext
from game.rules.refusal import Refusal
from game.storage.leases import all_renewed_since
from game.tables import deadlines, gameplay, outages
from game.tables.pending_change import Action
from game.tables.state import TableState

STANDBY_DELAY = 2.0
LEASE_POLL_SECONDS = 0.25


class LiveTable(Protocol):
    table: TableState

    async def submit(self, action: Action) -> None: ...


class DeadlineTimer:
    """It is given its replica in each call. A reference cycle would keep both in memory."""

    def __init__(self, context: WorkerContext) -> None:
        self._context = context
        self._timer: asyncio.TimerHandle | None = None
        self._is_primary = False
        self._is_firing = False

    def schedule(self, replica: LiveTable, is_primary: bool) -> None:
        """Arrange to wake by the table's next deadline."""
        self.schedule_for(self._get_deadline(replica), replica, is_primary)

    def schedule_for(
        self, deadline: deadlines.Deadline | None, replica: LiveTable, is_primary: bool
    ) -> None:
        """Like `schedule`, for a caller who knows the next deadline."""
        self._is_primary = is_primary
        if deadline is None:
            return
        delay = max(self._get_start_time(deadline) - self._context.clock.estimate(), 0.001)
        delay += 0 if is_primary else STANDBY_DELAY
        loop = asyncio.get_running_loop()
        # Most moves postpone the deadline. Waking too early costs less than a new timer would.
        if self._timer is None or self._timer.when() > loop.time() + delay:
            self.cancel()
            self._timer = loop.call_later(delay, self._wake, replica)

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def fire(self, replica: LiveTable) -> None:
        """Handle the next deadline in the background, if it is due."""
        if not self._is_firing:
            self._is_firing = True
            self._context.tasks.start(self._handle_and_reschedule(replica))

    def _wake(self, replica: LiveTable) -> None:
        self._timer = None
        deadline = self._get_deadline(replica)
        starts_at = self._get_start_time(deadline) if deadline else math.inf
        if self._context.clock.estimate() - starts_at >= (0 if self._is_primary else STANDBY_DELAY):
            self.fire(replica)
        else:
            self.schedule(replica, self._is_primary)

    async def _handle_and_reschedule(self, replica: LiveTable) -> None:
        succeeded = False
        try:
            await self._handle_deadline(replica)
            succeeded = True
        except (Refusal, Error):
            pass  # The database is down, which has been logged. We try again on standby.
        finally:
            self._is_firing = False
            self.schedule(replica, is_primary=succeeded and self._is_primary)

    async def _handle_deadline(self, replica: LiveTable) -> None:
        now = await self._context.clock.now()
        table, deadline = replica.table, self._get_deadline(replica)
        if deadline is None or self._get_start_time(deadline) > now:
            return
        is_timeout = deadline.action is gameplay.handle_timeout
        if is_timeout and not await self._was_players_worker_alive(table, deadline.at):
            await asyncio.sleep(LEASE_POLL_SECONDS)
        elif deadline.action:
            await replica.submit(deadlines.run_due_deadlines)
        elif match := table.running_match:
            moves, plain = await self._context.engine_pool.rank_moves(table)
            move_at = deadlines.get_computer_move_time(table, self._context.site_settings.limits)
            await asyncio.sleep(move_at - self._context.clock.estimate())
            play = partial(gameplay.play_computer_move, position_key=match.position_key)
            await replica.submit(partial(play, text=moves[0], plain=plain))

    async def _was_players_worker_alive(self, table: TableState, at: float) -> bool:
        """Return whether each worker of the player on turn has sent a heartbeat since `at`.

        Until then the player may have moved in time, and their worker failed to store the move.
        """
        workers = outages.get_workers_of_player_on_turn(table) - {self._context.worker_id}
        if not workers:
            return True
        if not await self._context.database.run(all_renewed_since, workers, at):
            return False
        # That heartbeat may have reported a freeze, which postpones the deadline.
        await self._context.site_settings.refresh()
        return True

    def _get_deadline(self, replica: LiveTable) -> deadlines.Deadline | None:
        return deadlines.get_next_deadline(replica.table, self._context.site_settings.limits)

    def _get_start_time(self, deadline: deadlines.Deadline) -> float:
        """Return when to begin. The primary starts early on a computer's move, to think."""
        if deadline.action is None and self._is_primary:
            return deadline.at - self._context.site_settings.limits.computer_seconds
        return deadline.at
