"""Writes a match's `Match` and `Result` rows."""

import msgspec
from django.utils import timezone

from accounts import sql
from accounts.points.rewards import WinRewards
from game.models import Match, Result
from game.storage.results import ratings
from game.tables.state import MatchState, TableState, can_be_rated_together


def store_match_start(table_id: int, table: TableState, match: MatchState) -> None:
    """Store a new match, with whether it is rated and at what weight."""
    row = Match(pk=match.id, table_id=table_id, game=table.terms.game, stake=table.terms.stake)
    row.unranked = _get_unranked_reason(match)
    if match.rated:
        row.weight = ratings.get_weight(match.players)
    sql.insert_objects([row])


def store_match_record(table: TableState, match: MatchState, sealed: bool) -> None:
    record = msgspec.to_builtins(match.build_record(table.terms))
    row = Match(pk=match.id, record=record, sealed=sealed, ended_at=timezone.now())
    sql.update_objects([row], "record", "sealed", "ended_at")


def store_match_results(table: TableState, match: MatchState, rewards: WinRewards) -> None:
    """Store each seat's result, and rate the match if it is rated."""
    assert match.scores
    results = [
        Result(
            match_id=match.id,
            seat=seat,
            user_id=player.user,
            name=player.name if player.is_computer else "",
            score=match.scores[seat],
            game=table.terms.game,
            left=table.get_player(seat).left,
        )
        for seat, player in enumerate(match.players)
    ]
    receipt = ratings.update_ratings(table, match, results) if match.rated else None
    row = Match(
        pk=match.id,
        receipt=msgspec.to_builtins(receipt),
        rewards=msgspec.to_builtins(rewards),
        unranked=_get_unranked_reason(match),
    )
    sql.update_objects([row], "receipt", "rewards", "unranked")
    sql.insert_objects(results)


def _get_unranked_reason(match: MatchState) -> str:
    if match.rated:
        return ""
    return Match.Unranked.CASUAL if can_be_rated_together(match.players) else Match.Unranked.COMPANY
