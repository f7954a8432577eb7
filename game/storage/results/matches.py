"""A match's weight, its results, and its place on the leaderboards. An admin can void them."""

from collections.abc import Sequence
from uuid import UUID

import msgspec
from django.utils import timezone

from accounts import sql
from accounts.points.rewards import WinRewards
from accounts.ranking import rated_matches, standings
from accounts.ranking.rated_matches import RatedMatch, RatingReceipt
from accounts.ranking.weights import get_match_weight
from game import models
from game.storage.results import ratings
from game.tables.state import MatchState, SeatedPlayer, TableState, can_be_rated_together

Unranked = models.Match.Unranked
RECOUNT_SECONDS = 5
"""How long an admin waits for a void's recounts, before they go on in the background."""


def store_start(table_id: int, table: TableState, match: MatchState) -> None:
    """Store a new match, and with it whether and how much it counts."""
    game, stake = table.terms.game, table.terms.stake
    row = models.Match(pk=match.id, table_id=table_id, game=game, stake=stake)
    row.unranked = _why_unranked(match)
    if match.rated:
        row.weight = weight_among(match.players)
    sql.insert_objects([row])


def weight_among(players: Sequence[SeatedPlayer]) -> int:
    owners = [player.owner for player in players if player.owner]
    return get_match_weight([player.user for player in players if player.user], owners)


def store_results(table: TableState, match: MatchState, rewards: WinRewards) -> None:
    assert match.scores
    results = [
        models.Result(
            match_id=match.id,
            seat=seat,
            user_id=player.user,
            name=player.name if player.is_computer else "",
            score=match.scores[seat],
            game=table.terms.game,
            left=table.seated_players[seat].left,
        )
        for seat, player in enumerate(match.players)
    ]
    row = models.Match(
        pk=match.id,
        receipt=msgspec.to_builtins(_rate(table, match, results) if match.rated else None),
        rewards=msgspec.to_builtins(rewards),
        unranked=_why_unranked(match),
    )
    sql.update_objects([row], "receipt", "rewards", "unranked")
    sql.insert_objects(results)


def _rate(table: TableState, match: MatchState, results: list[models.Result]) -> RatingReceipt:
    weight = models.Match.objects.values_list("weight", flat=True).get(pk=match.id)
    # The time is read under the lock, so that periods follow the order in which matches are rated.
    standings.lock_leaderboards()
    now, among_bots = timezone.now(), match.players[0].is_bot_account
    contest = RatedMatch(
        UUID(match.id),
        table.terms.game,
        users=[row.user_id or 0 for row in results],
        scores=[row.score for row in results],
        stake=table.terms.stake,
        in_teams=table.rules.has_teams,
        receipt=RatingReceipt(
            rated_matches.get_periods_at(now), among_bots, ratings.get_max_sigma(table.rules)
        ),
        weight=weight,
    )
    for row, (before, after) in zip(
        results, rated_matches.record_rated_match(contest, now), strict=True
    ):
        row.set_rating(before, after)
    return contest.receipt


def _why_unranked(match: MatchState) -> str:
    if match.rated:
        return ""
    return Unranked.CASUAL if can_be_rated_together(match.players) else Unranked.COMPANY
