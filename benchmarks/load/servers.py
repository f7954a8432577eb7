"""Starts and stops each contender, and its scratch database."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.samples import Sample

from benchmarks.load.options import ROOT, SERVERS, Options
from benchmarks.load.process_tree import ProcessTree

_HERE = Path(__file__).parent
_START_TIMEOUT, _STOP_TIMEOUT = 90, 5
_LOG_LINES_SHOWN = 12


class TrialError(Exception):
    """A trial could not go on, so it has no figures."""


def log_progress(text: str) -> None:
    """Print to stderr, as stdout is for the report alone."""
    print(text, file=sys.stderr, flush=True)


@dataclass(frozen=True, slots=True)
class Server:
    protocol: str
    port: int
    pid: int
    processes: ProcessTree
    environment: Mapping[str, str]

    def call_in_shell(self, function: str, *arguments: object) -> None:
        """Call a function of this package, such as `fixtures.create_tables`, on the database."""
        module = function.partition(".")[0]
        code = f"from benchmarks.load import {module}; {function}(*{arguments!r})"
        command = [sys.executable, "manage.py", "shell", "--no-imports", "-c", code]
        if subprocess.run(command, env=self.environment, cwd=ROOT).returncode:
            raise TrialError(f"{function} failed")

    def read_metrics(self) -> list[Sample]:
        """Return the samples of all workers. The trial must have set TEAHOUSE_METRICS_TOKEN."""
        headers = {"Authorization": f"Bearer {self.environment['TEAHOUSE_METRICS_TOKEN']}"}
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=30)) as connection:
            connection.request("GET", "/metrics", headers=headers)
            families = text_string_to_metric_families(connection.getresponse().read().decode())
        return [sample for family in families for sample in family.samples]


def find_free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return int(spare.getsockname()[1])


def build_environment(data_folder: str, variables: Mapping[str, str]) -> dict[str, str]:
    # Never the host's own database, Redis or settings.
    excluded = ("TEAHOUSE_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "FLATFILE_DIR")
    env = {name: value for name, value in os.environ.items() if not name.startswith(excluded)}
    return env | {
        "TEAHOUSE_DATA": data_folder,
        "TEAHOUSE_RATE_LIMITS": "off",
        "TEAHOUSE_SEARCH": "off",
        "NODE_ENV": "production",
        **variables,
    }


@contextmanager
def serve(contender: str, options: Options, variables: Mapping[str, str]) -> Iterator[Server]:
    port = find_free_port()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="teahouse-load-")))
        env = build_environment(str(folder), variables)
        others = []
        if contender in SERVERS and options.database_url:
            database = scratch_database(options.database_url)
            env["DATABASE_URL"], postmaster = stack.enter_context(database)
            others.append(postmaster)
        protocol, command = _build_command(contender, str(port), options)
        server = run_server(command, env, port, folder / "stderr", options.checkout)
        process = stack.enter_context(server)
        yield Server(protocol, port, process.pid, ProcessTree(process.pid, *others), env)


def _build_command(contender: str, port: str, options: Options) -> tuple[str, list[str]]:
    """Return the protocol that the contender speaks, and the command that starts it."""
    relay = "benchmarks.load.rivals.relay:application"
    match contender:
        case "boardgame.io":
            return "boardgame", _build_node_command("boardgame.js", port)
        case "relay":
            return "relay", _build_node_command("relay.js", port)
        case "relay-daphne" | "relay-daphne-uvloop":
            script = "import daphne.cli; daphne.cli.CommandLineInterface.entrypoint()"
            if contender.endswith("uvloop"):
                script = f"import uvloop; uvloop.install(); {script}"
            endpoint = f"tcp:port={port}:interface=127.0.0.1:backlog=4096"
            return "relay", [sys.executable, "-c", script, "-v0", "-e", endpoint, relay]
        case "relay-granian":
            flags = f"--port {port} --interface asginl --backlog 4096 --backpressure 20000 --no-log"
            return "relay", [sys.executable, "-m", "granian", *flags.split(), relay]
        case "relay-picows":
            return "relay", [sys.executable, "-m", "benchmarks.load.rivals.relay_picows", port]
        case "relay-uvicorn":
            flags = "--backlog 4096 --lifespan off --ws-per-message-deflate off --log-level error"
            return "relay", [sys.executable, "-m", "uvicorn", "--port", port, *flags.split(), relay]
    if not shutil.which("redis-server"):
        raise TrialError("redis-server is not installed")
    flags = f"--port {port} --server {contender} --workers {options.workers}"
    return "teahouse", [sys.executable, "manage.py", "serve", *flags.split()]


def _build_node_command(script: str, port: str) -> list[str]:
    if not (_HERE / "node_modules" / "boardgame.io").is_dir():
        log_progress("Installing the rivals from npm.")
        install = ["npm", "install", "--no-audit", "--no-fund", "--ignore-scripts"]
        if subprocess.run(install, cwd=_HERE, stdout=sys.stderr).returncode:
            raise TrialError("npm could not install the rivals")
    return ["node", str(_HERE / "rivals" / script), port]


@contextmanager
def run_server(
    command: list[str], env: Mapping[str, str], port: int, log: Path, cwd: Path = ROOT
) -> Iterator[subprocess.Popen[bytes]]:
    with log.open("a") as stderr:
        process = subprocess.Popen(
            command, env=env, cwd=cwd, stdout=subprocess.DEVNULL, stderr=stderr
        )
    tree = ProcessTree(process.pid)
    try:
        _wait_until_up(process, port)
        log.write_text("")  # Drop the start-up messages.
        yield process
    finally:
        if lines := log.read_text(errors="replace").splitlines():
            log_progress(f"  The server logged {len(lines)} lines, ending:")
            log_progress("\n".join(f"    {line}" for line in lines[-_LOG_LINES_SHOWN:]))
        members = tree.list_all()
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(_STOP_TIMEOUT)
        for member in members:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait()


def _wait_until_up(process: subprocess.Popen[bytes], port: int) -> None:
    deadline = time.monotonic() + _START_TIMEOUT
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), closing(HTTPConnection("127.0.0.1", port, timeout=5)) as connection:
            connection.request("GET", "/healthz")
            # The rivals have no such route, so their 404 counts as up.
            if connection.getresponse().status < 500:
                return
        time.sleep(0.2)
    raise TrialError("the server did not start")


@contextmanager
def scratch_database(url: str) -> Iterator[tuple[str, int]]:
    """Yield an empty database's URL, and the id of the process at the head of its server."""
    import psycopg

    address, name = urlsplit(url), f"teahouse_load_{uuid.uuid4().hex}"
    if address.hostname not in ("127.0.0.1", "::1", "localhost"):
        raise TrialError("PostgreSQL must be on loopback, for its CPU and memory to be counted")
    try:
        with psycopg.connect(url, autocommit=True, connect_timeout=5) as connection:
            postmaster = _find_postmaster(connection.info.backend_pid)
            connection.execute(f"CREATE DATABASE {name}")
            try:
                yield address._replace(path=f"/{name}").geturl(), postmaster
            finally:
                connection.execute(f"DROP DATABASE {name} WITH (FORCE)")
    except psycopg.Error as error:
        raise TrialError(f"PostgreSQL: {str(error).splitlines()[0]}") from None


def _find_postmaster(backend: int) -> int:
    with suppress(psutil.NoSuchProcess):
        if (process := psutil.Process(backend)).name().startswith("post"):
            return int(process.ppid())
    raise TrialError("PostgreSQL's processes cannot be seen from here, so cannot be counted")
