"""The progress bar of `verify`, shown only on a terminal."""

import os
from io import BufferedReader
from typing import Self

from django.core.management.base import OutputWrapper
from tqdm import tqdm

from game.records.text import TextWindow


class ProgressBar:
    def __init__(self, file: BufferedReader, window: TextWindow, output: OutputWrapper) -> None:
        self._file, self._window, self._output = file, window, output
        # A pipe has no size, so its records are counted instead.
        self._size = os.fstat(file.fileno()).st_size if file.seekable() else 0
        self._bar = tqdm(
            total=self._size or None,
            unit="B" if self._size else " records",
            unit_scale=True,
            disable=None,
            leave=False,
            miniters=0,
        )
        self._shares_screen = not self._bar.disable and output.isatty()
        self._pending_lines: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._bar.close()
        self._flush()

    def print_line(self, line: str) -> None:
        """Print a record's line. On a terminal, lines are batched, as redrawing the bar is slow."""
        self._pending_lines.append(line)
        was_drawn = self._bar.update(self._estimate_bytes_done() - self._bar.n if self._size else 1)
        if not self._shares_screen:
            self._flush()
        elif was_drawn:
            self._bar.clear()
            self._flush()
            self._bar.refresh()

    def _estimate_bytes_done(self) -> int:
        return int(self._file.tell() * self._window.fraction_consumed())

    def _flush(self) -> None:
        lines, self._pending_lines = self._pending_lines, []
        if lines:
            self._output.write("\n".join(lines))
