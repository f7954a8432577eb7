"""Weighs a rated match as it starts, and rates it when it ends."""

from collections.abc import Sequence

from django.utils import timezone

from accounts.ranking import rated_matches, standings
from accounts.ranking.match_weights import get_match_weight
from accounts.ranking.rated_matches import RatedMatch, RatingReceipt
from accounts.rating_formula import MAX_SIGMA
from game.models import Match, Result
from game.rules import GAMES
from game.rules.interface import AnyRules
from game.tables.state import MatchState, SeatedPlayer, TableState

MAX_SIGMAS = {"doudizhu": 3.0, "bigtwo": 1.5, "gomoku": MAX_SIGMA, "wuhu": 5.0}
"""Limits how far one match moves a rating: the more luck decides a game, the less.

`python -m benchmarks.rating_steps` finds these values.
"""
_DEFAULT_CARD_GAME_SIGMA = 2.5


def get_max_sigma(rules: AnyRules) -> float:
    default = MAX_SIGMA if rules.is_board_game else _DEFAULT_CARD_GAME_SIGMA
    return MAX_SIGMAS.get(rules.name, default)


def get_weight(players: Sequence[SeatedPlayer]) -> int:
    """Return how much a rated match between these players would count, in per cent."""
    owners = [player.owner for player in players if player.owner]
    return get_match_weight([player.user for player in players if player.user], owners)


def update_ratings(table: TableState, match: MatchState, results: list[Result]) -> RatingReceipt:
    """Update the players' ratings and the leaderboards, and set the new ratings on `results`."""
    stored = Match.objects.only("game", "stake", "weight").get(pk=match.id)
    # The time is read under the lock, so that periods follow the order in which matches are rated.
    standings.lock_leaderboards()
    now, among_bots = timezone.now(), match.players[0].is_bot_account
    periods = rated_matches.get_periods_at(now)
    receipt = RatingReceipt(periods, among_bots, get_max_sigma(table.rules))
    changes = rated_matches.record_rated_match(build_rated_match(stored, results, receipt), now)
    for row, (before, after) in zip(results, changes, strict=True):
        row.set_rating(before, after)
    return receipt


def build_rated_match(match: Match, rows: list[Result], receipt: RatingReceipt) -> RatedMatch:
    return RatedMatch(
        match.pk,
        match.game,
        users=[row.user_id or 0 for row in rows],
        scores=[row.score for row in rows],
        stake=match.stake,
        in_teams=GAMES[match.game].has_teams,
        receipt=receipt,
        weight=match.weight,
    )
