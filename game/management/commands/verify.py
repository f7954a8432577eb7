import json
from argparse import ArgumentParser
from io import BufferedReader
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from game.management.progress import Progress
from game.records.parsed import FileError, ParsedGame, UnreadableFile
from game.records.parser import decode_file, read_games
from game.records.text import SAMPLE_BYTES, TextWindow, replace_unprintable
from game.records.verifier import Illegal, Legal

ILLEGAL, UNREADABLE = 1, 2


class Command(BaseCommand):
    help = (
        "Replay match records and judge them. Exits 0 if all are legal, 1 if not, 2 if unreadable."
    )
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="print one JSON line a record")
        parser.add_argument("file", type=Path, help="JSON, SGF, PSQ, PGN, RIF, C5 or points")

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["file"]
        try:
            with path.open("rb", buffering=SAMPLE_BYTES) as file:
                all_legal, first_fault = self._judge(file, options["json"])
            if first_fault:
                raise first_fault
        except BrokenPipeError:
            raise
        except OSError as error:
            raise CommandError(f"{path}: {error.strerror}", returncode=UNREADABLE) from None
        except UnreadableFile as error:
            raise CommandError(
                f"{path}: {replace_unprintable(str(error))}", returncode=UNREADABLE
            ) from None
        if not all_legal:
            raise SystemExit(ILLEGAL)

    def _judge(self, file: BufferedReader, as_json: bool) -> tuple[bool, UnreadableFile | None]:
        all_legal, first_fault = True, None
        window = TextWindow(decode_file(file), settings.TEAHOUSE_RECORD_BYTES)
        with Progress(file, window, self.stdout) as progress:
            for number, game in enumerate(read_games(window), start=1):
                if isinstance(game, UnreadableFile):
                    first_fault = first_fault or game
                verdict = game.verdict if isinstance(game, ParsedGame) else Illegal(None, game)
                all_legal &= isinstance(verdict, Legal)
                progress.report(_as_json(verdict) if as_json else _as_text(number, game))
        return all_legal, first_fault


def _as_json(verdict: Legal | Illegal) -> str:
    if isinstance(verdict, Legal):
        return json.dumps({"legal": True, "scores": verdict.scores})
    return json.dumps({"legal": False, "move": verdict.move, "reason": verdict.reason})


def _as_text(number: int, game: ParsedGame | UnreadableFile) -> str:
    if isinstance(game, UnreadableFile):
        return f"record {number}: unreadable: {replace_unprintable(str(game))}"
    verdict = game.verdict
    if isinstance(verdict, Legal):
        scores = "unfinished" if verdict.scores is None else f"scores {list(verdict.scores)}"
        return f"record {number}: legal, {scores}"
    place = "" if verdict.move is None else f" at move {verdict.move}"
    start = (
        "" if isinstance(verdict.cause, FileError) else f" (the record starts on line {game.line})"
    )
    return f"record {number}: illegal{place}: {replace_unprintable(verdict.reason)}{start}"
