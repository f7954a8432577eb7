"""The Node processes that play. They take the commands of `driver/main.js`."""

import json
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from benchmarks.load.process_tree import ProcessTree
from benchmarks.load.servers import Server, TrialError

_SCRIPT = Path(__file__).parent / "driver" / "main.js"


class Drivers:
    """One process, or several that each play an equal share of the tables."""

    def __init__(self, processes: Sequence[subprocess.Popen[bytes]]) -> None:
        self._processes = processes
        self.processes = ProcessTree(*(process.pid for process in processes))

    def __call__(self, *command: object) -> list[Any]:
        """Run a command in all at once, and return their results."""
        for process in self._processes:
            assert process.stdin
            with suppress(BrokenPipeError):
                process.stdin.write(json.dumps(command).encode() + b"\n")
        return [_read_result(process) for process in self._processes]


@contextmanager
def start_drivers(server: Server, setup_timeout: float, count: int = 1) -> Iterator[Drivers]:
    with ExitStack() as stack:
        processes = []
        for index in range(count):
            arguments = _SCRIPT, server.protocol, server.port, setup_timeout, index, count
            command = ["node", *map(str, arguments)]
            process = subprocess.Popen(command, 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            processes.append(stack.enter_context(process))
            stack.callback(process.kill)
        yield Drivers(processes)


def _read_result(process: subprocess.Popen[bytes]) -> Any:
    assert process.stdout
    reply = json.loads(process.stdout.readline() or '{"error": "the driver died"}')
    if "error" in reply:
        raise TrialError(reply["error"])
    return reply["result"]
