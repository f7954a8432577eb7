#!/usr/bin/env python3
"""Install what is missing into .venv, then serve, test, or run a Django command.

This file avoids new syntax, so that an old Python can still print that it is too old.
"""

import sys

if sys.version_info < (3, 11):
    sys.exit("Teahouse needs Python 3.11 or later, and this is %d.%d." % sys.version_info[:2])

import contextlib
import hashlib
import os
import re
import sqlite3
import subprocess
import time
import tomllib
from collections.abc import Iterator  # noqa: F401
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
LOCK_SECONDS = 1800


def main():
    # type: () -> None
    arguments = sys.argv[1:]
    if not arguments or arguments[0].startswith("-"):
        arguments.insert(0, "serve")
    requirements = list_requirements(arguments)
    if not (has_venv() and has_installed(requirements)):
        with install_lock():
            make_venv()
            install(requirements)
    if arguments[0] == "test":
        os.chdir(ROOT)
        in_parallel = ["-n", "3", "--dist", "worksteal"] if arguments[1:] in ([], ["--all"]) else []
        exec_command([str(PYTHON), "-m", "pytest"] + in_parallel + arguments[1:])
    else:
        exec_command([str(PYTHON), str(ROOT / "manage.py")] + arguments)


def list_requirements(arguments):
    # type: (list[str]) -> list[str]
    testing = arguments[0] == "test"
    needed = {
        "test": testing,
        "postgres": testing or os.environ.get("DATABASE_URL", "").startswith(("postgres", "pgsql")),
        "uvicorn": testing or any(argument.endswith("uvicorn") for argument in arguments),
    }
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    requirements = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    for extra in filter(needed.get, needed):
        requirements += project["optional-dependencies"][extra]
    return [line for line in requirements if line.strip() and not line.startswith("#")]


@contextlib.contextmanager
def install_lock():
    # type: () -> Iterator[None]
    """Keep other installs out. SQLite's lock works on every system, and ends with its process."""
    with contextlib.closing(sqlite3.connect(ROOT / ".venv.lock", timeout=0)) as lock:
        if not try_lock(lock, 1):
            print_status("Waiting for another run.py that is installing packages ...")
            if not try_lock(lock, LOCK_SECONDS):
                sys.exit("Gave up waiting for the other run.py. If it hangs, end it.")
        yield


def try_lock(lock, seconds):
    # type: (sqlite3.Connection, float) -> bool
    # Poll, because Ctrl-C cannot interrupt SQLite's own wait.
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            lock.execute("BEGIN EXCLUSIVE")
            return True
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
        time.sleep(0.1)
    return False


def has_venv():
    # type: () -> bool
    # The interpreter is gone if the Python that made it was removed or upgraded.
    return PYTHON.exists() and get_marker_file("venv").exists()


def has_installed(requirements):
    # type: (list[str]) -> bool
    return all(get_marker_file(requirement).exists() for requirement in requirements)


def make_venv():
    # type: () -> None
    if has_venv():
        return
    print_status("Making .venv ...")
    error = run_and_get_error([sys.executable, "-m", "venv", "--clear", str(VENV)])
    if error:
        sys.exit(error + "Cannot make .venv. On Debian or Ubuntu, install python3-venv first.")
    get_marker_file("venv").touch()


def install(requirements):
    # type: (list[str]) -> None
    if has_installed(requirements):
        return
    print_status("Installing packages, which takes a minute the first time ...")
    # Few hosts can compile, so an older wheel is better than the newest source.
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    pip += ["--prefer-binary", "--only-binary", "numba,llvmlite"]
    error = run_and_get_error(pip + requirements)
    # Do without numba only if it has no wheel. The next run retries a failed download.
    if re.search("ERROR: (No matching distribution|Cannot install) .*(numba|llvmlite)", error):
        error = run_and_get_error(pip + [r for r in requirements if not r.startswith("numba")])
        if not error:
            print_status(
                "pip found no numba for this computer and Python, so only the quick computer "
                "players will play. To look for it again, delete .venv."
            )
    if error:
        sys.exit("Cannot install the packages. pip says:\n" + error.rstrip())
    for requirement in requirements:
        get_marker_file(requirement).touch()


def get_marker_file(step):
    # type: (str) -> Path
    """Return the file whose existence marks an install step as done."""
    return VENV / (".done-" + hashlib.sha256(step.encode()).hexdigest()[:16])


def print_status(line):
    # type: (str) -> None
    sys.stderr.write(line + "\n")


def run_and_get_error(command):
    # type: (list[str]) -> str
    """Run a command, and return what it printed if it failed."""
    result = subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    )
    return (result.stdout or "exit status %d\n" % result.returncode) if result.returncode else ""


def exec_command(command):
    # type: (list[str]) -> None
    """Replace this process with a command."""
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows has no exec. Ctrl-C reaches the child too, so wait for it to finish.
    child = subprocess.Popen(command)
    while child.returncode is None:
        with contextlib.suppress(KeyboardInterrupt):
            child.wait()
    sys.exit(child.returncode)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
    except (OSError, sqlite3.Error) as error:
        sys.exit("Cannot set up in %s: %s" % (ROOT, error))
