"""Rates a game's matches again after a void, in order, a batch at a time.

Each rated result stores its player's estimate, so a batch starts from the results before it. A
player's current rating changes only with the batch that holds their last match. A match that ends
during a recount is rated as usual, and again when the recount reaches it.

Matches are in the order of their first seats' results. Those that settle in parallel may have their
ids interleaved, and commit in any order. But one player's matches take turns on that player's
balance, so a batch that holds the balance sees all of them, and in their true order.
"""

import time
from collections.abc import Collection, Mapping
from itertools import takewhile
from uuid import UUID

import msgspec
from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery

from accounts import sql
from accounts.models import User
from accounts.points import ledger
from accounts.ranking import rated_matches, standings, tally
from accounts.ranking.rated_matches import RatedMatch, RatingReceipt
from accounts.rating_formula import Estimate
from game.models import RatingRecount, Result
from game.storage.results.ratings import build_rated_match

MATCHES_PER_BATCH = 80
PAUSE_SECONDS = 0.25
"""The least time between two batches on any workers, so that others can get its locks."""


def queue_recounts(after_ids: Mapping[str, int]) -> None:
    """Queue a recount of each game's results after an id. The caller locks the leaderboards."""
    for game, after in after_ids.items():
        recount, _ = RatingRecount.objects.get_or_create(game=game, defaults={"after": after})
        recount.after = min(recount.after, after)
        recount.save()


@transaction.atomic(savepoint=False)
def run_batch(game: str) -> None:
    standings.lock_leaderboards()
    recount = RatingRecount.objects.filter(game=game, resume_at__lte=time.time()).first()
    if recount is None:
        return
    rated = Result.objects.filter(game=game, rating__isnull=False)
    first_seats = rated.filter(seat=0, pk__gt=recount.after).order_by("pk")[:MATCHES_PER_BATCH]
    # Balances come before the leaderboards in the order of locks, so this must not wait for one.
    players = Result.objects.filter(match__in=first_seats.values("match"))
    locked = ledger.lock_free_balances(players.values_list("user", flat=True))
    found = _read_matches(list(first_seats.values_list("match", flat=True)))
    matches = list(takewhile(lambda rows: all(row.user_id in locked for row in rows), found))
    if len(matches) == len(found) < MATCHES_PER_BATCH:
        recount.delete()
    elif matches:
        recount.after, recount.resume_at = matches[-1][0].pk, time.time() + PAUSE_SECONDS
        recount.save()
    if matches:
        # A queued match would later put its old ratings on the leaderboards.
        tally.tally_matches()
        _rate_again(game, matches, _with_matches(rated))


def _read_matches(match_ids: list[UUID]) -> list[list[Result]]:
    """Return each match's results, in order of seat."""
    matches: dict[UUID, list[Result]] = {key: [] for key in match_ids}
    for row in _with_matches(Result.objects.filter(match__in=match_ids)).order_by("seat"):
        matches[row.match_id].append(row)
    return list(matches.values())


def _with_matches(results: QuerySet[Result]) -> QuerySet[Result]:
    return results.select_related("match").defer("match__record", "match__rewards")


def _rate_again(game: str, matches: list[list[Result]], rated: QuerySet[Result]) -> None:
    users, last = {row.user_id or 0 for rows in matches for row in rows}, matches[-1][0].pk
    others = rated.exclude(pk__in=[row.pk for rows in matches for row in rows])
    earlier = _get_first_per_user(users, others.filter(pk__lt=last).order_by("-pk"))
    later = _get_first_per_user(users, others.filter(pk__gt=last).order_by("pk"))
    estimates = {user: earlier[user].estimate if user in earlier else Estimate() for user in users}
    later_periods = {user: _read_receipt(row).periods for user, row in later.items()}
    ratings: dict[standings.StandingKey, Estimate] = {}
    voided: list[RatedMatch] = []
    changed: list[Result] = []
    for rows in matches:
        match = build_rated_match(rows[0].match, rows, _read_receipt(rows[0]))
        stored = [row.rating_field_values for row in rows]
        if rows[0].voided:
            voided.append(match)
            for row in rows:
                row.clear_rating()
        else:
            before = [estimates[user] for user in match.users]
            after = match.rate(before)
            estimates.update(zip(match.users, after, strict=True))
            for row, was, now in zip(rows, before, after, strict=True):
                row.set_rating(was, now)
        changed += [
            row for row, old in zip(rows, stored, strict=True) if row.rating_field_values != old
        ]
        ratings |= {
            (user, match.get_rating_leaderboard_key(period)): estimates[user]
            for user in match.users
            for period in match.receipt.periods
            if period not in later_periods.get(user, ())
        }
    sql.update_objects(changed, *Result.RATING_FIELDS)
    rated_matches.store_skills(game, {user: estimates[user] for user in users - later.keys()})
    tally.update_leaderboards(ratings, removed=voided)


def _get_first_per_user(users: Collection[int], results: QuerySet[Result]) -> dict[int, Result]:
    first = Subquery(results.filter(user=OuterRef("pk")).values("pk")[:1])
    keys = User.objects.filter(pk__in=users).values_list(first, flat=True)
    found = results.filter(pk__in=[key for key in keys if key]).order_by()
    return {row.user_id or 0: row for row in found}


def _read_receipt(result: Result) -> RatingReceipt:
    return msgspec.convert(result.match.receipt, RatingReceipt)
