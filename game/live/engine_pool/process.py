"""One process that does work for the server, and never outlives it."""

import asyncio
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import Any, TypeVar

T = TypeVar("T")


class _Context(SpawnContext):
    """Keeps the process that a pool starts, as a pool cannot kill it before Python 3.14.

    A fork would copy the server's threads' locks and its sockets.
    """

    process: SpawnProcess | None = None

    def Process(self, *args: Any, **kwargs: Any) -> SpawnProcess:  # type: ignore[override]
        self.process = SpawnProcess(*args, **kwargs)
        return self.process


class Workshop:
    """The process starts with its first job."""

    def __init__(self, niceness: int = 0) -> None:
        self._context = _Context()
        far_end, self._lifeline = self._context.Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(1, self._context, _settle_in, (far_end, niceness))

    def submit(self, job: Callable[..., T], *arguments: Any) -> Future[T]:
        return self._pool.submit(job, *arguments)

    def close(self) -> None:
        """End the process at once, even if it hangs. Unfinished jobs raise BrokenExecutor."""
        if (process := self._context.process) and process.pid:
            process.kill()
        self._lifeline.close()
        self._pool.shutdown(wait=False)


async def result_of(job: Future[T], seconds: float) -> T:
    """Wait for a job, or raise TimeoutError. The job goes on if the wait ends first.

    A cancelled job would hide the backlog, and break the pool's clean-up after a crash. A shielded
    one would be logged as a fault when its process is later killed.
    """
    finished: Future[None] = Future()

    def notify(_job: Future[T]) -> None:
        if finished.set_running_or_notify_cancel():
            finished.set_result(None)

    job.add_done_callback(notify)
    await asyncio.wait_for(asyncio.wrap_future(finished), seconds)
    return job.result()


def _settle_in(lifeline: Connection, niceness: int) -> None:
    """The lifeline closes when the server is killed. Ctrl-C is left to the server."""

    def wait() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(niceness)
    threading.Thread(target=wait, daemon=True).start()
