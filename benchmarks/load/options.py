import argparse
import math
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SERVERS = ("daphne", "uvicorn")
_PYTHON_RELAYS = ("daphne", "daphne-uvloop", "uvicorn", "granian", "picows")
RIVALS = ("boardgame.io", "relay", *(f"relay-{server}" for server in _PYTHON_RELAYS))
_QUICK_SCENARIOS = "moves workers rated settlements watchers rush crowd loading"
_QUICK_DEFAULTS = {"server": ["uvicorn"], "rivals": RIVALS[:1], "seconds": 10, "head_start": 60}


@dataclass(frozen=True, slots=True)
class Options:
    scenarios: tuple[str, ...]
    servers: tuple[str, ...]
    rivals: tuple[str, ...]
    workers: int
    database_url: str | None
    scale: float
    pace: float
    seconds: float
    warm_up: float
    churn_seconds: float
    head_start: float
    setup_timeout: float
    profile: str | None
    baseline: Path | None
    chart: Path | None
    checkout: Path = ROOT
    """The copy of Teahouse that is started."""
    rated: bool = False
    """Whether the players are members, whose matches are rated, and not guests."""

    @property
    def contenders(self) -> tuple[str, ...]:
        return self.servers + self.rivals

    def scale_count(self, at_full_scale: int) -> int:
        return max(1, round(at_full_scale * self.scale))

    def scale_rate(self, at_full_scale: float) -> float:
        return at_full_scale * self.scale * self.pace


def parse_options(scenarios: Collection[str]) -> Options:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.load",
        description="Drive real sockets against Teahouse and its rivals. Needs Linux and Node.",
    )
    add = parser.add_argument
    add("scenarios", nargs="*", metavar="SCENARIO", help=f"{', '.join(scenarios)}; default: all")
    add("--quick", action="store_true", help="the main targets on uvicorn, in under ten minutes")
    add("--server", nargs="*", choices=SERVERS, default=SERVERS, help="default: both")
    add("--rivals", nargs="*", choices=RIVALS, default=RIVALS[:2], help="default: the first two")
    add("--workers", type=int, default=1, metavar="N", help="Teahouse's; default: 1")
    add("--database-url", metavar="URL", help="a local PostgreSQL to make scratch databases in")
    add("--baseline", type=Path, metavar="PATH", help="in moves, another checkout to compare with")
    add("--chart", type=Path, metavar="PATH", help="in ramp, an SVG file to draw the delays in")
    for name, default, meaning in [
        ("--scale", 1, "multiplies the counts of sockets and the rates"),
        ("--pace", 1, "multiplies the rates alone"),
        ("--seconds", 15, "a measured window"),
        ("--warm-up", 3, "seconds of load before a window"),
        ("--churn-seconds", 1200, "the window of churn"),
        ("--head-start", 120, "the most seconds spent putting tables out of phase"),
        ("--patience", 900, "the most seconds for any other step of set-up"),
    ]:
        text = f"{meaning}; default: {default}"
        add(name, type=_parse_positive, default=default, metavar="X", help=text)
    add(
        "--profile",
        metavar="COMMAND",
        help="started with each of Teahouse's windows, such as "
        "'py-spy record -s -p {pid} -d {seconds} -o {name}.svg'",
    )
    if parser.parse_args().quick:
        parser.set_defaults(**_QUICK_DEFAULTS)
    given = vars(parser.parse_args())
    usual_scenarios = _QUICK_SCENARIOS.split() if given.pop("quick") else scenarios
    given["setup_timeout"] = given.pop("patience")
    chosen = tuple(given.pop("scenarios") or usual_scenarios)
    if unknown := [name for name in chosen if name not in scenarios]:
        parser.error(f"there is no scenario {unknown[0]}; choose from {', '.join(scenarios)}")
    if given["baseline"] and not (given["baseline"] / "manage.py").is_file():
        parser.error(f"{given['baseline']} is not a checkout of Teahouse")
    return Options(chosen, tuple(given.pop("server")), tuple(given.pop("rivals")), **given)


def _parse_positive(text: str) -> float:
    if not 0 < (number := float(text)) < math.inf:
        raise argparse.ArgumentTypeError("it takes a number above 0")
    return number
