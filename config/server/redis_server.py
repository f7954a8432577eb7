"""Redis: the host's, else a private one, else none."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from config.environment import SetupError

_START_SECONDS = 10
# Runs redis-server until our end of its stdin closes, as it does even when we are killed.
_KEEPER = """
import subprocess, sys, threading
server = subprocess.Popen([sys.argv[1], "-"], stdin=subprocess.PIPE, text=True)
server.stdin.write(sys.stdin.readline().replace(";", "\\n"))
server.stdin.close()
threading.Thread(target=lambda: (sys.stdin.read(), server.terminate()), daemon=True).start()
server.wait()
"""


@contextmanager
def provide_redis() -> Iterator[str]:
    """Yield the URL of a Redis that answers, or "" if there is none to be had."""
    if url := os.environ.get("REDIS_URL"):
        if problem := _ping(url):
            raise SetupError(f"Cannot reach Redis at REDIS_URL: {problem}")
        yield url
    elif program := shutil.which("redis-server"):
        with _private_redis(program) as url:
            yield url
    else:
        yield ""


@contextmanager
def _private_redis(program: str) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    # Hands cross the wire, so other users of this computer must not listen in.
    password = secrets.token_hex(16)
    url = f"redis://:{password}@127.0.0.1:{port}"
    with subprocess.Popen(
        [sys.executable, "-I", "-c", _KEEPER, program],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        text=True,
        cwd=tempfile.gettempdir(),
        # Out of reach of Ctrl-C, so that Redis outlasts the server that is still using it.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    ) as keeper:
        # Workers inherit our end, so that Redis outlasts them even when we are killed.
        assert keeper.stdin
        os.set_inheritable(keeper.stdin.fileno(), True)
        settings = (
            f'bind 127.0.0.1;port {port};requirepass {password};save "";dbfilename {port}.rdb'
        )
        print(settings, file=keeper.stdin, flush=True)
        give_up_at = time.monotonic() + _START_SECONDS
        while (problem := _ping(url)) and keeper.poll() is None and time.monotonic() < give_up_at:
            time.sleep(0.05)
        yield "" if problem else url


def _ping(url: str) -> str | None:
    """Return what is wrong, if anything."""
    try:
        with redis.Redis.from_url(
            url, socket_connect_timeout=3, socket_timeout=3, retry=Retry(NoBackoff(), 0)
        ) as client:
            client.ping()
    except (redis.RedisError, ValueError) as error:
        return str(error)
    return None
