"""A contestant that runs a program like `suggest`, such as another version of Teahouse."""

import json
import shlex
import subprocess
import time
from contextlib import suppress

from game.arena.interface import Contestant, ContestantError, Turn

PREFIX = "suggest:"


class SuggestProgram(Contestant):
    """Sends the record so far as one line, and reads a move. The record shows every hand."""

    def __init__(self, command: str) -> None:
        self._command = command
        try:
            words = shlex.split(command)
            if not words:
                raise ValueError("the command is empty")
            self._process = subprocess.Popen(
                words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, errors="replace"
            )
        except (OSError, ValueError) as error:
            raise ContestantError(f"“{command}” cannot be started: {error}") from None

    def choose_move(self, turn: Turn) -> str:
        assert self._process.stdout
        record = {**turn.record, "moves": [move for _, move in turn.history]}
        with suppress(OSError):
            print(json.dumps(record), file=self._process.stdin, flush=True)
            if reply := self._process.stdout.readline():
                return reply.strip()
        raise ContestantError(f"“{self._command}” has stopped")

    def read_clock(self) -> float:
        return time.monotonic()

    def close(self) -> None:
        with suppress(OSError, subprocess.TimeoutExpired):
            self._process.communicate(timeout=1)
        self._process.kill()
        self._process.wait()
