"""Stores practice ratings. Whoever writes one holds the lock on its user's balance."""

from collections.abc import Collection, Sequence
from typing import Any
from uuid import UUID

from django.db.models import Min, QuerySet

from accounts import sql
from accounts.models import User
from game.bots.ratings import PracticeRating
from game.models import PracticeResult
from game.rules.interface import Seat
from game.tables import practice
from game.tables.limits import TableLimits
from game.tables.state import MatchState, TableState

_SELECT_DELETED = "SELECT 1 FROM accounts_user WHERE id = %s AND is_deleted"
_SELECT_LATEST = (
    "SELECT value, matches FROM game_practiceresult"
    " WHERE user_id = %s AND game = %s AND exemption = '' ORDER BY id DESC LIMIT 1"
)


def get_practice_result(user_id: int, game: str) -> PracticeResult | None:
    """Return the user's latest counted result at a game, which holds their practice rating."""
    return _get_counted(user_id, game).last()


def store_result(table: TableState, match: MatchState, seat: Seat, limits: TableLimits) -> None:
    """Store what a finished match means for the practice rating of the person in `seat`."""
    user_id, game = match.players[seat].user, table.terms.game
    assert user_id
    deleted, latest = sql.run_together(
        sql.Statement(_SELECT_DELETED, [user_id]), sql.Statement(_SELECT_LATEST, [user_id, game])
    )
    # A deleted account's match ends only after the rest of its data has gone.
    if deleted:
        return
    row = PracticeResult(user_id=user_id, match_id=match.id, game=game)
    verdict = practice.judge_match(table, match, seat, limits)
    if isinstance(verdict, str):
        row.exemption = verdict
    else:
        row.outcome = verdict
        row.opposition, row.influence = practice.get_opposition(table, match, seat)
        row.rate_from(PracticeRating(game, *latest[0]) if latest else PracticeRating.start(game))
    sql.insert_objects([row])


def void_results(match_ids: Collection[UUID]) -> None:
    """Take matches out of their players' ratings, and rate the later ones again."""
    voided = PracticeResult.objects.filter(match__in=match_ids, exemption="")
    firsts = list(voided.values_list("user", "game").annotate(first=Min("pk")))
    voided.update(exemption=PracticeResult.Exemption.VOIDED, value=None, change=None, matches=None)
    for user_id, game, first in firsts:
        counted = _get_counted(user_id, game)
        rating = _get_rating_after(counted.filter(pk__lt=first).last(), game)
        later = list(counted.filter(pk__gt=first))
        for row in later:
            rating = row.rate_from(rating)
        sql.update_objects(later, "value", "change", "matches")


def export_practice_results(user: User) -> list[Any]:
    fields = ("match", "game", "exemption", "outcome", "opposition", "influence", "value", "change")
    return list(user.practice_results.order_by("pk").values(*fields))


def erase_practice_results(users: Sequence[User], **_kwargs: Any) -> None:
    """Receives `users_erased`."""
    PracticeResult.objects.filter(user__in=users).delete()


def _get_counted(user_id: int, game: str) -> QuerySet[PracticeResult]:
    return PracticeResult.objects.filter(user=user_id, game=game, exemption="").order_by("pk")


def _get_rating_after(row: PracticeResult | None, game: str) -> PracticeRating:
    return row.practice_rating if row else PracticeRating.start(game)
