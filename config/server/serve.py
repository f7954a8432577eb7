import argparse
import importlib.util
import os
import signal
import sys
from contextlib import ExitStack
from ipaddress import IPv4Address

from config.environment import SetupError
from config.server import banner, workers
from config.server import listener as network
from config.server.database import prepare_database
from config.server.redis_server import provide_redis


def serve(arguments: list[str]) -> None:
    options = _parser().parse_args(arguments)
    if options.server == "uvicorn" and not importlib.util.find_spec("uvicorn"):
        raise SetupError("uvicorn is not installed. Install Teahouse with its [uvicorn] extra.")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with ExitStack() as stack:
        address = "0.0.0.0" if options.lan else str(options.bind)
        listener = stack.enter_context(network.listen(address, options.port))
        port = listener.getsockname()[1]
        # Settings read these variables, so this comes before anything that loads them.
        if options.lan and not os.environ.get("TEAHOUSE_URL"):
            os.environ["TEAHOUSE_URL"] = network.lan_url(port)
        os.environ["REDIS_URL"] = redis_url = stack.enter_context(provide_redis())
        prepare_database(serving=True)
        count = options.workers
        if not redis_url:
            count = 1
            banner.say("No Redis is running, so Teahouse uses one worker and the in-process layer.")
        elif count > 1 and os.name == "nt":
            count = 1
            banner.say("Windows cannot share a port among workers, so Teahouse uses one.")
        banner.greet(address, port, options.lan)
        if count == 1:
            workers.work(listener, options.server)
        else:
            workers.supervise(listener, options.server, count)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="teahouse",
        description="Host Teahouse.",
        epilog="Any Django command works too, such as createsuperuser or verify; see `help`.",
    )
    parser.add_argument("--port", type=_port, default=8000, metavar="N", help="default: 8000")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--lan", action="store_true", help="let phones on this network join")
    where.add_argument(
        "--bind",
        type=IPv4Address,
        default="127.0.0.1",
        metavar="ADDRESS",
        help="default: 127.0.0.1; in a container, 0.0.0.0",
    )
    parser.add_argument("--workers", type=_count, default=1, metavar="N", help="default: 1")
    parser.add_argument("--server", choices=["daphne", "uvicorn"], default="daphne")
    return parser


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**16):
        raise argparse.ArgumentTypeError("a port is a number up to 65535")
    return int(text)


def _count(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError("it takes a number from 1 up")
    return int(text)
