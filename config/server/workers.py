"""Running one worker in this process, or supervising several that share the port."""

import logging
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

from django.conf import settings

from config.environment import ASSETS_DIR, IS_INSTALLED
from config.server.dispatcher import Dispatcher
from game.child_process import on_parent_exit

logger = logging.getLogger(__name__)

_STOP_TIMEOUT = 10


def run_worker(listener: socket.socket, server: str) -> None:
    logging.captureWarnings(True)
    # The event loop releases the GIL for each frame, and must not wait 5 ms to get it back.
    sys.setswitchinterval(0.001)
    if server == "uvicorn":
        from config.server.uvicorn_server import run_uvicorn

        run_uvicorn(listener)
    else:
        from config.server.daphne_server import run_daphne

        run_daphne(listener)


def supervise_workers(listener: socket.socket, server: str, count: int) -> None:
    """Start the workers, replace any that exits, and stop them all when this process ends."""
    reports = tempfile.TemporaryDirectory(prefix="teahouse-metrics-", ignore_cleanup_errors=True)
    # Elsewhere, passing a connection to another process is unreliable, so workers accept their own.
    dispatcher = Dispatcher(listener, count) if sys.platform == "linux" else None
    sources = dispatcher.worker_ends if dispatcher else [listener] * count
    serve_for = dispatcher.run if dispatcher else time.sleep

    def start_worker(index: int) -> subprocess.Popen[bytes]:
        env = {**os.environ, "TEAHOUSE_WORKER_REPORT": f"{reports.name}/{index}"}
        sources[index].set_inheritable(True)
        return subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(sources[index].fileno()), server],
            stdin=subprocess.PIPE,
            close_fds=False,
            env=env if IS_INSTALLED else {**env, "PYTHONPATH": _build_python_path()},
        )

    workers = [start_worker(index) for index in range(count)]
    try:
        while True:
            serve_for(1)
            for index, worker in enumerate(workers):
                if worker.poll() is not None:
                    logger.warning("A worker ended with status %d; starting another", worker.poll())
                    workers[index] = start_worker(index)
    finally:
        kill_at = time.monotonic() + settings.TEAHOUSE_DRAIN_NOTICE_SECONDS + _STOP_TIMEOUT
        for worker in workers:
            worker.terminate()
        if dispatcher:
            dispatcher.run(settings.TEAHOUSE_DRAIN_NOTICE_SECONDS)
            dispatcher.close()
        # Before the wait, or clients would queue on a port that no worker accepts from.
        listener.close()
        for worker in workers:
            with suppress(subprocess.TimeoutExpired):
                worker.wait(kill_at - time.monotonic())
            worker.kill()
        reports.cleanup()


def _build_python_path() -> str:
    return os.pathsep.join(filter(None, [str(ASSETS_DIR), os.environ.get("PYTHONPATH")]))


if __name__ == "__main__":
    on_parent_exit(lambda: os.kill(os.getpid(), signal.SIGTERM))
    with suppress(KeyboardInterrupt):
        run_worker(socket.socket(fileno=int(sys.argv[1])), sys.argv[2])
