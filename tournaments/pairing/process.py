"""Pairs a large field in a child process, where it cannot hold up a worker's tables.

The child reads a `History` as JSON, and prints the tables.
"""

import subprocess
import sys
from pathlib import Path

import msgspec

from tournaments.history import History, Seating
from tournaments.pairing.next_round import pair_next_round

MAX_PLAYERS_IN_WORKER = 20
"""So few take less CPU than a page does, and far less than starting a process."""
PAIRING_TIMEOUT = 120


def pair_without_blocking(history: History) -> list[Seating] | None:
    """Return what `pair_next_round` does. Only the calling thread waits."""
    if len(history.players) <= MAX_PLAYERS_IN_WORKER:
        return pair_next_round(history)
    child = subprocess.run(
        [sys.executable, "-m", __name__],
        input=msgspec.json.encode(history),
        stdout=subprocess.PIPE,
        cwd=Path(__file__).parents[2],
        timeout=PAIRING_TIMEOUT,
        check=True,
    )
    seatings: list[Seating] | None = msgspec.json.decode(child.stdout, type=list[Seating] | None)
    return seatings


if __name__ == "__main__":
    given = msgspec.json.decode(sys.stdin.buffer.read(), type=History)
    sys.stdout.buffer.write(msgspec.json.encode(pair_next_round(given)))
