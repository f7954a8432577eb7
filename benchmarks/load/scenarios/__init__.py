"""Each scenario runs its trials, and yields its reports."""

from collections.abc import Callable, Iterator
from typing import Any

from benchmarks.load.options import Options
from benchmarks.load.report import Report
from benchmarks.load.scenarios import (
    cards,
    churn,
    crowd,
    loading,
    moves,
    presence,
    ramp,
    rush,
    scaling,
    settlements,
    setups,
    watchers,
)

SCENARIOS: dict[str, Callable[[Options], Iterator[Report[Any]]]] = {
    "moves": moves.run,
    "workers": setups.compare_workers,
    "rated": setups.compare_rated,
    "settlements": settlements.run,
    "watchers": watchers.run,
    "cards": cards.run,
    "crowd": crowd.run,
    "rush": rush.run,
    "loading": loading.run,
    "ramp": ramp.run,
    "scaling": scaling.run,
    "presence": presence.run,
    "churn": churn.run,
}
