"""What the benchmarks in a browser share: finding Chromium, and a server with data of its own."""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.load.servers import find_free_port, run_server

_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


def add_browser_option(parser: argparse.ArgumentParser) -> None:
    """Add --browser, which is required if no Chromium is on the PATH."""
    installed = next(filter(None, map(shutil.which, _BROWSERS)), None)
    parser.add_argument(
        "--browser",
        default=installed,
        required=not installed,
        metavar="PATH",
        help="Chromium or Chrome",
    )


@contextmanager
def serve(checkout: Path, **variables: str) -> Iterator[int]:
    """Run a checkout's default server on data of its own, and yield its port."""
    port = find_free_port()
    excluded = ("TEAHOUSE_", "DJANGO_", "DATABASE_URL", "REDIS_URL")
    env = {name: value for name, value in os.environ.items() if not name.startswith(excluded)}
    with tempfile.TemporaryDirectory(prefix="teahouse-benchmark-") as data:
        env |= {"TEAHOUSE_DATA": data, "TEAHOUSE_SEARCH": "off", "TEAHOUSE_RATE_LIMITS": "off"}
        env |= variables
        command = [sys.executable, "manage.py", "serve", "--port", str(port)]
        with run_server(command, env, port, Path(data, "stderr"), checkout):
            yield port
