from argparse import ArgumentParser
from typing import Any

import msgspec
from django.core.management import BaseCommand

from review.puzzles.catalogue import get_puzzles, list_games
from review.puzzles.solving import Line


class Command(BaseCommand):
    help = "Print every puzzle of a game, one JSON object a line, with a solution to each."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("game", choices=list_games())

    def handle(self, *args: Any, **options: Any) -> None:
        for puzzle in get_puzzles(options["game"]).values():
            line = Line(puzzle)
            line.finish()
            fields = {
                "id": puzzle.id,
                "record": puzzle.record,
                "solution": line.moves,
                "difficulty": puzzle.difficulty,
            }
            self.stdout.write(msgspec.json.encode(fields).decode())
