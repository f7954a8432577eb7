"""Start real Redis, PostgreSQL and SMTP servers, and wait for conditions."""

import email.policy
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
import redis
from aiosmtpd.controller import Controller


@contextmanager
def smtp_server(port):
    """Run an SMTP server, and yield the list of messages that it receives."""
    received = []

    class Handler:
        async def handle_DATA(self, server, session, envelope):
            received.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            return "250 OK"

    server = Controller(Handler(), "127.0.0.1", port, server_hostname="localhost", ready_timeout=30)
    server.start()
    try:
        yield received
    finally:
        server.stop()


def skip_missing(what):
    """Skip the test for lack of a program, or fail it in CI."""
    if os.environ.get("CI"):
        pytest.fail(f"{what} is missing, and CI must run every test")
    pytest.skip(f"{what} is not installed")


def find_program(*names):
    """Return the path of the first of these programs that is installed."""
    return next(filter(None, map(shutil.which, names)), None) or skip_missing(names[0])


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition, seconds=30):
    """Call `condition` until it returns a true value, and return that. Fail after `seconds`."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.04)
    return result


def _has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


class Redis:
    def __init__(self, folder):
        self.folder = folder
        self.port = find_free_port()
        self.url = f"redis://127.0.0.1:{self.port}"

    def start(self):
        options = ["--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen(
            [find_program("redis-server"), *options], cwd=self.folder, stdout=subprocess.DEVNULL
        )
        wait_until(lambda: is_listening(self.port))
        return self

    def client(self):
        return redis.Redis.from_url(self.url)

    def stop(self, *_):
        self.process.kill()
        self.process.wait()

    __enter__, __exit__, kill = start, stop, stop


class Postgres:
    MIGRATED = "migrated"

    def __init__(self, fsync=False):
        """Tests crash PostgreSQL, never the machine, so by default nothing waits for the disk."""
        self.fsync = fsync

    def __enter__(self):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        self.programs = Path(find_program("initdb", *debian[-1:])).resolve().parent
        self.port = find_free_port()
        self.folder = tempfile.mkdtemp(prefix="teahouse-postgres-")
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if os.name != "nt" and os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        options = ["-U", "teahouse", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        self.run("initdb", "-D", ".", *options)
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories="
        options += f" -c fsync={self.fsync}"
        if sys.platform == "linux":  # Or each recovery spends seconds syncing file after file.
            options += " -c recovery_init_sync_method=syncfs"
        self.run("pg_ctl", "start", "-w", "-D", ".", "-l", "log", "-o", options)

    def stop(self):
        self.run("pg_ctl", "stop", "-w", "-D", ".", "-m", "immediate")

    @property
    def postmaster(self):
        return psutil.Process(int(Path(self.folder, "postmaster.pid").read_text().split()[0]))

    def kill(self):
        """End every process with SIGKILL, so that the next start must recover from the WAL."""
        postmaster = self.postmaster
        postmaster.suspend()  # So that it starts no more children.
        processes = [*postmaster.children(), postmaster]
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        wait_until(lambda: all(map(_has_ended, processes)))
        # PostgreSQL would take a postmaster that is not yet reaped for a live one.
        Path(self.folder, "postmaster.pid").unlink()

    def create_database(self, name=None, template=MIGRATED):
        """Return the URL of a new database: migrated, or with no tables if from `template1`."""
        name = name or f"test_{uuid.uuid4().hex}"
        server = ["-h", "127.0.0.1", "-p", str(self.port), "-U", "teahouse"]
        self.run("createdb", *server, "-T", template, name)
        return f"postgres://teahouse@127.0.0.1:{self.port}/{name}"

    def run(self, program, *arguments, stdin=b""):
        """Run one of PostgreSQL's programs, and return its output."""
        command = [self.programs / program, *arguments]
        return subprocess.check_output(command, input=stdin, cwd=self.folder, user=self.user)
