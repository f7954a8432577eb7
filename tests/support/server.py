"""Run Teahouse as a host does: in a process of its own, on a real port."""

import json
import os
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import suppress
from pathlib import Path

from tests.support.client import ApiClient
from tests.support.services import find_free_port, wait_until

ROOT = Path(__file__).resolve().parents[2]
MANAGE = [sys.executable, str(ROOT / "manage.py")]

KNOWN_SECRET = "secret" * 4
SERVE_WITH_KNOWN_SECRET = [
    sys.executable,
    "-c",
    f"import secrets, sys; sys.path.insert(0, {str(ROOT)!r}); from config.cli import manage\n"
    f"secrets.token_hex = lambda size: {KNOWN_SECRET!r}; manage(['serve', *sys.argv[1:]])",
]
"""The command for a server whose deals depend only on the players' nonces."""

_opener_without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def build_environment(data, **variables):
    """Return a child's variables: this process's, less those that set Django up for tests."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("DJANGO_")}
    return {**inherited, "PYTHONUTF8": "1", "TEAHOUSE_DATA": str(data), **variables}


def run_command(command, data, **variables):
    env = build_environment(data, **variables)
    return subprocess.run(command, env=env, capture_output=True, encoding="utf-8", timeout=600)


class Server:
    """`options` are flags of `serve`, `variables` its environment, and `command` replaces it."""

    def __init__(self, data, *options, command=None, **variables):
        self.data, self.variables = data, variables
        self.port = find_free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.manage = command or MANAGE
        self.command = [*(command or [*MANAGE, "serve"]), "--port", str(self.port), *options]
        self.sockets = []
        data.mkdir(exist_ok=True)
        self._log = data / f"server-{self.port}.log"

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        for socket in self.sockets:
            socket.close()
        self.process.terminate()
        try:
            self.process.wait(20)
        finally:
            self.process.kill()
        print(self.output)

    def start(self):
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                self.command,
                env=build_environment(self.data, **self.variables),
                cwd=self.data,
                stdout=log,
                stderr=log,
            )
        wait_until(self._is_up, seconds=600)
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    @property
    def output(self):
        return self._log.read_text("utf-8")

    def run(self, *arguments, **variables):
        """Run a management command on this server's data, and return its output."""
        result = run_command([*self.manage, *arguments], self.data, **self.variables, **variables)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def shell(self, code):
        return self.run("shell", "--no-imports", "-c", code)

    def request(self, path, body=None, headers=None, method=None):
        """Return the status and the content, which is decoded if it is JSON."""
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        try:
            response = _opener_without_proxy.open(
                urllib.request.Request(self.url + path, data, headers or {}, method=method),
                timeout=30,
            )
        except urllib.error.HTTPError as error:
            response = error
        with response:
            is_json = response.headers.get_content_type() == "application/json"
            return response.status, json.load(response) if is_json else response.read().decode()

    def create_guest(self, name=None):
        status, body = self.request("/api/guests", {"name": name})
        assert status == 201, body
        return ApiClient(self, **body)

    def _is_up(self):
        assert self.process.poll() is None, self.output
        with suppress(OSError):
            return self.request("/healthz")[0] == 200
