"""The `serve` command."""

import argparse
import importlib.util
import os
import signal
import sys
from contextlib import ExitStack
from ipaddress import IPv4Address

from config.environment import SetupError
from config.server.banner import print_banner, print_notice
from config.server.database import prepare_database
from config.server.listener import find_lan_address, open_listener
from config.server.redis_server import find_or_start_redis
from config.server.workers import run_worker, supervise_workers


def serve(arguments: list[str]) -> None:
    options = _build_parser().parse_args(arguments)
    if options.server == "uvicorn" and not importlib.util.find_spec("uvicorn"):
        raise SetupError("uvicorn is not installed. Install Teahouse with its [uvicorn] extra.")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with ExitStack() as stack:
        address = "0.0.0.0" if options.lan else str(options.bind)
        listener = stack.enter_context(open_listener(address, options.port))
        port = listener.getsockname()[1]
        # The settings read these two variables, so set them before anything loads the settings.
        if options.lan and not os.environ.get("TEAHOUSE_URL") and (host := find_lan_address()):
            os.environ["TEAHOUSE_URL"] = f"http://{host}:{port}"
        os.environ["REDIS_URL"] = redis_url = stack.enter_context(find_or_start_redis())
        prepare_database(serving=True)
        workers = options.workers
        if not redis_url:
            workers = 1
            print_notice(
                "No Redis is running, so Teahouse uses one worker and the in-process layer."
            )
        elif workers > 1 and os.name == "nt":
            workers = 1
            print_notice("Windows cannot share a port among workers, so Teahouse uses one.")
        print_banner(address, port, options.lan)
        if workers == 1:
            run_worker(listener, options.server)
        else:
            supervise_workers(listener, options.server, workers)


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="teahouse",
        description="Host Teahouse.",
        epilog="Any Django command works too, such as createsuperuser or verify; see `help`.",
    )
    parser.add_argument("--port", type=_parse_port, default=8000, metavar="N", help="default: 8000")
    interface = parser.add_mutually_exclusive_group()
    interface.add_argument("--lan", action="store_true", help="let phones on this network join")
    interface.add_argument(
        "--bind",
        type=IPv4Address,
        default="127.0.0.1",
        metavar="ADDRESS",
        help="default: 127.0.0.1; in a container, 0.0.0.0",
    )
    parser.add_argument("--workers", type=_parse_count, default=1, metavar="N", help="default: 1")
    parser.add_argument("--server", choices=["daphne", "uvicorn"], default="daphne")
    return parser


def _parse_port(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**16):
        raise argparse.ArgumentTypeError("a port is a number up to 65535")
    return int(text)


def _parse_count(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError("it takes a number from 1 up")
    return int(text)
