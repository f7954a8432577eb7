"""Measures the CPU and memory of processes and all their descendants."""

from contextlib import suppress
from pathlib import Path

import psutil


class ProcessTree:
    def __init__(self, *roots: int) -> None:
        self._roots = [psutil.Process(pid) for pid in roots]

    def list_all(self) -> list[psutil.Process]:
        found = []
        for root in self._roots:
            with suppress(psutil.NoSuchProcess):
                found += [root, *root.children(recursive=True)]
        return found

    def get_cpu_seconds(self) -> float:
        """Return user and system time, including that of children that have ended."""
        total = 0.0
        for process in self.list_all():
            with suppress(psutil.NoSuchProcess):
                times = process.cpu_times()
                total += times.user + times.system + times.children_user + times.children_system
        return total

    def get_memory_kib(self) -> int:
        """Return PSS without mapped files, whose share changes with whatever else is running."""
        total = 0
        for process in self.list_all():
            with suppress(FileNotFoundError, ProcessLookupError):
                for line in Path(f"/proc/{process.pid}/smaps_rollup").read_text().splitlines():
                    if line.startswith(("Pss_Anon:", "Pss_Shmem:")):
                        total += int(line.split()[1])
        return total
