import os
import platform
import shutil
import signal
import sys

from benchmarks.load.options import Options, parse_options
from benchmarks.load.scenarios import SCENARIOS


def _describe_conditions(options: Options) -> str:
    store = "PostgreSQL" if options.database_url else "SQLite"
    text = (
        f"Loopback, {len(os.sched_getaffinity(0))} cores shared with the driver, "
        f"Python {platform.python_version()}. Teahouse: {options.workers} worker(s), {store} and "
        "Redis; clocks and settlement on; rate limits off; the search process off, as no computer "
        "plays. CPU and memory are those of all of a server's processes, Redis and the database "
        f"included. Memory is PSS without mapped files. Windows last {options.seconds:g} s."
    )
    if (options.scale, options.pace) != (1, 1):
        text += f" **Scale {options.scale:g}, pace {options.pace:g}: targets are set for 1.**"
    return text


def main() -> int:
    options = parse_options(SCENARIOS)
    if platform.system() != "Linux" or not shutil.which("node"):
        sys.exit("The load benchmark needs Linux and Node.")
    # Unwinding stops the servers.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    print(_describe_conditions(options), flush=True)
    has_failed = False
    for scenario in options.scenarios:
        for report in SCENARIOS[scenario](options):
            print(f"\n{report}", flush=True)
            has_failed |= bool(report.errors)
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
