"""Finding the host's Redis, or starting a private one."""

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
from pathlib import Path

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from config.environment import SetupError

_START_TIMEOUT = 10
# Runs redis-server until this process and its workers have ended, even if they were killed.
_SUPERVISOR_SCRIPT = """
import subprocess, sys
sys.path.append(sys.argv[2])
from game.child_process import on_parent_exit
server = subprocess.Popen([sys.argv[1], "-"], stdin=subprocess.PIPE, text=True)
server.stdin.write(sys.stdin.readline().replace(";", "\\n"))
server.stdin.close()
on_parent_exit(server.terminate)
server.wait()
"""


@contextmanager
def find_or_start_redis() -> Iterator[str]:
    """Yield REDIS_URL, or else the URL of a private Redis, or else an empty string."""
    if url := os.environ.get("REDIS_URL"):
        if error := _get_ping_error(url):
            raise SetupError(f"Cannot reach Redis at REDIS_URL: {error}")
        yield url
    elif program := shutil.which("redis-server"):
        with _start_private_redis(program) as url:
            yield url
    else:
        yield ""


@contextmanager
def _start_private_redis(program: str) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    # Players' cards pass through Redis, so other users of this computer must not listen in.
    password = secrets.token_hex(16)
    url = f"redis://:{password}@127.0.0.1:{port}"
    project_dir = Path(__file__).resolve().parents[2]
    with subprocess.Popen(
        [sys.executable, "-I", "-c", _SUPERVISOR_SCRIPT, program, project_dir],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        text=True,
        cwd=tempfile.gettempdir(),
        # Keep Ctrl-C from reaching Redis, which the server needs while it drains.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    ) as supervisor:
        # Workers inherit this pipe, so that Redis outlasts them even if this process is killed.
        assert supervisor.stdin
        os.set_inheritable(supervisor.stdin.fileno(), True)
        config = f'bind 127.0.0.1;port {port};requirepass {password};save "";dbfilename {port}.rdb'
        print(config, file=supervisor.stdin, flush=True)
        deadline = time.monotonic() + _START_TIMEOUT
        while (error := _get_ping_error(url)) and time.monotonic() < deadline:
            if supervisor.poll() is not None:
                break
            time.sleep(0.05)
        yield "" if error else url


def _get_ping_error(url: str) -> str | None:
    """Ping Redis. Return the error's text, or None if it answers."""
    try:
        with redis.Redis.from_url(
            url, socket_connect_timeout=3, socket_timeout=3, retry=Retry(NoBackoff(), 0)
        ) as client:
            client.ping()
    except (redis.RedisError, ValueError) as error:
        return str(error)
    return None
