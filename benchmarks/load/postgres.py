"""Finds or starts the PostgreSQL server in which trials make their scratch databases."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.load.options import Options
from benchmarks.load.servers import TrialError, find_free_port


@contextmanager
def find_or_start_postgres(options: Options) -> Iterator[str]:
    """Yield `--database-url`, or else the URL of a temporary server with default settings."""
    if options.database_url:
        yield options.database_url
        return
    programs, port = _find_programs(), find_free_port()
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with tempfile.TemporaryDirectory(prefix="teahouse-postgres-") as folder:

        def run(program: str, *arguments: str) -> None:
            command = [str(programs / program), "-D", ".", *arguments]
            subprocess.run(command, cwd=folder, user=user, stdout=subprocess.DEVNULL, check=True)

        if user:
            shutil.chown(folder, user)
        run("initdb", "-U", "teahouse", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        address = f"-p {port} -c listen_addresses=127.0.0.1 -c unix_socket_directories="
        run("pg_ctl", "start", "-w", "-l", "log", "-o", address)
        try:
            yield f"postgres://teahouse@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "-w", "-m", "immediate")


def _find_programs() -> Path:
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if initdb := shutil.which("initdb") or (debian[-1] if debian else None):
        return Path(initdb).resolve().parent
    raise TrialError("PostgreSQL is not installed; install it, or pass --database-url")
