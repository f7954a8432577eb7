"""Child processes that never outlive their parent, even if the parent is killed."""

import asyncio
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import Any, TypeVar

T = TypeVar("T")


def on_parent_exit(callback: Callable[[], object]) -> None:
    """Call `callback`, on a background thread, once the parent process has ended.

    Unless multiprocessing started this process, its stdin must be a pipe from the parent.
    """

    def wait_and_call() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        else:
            # Not `sys.stdin.read`, whose lock would crash the interpreter on an ordinary exit.
            os.read(sys.stdin.fileno(), 1)
        callback()

    threading.Thread(target=wait_and_call, daemon=True).start()


class EngineProcess:
    """Runs jobs away from the event loop. The process starts with its first job."""

    def __init__(self, niceness: int = 0) -> None:
        self._context = _RecordingSpawnContext()
        self._executor = ProcessPoolExecutor(1, self._context, _set_up_child, (niceness,))

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        return self._executor.submit(function, *args)

    def kill(self) -> None:
        """End the process at once, even if it hangs. Unfinished jobs raise BrokenExecutor."""
        if (process := self._context.process) and process.pid:
            process.kill()
        self._executor.shutdown(wait=False)


async def wait_for_job(job: Future[T], seconds: float) -> T:
    """Return a job's result, or raise TimeoutError and leave the job running.

    Cancelling the job would hide the backlog, and break the executor's clean-up after a crash.
    With `asyncio.shield`, asyncio would log an error when the job's process is later killed.
    """
    finished: Future[None] = Future()

    def notify(_job: Future[T]) -> None:
        if finished.set_running_or_notify_cancel():
            finished.set_result(None)

    job.add_done_callback(notify)
    await asyncio.wait_for(asyncio.wrap_future(finished), seconds)
    return job.result()


class _RecordingSpawnContext(SpawnContext):
    """Remembers the process that an executor starts, which it cannot kill before Python 3.14.

    We spawn because a fork would copy the worker's sockets and its threads' locks.
    """

    process: SpawnProcess | None = None

    def Process(self, *args: Any, **kwargs: Any) -> SpawnProcess:  # type: ignore[override]
        self.process = SpawnProcess(*args, **kwargs)
        return self.process


def _set_up_child(niceness: int) -> None:
    # Ctrl-C is for the worker, which kills this process when it has drained.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(niceness)
    on_parent_exit(lambda: os._exit(0))
