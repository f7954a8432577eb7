"""`serve`, in a process that kills itself at a chosen step of a tournament's round.

To choose a step, create the file `crash-STEP` in the data folder. The first worker to reach that
step deletes the file and dies.
"""

import os
import signal
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from django.db import transaction


def crash_if_chosen(step, **_signal):
    with suppress(FileNotFoundError):
        Path(os.environ["TEAHOUSE_DATA"], f"crash-{step}").unlink()
        os.kill(os.getpid(), signal.SIGKILL)


def crash_after(module, name, step):
    """Make `step` the return of a function, and `step-committed` the commit that follows it."""
    function = getattr(module, name)

    def wrapper(*arguments):
        result = function(*arguments)
        crash_if_chosen(step)
        transaction.on_commit(partial(crash_if_chosen, f"{step}-committed"))
        return result

    setattr(module, name, wrapper)


def add_steps(**_signal):
    from tournaments.services import notifications, results, rounds

    crash_after(rounds, "pair_without_blocking", "paired")
    crash_after(notifications, "call_to_tables", "seated")
    crash_after(results, "end_round_if_done", "counted")
    crash_after(results, "award_places", "rewarded")


if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parents[2])
    from config.cli import manage
    from game import signals

    signals.worker_started.connect(add_steps)
    signals.table_finished.connect(partial(crash_if_chosen, "played"), weak=False)
    manage(["serve", *sys.argv[1:]])
