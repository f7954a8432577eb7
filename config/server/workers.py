"""Server processes on the launcher's socket."""

import logging
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress

from django.conf import settings

from config.environment import ASSETS, IS_INSTALLED
from config.server.listener import BACKLOG

logger = logging.getLogger(__name__)

PING_SECONDS, PONG_SECONDS = 4, 5
"""Together, the longest that a dead connection goes unnoticed."""
_STOP_SECONDS = 10


def work(listener: socket.socket, server: str) -> None:
    from config.asgi import application

    logging.captureWarnings(True)
    # The event loop gives up the interpreter at each frame, and must not wait 5 ms to get it back.
    sys.setswitchinterval(0.001)
    if server == "uvicorn":
        import uvicorn

        from config.server.uvicorn_ending import DrainingServer
        from config.server.uvicorn_server import BoundedSocket, PacedConnection

        config = uvicorn.Config(
            application,
            http=PacedConnection,
            ws=BoundedSocket,
            ws_ping_interval=PING_SECONDS,
            ws_ping_timeout=PONG_SECONDS,
            ws_max_size=2**20,
            ws_per_message_deflate=False,
            backlog=BACKLOG,
            proxy_headers=False,
            log_config=None,
            timeout_graceful_shutdown=3,
        )
        DrainingServer(config).run([listener])
    else:
        from config.server.daphne_server import run_daphne

        run_daphne(application, listener, PING_SECONDS, PONG_SECONDS)


def supervise(listener: socket.socket, server: str, count: int) -> None:
    reports = tempfile.TemporaryDirectory(prefix="teahouse-metrics-", ignore_cleanup_errors=True)

    def start(index: int) -> subprocess.Popen[bytes]:
        variables = {**os.environ, "TEAHOUSE_WORKER_REPORT": f"{reports.name}/{index}"}
        return subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(listener.fileno()), server],
            stdin=subprocess.PIPE,
            close_fds=False,
            env=variables if IS_INSTALLED else {**variables, "PYTHONPATH": _import_path()},
        )

    listener.set_inheritable(True)
    workers = [start(index) for index in range(count)]
    try:
        while True:
            time.sleep(1)
            for index, worker in enumerate(workers):
                if worker.poll() is not None:
                    logger.warning("A worker ended with status %d; starting another", worker.poll())
                    workers[index] = start(index)
    finally:
        # Or callers would queue on a port that no worker accepts from.
        listener.close()
        kill_at = time.monotonic() + settings.TEAHOUSE_DRAIN_NOTICE_SECONDS + _STOP_SECONDS
        for worker in workers:
            worker.terminate()
        for worker in workers:
            with suppress(subprocess.TimeoutExpired):
                worker.wait(kill_at - time.monotonic())
            worker.kill()
        reports.cleanup()


def _import_path() -> str:
    return os.pathsep.join(filter(None, [str(ASSETS), os.environ.get("PYTHONPATH")]))


def _end_with_the_launcher() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    threading.Thread(target=_end_with_the_launcher, daemon=True).start()
    with suppress(KeyboardInterrupt):
        work(socket.socket(fileno=int(sys.argv[1])), sys.argv[2])
