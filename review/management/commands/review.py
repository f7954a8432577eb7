import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from game import bots
from game.management.record_file import EXIT_UNREADABLE, RecordFileCommand
from game.records.parsed_game import ParsedGame
from game.records.verifier import ReplayedMatch, replay_record
from review.analysis.marks import MIN_LOSS_BY_MARK, MoveReview
from review.analysis.match import (
    MatchReviewer,
    SeatSummary,
    can_review,
    serialize_review,
    summarise_seats,
)


class Command(RecordFileCommand):
    help = (
        "Review each record: its mistakes, the better moves and each seat's accuracy."
        " Exits 1 if a record is not legal, and 2 if the file cannot be read or reviewed."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--seed", type=int, default=0, help="for the searches; the site uses 0")

    def describe(self, number: int, game: ParsedGame, options: dict[str, Any]) -> str:
        match = replay_record(game.record)
        assert isinstance(match, ReplayedMatch)
        if not can_review(name := match.rules.name):
            cause = " ".join(bots.describe_missing_engines([name]))
            raise CommandError(f"Cannot review {name}. {cause}".strip(), returncode=EXIT_UNREADABLE)
        reviewer = MatchReviewer(match, options["seed"])
        moves = [reviewer.review_move(ply) for ply in range(len(match.history))]
        if options["json"]:
            return json.dumps(serialize_review(match, moves))
        lines = [f"record {number}: {match.rules.title}"]
        lines += [_format_seat(*seat) for seat in enumerate(summarise_seats(match, moves))]
        lines += [_format_move(ply, move) for ply, move in enumerate(moves) if move.mark]
        return "\n".join(lines)


def _format_seat(seat: int, summary: SeatSummary) -> str:
    counts = [f"{mark} {summary.marks[mark]}" for mark in MIN_LOSS_BY_MARK if mark in summary.marks]
    line = ", ".join([f"  seat {seat}: accuracy {summary.accuracy}", *counts])
    if summary.bad_cards:
        line += f". The cards were bad: best play wins {summary.cards_chance:.0%}"
    return line


def _format_move(ply: int, move: MoveReview) -> str:
    verdict = f"{move.mark}, {move.reason}" if move.reason else move.mark
    return (
        f"  move {ply}, seat {move.seat}: {move.move} ({verdict})."
        f" Better: {move.best}. Chance {move.chance:.0%}, loss {move.loss:.0%}"
    )
