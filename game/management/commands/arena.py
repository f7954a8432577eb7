import json
from argparse import ArgumentParser
from contextlib import ExitStack, suppress
from statistics import fmean
from typing import Any

from django.core.management import BaseCommand, CommandError
from tqdm import trange

from game import bots
from game.arena.contest import Contest, Side
from game.arena.contestants import CONTESTANT_CHOICES, create_contestant
from game.arena.interface import ContestantError
from game.management.arguments import count, seconds
from game.rules import GAMES
from game.rules.options import resolve_options
from game.rules.refusal import Refusal


class Command(BaseCommand):
    help = "Play two computer players against each other, on mirrored deals or paired openings."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("game", choices=list(GAMES))
        parser.add_argument("player", help=CONTESTANT_CHOICES)
        parser.add_argument("opponent", help="the same; it takes all the other seats")
        parser.add_argument("--rounds", type=count, default=100, help="deals or openings")
        parser.add_argument("--once", action="store_true", help="play each from one side only")
        parser.add_argument("--bidding", action="store_true", help="bid for Dou Dizhu's landlord")
        parser.add_argument("--seconds", type=seconds, help="a move; 0.5 at cards, else 1")
        parser.add_argument("--opponent-seconds", type=seconds, help="if not the same")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--option", action="append", default=[], metavar="NAME=VALUE")

    def handle(self, *args: Any, **options: Any) -> None:
        with ExitStack() as stack:
            try:
                contest = _create_contest(options, stack)
            except (Refusal, ContestantError) as error:
                raise CommandError(error, returncode=2) from None
            for reason in bots.describe_missing_engines([options["game"]]):
                self.stderr.write(reason)
            try:
                _play_rounds(contest, options["rounds"], options["seed"])
            except ContestantError as error:
                raise CommandError(error) from None
            finally:
                if contest.rounds:  # Report even after Ctrl-C or a failure.
                    self.stdout.write(_format_report(contest))


def _create_contest(options: dict[str, Any], stack: ExitStack) -> Contest:
    rules = GAMES[options["game"]]
    game_options = resolve_options(rules.options, dict(map(_parse_option, options["option"])))
    if options["bidding"] and not rules.has_teams:
        raise ContestantError(f"{rules.name} has no bidding")
    move_seconds = options["seconds"] or bots.get_default_seconds(rules.name)

    def create_side(name: str, seconds: float) -> Side:
        contestant = create_contestant(name, rules.name)
        stack.callback(contestant.close)
        return Side(name, contestant, seconds)

    first = create_side(options["player"], move_seconds)
    second = create_side(options["opponent"], options["opponent_seconds"] or move_seconds)
    return Contest(
        rules,
        game_options,
        first,
        second,
        mirrored=not options["once"],
        with_bidding=options["bidding"],
    )


def _parse_option(text: str) -> tuple[str, object]:
    name, _, value = text.partition("=")
    with suppress(ValueError, RecursionError):
        return name, json.loads(value)
    return name, value


def _play_rounds(contest: Contest, rounds: int, seed: int) -> None:
    with trange(rounds, unit="round", disable=None) as progress:
        for number in progress:
            contest.play_round(f"{seed}:{number}")
            progress.set_postfix_str(f"{contest.estimate_win_rate()[0]:.1%}", refresh=False)


def _format_report(contest: Contest) -> str:
    scores = [score for played in contest.rounds for score in played]
    won, lost = sum(score > 0 for score in scores), sum(score < 0 for score in scores)
    win_rate, low, high = contest.estimate_win_rate()
    lines = [
        f"{contest.first.name} against {contest.second.name}: {win_rate:.1%}"
        f" (95% interval {low:.1%} to {high:.1%})",
        f"{len(contest.rounds)} rounds, {len(scores)} matches: {won} won,"
        f" {len(scores) - won - lost} drawn, {lost} lost; mean score {fmean(scores):+.2f}",
    ]
    for side in contest.first, contest.second:
        if times := side.times:
            lines.append(f"{side.name}: {fmean(times):.3f} s a move, at most {max(times):.2f} s")
    return "\n".join(lines)
