import asyncio
from contextlib import suppress

from game.live.tasks import BackgroundTasks


async def test_stopping_ends_a_task_that_swallowed_its_first_cancellation():
    tasks, ended = BackgroundTasks(), asyncio.Event()

    async def ignore_first_cancellation():
        with suppress(asyncio.CancelledError):
            await asyncio.sleep(3600)
        try:
            await asyncio.sleep(3600)
        finally:
            ended.set()

    tasks.start(ignore_first_cancellation())
    await asyncio.sleep(0)
    await asyncio.wait([asyncio.create_task(tasks.stop())], timeout=30)
    assert ended.is_set()
