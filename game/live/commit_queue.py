"""One transaction stores all that waits, for every table, so a busy server syncs less often."""

import asyncio
from typing import TypeAlias

from django.db import InterfaceError, OperationalError

from game.live.database import DatabaseThreads
from game.storage import log

_Waiting: TypeAlias = tuple[log.Change, asyncio.Future[bool]]


class CommitQueue:
    def __init__(self) -> None:
        self._database = DatabaseThreads(1)
        self._waiting: asyncio.Queue[_Waiting] = asyncio.Queue()

    async def store(self, change: log.Change) -> bool:
        """Return False if another process changed the table first."""
        outcome: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._waiting.put_nowait((change, outcome))
        return await outcome

    async def run(self) -> None:
        while True:
            batch = [await self._waiting.get()]
            while not self._waiting.empty():
                batch.append(self._waiting.get_nowait())
            await self._commit(batch)

    async def _commit(self, batch: list[_Waiting]) -> None:
        try:
            results = await self._database.run(log.commit, [change for change, _ in batch])
        except Exception as error:
            if len(batch) > 1 and not isinstance(error, OperationalError | InterfaceError):
                # The database works, so one change is at fault. It must not sink the others.
                for waiting in batch:
                    await self._commit([waiting])
                return
            for _, outcome in batch:
                if not outcome.done():
                    outcome.set_exception(error)
            return
        for (_, outcome), won in zip(batch, results, strict=True):
            if not outcome.done():
                outcome.set_result(won)
