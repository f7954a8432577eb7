"""The base of the commands that read a file of records, and print something for each."""

import json
import os
from argparse import ArgumentParser
from contextlib import closing
from io import BufferedReader
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, OutputWrapper
from tqdm import tqdm

from game.records.parsed_game import FileError, ParsedGame, UnreadableFile
from game.records.parser import decode_file, read_games
from game.records.text_input import SAMPLE_BYTES, TextWindow, replace_unprintable
from game.records.verifier import Illegal, Legal

EXIT_ILLEGAL, EXIT_UNREADABLE = 1, 2


class RecordFileCommand(BaseCommand):
    """Prints a verdict for each record that is not legal, and `describe` for each that is."""

    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="print one JSON line a record")
        parser.add_argument("file", type=Path, help="JSON, SGF, PSQ, PGN, RIF, C5 or points")

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["file"]
        try:
            with path.open("rb", buffering=SAMPLE_BYTES) as file:
                all_legal = self._read_file(file, options)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise CommandError(f"{path}: {error.strerror}", returncode=EXIT_UNREADABLE) from None
        except UnreadableFile as error:
            reason = replace_unprintable(str(error))
            raise CommandError(f"{path}: {reason}", returncode=EXIT_UNREADABLE) from None
        if not all_legal:
            raise SystemExit(EXIT_ILLEGAL)

    def describe(self, number: int, game: ParsedGame, options: dict[str, Any]) -> str:
        """Return what to print for a legal record. By default, that is its verdict too."""
        return _format_json(game.verdict) if options["json"] else _format_text(number, game)

    def _read_file(self, file: BufferedReader, options: dict[str, Any]) -> bool:
        """Print every record. Then raise the first read error, or return whether all are legal."""
        all_legal, first_error = True, None
        window = TextWindow(decode_file(file), settings.TEAHOUSE_RECORD_BYTES)
        with closing(_ProgressBar(file, window, self.stdout)) as progress:
            for number, game in enumerate(read_games(window), start=1):
                if isinstance(game, UnreadableFile):
                    first_error = first_error or game
                verdict = game.verdict if isinstance(game, ParsedGame) else Illegal(None, game)
                if isinstance(game, ParsedGame) and isinstance(verdict, Legal):
                    line = self.describe(number, game, options)
                else:
                    all_legal = False
                    line = _format_json(verdict) if options["json"] else _format_text(number, game)
                progress.print_line(line)
        if first_error:
            raise first_error
        return all_legal


class _ProgressBar:
    """Prints the verdicts, above a progress bar that only a terminal shows."""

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

    def close(self) -> None:
        self._bar.close()
        self._flush()

    def print_line(self, line: str) -> None:
        """Print a record's line. On a terminal, lines are batched, as redrawing the bar is slow."""
        self._pending_lines.append(line)
        bytes_done = int(self._file.tell() * self._window.fraction_consumed()) if self._size else 0
        was_drawn = self._bar.update(bytes_done - self._bar.n if self._size else 1)
        if not self._shares_screen:
            self._flush()
        elif was_drawn:
            self._bar.clear()
            self._flush()
            self._bar.refresh()

    def _flush(self) -> None:
        lines, self._pending_lines = self._pending_lines, []
        if lines:
            self._output.write("\n".join(lines))


def _format_json(verdict: Legal | Illegal) -> str:
    if isinstance(verdict, Legal):
        return json.dumps({"legal": True, "scores": verdict.scores})
    return json.dumps({"legal": False, "move": verdict.move, "reason": verdict.reason})


def _format_text(number: int, game: ParsedGame | UnreadableFile) -> str:
    if isinstance(game, UnreadableFile):
        return f"record {number}: unreadable: {replace_unprintable(str(game))}"
    verdict = game.verdict
    if isinstance(verdict, Legal):
        scores = "unfinished" if verdict.scores is None else f"scores {list(verdict.scores)}"
        return f"record {number}: legal, {scores}"
    place = "" if verdict.move is None else f" at move {verdict.move}"
    names_its_line = isinstance(verdict.cause, FileError)
    start = "" if names_its_line else f" (the record starts on line {game.line})"
    return f"record {number}: illegal{place}: {replace_unprintable(verdict.reason)}{start}"
