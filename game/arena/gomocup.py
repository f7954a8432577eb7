"""A contestant that runs an outside Gomoku engine, and speaks the Gomocup protocol to it."""

import io
import queue
import re
import shutil
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path

from game.arena.interface import Contestant, ContestantError, Turn
from game.rules.gomoku.lines import GRID

_RULE_NUMBERS = {"freestyle": 0, "standard": 1, "renju": 4}
_REPLY_TIMEOUT = 30
_MATCH_MS = 1_000_000_000
"""Engines budget a share of the time left, so a huge total leaves each move its full time."""
_POINT = r"(-?\d{1,9}) *, *(-?\d{1,9})"


class GomocupEngine(Contestant):
    def __init__(self, path: str) -> None:
        program = shutil.which(str(Path(path).absolute())) or shutil.which(path)
        if program is None:
            raise ContestantError(f"“{path}” is neither a known player nor a program")
        self._program = Path(program).absolute()
        self._process: subprocess.Popen[str] | None = None

    def start_match(self) -> None:
        """Start a new process, as RESTART is optional in the protocol."""
        self.close()
        try:
            self._process = subprocess.Popen(
                [self._program],
                cwd=self._program.parent,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                encoding="ascii",
                errors="replace",
            )
        except OSError as error:
            raise ContestantError(f"{self._program} cannot be started: {error.strerror}") from None
        assert isinstance(self._process.stdin, io.TextIOWrapper)
        self._process.stdin.reconfigure(newline="\r\n")
        self._lines: queue.Queue[str | None] = queue.Queue()
        threading.Thread(target=_read_lines, args=(self._process, self._lines), daemon=True).start()
        self._has_moved, self._seconds_used = False, 0.0
        self._send(f"START {GRID.size}")
        self._expect("OK", _REPLY_TIMEOUT)

    def choose_move(self, turn: Turn) -> str:
        placed = [divmod(GRID.read(name), GRID.size) for name in turn.view.placed]
        if self._has_moved:
            limits, position = [], [f"TURN {placed[-1][1]},{placed[-1][0]}"]
        else:
            limits = [
                f"INFO timeout_turn {round(1000 * turn.seconds)}",
                f"INFO timeout_match {_MATCH_MS}",
                f"INFO rule {_RULE_NUMBERS[turn.view.rule]}",
            ]
            # 1 is the engine's own stone, and 2 its opponent's.
            stones = (f"{x},{y},{1 + (len(placed) - ply) % 2}" for ply, (y, x) in enumerate(placed))
            position = ["BOARD", *stones, "DONE"]
        self._has_moved, start = True, self.read_clock()
        time_left = _MATCH_MS - round(1000 * self._seconds_used)
        self._send(*limits, f"INFO time_left {time_left}", *position)
        reply = self._expect_move(_REPLY_TIMEOUT + 2 * turn.seconds)
        self._seconds_used += self.read_clock() - start
        point = GRID.at(int(reply[1]), int(reply[2]))
        return reply[0] if point is None else GRID.name(point)

    def read_clock(self) -> float:
        return time.monotonic()

    def close(self) -> None:
        if self._process and self._process.stdin:
            with suppress(ContestantError, subprocess.TimeoutExpired):
                self._send("END")
                self._process.wait(1)
            self._process.kill()
            self._process.wait()
            with suppress(OSError):
                self._process.stdin.close()
            self._process = None

    def _send(self, *lines: str) -> None:
        assert self._process
        try:
            print(*lines, sep="\n", file=self._process.stdin, flush=True)
        except OSError:
            raise ContestantError(f"{self._program} has stopped") from None

    def _expect_move(self, seconds: float) -> re.Match[str]:
        """Read the engine's move. If it only suggests one, tell it to play that."""
        reply = self._expect(f"(?:SUGGEST +)?{_POINT}", seconds)
        if reply[0].startswith("SUGGEST"):
            self._send(f"PLAY {reply[1]},{reply[2]}")
            return self._expect(_POINT, seconds)
        return reply

    def _expect(self, pattern: str, seconds: float) -> re.Match[str]:
        """Wait for a line that matches `pattern`, skipping messages and debug output."""
        deadline = time.monotonic() + seconds
        with suppress(queue.Empty, ValueError):
            while (line := self._lines.get(timeout=deadline - time.monotonic())) is not None:
                if reply := re.fullmatch(pattern, line.strip()):
                    return reply
                if line.startswith("ERROR"):
                    raise ContestantError(f"{self._program} says {line.strip()!r}")
            raise ContestantError(f"{self._program} has stopped")
        raise ContestantError(f"{self._program} did not answer within {seconds:.0f} s")


def _read_lines(process: subprocess.Popen[str], lines: queue.Queue[str | None]) -> None:
    assert process.stdout
    with process.stdout:
        for line in process.stdout:
            lines.put(line)
    lines.put(None)
