import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from game import bots
from game.bots.move_request import LEVELS, MoveRequest, SearchBudget
from game.management.arguments import seconds
from game.records.json_reader import read_record_lines
from game.records.parsed_game import UnreadableFile
from game.records.text_input import replace_unprintable
from game.records.verifier import Illegal, replay_record


class Command(BaseCommand):
    help = (
        "Read one unfinished record a line on stdin, and print the computer's move for each."
        " A line that has none is answered with “error: …”, and the command then exits 1."
    )
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--level", choices=LEVELS, default="hard")
        parser.add_argument("--seed", type=int, help="do fixed work, and so give the same move")
        parser.add_argument("--seconds", type=seconds, help="a move; 0.5 at cards, else 1")

    def handle(self, *args: Any, **options: Any) -> None:
        has_failed, warned_games = False, set()
        for number, record in read_record_lines(sys.stdin.buffer, settings.TEAHOUSE_RECORD_BYTES):
            request = _build_request(record, options)
            if isinstance(request, MoveRequest):
                game = request.game
                if bots.is_search_level(game, request.level) and game not in warned_games:
                    warned_games.add(game)
                    for reason in bots.describe_missing_engines([game]):
                        self.stderr.write(reason)
                self.stdout.write(bots.rank_moves(request)[0])
            else:
                has_failed = True
                self.stderr.write(f"line {number}: {replace_unprintable(request)}")
                self.stdout.write(f"error: {replace_unprintable(request)}")
            self.stdout.flush()
        if has_failed:
            raise SystemExit(1)


def _build_request(
    record: dict[str, Any] | UnreadableFile, options: dict[str, Any]
) -> MoveRequest | str:
    """Return the request for the record's next move, or the reason why it has none."""
    if isinstance(record, UnreadableFile):
        return str(record)
    match = replay_record(record)
    if isinstance(match, Illegal):
        return match.reason if match.move is None else f"move {match.move}: {match.reason}"
    if match.scores is not None:
        return "the match is over"
    game, view = match.rules.name, match.rules.view(match.state, match.rules.turn(match.state))
    budget = SearchBudget(options["seconds"] or bots.get_default_seconds(game), options["seed"])
    return MoveRequest(game, view, match.history, options["level"], budget)
